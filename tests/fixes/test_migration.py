"""Each program runs against the real SDK before and after the rewrite."""

import json

import pytest

from support import LONG

NEW, NEWEST = "gpt-5.6-sol", "gpt-6.2-sol"
DAY, HALF_DAY = {"prompt_cache_retention": "24h"}, {"prompt_cache_options": {"ttl": "12h"}}
MARK = {"prompt_cache_breakpoint": {"mode": "explicit"}}
RESPONSES = 'def ask(q):\n    client.responses.create(model="gpt-5.4", input=q, %s)\n'
CHAT = RESPONSES.replace("responses", "chat.completions").replace("input=q", "messages=[]")


def migrate(fixer, target=NEW):
    """It changes nothing without `--unsafe-fixes`, and nothing on a second run."""
    untouched, options = fixer.contents(), ("check", "--fix", "--migrate-to", target)
    assert "add --unsafe-fixes" in fixer.project.run(*options).stderr
    assert fixer.contents() == untouched
    result = fixer.project.run(*options, "--unsafe-fixes")
    assert "prefixlint:" not in result.stderr
    assert fixer.project.run(*options, "--unsafe-fixes").stderr == "Fixed 0 findings.\n"
    return result.exit_code


def without(body, key):
    return {name: value for name, value in body.items() if name != key}


@pytest.mark.parametrize(
    "app",
    [
        RESPONSES % 'prompt_cache_retention="24h"',
        RESPONSES % "prompt_cache_retention=KEEP" + 'KEEP = "24h"',
        RESPONSES % "extra_body={'prompt_cache_retention': '24h'}",
        RESPONSES % "**MORE" + 'MORE = dict(prompt_cache_retention="24h")',
        RESPONSES % "**MORE" + 'MORE = {}\nMORE["prompt_cache_retention"] = "24h"',
    ],
)
def test_a_day_becomes_twelve_hours_and_the_name_stays(fixer, app):
    assert fixer.write(app).sent() == {"model": "gpt-5.4", "input": "Why?", **DAY}
    assert migrate(fixer) == 0
    assert fixer.sent() == {"model": "gpt-5.4", "input": "Why?", **HALF_DAY}


@pytest.mark.parametrize(
    ("app", "target"),
    [
        (CHAT % 'prompt_cache_retention="24h"', NEW),
        (RESPONSES % 'prompt_cache_retention="in_memory"', NEW),
        (RESPONSES % 'prompt_cache_retention="in_memory"', "gpt-5.5"),
        (RESPONSES % 'prompt_cache_retention="24h"', "gpt-5-mini"),
        # It does nothing today, so a longer life would be a new cost.
        (RESPONSES.replace("gpt-5.4", NEW) % 'prompt_cache_retention="24h"', NEWEST),
        (RESPONSES % 'prompt_cache_retention="24h", prompt_cache_options={"ttl": "30m"}', NEW),
    ],
)
def test_a_retention_without_a_successor_goes(fixer, app, target):
    before = fixer.write(app).sent()
    assert migrate(fixer, target) == 0
    assert fixer.sent() == without(before, "prompt_cache_retention")


def test_the_ttl_joins_the_other_options(fixer):
    given = 'prompt_cache_retention="24h", prompt_cache_options={"comparison_response_id": "r"}'
    assert migrate(fixer.write(RESPONSES % given)) == 0
    options = {"comparison_response_id": "r", "ttl": "12h"}
    assert fixer.sent() == {"model": "gpt-5.4", "input": "Why?", "prompt_cache_options": options}


@pytest.mark.parametrize(
    "app",
    [
        RESPONSES % "prompt_cache_retention=q.keep",
        RESPONSES % 'prompt_cache_retention="24h" if q else None',
        RESPONSES % "prompt_cache_retention=keep"
        + 'keep = "24h"\ndef brief():\n    global keep\n    keep = "in_memory"\n',
        # Chat refuses the ttl that Responses should get.
        (RESPONSES + CHAT.replace("ask", "chat")) % ("**MORE", "**MORE") + f"MORE = {DAY}",
    ],
)
def test_no_rewrite_is_made_that_is_wrong_for_some_call(fixer, app):
    untouched = fixer.write(app).contents()
    assert migrate(fixer) == 1
    assert fixer.contents() == untouched


def test_the_branch_of_the_old_model_is_left_alone(fixer):
    app = f"""
MODEL = "gpt-5.4"
def ask(q):
    more = {DAY} if MODEL == "gpt-5.4" else {HALF_DAY}
    client.responses.create(model=MODEL, input=q, **more)
"""
    untouched = fixer.write(app).contents()
    assert migrate(fixer) == 0
    assert fixer.contents() == untouched


def test_two_families_are_crossed_at_once(fixer):
    fixer.write(RESPONSES % 'instructions=RULES, prompt_cache_retention="24h"')
    assert migrate(fixer, NEWEST) == 0
    turns = [
        {"role": "developer", "content": [{"type": "input_text", "text": LONG, **MARK}]},
        {"role": "user", "content": "Why?"},
    ]
    assert fixer.sent() == {"model": "gpt-5.4", "input": turns, **HALF_DAY}


def test_the_way_back_drops_markers_and_asks_for_a_day(fixer):
    block = {"type": "input_text", "text": LONG}
    turns = [{"role": "developer", "content": [block | MARK]}]
    fixer.write(f'client.responses.create(model="{NEW}", input={turns}, **{HALF_DAY})')
    assert migrate(fixer, "gpt-5.4") == 0
    turns = [{"role": "developer", "content": [block]}]
    assert fixer.sent("") == {"model": NEW, "input": turns, **DAY}


def test_a_fixture_keeps_its_layout(fixer):
    body = {"model": "gpt-5.4", "input": "Hi"}
    fixer.project.write({"r.json": body | DAY})
    assert migrate(fixer) == 0
    assert fixer.text("r.json") == json.dumps(body | HALF_DAY, indent=2)


@pytest.mark.parametrize(
    ("head", "code"),
    [
        (
            "from agents import Agent, ModelSettings, Runner",
            'Runner.run_sync(Agent("a", model="gpt-5.4", model_settings=ModelSettings(%s)), q)',
        ),
        (
            "from pydantic_ai import Agent",
            'Agent("openai-responses:gpt-5.4", model_settings=dict(openai_%s)).run_sync(q)',
        ),
        ("import litellm", 'litellm.responses(model="openai/gpt-5.4", input=q, %s)'),
    ],
)
def test_a_framework_gets_its_own_spelling(fixer, head, code):
    app = f"{head}\ndef ask(q):\n    {code}\n"
    assert migrate(fixer.write(app % 'prompt_cache_retention="24h"')) == 0
    assert fixer.text() == app % 'prompt_cache_options={"ttl": "12h"}'


def test_a_safe_fix_stays_safe(fixer):
    app = RESPONSES % 'instructions="".join(TOPICS) + RULES' + 'TOPICS = {"b", "a"}'
    fixer.write(app).project.run("check", "--fix", "--migrate-to", NEW)
    assert fixer.sent()["instructions"] == f"ab{LONG}"
