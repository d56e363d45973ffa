"""A fault that costs nothing as the application is used is a note."""

import pytest

_BACKENDS = """
import time
import openai

class Backend:
    def ask(self, question): ...

class Hosted(Backend):
    def ask(self, question):
        return openai.responses.create(model="gpt-5.4", input=question)

class Spare(Backend):
    def ask(self, question):
        return openai.responses.create(model="gpt-5.4", instructions=f"{time.time()} @LONG@")
"""
_HELPERS = """
import time
import openai

def _stamped(question):
    return openai.responses.create(model="gpt-5.4", instructions=f"{time.time()} @LONG@")

def draft(question):
    return _stamped(question)
"""
_MAIN = "from desk.backends import Hosted\nHosted().ask(input())\n"


def severities(project, backends, files):
    package = {"desk/__init__.py": "", "desk/__main__.py": _MAIN, "desk/backends.py": backends}
    project.write({name: text for name, text in (package | files).items() if text is not None})
    return [(each["severity"], each["message"].partition("; ")[2]) for each in project.findings()]


@pytest.mark.parametrize(
    ("backends", "files", "name"),
    [
        (_BACKENDS, {}, "Spare"),
        (_BACKENDS, {"tests/test_spare.py": "from desk.backends import Spare"}, "Spare"),
        (_BACKENDS, {"desk/more/__init__.py": "from desk.backends import Spare"}, "Spare"),
        (_HELPERS, {}, "_stamped"),
    ],
)
def test_nothing_that_runs_names_it(project, backends, files, name):
    reason = f"this costs nothing today, since the application never uses `{name}`"
    assert severities(project, backends, files) == [("note", reason)]


@pytest.mark.parametrize(
    ("backends", "files"),
    [
        (_BACKENDS, {"desk/__init__.py": "from desk.backends import Spare"}),
        (_BACKENDS, {"desk/settings.toml": 'backend = "desk.backends.Spare"'}),
        (
            _BACKENDS,
            {"desk/every.py": "from desk import backends as b\nb.Backend.__subclasses__()"},
        ),
        (_BACKENDS.replace("class Spare", "@register\nclass Spare"), {}),
        (_BACKENDS.replace("Spare(Backend)", "Spare(plugins.Model)"), {}),
        (_BACKENDS, {"desk/__main__.py": None}),
        (_HELPERS, {"desk/jobs.py": "from desk.backends import draft\ndraft('')"}),
        (_HELPERS.replace("def draft", "@app.post('/')\ndef draft"), {}),
        (f"{_HELPERS}\nglobals()[input()]('')", {}),
    ],
)
def test_a_mention_a_registry_or_a_library_may_use_it(project, backends, files):
    assert severities(project, backends, files) == [("warning", "")]


_ONE_JOB = """
from pathlib import Path
import openai

def write(topic):
    text = (Path(__file__).parent / "brief.txt").read_text().format(topic=topic)
    return openai.responses.create(model="gpt-5.4", input=text)
"""
_BETWEEN_RUNS = "in a command that one person runs, this is only seen to differ between runs"


@pytest.mark.parametrize(
    ("main", "expected"),
    [
        ("def main(topic):\n    write(topic)", ("note", _BETWEEN_RUNS)),
        ("def main(topics):\n    for topic in topics:\n        write(topic)", ("warning", "")),
        ("import flask\ndef main(topic):\n    write(topic)", ("warning", "")),
    ],
)
def test_a_commands_argument_counts_where_one_run_sends_several(project, main, expected):
    files = {
        "desk/__main__.py": f"from desk.backends import write\n{main}",
        "desk/brief.txt": "Topic: {topic}. @LONG@",
    }
    assert severities(project, _ONE_JOB, files) == [expected]


_SWITCHED = """
import openai

def say(history, question):
    effort = {"effort": "high" if "why" in question else "low"}
    turns = [*history, {"role": "user", "content": question}]
    return openai.responses.create(model="gpt-5.4", reasoning=effort, input=turns)
"""
_OFTEN_WRONG = "the test that picks it is not shown to change within a conversation"


@pytest.mark.parametrize(
    ("main", "expected"),
    [
        ("from desk.backends import say\nsay([], input())", ("note", _OFTEN_WRONG)),
        (None, ("warning", "")),
    ],
)
def test_a_kind_that_is_often_wrong_in_applications(project, main, expected):
    assert severities(project, _SWITCHED, {"desk/__main__.py": main}) == [expected]


def test_a_test_inside_an_application(project):
    files = {"desk/test_cold_start.py": _HELPERS}
    reason = "this is a test, whose requests the application does not send"
    assert severities(project, "", files) == [("note", reason)]


def test_a_value_that_may_be_steady_hides_no_clock_behind_it(project):
    code = """
    import time
    import openai

    def ask(user_id, question):
        lead = f"You help {user_id}. "
        lead += f"It is {time.time()}. @LONG@"
        return openai.responses.create(model="gpt-5.4", instructions=lead, input=question)
    """
    files = {"desk/__init__.py": "", "desk/ask.py": code}
    assert project.write(files).brief() == ["desk/ask.py:5 warning[variable-before-stable]"]
    project.write({"desk/__main__.py": "from desk import ask\nserve(ask.ask)"})
    assert project.brief() == ["desk/ask.py:6 warning[variable-before-stable]"]
