"""A large project is shared between processes, and a named file gets the whole run's findings."""

import subprocess
import sys

import pytest

from faults import RETENTION_CODE

_SENDER = """
from openai import OpenAI

def send(system, question):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
    return OpenAI().chat.completions.create(model="gpt-5.4", messages=messages)
"""
_PROMPT = """
from datetime import datetime

def system_prompt():
    return f"Desk @N@ at {datetime.now()}. @LONG@"  # warning[variable-before-stable]
"""
_CALLER = """
from desk@N@.prompts import system_prompt
from llm import send

def answer(question):
    return send(system_prompt(), question)
"""
_DESKS = 6


@pytest.fixture
def large(project):
    files = {"llm.py": _SENDER, "tables.py": "FARE = 1\n" * 30_000}
    for desk in map(str, range(_DESKS)):
        files[f"desk{desk}/prompts.py"] = _PROMPT.replace("@N@", desk)
        files[f"desk{desk}/app.py"] = _CALLER.replace("@N@", desk)
    return project.write(files)


def test_the_report_is_the_same_for_any_number_of_jobs(large):
    def report(jobs):
        # A process of its own, since the test runner has threads and must not fork.
        command = [sys.executable, "-m", "prefixlint", "check", "--format=json", f"--jobs={jobs}"]
        return subprocess.run(command, capture_output=True, check=False).stdout

    assert large.brief("--jobs=1") == large.expected()
    assert len(large.expected()) == _DESKS
    assert report(1) == report(2) == report(5) == large.run("check", "--format=json").stdout_bytes


def test_a_named_file_gets_its_finding_of_the_whole_run(large):
    whole = [found for found in large.findings() if found["path"] == "desk3/prompts.py"]
    assert len(whole) == 1
    assert large.findings("desk3/prompts.py") == whole


_TEXT = 'DESK_PROMPT = "It is {now}. @LONG@"  # warning[variable-before-stable]\n'
_FILLING = """
    def answer(self, question):
        return send(self.text.format(now=datetime.now()), question)
"""
_USES = {
    "constructor": "class Desk:\n    def __init__(self, text=DESK_PROMPT): self.text = text",
    "class attribute": "class Desk:\n    text = DESK_PROMPT",
    "base class": "class Base:\n    text = DESK_PROMPT\nclass Desk(Base):",
}


@pytest.mark.parametrize("use", _USES.values(), ids=_USES)
def test_a_named_text_is_followed_through_a_class_that_keeps_it(large, use):
    imports = (
        "from datetime import datetime\nfrom llm import send\nfrom prompts import DESK_PROMPT\n"
    )
    large.write({"prompts.py": _TEXT, "desk.py": imports + use + _FILLING})
    assert large.brief("prompts.py") == ["prompts.py:1 warning[variable-before-stable]"]


def test_a_named_helper_is_followed_whatever_it_is_called(large):
    helper = "import time\ndef banner() -> str:\n    return f'Prompt of {time.time()}.'\n"
    user = "def answer(question):\n    return send(f'{banner()} @LONG@', system_prompt)\n"
    large.write(
        {"bits.py": helper, "desk.py": f"from bits import banner\nfrom llm import send\n{user}"}
    )
    whole = [found for found in large.findings() if found["path"] in ("bits.py", "desk.py")]
    assert len(whole) == 1
    assert large.findings("bits.py") == whole


def test_a_named_file_is_followed_into_the_template_that_it_fills(large):
    template = "def greeting_prompt(stamp):\n    return f'You are a clerk. {stamp} @LONG@'\n"
    user = "import time\nfrom texts import greeting_prompt\ndef greet(post):\n"
    large.write(
        {
            "texts/__init__.py": "from .greetings import greeting_prompt\n",
            "texts/greetings.py": template,
            "desk.py": f"{user}    return post(greeting_prompt(time.time()))\n",
        }
    )
    assert large.brief("desk.py") == ["texts/greetings.py:2 warning[variable-before-stable]"]


_CLIENT = """
from openai import OpenAI

class Client:
    def relay(self, system, question):
        turns = [{"role": "system", "content": system}, {"role": "user", "content": question}]
        return OpenAI().chat.completions.create(model="gpt-5.4", messages=turns)
"""
_RELAYING = """
import time
@IMPORT@

class Desk(@BASE@):
    def answer(self, question):
        system_prompt = f"It is {time.time()}. @LONG@"
        return @CLIENT@.relay(system_prompt, question)
"""
_FILLING_BASE = """
import time
from llm import send

class Base:
    def handle(self, question):
        return send(self.system_prompt.format(now=time.time()), question)
"""
_HEIR = """
from middle import Middle

class Desk(Middle):
    system_prompt = "It is {now}. @LONG@"

def answer(question):
    return Desk().handle(question)
"""


def _relaying(importing, client, base=""):
    desk = _RELAYING.replace("@IMPORT@", importing).replace("@CLIENT@", client)
    other = "from client import Client\ndef ping(word):\n    return Client().relay('Hi.', word)\n"
    others = {f"app{n}.py": other for n in range(40)}
    return {**others, "client.py": _CLIENT, "desk.py": desk.replace("@BASE@", base)}


