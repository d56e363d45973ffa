import json

import pytest

NEW, NEWEST = "gpt-5.6-sol", "gpt-6.2-sol"
HEAD = """import os
from anthropic import Anthropic
from openai import AzureOpenAI, OpenAI
client, azure, claude = OpenAI(), AzureOpenAI(), Anthropic()
RULES = "@LONG@"
def ask(q, email):
"""
SHORT = 'prompt_cache_retention="in_memory"'
DAY = 'prompt_cache_retention="24h"'
REFUSED = "7 refused error[deprecated-retention]"


def app(project, *lines, config=""):
    """The first line is line 7."""
    code = HEAD + "".join(f"    {line}\n" for line in lines)
    return project.write({"app.py": code, "pyproject.toml": f"[tool.prefixlint]\n{config}"})


def send(more, model='"gpt-5.4"', client="client"):
    return f"{client}.responses.create(model={model}, input=q, {more})"


def report(project, target=NEW, *options):
    result = project.run("check", "--format", "json", "--migrate-to", target, *options)
    return json.loads(result.stdout)


def impacts(project, target=NEW, *options):
    return [
        f"{f['line']} {f['impact']} {f['severity']}[{f['rule']}]"
        for f in report(project, target, *options)["findings"]
    ]


def names(project, target=NEW):
    found = report(project, target)["migration"]["names"]
    return [f"{each['path']}:{each['line']} {each['name']}" for each in found]


def test_the_report_has_three_parts(project):
    app(project, send("prompt_cache_key=email"), send(DAY), send(SHORT))
    result = project.run("check", "--migrate-to", NEW, "--format", "concise")
    assert [line.partition("]: ")[0] for line in result.stdout.splitlines()] == [
        "Will be refused by gpt-5.6-sol:",
        "app.py:9:55: error[deprecated-retention",
        "Will cost more on gpt-5.6-sol:",
        "app.py:8:55: warning[deprecated-retention",
        "Wrong already:",
        "app.py:7:72: error[pii-in-cache-key",
        "Change the model's name yourself, in these places:",
        "  app.py:7:35: gpt-5.4",
        "  app.py:8:35: gpt-5.4",
        "  app.py:9:35: gpt-5.4",
        "Moving 3 requests to gpt-5.6-sol brings 1 refusal and 1 new cost, "
        "besides 1 finding of today.",
        "2 errors, 1 warning. Checked 3 requests in 2 files (prompt unknown in 3).",
    ]
    assert (result.exit_code, result.stderr) == (1, "")


@pytest.mark.parametrize("format_name", ["sarif", "github", "gitlab"])
def test_a_finding_that_stands_alone_names_its_part(project, format_name):
    result = app(project, send(SHORT)).run("check", "--migrate-to", NEW, "--format", format_name)
    assert "Will be refused by gpt-5.6-sol: gpt-5.6-sol refuses `in_memory`" in result.stdout
    assert "  app.py:7:35: gpt-5.4\n" in result.stderr


@pytest.mark.parametrize(
    ("model", "client", "config", "places"),
    [
        ('"gpt-4.1"', "client", "", ["app.py:7 gpt-4.1"]),
        ('os.environ["MODEL"]', "client", "", ["app.py:7 None"]),
        ('"desk"', "azure", "", ["app.py:7 desk"]),
        ('"azure/desk"', 'OpenAI(base_url="https://llm.example/v1")', "", ["app.py:7 azure/desk"]),
        (
            '"desk"',
            "azure",
            'deployments = {desk = "gpt-5.4"}',
            ["app.py:7 desk", "pyproject.toml:2 gpt-5.4"],
        ),
    ],
)
def test_every_request_of_the_vendor_moves(project, model, client, config, places):
    app(project, send(SHORT, model, client), config=config)
    assert impacts(project) == [REFUSED]
    assert names(project) == places


def test_the_name_is_listed_where_it_is_written(project):
    app(project, "from config import MODEL", send(SHORT, "MODEL"), send(DAY, "MODEL"))
    project.write({"config.py": 'SIZE = 1\nMODEL = "gpt-5.4"'})
    assert names(project) == ["config.py:2 gpt-5.4"]


