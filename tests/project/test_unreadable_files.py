import errno
from pathlib import Path

import pytest

from faults import RETENTION, RETENTION_JSON


def causes(project, *arguments):
    return [
        (f["path"], f["line"], f["column"], f["message"].removeprefix("this was not checked: "))
        for f in project.findings(*arguments)
        if f["rule"] == "unreadable-file"
    ]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.py", "prompt = ''\nx = (1,\n", (2, 5, "'(' was never closed")),
        ("a.py", b"prompt = ''\n\n# caf\xe9\n", (3, 6, "byte 0xe9 is not valid utf-8")),
        ("a.py", b"prompt = ''\n\0", (2, 1, "it contains a NUL byte")),
        (
            "a.json",
            '{"model": "gpt-5.4",\n "input" "Hello"}',
            (2, 10, "invalid JSON: expecting ':' delimiter"),
        ),
        (
            "a.json",
            '{"model": "gpt-5.4", "input": "He',
            (1, 31, "invalid JSON: unterminated string"),
        ),
        (
            "a.ipynb",
            '{"openai": "prompt"}',
            (1, 1, "it has no list of cells, as a notebook in format 4 does"),
        ),
    ],
)
def test_the_cause_and_position_are_named_and_the_run_goes_on(project, name, content, expected):
    project.write({name: content, "b.json": RETENTION_JSON})
    assert causes(project) == causes(project, name) == [(name, *expected)]
    assert project.brief()[1:] == [f"b.json:1 {RETENTION}"]


def test_a_broken_file_with_no_sign_of_a_request_is_passed_over(project):
    project.write({"a.py": "x = (", "a.json": "{// settings", "b.json": "", "c.txt": b"\xff\xd8"})
    assert project.brief() == project.brief("a.py", "a.json", "b.json", "c.txt") == []


def test_a_broken_module_that_a_prompt_comes_from_is_reported(project):
    code = """
        from texts import TEXT

        def ask(q):
            return client.responses.create(model="gpt-5.4", instructions=TEXT, input=q)
    """
    project.write({"app.py": code, "texts.py": "TEXT = ("})
    assert causes(project) == [("texts.py", 1, 8, "'(' was never closed")]


def test_a_file_that_may_not_be_opened(project, monkeypatch):
    project.write({"a.py": "", "a.json": ""})
    usual = Path.open

    def refuse(path, *arguments, **options):  # No file mode keeps root out.
        if path.stem == "a":
            raise PermissionError(errno.EACCES, "Permission denied")
        return usual(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", refuse)
    assert causes(project) == [(name, 1, 1, "permission denied") for name in ("a.json", "a.py")]


def test_only_ignore_turns_it_off(project):
    project.write({"a.json": RETENTION_JSON[:-3]})
    assert project.brief("--select", "ttl-order") == ["a.json:1 error[unreadable-file]"]
    assert project.brief("--ignore", "unreadable-file") == []


def test_a_suppression_in_an_unreadable_file_is_not_called_unused(project):
    project.write({"a.py": "prompt = 1  # prefixlint: ignore[ttl-order]\nx = ("})
    assert project.brief() == ["a.py:2 error[unreadable-file]"]


def test_too_much_code_in_one_file(project, monkeypatch):
    monkeypatch.setattr("prefixlint.readers.syntax.python_tree.MAX_PYTHON_LENGTH", 20)
    project.write({"a.py": "prompt = 'Answer in one sentence.'"})
    assert causes(project) == [("a.py", 1, 1, "it has more than 20 characters of code")]


def test_too_many_requests_in_one_file(project, monkeypatch):
    monkeypatch.setattr("prefixlint.readers.logs.placed.MAX_REQUESTS", 2)
    monkeypatch.setattr("prefixlint.readers.logs.placed.MAX_MESSAGES", 3)
    project.write({"two.jsonl": RETENTION_JSON * 2, "three.jsonl": RETENTION_JSON * 3})
    project.write({"long.json": {"model": "gpt-5.4", "input": [{"role": "user"}] * 4}})
    cause = "it holds more than 2 requests or 3 messages"
    assert causes(project) == [("long.json", 1, 1, cause), ("three.jsonl", 1, 1, cause)]


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("from {{cookiecutter.name}}.llm import ask", "note"),
        ("{% if redis %}", "note"),
        ('prompt = "{{ name }}" +', "error"),
        ('prompt = f"""Answer as {{json}}', "error"),
    ],
)
def test_a_template_of_a_python_file_is_a_note(project, line, severity):
    project.write({"scaffold/app.py": f"import openai  # The prompt.\n{line}\n"})
    assert project.brief() == [f"scaffold/app.py:2 {severity}[unreadable-file]"]