# For each: the named file, and a project in which one finding passes through it.
_PASSING_THROUGH = {
    "a wrapper with many users": (
        "client.py",
        _relaying("from client import Client", "Client()"),
    ),
    "a wrapper behind a global": (
        "client.py",
        _relaying("from shared import line", "line")
        | {"shared.py": "from client import Client\nline = Client()\n"},
    ),
    "a base that sends for its heirs": (
        "client.py",
        _relaying("from middle import Middle", "self", base="Middle")
        | {"middle.py": "from client import Client\nclass Middle(Client): pass\n"},
    ),
    "a class that inherits the sending": (
        "desk.py",
        {
            "base.py": _FILLING_BASE,
            "middle.py": "from base import Base\nclass Middle(Base): pass\n",
            "desk.py": _HEIR,
        },
    ),
    "a helper that returns a dict": (
        "bits.py",
        {
            "bits.py": "import time\ndef facts() -> dict:\n    return {'prompt': time.time()}\n",
            "desk.py": "from bits import facts\nfrom llm import send\ndef answer(question):\n"
            "    system_prompt = 'It is {prompt}. @LONG@'.format(**facts())\n"
            "    return send(system_prompt, question)\n",
        },
    ),
}


@pytest.mark.parametrize(("named", "files"), _PASSING_THROUGH.values(), ids=_PASSING_THROUGH)
def test_a_named_file_gets_the_finding_that_passes_through_it(large, named, files):
    whole = [
        found
        for found in large.write(files).findings()
        if named in (found["path"], *(place["path"] for place in found["related"]))
    ]
    assert [found["rule"] for found in whole] == ["variable-before-stable"]
    assert large.findings(named) == whole


def test_each_service_is_followed_into_its_own_copy_of_a_helper(project):
    for desk in map(str, range(14)):  # More than the callers that are tried for one function.
        project.write(
            {
                f"desk{desk}/__init__.py": "",
                f"desk{desk}/llm.py": _SENDER,
                f"desk{desk}/prompts.py": _PROMPT.replace("@N@", desk),
                f"desk{desk}/app.py": _CALLER.replace("from llm", "from .llm").replace("@N@", desk),
            }
        )
    sent_from = {found["path"]: found["related"][-1]["path"] for found in project.findings()}
    assert sent_from == {f"desk{desk}/prompts.py": f"desk{desk}/llm.py" for desk in range(14)}


_TEMPLATE = """
class Template@N@:
    @staticmethod
    def grading_prompt(heading):
        return f"You are grader @N@. {heading} @LONG@"
"""
_GRADER = """
import time
from graders.kind@N@.template import Template@N@

def grade(post):
    return post(Template@N@.grading_prompt(time.time()))
"""


def test_a_method_is_followed_from_its_own_callers_and_not_those_of_its_namesakes(project):
    for kind in map(str, range(14)):
        project.write(
            {
                f"graders/kind{kind}/template.py": _TEMPLATE.replace("@N@", kind),
                f"graders/kind{kind}/grader.py": _GRADER.replace("@N@", kind),
            }
        )
    born_in = {found["path"]: found["related"][0]["path"] for found in project.findings()}
    assert born_in == {
        f"graders/kind{kind}/template.py": f"graders/kind{kind}/grader.py" for kind in range(14)
    }


def test_a_comment_that_names_a_class_is_no_copy_of_it(project):
    project.write(
        {
            "grading/template.py": _TEMPLATE.replace("@N@", ""),
            "desk/template.py": "# To change grading_prompt, subclass Template.\n",
            "desk/grader.py": _GRADER.replace("graders.kind@N@", "grading").replace("@N@", ""),
        }
    )
    born_in = {found["path"]: found["related"][0]["path"] for found in project.findings()}
    assert born_in == {"grading/template.py": "desk/grader.py"}


def test_a_broken_function_that_bears_on_a_request_is_reported(large):
    broken = "def system_prompt():\n    x = = 1  # error[unreadable-file]\n    return 'A prompt.'\n"
    large.write({"desk2/prompts.py": broken})
    assert large.brief() == large.expected()
    assert "desk2/prompts.py:2 error[unreadable-file]" in large.brief("desk2/prompts.py")


def test_a_broken_function_that_a_request_calls_is_reported(large):
    large.write(
        {
            "desk2/prompts.py": "from desk2.days import day\ndef system_prompt(): return day()",
            "desk2/days.py": "def day():\n    return = 1  # error[unreadable-file]\n",
        }
    )
    assert large.brief() == large.expected()


def test_a_broken_function_beside_a_request_is_reported_and_bars_fixes(large):
    broken = "def area():\n    return = 1  # error[unreadable-file]\n"
    large.write({"old.py": f"{RETENTION_CODE.rstrip()}\n{broken}"})
    before = (large.root / "old.py").read_bytes()
    assert large.brief() == large.expected()
    assert large.run("check", "--fix", "--unsafe-fixes", "old.py").exit_code == 1
    assert (large.root / "old.py").read_bytes() == before