def test_a_name_that_is_right_already_is_not_listed(project):
    app(project, send(DAY, f'"{NEW}"'))
    assert impacts(project) == ["7 existing warning[deprecated-retention]"]
    assert names(project) == []


def test_a_log_is_listed_once_and_shows_no_text(project):
    body = {"model": "gpt-5.4", "input": "I am Ana Lima", "prompt_cache_retention": "in_memory"}
    project.write({"log.jsonl": f"{json.dumps(body)}\n" * 3})
    assert names(project) == ["log.jsonl:1 gpt-5.4"]
    assert "Ana" not in project.run("check", "--migrate-to", NEW).stdout


def test_other_vendors_stay(project):
    app(
        project,
        'claude.messages.create(model=os.environ["M"], max_tokens=9, messages=q)',
        f'client.chat.completions.create(model="llama-3.3-70b", messages=q, {SHORT})',
        send(SHORT, '"tern-7b"', 'OpenAI(base_url="https://llm.example/v1")'),
    )
    result = project.run("check", "--migrate-to", NEW)
    assert result.exit_code == 0
    assert result.stderr == f"--migrate-to {NEW} applied to no request: none goes to that vendor.\n"


def test_a_higher_minimum_costs_more(project):
    system = '[{"type": "text", "text": RULES, "cache_control": {"type": "ephemeral"}}]'
    turns = '[{"role": "user", "content": q}]'
    app(
        project,
        f'claude.messages.create(model="claude-sonnet-4-5", system={system}, messages={turns})',
    )
    assert impacts(project, "claude-sonnet-4-6") == []
    assert impacts(project, "claude-haiku-4-5") == ["7 costlier warning[prefix-below-minimum]"]


def test_a_provisioned_deployment_stays_provisioned(project):
    block = '{"type": "input_text", "text": RULES, "prompt_cache_breakpoint": {"mode": "explicit"}}'
    call = f'azure.responses.create(model="desk", input=[{{"role": "user", "content": [{block}]}}])'
    app(project, call, config='deployments.desk = {model = "gpt-6-sol", provisioned = true}')
    assert impacts(project) == ["7 refused error[unsupported-cache-option]"]


def test_a_loss_that_was_free_costs_more(project):
    clock = 'instructions=f"{time.time()} {RULES}"'
    app(project, "import time", send(clock, '"gpt-4-turbo"'))
    assert project.brief() == ["app.py:8 note[variable-before-stable]"]
    project.run("check", "--baseline", "accepted.json", "--update-baseline")
    assert impacts(project, "gpt-5.4", "--baseline", "accepted.json") == [
        "8 costlier warning[variable-before-stable]"
    ]


def test_the_baseline_hides_only_what_is_there_today(project):
    app(project, send(f"{SHORT}, prompt_cache_key=email"), config='baseline = "accepted.json"')
    project.run("check", "--update-baseline")
    assert impacts(project) == [REFUSED]


def test_a_suppression_that_is_needed_today_is_not_unused(project):
    options = 'prompt_cache_options={"ttl": "30m"}'
    app(project, f"{send(options)}  # prefixlint: ignore[unsupported-cache-option]")
    assert impacts(project) == []


def test_standard_input_is_compared_with_itself(project):
    code = f"{HEAD}    {send(f'{SHORT}, prompt_cache_key=email')}"
    options = ("--format", "json", "--migrate-to", NEW, "--stdin-filename", "new.py")
    found = json.loads(project.run("check", "-", *options, stdin=code).stdout)["findings"]
    assert [finding["impact"] for finding in found] == ["refused", "existing"]


