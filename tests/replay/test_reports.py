"""Totals, money, recorded usage, the gate, and what each format shows."""

import os
import pty
import subprocess
import sys

import pytest

from prefixlint.providers import pricing
from support import LONG
from traffic import at, block, claude, gpt, lines, replayed, traffic, turn, words

BODY = gpt(turn("user", 2000))
FORMATS = ("text", "json", "html")


def usage(read, written):
    details = {"cached_tokens": read, "cache_write_tokens": written}
    return {"input_tokens": 2100, "input_tokens_details": details}


def test_two_files_ask_why_the_second_one_missed(project):
    for name, trace in (("first.json", "ab"), ("second.json", "cd")):
        system = {"role": "developer", "content": f"Trace {trace} {words(1994)}"}
        project.write({name: gpt(system)})
    result = project.run("replay", "first.json", "second.json", "--price", "4", "--excerpts")
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "request        model        input  read  written  outcome",
        "first.json:1   gpt-5.6-sol  2,000     0    2,000  new",
        "second.json:1  gpt-5.6-sol  2,000     0    2,000  input_changed at input[0].content",
        "",
        "input_changed at input[0].content: 1 request, 1,999 tokens sent before and not read",
        "  second.json:1 against first.json:1, character 7: nothing after the difference can be read",  # noqa: E501
        "  the difference: other text, 2 characters",
        "  costs 2,299 tokens' worth ($0.0092)",
        "  - Trace ab fare fare fare fare fare fare fare fa…",
        "  + Trace cd fare fare fare fare fare fare fare fa…",
        "",
        "model        key  requests  hit rate  input  read  written  never read   cost  no cache  dollars  no cache",  # noqa: E501
        "gpt-5.6-sol  -           2        0%  4,000     0    4,000       4,000  5,000     4,000  $0.0200   $0.0160",  # noqa: E501
        "",
        "note: 2 requests with no time, taken as sent back to back, so that nothing expires "
        "between them (first at first.json:1)",
        "2 requests, hit rate 0%. Input costs 5,000 tokens' worth ($0.0200), "
        "25% more than 4,000 tokens' worth ($0.0160) with no cache.",
    ]


def test_totals_by_model_and_key(project):
    north, south = ({**BODY, "prompt_cache_key": key} for key in ("north", "south"))
    report = replayed(project, north, south, north, options=["--price", "gpt-5.6-sol=2"])
    assert report["groups"][0] == {
        "model": "gpt-5.6-sol",
        "key": "#1",
        "requests": 2,
        "hit_rate": 0.5,
        "input_tokens": 4000,
        "cached_tokens": 2000,
        "cache_write_tokens": 2000,
        "unread_write_tokens": 0,
        "cost": 2700,
        "uncached_cost": 4000,
        "dollars": 0.0054,
        "uncached_dollars": 0.008,
    }
    assert (report["totals"]["unread_write_tokens"], report["totals"]["dollars"]) == (2000, 0.0104)


@pytest.mark.parametrize(("installed", "dollars"), [(True, 0.005), (False, None)])
def test_prices_come_from_the_extra(project, monkeypatch, installed, dollars):
    if not installed:
        monkeypatch.setitem(sys.modules, "genai_prices", None)
    monkeypatch.setattr(pricing, "_listed_price", pricing._listed_price.__wrapped__)
    assert replayed(project, {**BODY, "model": "gpt-4o"})["totals"]["dollars"] == dollars


@pytest.mark.parametrize(
    ("key", "seconds_apart", "peaks"),
    [("desk", 3, [20]), ("desk", 4, []), ("desk", None, []), (None, 1, [])],
)
def test_a_busy_key(project, key, seconds_apart, peaks):
    body = gpt(turn("user", 10), model="gpt-5.4", prompt_cache_key=key)
    log = [at(n * seconds_apart, body) if seconds_apart else body for n in range(30)]
    assert [hot["peak_per_minute"] for hot in replayed(project, *log)["hot_keys"]] == peaks


def test_recorded_usage_is_compared_and_never_used(project):
    report = replayed(
        project,
        {"body": BODY, "usage": usage(2100, 0)},
        {"body": BODY, "response": {"usage": usage(2090, 0)}},
        {"body": BODY, "usage": {"prompt_tokens": 2100}},
    )
    assert traffic(report) == [(0, 2000), (2000, 0), (2000, 0)]
    assert [r["recorded"] and r["recorded"]["agrees"] for r in report["requests"]] == [
        *(False, True, None)
    ]
    text = project.run("replay", "log.jsonl").stdout.splitlines()
    assert text[5:9] == [
        "The prediction agrees with 1 of 2 recorded usages.",
        "These disagree:",
        "request      model        input  read  written  recorded input   read  written",
        "log.jsonl:1  gpt-5.6-sol  2,000     0    2,000           2,100  2,100        0",
    ]


def test_anthropics_usage_leaves_the_cache_out_of_the_input(project):
    counts = {"input_tokens": 9, "cache_read_input_tokens": 0, "cache_creation_input_tokens": 2200}
    line = {"body": claude([block(2000, mark="5m")], block(5)), "usage": counts}
    assert replayed(project, line)["requests"][0]["recorded"] == {
        "input_tokens": 2209,
        "cached_tokens": 0,
        "cache_write_tokens": 2200,
        "agrees": True,
    }


