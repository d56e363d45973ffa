import json
import subprocess
import sys

import pytest

RETENTION = '{"model": "gpt-5.6-sol", "input": "Hello", "prompt_cache_retention": "24h"}'


def piped(project, name, text, *arguments):
    result = project.run(
        "check", "-", "--stdin-filename", name, "--format=json", *arguments, stdin=text
    )
    return [f"{f['path']}:{f['line']} {f['rule']}" for f in json.loads(result.stdout)["findings"]]


def test_standard_input_stands_in_for_the_file(project):
    project.write({"a.json": RETENTION})
    assert piped(project, "a.json", "{}") == []
    assert piped(project, "new/b.json", RETENTION) == ["new/b.json:1 deprecated-retention"]
    assert (project.root / "a.json").read_text() == RETENTION


def test_standard_input_has_the_configuration_of_its_name(project):
    settings = 'exclude = ["old/"]\ndeployments = { desk = "gpt-5.6-sol" }'
    project.write({"app/prefixlint.toml": settings})
    body = RETENTION.replace("gpt-5.6-sol", "desk")
    assert piped(project, "app/a.json", body) == ["app/a.json:1 deprecated-retention"]
    assert piped(project, "a.json", body) == []
    assert piped(project, "app/old/a.json", body, "--force-exclude") == []


def test_standard_input_has_the_imports_of_its_name(project):
    project.write({"app/__init__.py": "", "app/settings.py": 'MODEL = "gpt-5.6-sol"'})
    code = (
        "from openai import OpenAI\nfrom .settings import MODEL\n"
        'OpenAI().responses.create(model=MODEL, input="Hi", prompt_cache_retention="24h")\n'
    )
    assert piped(project, "app/new.py", code) == ["app/new.py:3 deprecated-retention"]


def test_standard_input_is_decoded_as_the_file_would_be(project):
    assert piped(project, "a.json", RETENTION.encode("utf-16")) == ["a.json:1 deprecated-retention"]
    broken = RETENTION.replace("Hello", "Olá").encode("latin-1")
    assert piped(project, "a.json", broken) == ["a.json:1 unreadable-file"]


def test_each_project_decides_what_fails_whatever_the_order_of_paths(project):
    project.write({"lax/prefixlint.toml": 'fail-on = "error"', "lax/a.json": RETENTION})
    project.write({"a.json": RETENTION, "b.json": "{}"})
    assert project.run("check", "lax", "a.json").exit_code == 1
    assert project.run("check", "b.json", "lax").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("-", "`-` needs --stdin-filename"),
        ("- . --stdin-filename a.py", "standard input cannot be checked together"),
        ("- --stdin-filename script", "--stdin-filename must name a Python, JSON or template"),
        ("- --stdin-filename a.py --fix", "--fix, --diff and --update-baseline work on files"),
        ("--unsafe-fixes", "--unsafe-fixes needs --fix or --diff"),
        ("--diff --format sarif", "--diff prints a patch, so it cannot go with --format sarif"),
        ("--fix --update-baseline", "--update-baseline cannot go with --fix or --diff"),
        ("--no-baseline --baseline a.json", "--no-baseline cannot go with --baseline"),
        ("--update-baseline", "--update-baseline needs --baseline FILE"),
    ],
)
def test_senseless_combinations_are_refused(project, monkeypatch, arguments, said):
    monkeypatch.delenv("PREFIXLINT_DEBUG")
    result = project.run("check", *arguments.split())
    [line] = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    assert line.startswith(f"prefixlint: {said}")


def test_fixes_leave_accepted_findings_alone(project):
    project.write({"old.json": RETENTION})
    project.run("check", "--baseline", "known.json", "--update-baseline")
    project.write({"new.json": RETENTION})
    result = project.run("check", "--baseline", "known.json", "--fix", "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)["findings"]) == (0, [])
    assert result.stderr == "Fixed 1 finding.\nThe baseline hides 1 finding.\n"
    assert (project.root / "old.json").read_text() == RETENTION
    assert (project.root / "new.json").read_text() == '{"model": "gpt-5.6-sol", "input": "Hello"}'


def test_diff_prints_only_the_patch_and_fails_while_there_is_one(project):
    assert project.run("check", "--diff").exit_code == 0
    project.write({"a.json": f"{RETENTION}\n"})
    result = project.run("check", "--diff")
    assert result.exit_code == 1
    assert result.stdout.splitlines()[-2:] == [
        f"-{RETENTION}",
        '+{"model": "gpt-5.6-sol", "input": "Hello"}',
    ]
    assert result.stderr.splitlines()[0] == "Would fix 1 finding."
    assert (project.root / "a.json").read_text() == f"{RETENTION}\n"


def test_a_commit_without_llm_code_loads_no_large_library(project):
    project.write({"a.py": "total = 1\n", "known.json": '{"version": 1, "baseline": []}'})
    script = (
        "import sys; from prefixlint.cli.main import cli\n"
        "cli(['check', 'a.py', '--baseline', 'known.json'], standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    heavy = {"libcst", "pygls", "jsonschema", "prefixlint.fixes", "jinja2", "yaml"}
    heavy |= {"prefixlint.reports.sarif", "phonenumbers"}
    assert heavy.intersection(output.stdout.decode().split()) == set()