def test_a_day_becomes_twelve_hours_at_a_price(project):
    [finding] = report(app(project, send(DAY)))["findings"]
    assert finding["message"] == (
        "gpt-5.6-sol ignores `24h` retention, so an idle entry is kept for 30 minutes, where it "
        "could last a day"
    )
    # With one return, 2.5 + 0.1 is more than two writes at 1.25. With two, 2.7 is less than 3.75.
    assert finding["help"].startswith(
        'replace it with `prompt_cache_options` set to {"ttl": "12h"}; writes then cost 2.5x the '
        "input price instead of 1.25x, which pays if the prefix comes back at least 2 times"
    )


def test_chat_only_gets_a_warning(project):
    app(project, f'client.chat.completions.create(model="gpt-5.4", messages=q, {DAY})')
    [finding] = report(project)["findings"]
    assert (finding["severity"], finding["impact"]) == ("warning", "costlier")
    assert finding["message"].endswith("where it could last a day; this API has no longer ttl")


GUARDED = (
    'model = "gpt-5.4"',
    'if model.startswith(("gpt-5.6", "gpt-6")):',
    '    more = {"prompt_cache_options": {"ttl": "%s"}}',
    "else:",
    '    more = {"prompt_cache_retention": "in_memory"}',
    send("**more", "model"),
)


def test_the_branch_for_the_new_model_is_judged_in_place_of_the_old(project):
    assert impacts(app(project, *(line.replace("%s", "12h") for line in GUARDED))) == []
    app(project, *(line.replace("%s", "24h") for line in GUARDED), send("prompt_cache_key=email"))
    assert impacts(project) == [
        "9 refused error[invalid-cache-option]",
        "13 existing error[pii-in-cache-key]",
    ]
    assert names(project) == ["app.py:7 gpt-5.4", "app.py:13 gpt-5.4"]


def test_a_notebook_takes_the_new_branch_too(project):
    code = "\n".join(GUARDED).replace("%s", "24h")
    sources = [
        ("markdown", "Notes"),
        ("code", "%%bash"),
        ("code", f"{HEAD}    pass"),
        ("code", code),
    ]
    project.write({"a.ipynb": {"cells": [{"cell_type": k, "source": s} for k, s in sources]}})
    [finding] = report(project)["findings"]
    assert (finding["cell"], finding["line"], finding["rule"]) == (4, 3, "invalid-cache-option")


def test_a_list_of_allowed_models_hides_nothing(project):
    allowed = ('model = "gpt-5.4"', 'if model not in ("gpt-5.4", "gpt-4.1"):', "    raise KeyError")
    app(project, *allowed, send(SHORT, "model"))
    assert impacts(project) == ["10 refused error[deprecated-retention]"]


def test_a_test_that_cannot_be_decided_is_owned_up_to(project):
    app(project, 'model = os.environ["M"]', "if is_old(model):", f"    {send(SHORT, 'model')}")
    lines = project.run("check", "--migrate-to", NEW).stdout.splitlines()
    assert lines[-3].startswith("The rules that need the model passed over paths of 1 request,")
    assert report(project)["findings"] == []


def test_model_says_when_it_applied_to_nothing(project):
    result = app(project, send(SHORT)).run("check", "--model", NEW)
    assert result.stderr.startswith(f"--model {NEW} applied to no request")
    assert result.stderr.endswith("use --migrate-to.\n")
    assert app(project, send(SHORT, "q.model")).run("check", "--model", NEW).stderr == ""


def test_model_stands_for_today(project):
    app(project, send(DAY, "q.model"))
    assert impacts(project, NEWEST) == ["7 costlier warning[deprecated-retention]"]
    assert report(project, NEWEST)["migration"]["unknown_model"] == 1
    assert impacts(project, NEWEST, "--model", NEW) == ["7 existing warning[deprecated-retention]"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["5.6"], "`5.6` is no model that is known here"),
        ([NEW, "--update-baseline"], "cannot go with --migrate-to"),
    ],
)
def test_bad_usage_is_refused(project, monkeypatch, options, message):
    monkeypatch.delenv("PREFIXLINT_DEBUG")
    result = app(project, send(DAY)).run("check", "--migrate-to", *options)
    assert result.exit_code == 2
    assert message in result.stderr
