import json
import re

import pytest

from faults import RETENTION_CODE, RETENTION_JSON
from prefixlint_rules import rule_names

MESSAGE = (
    "`prompt_cache_retention` is deprecated on gpt-5.6-sol, and it does not extend the cache's life"
)
HELP = 'remove it; for a longer life, set `prompt_cache_options` to {"ttl": "12h"}'
FORMATS = ["text", "concise", "json", "sarif", "github", "gitlab"]


def test_text(project):
    assert project.write({"app.py": RETENTION_CODE}).run("check", "app.py").stdout.split("\n") == [
        f"warning[deprecated-retention]: {MESSAGE}",
        " --> app.py:2:66",
        "  |",
        f"2 | {RETENTION_CODE.splitlines()[1]}",
        f"  | {' ' * 65}{'^' * 22}",
        "  |",
        "  = sent to gpt-5.6-sol at app.py:2",
        f"  = help: {HELP}",
        "",
        "1 warning. Checked 1 request in 1 file (prompt unknown in 1).",
        "",
    ]


def test_concise(project):
    project.write({"b.json": RETENTION_JSON, "a/app.py": RETENTION_CODE})
    assert project.run("check", "--format", "concise").stdout.splitlines() == [
        f"a/app.py:2:66: warning[deprecated-retention]: {MESSAGE}",
        f"b.json:1:42: warning[deprecated-retention]: {MESSAGE}",
        "2 warnings. Checked 2 requests in 3 files (prompt unknown in 1).",
    ]


def test_json(project):
    project.write({"app.py": RETENTION_CODE})
    report = json.loads(project.run("check", "--format", "json").stdout)
    assert re.fullmatch("[0-9a-f]{32}", report["findings"][0].pop("fingerprint"))
    place = {"path": "app.py", "line": 2, "end_line": 2}
    assert report == {
        "version": 1,
        "findings": [
            {
                "rule": "deprecated-retention",
                "severity": "warning",
                "message": MESSAGE,
                "help": HELP,
                **place,
                "column": 66,
                "end_column": 88,
                "related": [
                    {**place, "column": 12, "end_column": 95, "label": "sent to gpt-5.6-sol"}
                ],
                "stranded_tokens": None,
            }
        ],
        "summary": {
            "files": 2,
            "requests": 1,
            "unknown_prompt": 1,
            "unknown_model": 0,
            "cut_short": 0,
        },
    }


def test_paths_are_relative_to_the_working_folder(project, monkeypatch):
    project.write({"a/one.json": RETENTION_JSON, "b/two.json": RETENTION_JSON})
    monkeypatch.chdir("b")
    assert [f["path"] for f in project.findings("..")] == ["../a/one.json", "two.json"]


def test_carets_allow_for_wide_characters_and_columns_do_not(project):
    project.write({"a.json": RETENTION_JSON.replace("Hey", "你好🙂")})
    lines = project.run("check").stdout.splitlines()
    assert (lines[1], lines[4]) == (" --> a.json:1:42", f"  | {' ' * 44}{'^' * 24}")


def test_a_long_line_is_clipped_around_the_finding(project):
    project.write({"a.json": RETENTION_JSON.replace("Hey", "word " * 100)})
    assert project.run("check").stdout.splitlines()[3:5] == [
        '1 | …d word word word word word ", "prompt_cache_retention": "24h"}',
        f"  | {' ' * 31}{'^' * 24}",
    ]


@pytest.mark.parametrize("format_name", FORMATS)
def test_no_control_character_of_a_file_or_its_name_is_printed(project, monkeypatch, format_name):
    monkeypatch.setenv("FORCE_COLOR", "1")  # Otherwise click would strip escapes for us.
    code = RETENTION_CODE.replace('"24h")', '"24h")#\x1b[2J\x9b\u202e')
    project.write({"a\x1b[2J\n.py": code})
    result = project.run("check", "--format", format_name)
    assert result.exit_code == 1
    assert re.findall("\x1b(?!\\[\\d+m)|[\x9b\u202e]|\n\\.py", result.stdout) == []


@pytest.mark.parametrize(
    ("environment", "coloured"),
    [
        ({}, False),
        ({"FORCE_COLOR": "1"}, True),
        ({"FORCE_COLOR": "0"}, False),
        ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, False),
        ({"FORCE_COLOR": "1", "NO_COLOR": ""}, True),
    ],
)
def test_colour(project, monkeypatch, environment, coloured):
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    project.write({"a.json": RETENTION_JSON})
    assert project.run("check").stdout.startswith("\x1b[33m") is coloured
    assert "\x1b" not in project.run("check", "--format", "json").stdout


def test_verbose_names_the_setting_that_would_help(project):
    project.write(
        {
            "app.py": """
                def ask(messages):
                    return client.chat.completions.create(model=pick(), messages=messages)

                def greet():
                    return client.responses.create(model="desk-prod", input="Say hello.")
            """
        }
    )
    gaps = [
        "app.py:2:12: prompt unknown: list the function that is handed the prompt under `calls`",
        "app.py:2:12: model unknown: set `model`, or pass --model",
        "app.py:5:12: model unknown: say under `deployments` which model `desk-prod` is",
    ]
    summary = (
        "No findings. Checked 2 requests in 2 files (prompt unknown in 1, model unknown in 2)."
    )
    assert project.run("check").stdout.splitlines() == [summary]
    assert project.run("check", "--verbose").stdout.splitlines() == [*gaps, summary]
    as_json = project.run("check", "--verbose", "--format", "json")
    assert (json.loads(as_json.stdout)["findings"], as_json.stderr.splitlines()) == ([], gaps)


def test_rule_lists_every_rule(project):
    lines = project.run("rule").stdout.splitlines()
    assert [line.split()[0] for line in lines] == list(rule_names())
    assert re.split(r"  +", lines[-1]) == [
        "unused-suppression",
        "note",
        "A suppression silences no finding.",
    ]


def test_rule_shows_a_page(project):
    assert project.run("rule", "unused-suppression").stdout.startswith(
        "# unused-suppression\n\nLevel: note\n\nA suppression silences no finding.\n\n## What"
    )
