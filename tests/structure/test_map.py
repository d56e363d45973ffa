"""What `map` says about code and fixtures."""

import re

import pytest

from mapping import app, maps, send
from prefixlint.model.profile import Deployment
from prefixlint.providers.catalog import Catalog
from prefixlint.providers.pricing import break_even, repeated_cost
from traffic import block, claude, gpt, lines, replayed, turn, words


def reused(shown):
    return tuple(shown[when] and shown[when]["reused_tokens"] for when in ("today", "fixed"))


def rows(shown):
    return [(s["part"], s["tokens"], s["lifetime"], s["cache"]) for s in shown["segments"]]


def test_the_worked_figures():
    catalog = Catalog({"desk": Deployment("gpt-5.6-sol", provisioned=True)})
    model = catalog.named("gpt-5.6-sol")
    assert repeated_cost(model, 10_000, 10) == 21_500
    assert break_even(model, 1024, 10) == 221
    assert repeated_cost(catalog.named("desk"), 10_000, 10) == 10_000


def test_a_10000_token_prefix_sent_ten_times(project):
    [shown] = maps(app(project, send("gpt-5.6-sol"), size=10_000), "--price", "2", "--calls", "10")
    assert shown["cost"] == {"uncached": 100_000, "today": 21_500, "fixed": 21_500}
    assert shown["dollars"] == {"uncached": 0.2, "today": 0.043, "fixed": 0.043}


def test_in_the_terminal(project):
    app(project, send("gpt-5.6-sol", 'f"{uuid4()}{RULES}"'))
    text = project.run("map", "--calls", "100", "--price", "5").stdout.splitlines()
    assert text.pop(21).startswith("  warning[variable-before-stable] app.py:8: a new uuid")
    assert text == [
        "saving  share  finding                          place",
        " $1.14    91%  warning[variable-before-stable]  app.py:8",
        "",
        "Fixing all saves $1.14 of $1.25.",
        "Input costs over 100 calls of each prompt, in conversations of 10 turns. --calls, --turns "
        "and --traffic change that.",
        "",
        "app.py:8  gpt-5.6-sol, Responses",
        "                                                                      ▼  ▼",
        "  !!!░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░!!!",
        "  ^ nothing is reused",
        "                                      ^ minimum 1,024",
        "",
        "  tokens  lifetime  cache       part          source        text",
        "       ?  call      changes     instructions  app.py:8      a new uuid",
        f"   2,000  constant  not reused  instructions  prompts.py:1  {'fare ' * 8}fare…",
        "  ------  implicit breakpoint (30m)",
        "       ?  call      changes     user          app.py:8      {question} input",
        "  ------  implicit breakpoint (30m)",
        "",
        "  Reusable: 0% today, 100% once fixed, of 2,000 tokens, besides 2 parts of unknown size.",
        "  100 calls, in uncached tokens: 250,000 ($1.25) today, 22,300 ($0.11) once fixed, "
        "200,000 ($1.00) with no cache.",
        "",
        "█ reused  ░ repeated, not reused  ! changes  ▓ reused within a conversation  ? unknown  "
        "▼ breakpoint",
        "Mapped 1 prompt, 1 with findings. Fixing all saves $1.14 of $1.25.",
    ]


@pytest.mark.parametrize(
    ("call", "today", "fixed"),
    [
        (send("gpt-5.6-sol"), 2000, 2000),
        (send("gpt-5.4"), 1920, 1920),
        (send("gpt-5.4", 'f"{uuid4()}{RULES}"'), 0, 1920),
        (send("gpt-5.6-sol", "None", "input=RULES + question"), 0, 2000),
        (send("gpt-6.2-sol"), 0, 2000),
        (send("gpt-5.4", rest="input=question, prompt_cache_key=str(uuid4())"), 0, 1920),
        (send("gpt-5.4", rest='input=question, prompt_cache_key="ana@harbour.org"'), 1920, 1920),
    ],
    ids=["sound", "steps", "uuid first", "one block", "6.2", "new key", "no loss"],
)
def test_reuse_today_and_once_fixed(project, call, today, fixed):
    assert [reused(shown) for shown in maps(app(project, call))] == [(today, fixed)]


def test_writes_that_nothing_reads_cost_more_than_no_cache(project):
    [shown] = maps(app(project, send("gpt-5.6-sol", 'f"{uuid4()}{RULES}"')), "--calls", "10")
    assert shown["cost"] == {"uncached": 20_000, "today": 25_000, "fixed": 4300}


def test_a_suppressed_finding_promises_no_gain(project):
    call = send("gpt-5.4", 'f"{uuid4()}{RULES}"') + "  # prefixlint: ignore[variable-before-stable]"
    assert reused(maps(app(project, call))[0]) == (0, 0)


@pytest.mark.parametrize(("size", "verdict"), [(600, "63% less than"), (200, "10% more than")])
def test_the_break_even_of_a_short_prefix(project, size, verdict):
    app(project, send("gpt-5.6-sol"), size=size)
    assert maps(project, "--calls", "10")[0]["break_even"] == 221
    assert (
        f"  The {size} stable tokens are under the minimum of 1,024. Over 10 calls, padding pays "
        f"from 221 tokens: here it costs {verdict} no cache."
    ) in project.run("map", "--calls", "10").stdout.splitlines()


