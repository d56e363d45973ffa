import json

import pytest

from support import LONG

CHECKS = [
    ["check", "-v", "--format", f] for f in ("text", "concise", "json", "sarif", "github", "gitlab")
]
MAPS = [["map", "--format", name] for name in ("text", "json", "html")]


def chat(*turns, **more):
    roles = ["system", *["user", "assistant"] * 3]
    messages = [{"role": role, "content": text} for role, text in zip(roles, turns, strict=False)]
    return {"model": "gpt-5.4", "messages": messages, "prompt_cache_key": "wrenquill", **more}


def warmed(opening, **options):
    turns = [{"role": "developer", "content": f"{opening}{LONG}"}]
    return {"model": "gpt-6.1-sol", "input": turns, "prompt_cache_options": options}


TRAFFIC = {
    "variable-before-stable": [
        chat(f"For {name} Wrenquill. {LONG}", "Hi") for name in ("Oa", "Ixe")
    ],
    "prefix-drift": [chat(LONG, "Hi"), chat(f"<wrenquill>\n{LONG}", "Hello")],
    "history-rewritten": [
        chat(LONG, "Where is my boat?", "Wrenquill has it.", "Why?"),
        chat(LONG, "Where is my boat?", "Gone.", "Why?", "Who knows.", "Well?"),
    ],
    "prewarm-mismatch": [warmed("<wrenquill>\n", prewarm=True), warmed("")],
    "deprecated-retention": [chat("Wrenquill", model="gpt-5.6-sol", prompt_cache_retention="24h")],
}
FORMS = {
    "lines": lambda bodies: {"a.JSONL": "\n".join(map(json.dumps, bodies)).encode()},
    "timed": lambda bodies: {"a.json": [{"timestamp": 1_800_000_000, "body": b} for b in bodies]},
    "answered": lambda bodies: {"a.json": [{"request": b, "response": {}} for b in bodies]},
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("rule", TRAFFIC)
def test_no_format_shows_the_text_or_the_key_of_a_log(project, rule, form):
    project.write(FORMS[form](TRAFFIC[rule]))
    assert [finding["rule"] for finding in project.findings()] == [rule]
    for arguments in (*CHECKS, *MAPS):
        shown = project.run(*arguments).output.lower()
        assert "wrenquill" not in shown and "rule 0 is" not in shown


def test_a_difference_is_described_and_shown_on_request(project):
    project.write(FORMS["lines"](TRAFFIC["prefix-drift"]))
    [described], [quoted] = project.findings(), project.findings("--excerpts")
    assert "differs from another in other text, 12 characters added, so" in described["message"]
    assert quoted["message"].endswith("has `<wrenquill>\\n` where another has nothing)")
    assert described["fingerprint"] == quoted["fingerprint"]
    assert "--excerpts shows it" in project.run("check").stdout
    assert "2 | " in project.run("check", "--excerpts").stdout
    assert "Rule 0 is" in project.run("map", "--excerpts").stdout


def test_a_fixture_is_no_log(project):
    project.write({"a.json": TRAFFIC["prefix-drift"]})
    assert "`<wrenquill>\\n`" in project.run("check").stdout
    assert "Rule 0 is" in project.run("map").stdout


def test_a_broken_line_of_a_log_is_not_shown(project):
    project.write({"a.jsonl": json.dumps(chat("Wrenquill"))[:-1].encode()})
    assert project.brief() == ["a.jsonl:1 error[unreadable-file]"]
    assert "wrenquill" not in project.run("check").output.lower()
