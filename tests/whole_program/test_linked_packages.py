"""Packages of one repository that import each other are one program."""

import pytest

from prefixlint.cli.shared import workspace_for
from prefixlint.project.workspace import Overrides

SENDER = """
    import openai

    def say(lead, rest):
        return openai.responses.create(model="gpt-5.4", instructions=lead, input=rest)
"""
CALLER = """import gateway
import time

def serve(question):
    return gateway.say(f"At {time.time()}. @LONG@", question)
"""
GATEWAY, WEB = "libs/gateway/src/gateway/__init__.py", "apps/web/serve.py"
FOUND = [f"{WEB}:5 warning[variable-before-stable]"]


@pytest.fixture
def repository(project):
    marks = (".git/HEAD", "libs/gateway/pyproject.toml", "apps/web/pyproject.toml")
    return project.write({**dict.fromkeys(marks, ""), GATEWAY: SENDER, WEB: CALLER})


def are_linked(repository):
    workspace = workspace_for(Overrides())
    return len(workspace.program_of(workspace.project_of(repository.root / WEB))) == 2


@pytest.mark.parametrize("named", [".", "apps/web", "libs/gateway", WEB, GATEWAY])
def test_the_finding_is_reported_once_from_either_end(repository, named):
    assert repository.brief(named) == FOUND


def test_from_inside_one_package(repository, monkeypatch):
    monkeypatch.chdir(repository.root / "apps/web")
    assert repository.brief() == ["serve.py:5 warning[variable-before-stable]"]


@pytest.mark.parametrize(
    "importing",
    [
        "\ufeffimport gateway",
        "import os, gateway",
        "import os.path as p, gateway",
        "import gateway\r",
    ],
)
def test_however_the_import_is_written(repository, importing):
    assert repository.write({WEB: CALLER.replace("import gateway", importing)}).brief() == FOUND


def test_the_configuration_is_that_of_the_package_that_a_finding_points_into(repository):
    ignoring = '[tool.prefixlint]\nignore = ["variable-before-stable"]\n'
    assert repository.write({"libs/gateway/pyproject.toml": ignoring}).brief() == FOUND
    assert repository.write({"apps/web/pyproject.toml": ignoring}).brief() == []


def test_an_edit_of_the_other_package_is_seen(repository):
    assert repository.brief(WEB) == FOUND
    assert repository.write({GATEWAY: "def say(lead, rest): ...\n"}).brief(WEB) == []


def test_an_import_on_standard_input_links_them(repository):
    text = (repository.root / WEB).read_text()
    found = repository.write({WEB: ""}).findings("--stdin-filename", WEB, "-", stdin=text)
    assert [(each["path"], each["line"]) for each in found] == [(WEB, 5)]


def test_a_package_that_is_not_imported_stays_apart(repository):
    caller = CALLER.replace("import gateway", "from elsewhere import radio, gateway")
    assert repository.write({WEB: caller}).brief() == []


@pytest.mark.parametrize(
    ("text", "is_linked"),
    [
        ('"""Use it so:\n\n    import gateway\n"""', False),
        ("SAMPLE = '''It\\'s\nfrom gateway import say\n'''", False),
        ('QUOTES = \'"""\'\nimport gateway\nAGAIN = \'"""\'', True),
        ('# A stray """\nimport gateway\n"""Text."""', True),
    ],
)
def test_an_import_in_a_string_links_nothing(repository, text, is_linked):
    assert are_linked(repository.write({WEB: f"{text}\n"})) == is_linked


@pytest.mark.parametrize(
    ("own", "is_linked"),
    [
        (["gateway.py"], False),
        (["gateway/__init__.py"], False),
        (["gateway.py", "__init__.py"], True),
    ],
)
def test_an_import_of_its_own_module_links_nothing(repository, own, is_linked):
    repository.write({WEB: "", "apps/web/jobs/run.py": CALLER})
    assert are_linked(repository.write({f"apps/web/jobs/{name}": "" for name in own})) == is_linked


def test_a_repository_inside_another_stays_apart(repository):
    assert repository.write({"libs/gateway/.git/HEAD": ""}).brief() == []
