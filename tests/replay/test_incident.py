"""When the hit rate fell, what changed then, and what each cause costs."""

import random
import re

import pytest

from support import LONG, prose
from traffic import NOON, at, gpt, lines, replayed, turn, words

MINUTE = 60


def call(minute, opening="", read=None, text=LONG):
    usage = {"input_tokens": 1700, "input_tokens_details": {"cached_tokens": read}}
    body = {"model": "gpt-5.4", "input": f"{opening}{text}"}
    return at(minute * MINUTE, body, **{} if read is None else {"usage": usage})


def incident(last=30):
    """A clock opens the prompt from minute 10 until minute 20."""
    return [
        call(n, f"Time: 09:{n}. ", 0) if 10 <= n < 20 else call(n, "", 1664 if n else 0)
        for n in range(last + 1)
    ]


def test_the_terminal_answers_an_incident(project):
    project.write({"log.jsonl": lines(*incident())})
    shown = project.run("replay", "log.jsonl", "--price", "2").stdout.splitlines()
    start = shown.index(
        "Hit rate over 30 minutes from 2026-09-21 14:13:20 UTC, from ▁ 0% to █ 100%:"
    )
    assert shown[start + 1 : start + 5] == [
        "  predicted  ▁█████████▁▁▁▁▁▁▁▁▁▁███████████",
        "  recorded   ▁█████████▁▁▁▁▁▁▁▁▁▁███████████",
        "The recorded hit rate fell from 88% to 0% at 2026-09-21 14:23:20 UTC (log.jsonl:11), "
        "and recovered at 2026-09-21 14:33:20 UTC (log.jsonl:21).",
        "  What changed then: input_changed at input (a time, 09:10 then 09:11).",
    ]
    assert shown[-1].startswith("31 requests, hit rate 62% predicted and 63% recorded.")


def test_the_page_plots_both_rates_and_marks_the_fall(project):
    project.write({"log.jsonl": lines(*incident())})
    page = project.run("replay", "log.jsonl", "--format", "html").stdout
    assert re.findall(r'class="fall" d="M([\d.]+) ', page) == ["33.33"]
    for name, hit in (("predicted", "3.6"), ("recorded", "2.1")):
        heights = re.findall(r"([\d.]+)H", re.search(rf'class="{name}" d="([^"]+)"', page)[1])
        assert heights == ["100.0", *[hit] * 9, *["100.0"] * 10, *[hit] * 11]


def test_the_fall_in_json(project):
    report = replayed(project, *incident(last=19))
    (fall,) = report["falls"]
    assert report["causes"][fall.pop("cause")]["kind"] == "time"
    assert fall == {
        "file": "log.jsonl",
        "line": 11,
        "time": NOON + 10 * MINUTE,
        "rate": "recorded",
        "before": pytest.approx(0.88, abs=0.01),
        "after": 0,
        "recovery": None,
    }


def test_a_short_incident_in_a_long_and_noisy_log(project):
    chance = random.Random(0)
    reads = [0 if 700 <= n < 730 else 1664 * (chance.random() < 0.9) for n in range(1500)]
    (fall,) = replayed(project, *(call(n, read=read) for n, read in enumerate(reads)))["falls"]
    assert (fall["line"], fall["recovery"]["line"]) == pytest.approx((701, 731), abs=2)


def test_a_fall_that_the_requests_do_not_explain(project):
    report = replayed(project, *(call(n, read=1664 if n < 10 else 0) for n in range(20)))
    assert [(fall["line"], fall["cause"]) for fall in report["falls"]] == [(11, None)]
    assert "No miss in the requests accounts for it." in project.run("replay", "log.jsonl").stdout


def test_without_usage_the_predicted_rate_tells(project):
    log = [call(n, f"Time: 09:{n}. " if n >= 10 else "") for n in range(20)]
    assert [(f["line"], f["rate"]) for f in replayed(project, *log)["falls"]] == [(11, "predicted")]


@pytest.mark.parametrize("seed", range(3))
def test_misses_by_chance_are_no_fall(project, seed):
    chance = random.Random(seed)
    log = [call(n, read=1664 * (chance.random() < 0.8)) for n in range(300)]
    assert replayed(project, *log)["falls"] == []


def test_causes_are_ranked_by_money_with_a_figure_for_30_days(project):
    dear = gpt(turn("user", 2000, "pier"))
    log = [call(n, f"Step {n}. ", text=prose(topic="complaint")) for n in range(5)]
    log += [at(0, dear), at(86_400, dear)]
    report = replayed(project, *log, options=["--price", "1", "--price", "gpt-5.6-sol=10"])
    first, second = report["causes"]
    # Each token was written at 1.25 and could have been read at 0.1.
    figures = ("reason", "requests", "cost", "dollars", "cost_in_30_days", "dollars_in_30_days")
    assert [first[name] for name in figures] == ["expired", 1, 2300, 0.023, 69_000, 0.69]
    assert (second["reason"], second["requests"]) == ("input_changed", 4)
    assert second["cost"] > first["cost"]
    assert (
        "  costs 2,300 tokens' worth ($0.0230); at this log's rate, 69,000 tokens' worth ($0.69) "
        "in 30 days"
    ) in project.run("replay", "log.jsonl", "--price", "10").stdout.splitlines()


@pytest.mark.parametrize(("tokens", "cost"), [(1100, 921.6), (900, 0)])
def test_a_miss_costs_only_what_the_cache_could_have_given(project, tokens, cost):
    log = [call(n, f"Step {n}. ", text=words(tokens)) for n in (1, 2)]
    assert [cause["cost"] for cause in replayed(project, *log)["causes"]] == [cost]


def test_a_log_of_a_few_seconds_is_not_projected(project):
    report = replayed(project, call(0, "Step 1. "), call(0.5, "Step 2. "))
    assert [cause["cost_in_30_days"] for cause in report["causes"]] == [None]


def test_a_history_that_is_rewritten_at_a_later_turn_each_time_is_one_cause(project):
    history, log = [turn("developer", 2000)], []
    for word in ("red", "blue", "green", "gold"):
        question = turn("user", 600, word)
        log.append(gpt(*history, {**question, "content": f"Be brief. {question['content']}"}))
        history += [question, turn("assistant", 20, word)]
    causes = replayed(project, *log)["causes"]
    assert [(cause["path"], cause["requests"]) for cause in causes] == [("input[1].content", 3)]