def test_an_unknown_size_leaves_the_share_unknown(project):
    app(project, "import os", send("gpt-5.4", 'RULES + os.environ["POLICY"]'), size=300)
    [shown] = maps(project)
    assert (reused(shown), shown["break_even"]) == ((None, None), None)
    assert shown["cost"] == {"uncached": 300_000, "today": 300_000, "fixed": 300_000}
    assert rows(shown) == [
        ("instructions", 300, "constant", "unknown"),
        ("instructions", None, "process", "unknown"),
        ("user", None, "call", "changes"),
    ]


def test_an_unknown_model_has_no_cost_until_one_is_assumed(project):
    app(project, send("desk"))
    assert (maps(project)[0]["cost"], reused(maps(project)[0])) == (None, (2000, 2000))
    assert maps(project, "--model", "gpt-5.6-sol", "--calls", "10")[0]["cost"]["today"] == 4300


@pytest.mark.parametrize(
    ("system", "state"), [("RULES", "history"), ('f"{RULES}{uuid4()}"', "not reused")]
)
def test_whether_a_history_is_read_back(project, system, state):
    turns = f'[{{"role": "system", "content": {system}}}, *history]'
    call = f'client.chat.completions.create(model="gpt-5.4", messages={turns})'
    [shown] = maps(app(project, call, arguments="history"))
    assert rows(shown)[-1] == ("history", None, "session", state)
    assert (shown["history_reused"], shown["tokens"]) == (state == "history", 2000)


def test_paths_of_one_call_are_one_map_and_the_worst_is_shown(project):
    branch = ['system = f"{uuid4()}{RULES}" if traced else RULES', send("gpt-5.4", "system")]
    [shown] = maps(app(project, *branch, arguments="question, traced"))
    assert (shown["alike"], reused(shown)) == (2, (0, 1920))


def test_each_prompt_through_one_wrapper_has_its_map_largest_loss_first(project):
    callers = f"""
        from uuid import uuid4
        from app import ask

        def sound(question):
            ask("{words(5000, "red")}", question)

        def small(question):
            ask(f"{{uuid4()}}{words(1500, "blue")}", question)

        def large(question):
            ask(f"{{uuid4()}}{words(3000, "boat")}", question)
    """
    app(project, send("gpt-5.6-sol", "system"), arguments="system, question")
    found = maps(project.write({"callers.py": callers}))
    assert [reused(shown) for shown in found] == [(0, 3000), (0, 1500), (5000, 5000)]


def test_a_fixture_in_rendered_order(project):
    tools = [{"name": name, "input_schema": {"type": "object"}} for name in ("book", "cancel")]
    question = {"type": "text", "text": "{{question}}"}
    body = claude([block(20), block(2000, mark="1h")], question, tools=tools)
    [shown] = maps(project.write({"request.json": body}))
    assert [(s["part"], s["text"][:12]) for s in shown["segments"]] == [
        *(("2 tools", "book, cancel"), ("system", "fare fare fa"), ("system", "fare fare fa")),
        ("user", "{{question}}"),
    ]
    assert shown["breakpoints"] == [{"after": 3, "ttl": "1h", "implicit": False}]
    assert (shown["reuse_ends_after"], shown["minimum"]) == (3, 1024)


def test_similar_fixtures_are_one_map_and_cost_what_a_replay_does(project):
    log = [gpt(turn("developer", 4000), turn("user", 500, w)) for w in ("red", "blue", "grey")]
    cost = replayed(project, *log)["totals"]["cost"]
    [shown] = maps(project, "--calls", "3")
    assert shown["alike"] == 3
    assert shown["cost"]["today"] == pytest.approx(cost, rel=0.01)  # Replay counts roles too.


@pytest.mark.parametrize("format_name", ["text", "json", "html"])
def test_prompt_text_is_masked_and_escaped(project, format_name):
    def request(name):
        text = f"<u>\x1b[2J Write to the desk, at {name}.albuquerque@harbour.org. {words(2000)}"
        return gpt({"role": "<i>", "content": text}, model="gpt-5.4")

    project.write({"log.jsonl": lines(request("ana"), request("rui"))})
    shown = project.run("map", "--excerpts", "--format", format_name).stdout
    assert [word for word in ("albuquerque", "harbour", "\x1b") if word in shown] == []
    assert ("<u>" in shown) == (format_name != "html")
    assert ("&lt;u&gt;" in shown and "&lt;i&gt;" in shown) == (format_name == "html")


def test_the_page_needs_nothing_else(project):
    page = app(project, send("gpt-5.4")).run("map", "--format", "html").stdout
    assert page.isascii()
    assert re.findall(r'<script|<link|src=|href=(?!"#)|url\(|@import', page) == []


@pytest.mark.parametrize("format_name", ["text", "json", "html"])
def test_an_unreadable_file_fails_the_run_and_the_rest_is_mapped(project, format_name):
    app(project, send("gpt-5.4")).write({"cut.json": '{"model": "gpt-5.4", "input": '})
    result = project.run("map", "--format", format_name)
    assert (result.exit_code, "app.py" in result.stdout) == (1, True)
    assert result.stderr == (
        "error: cut.json:1: this was not checked: invalid JSON: expecting value\n"
    )


def test_an_empty_project(project):
    result = project.run("map")
    assert (result.exit_code, result.stdout) == (0, "Mapped 0 prompts.\n")


def test_the_cache_changes_nothing(project):
    app(project, send("gpt-5.4", 'f"{uuid4()}{RULES}"'))
    assert maps(project, "--no-cache") == maps(project) == maps(project)
