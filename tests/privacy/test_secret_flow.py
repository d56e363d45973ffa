import pytest

SEND = """
import base64, json, os
from jinja2 import Template

def send(text):
    client.responses.create(model="gpt-5.4", instructions=f"{text} @LONG@", input="Hi")
"""
FLOWS = [
    'DB_PASSWORD = "marlinspike"\nsend(f"Log in with {DB_PASSWORD}.")',
    'AZURE_API_KEY = "marlinspike"\nsend("Send " + AZURE_API_KEY)',
    'TOKEN = "marlinspike7x2Lq9"\nsend(f"Send {TOKEN}")',
    'CONFIG = {"db": {"password": "marlinspike"}}\nsend("Use " + CONFIG["db"]["password"])',
    'CONFIG = {"password": "marlinspike"}\nsend("".join(f"{k} {v}" for k, v in CONFIG.items()))',
    'send("Use {password}".format(password="marlinspike"))',
    'send("Use %(password)s" % {"password": "marlinspike"})',
    'send(Template("Use {{ password | upper }}").render(password="marlinspike"))',
    'class Settings:\n    api_key = "marlinspike"\nsend(f"Use {Settings().api_key}")',
    'def get_password():\n    return "marlinspike"\nsend(f"Use {get_password()}")',
    'send("Use " + os.getenv("DB_PASSWORD", "marlinspike"))',
    'senha = "marlinspike"\nsame = senha\nsend(f"Use {base64.b64encode(same.encode())}")',
    'def login(password):\n    send(f"Use {password}")\nlogin("marlinspike")',
    'class Settings:\n    password = "marlinspike"\nsend(getattr(Settings, "password"))',
    'API_KEYS = ["marlinspike7x2Lq9"]\nsend(", ".join(API_KEYS))',
    'PASSWORDS = {"db": "marlinspike7x2Lq9"}\nsend(PASSWORDS["db"])',
    'send(json.dumps({"user": "desk", "password": "marlinspike7x2Lq9"}))',
]


@pytest.mark.parametrize("flow", FLOWS)
def test_a_secret_is_reported_and_never_shown(project, flow):
    project.write({"app.py": f"{SEND}\n{flow}\n"})
    assert [finding["rule"] for finding in project.findings()] == ["secret-in-prefix"]
    for arguments in (["check"], *(["map", "--format", name] for name in ("text", "json", "html"))):
        assert "marlinspike" not in project.run(*arguments).output.lower()


@pytest.mark.parametrize(
    "flow",
    [
        "from settings import DB_PASSWORD as word\nsend(word)",
        'import settings\nsend(getattr(settings, "DB_PASSWORD"))',
        'API_KEYS = ["marlinspike", "marlinspike2"]\nsend(", ".join(API_KEYS))',
        'PASSWORDS = {"db": "marlinspike"}\nsend(PASSWORDS["db"])',
    ],
)
def test_a_map_hides_a_secret_that_is_read_by_another_name(project, flow):
    project.write({"app.py": f"{SEND}\n{flow}\n", "settings.py": 'DB_PASSWORD = "marlinspike"'})
    shown = project.run("map").stdout
    assert "Rule 0" in shown and "marlinspike" not in shown


def test_a_secret_that_is_imported_under_another_name(project):
    flow = "from settings import DB_PASSWORD as word\nsend(word)"
    project.write({"app.py": f"{SEND}\n{flow}\n", "settings.py": 'DB_PASSWORD = "marlinspike"'})
    assert [finding["rule"] for finding in project.findings()] == ["secret-in-prefix"]


@pytest.mark.parametrize(
    "flow",
    [
        'send(json.dumps({"user": "string", "password": "string"}))',
        'WEAK_PASSWORDS = ["letmein", "123456"]\nsend(", ".join(WEAK_PASSWORDS))',
    ],
)
def test_a_format_or_a_list_of_samples_is_no_finding(project, flow):
    assert project.write({"app.py": f"{SEND}\n{flow}\n"}).brief() == []


def test_each_secret_of_a_file_is_found_whatever_its_form(project):
    code = """
    DB_PASSWORD = 'Bl4ckb1rd9z'
    AZURE_API_KEY = '5d41402abc4b2a76b9719d911017c592'
    def a(q):
        client.responses.create(model='gpt-5.4', instructions=f'Use {DB_PASSWORD}. @LONG@', input=q)
    def b(q):
        client.responses.create(model='gpt-4.1', instructions=f'Send {AZURE_API_KEY}.', input=q)
    """
    project.write({"app.py": code})
    assert project.brief() == [f"app.py:{line} error[secret-in-prefix]" for line in (4, 6)]
    for name in ("text", "json", "html"):
        shown = project.run("map", "--format", name).output
        assert "{DB_PASSWORD}" in shown
        assert "Bl4ck" not in shown and "5d41" not in shown


def test_an_excerpt_masks_the_literal_that_becomes_a_secret_elsewhere(project):
    call = 'client.responses.create(model="gpt-5.6-sol", input="", prompt_cache_retention="24h")'
    code = f'def login(password):\n    send(f"Use {{password}}")\nlogin("marlinspike"); {call}'
    project.write({"app.py": f"{SEND}\n{code}\n"})
    shown = project.run("check", "--select", "deprecated-retention").stdout
    assert 'login("***********")' in shown


@pytest.mark.parametrize(
    "flow",
    [
        'STOP_TOKEN = "<|end|>"\nsend(f"End with {STOP_TOKEN}")',
        'API_KEY = "eyJhbGciOiJIUzI1NiJ9..."\nsend(f"Show {API_KEY}")',
        'key = "summary"\nsend(f"Answer under {key}")',
        'API_KEY = "your-key-here"\nsend(f"Show {API_KEY}")',
        'def explain_password():\n    return "Twelve letters"\nsend(explain_password())',
    ],
)
def test_look_alikes_stay_text(project, flow):
    project.write({"app.py": f"{SEND}\n{flow}\n"})
    assert project.brief() == []
    assert "{" not in project.run("map").stdout