def test_migration_from_5_4_to_5_6(project):
    log = [
        {"body": {"model": "gpt-5.4", "input": f"{words(2100)} {word}"}, "usage": usage(0, 0)}
        for word in ("red", "blue")
    ]
    report = replayed(project, *log, options=["--model", "gpt-5.6-sol"])
    assert traffic(report) == [(0, 2105), (0, 2105)]
    assert (report["totals"]["cost"], report["as_logged"]["cost"]) == (5262.5, 2366.8)
    assert report["requests"][0]["recorded"] is None
    text = project.run("replay", "log.jsonl", "--model", "gpt-5.6-sol", "--price", "10").stdout
    assert text.splitlines()[-1] == (
        "As logged: hit rate 49%, 2,367 tokens' worth ($0.0237). "
        "The new model costs 122% more than that."
    )


def test_migration_from_6_1_to_6_2(project):
    body = {"model": "gpt-6.1-sol", "instructions": LONG, "input": "When is the next boat?"}
    report = replayed(project, body, body, options=["--model", "gpt-6.2-sol"])
    assert (report["totals"]["hit_rate"], report["as_logged"]["hit_rate"]) == (0, 0.5)
    assert report["requests"][1]["miss"]["reason"] == "uncached_instructions"


@pytest.mark.parametrize("format_name", FORMATS)
@pytest.mark.parametrize(
    ("minimum", "error"),
    [("0.5", ""), ("51%", "error: the hit rate of 50.00% is under the minimum of 51.00%\n")],
)
def test_the_gate(project, format_name, minimum, error):
    project.write({"log.jsonl": lines(BODY, BODY)})
    result = project.run("replay", "log.jsonl", "--format", format_name, "--min-hit-rate", minimum)
    assert (result.exit_code, result.stderr) == (bool(error), error)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.jsonl"], "gone.jsonl: no such file or folder"),
        (["--min-hit-rate", "80"], "--min-hit-rate takes a share, as in 0.8 or 80%, not `80`"),
        (["--price", "2,50"], "--price takes dollars, as in 2.50 or gpt-5.4=2.50, not `2,50`"),
        (["--model", "desk"], "`desk` is no model that is known here; name one like `gpt-6.1-sol`"),
    ],
)
def test_bad_usage(project, monkeypatch, arguments, message):
    monkeypatch.delenv("PREFIXLINT_DEBUG")
    result = project.write({"log.jsonl": lines(BODY)}).run("replay", "log.jsonl", *arguments)
    assert (result.exit_code, result.stderr) == (2, f"prefixlint: {message}\n")


@pytest.mark.parametrize("format_name", FORMATS)
def test_prompt_text_is_masked_and_escaped(project, format_name):
    def request(name, key="nina.prado@harbour.org"):
        text = f"<script>\x1b[2J {name}.albuquerque.de.souza.lima.e.silva@harbour.org {LONG}"
        return at(0, {"model": "gpt-5.4", "input": text, "prompt_cache_key": key})

    log = [request("ana"), request("rui"), *[request("rui", "nina.prado@harbour.org/2")] * 20]
    project.write({"log.jsonl": lines(*log, request("ana", None))})
    shown = project.run("replay", "log.jsonl", "--format", format_name, "--excerpts").stdout
    assert [word for word in ("albuquerque", "prado", "harbour.org", "\x1b") if word in shown] == []
    assert ("<script>" in shown) == (format_name != "html")
    assert ("&lt;script&gt;" in shown) == (format_name == "html")


def test_long_lists_are_cut_unless_all_is_asked_for(project):
    project.write({"log.jsonl": lines(*[BODY] * 250)})
    assert project.run("replay", "log.jsonl").stdout.splitlines()[21] == (
        "… and 230 more requests; --all lists them"
    )
    assert project.run("replay", "log.jsonl", "--all").stdout.count(" hit\n") == 249
    page = project.run("replay", "log.jsonl", "--format", "html").stdout
    assert (page.count("<td>hit</td>"), page.count('title="4 sent')) == (199, 62)


@pytest.mark.parametrize(("variable", "coloured"), [("FORCE_COLOR", True), ("NO_COLOR", False)])
def test_colour(project, monkeypatch, variable, coloured):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv(variable, "1")
    result = project.write({"log.jsonl": lines(BODY)}).run("replay", "log.jsonl")
    assert ("\x1b[" in result.stdout) == coloured


def test_a_terminal_shows_progress_on_a_long_log(project):
    project.write({"log.jsonl": lines(*[gpt(turn("user", 100_000))] * 5)})
    screen, terminal = pty.openpty()
    program = "from prefixlint.cli.main import main; main()"
    command = [sys.executable, "-c", program, "replay", "log.jsonl", "--price", "1"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    assert b"100%" in os.read(screen, 65_536)
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize("format_name", FORMATS)
def test_no_text_of_a_log_is_shown_by_default(project, format_name):
    def request(second, caller, **fields):
        body = {"model": "gpt-5.4", "input": f"Caller: {caller}. {LONG}", **fields}
        return at(second, body)

    callers = ("Joana Prado, tel. 07700 900123", "Rui Lima, tel. 07700 900456")
    log = [request(100 * n, callers[0]) for n in range(6)]
    log += [request(600 + n, f"{callers[1]} {'x' * n}") for n in range(6)]
    log += [request(700, callers[0], prompt_cache_key="joana") for _ in range(20)]
    log += [request(800, callers[0], tools=[{"type": "function", "name": "ask_rui"}])]
    project.write({"log.jsonl": lines(*log) + b'{"input": "Joana Prado\n'})
    shown = project.run("replay", "log.jsonl", "--format", format_name, "--all").output.lower()
    private = ("joana", "prado", "rui", "lima", "07700", "900123", "900456", "caller", "rule 0")
    assert [word for word in private if word in shown] == []
    assert "input_changed" in shown
