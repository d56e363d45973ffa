"""Nothing in a log is passed over: not its order, its times, or a part beside the body."""

import gzip
import json
import random

import pytest

from prefixlint.readers.logs import ordering
from support import LONG
from traffic import NOON, at, gpt, lines, reasons, replayed, traffic, turn

BODY = gpt(turn("user", 2000))
COLD_THEN_WARM = [(0, 2000), (2000, 0)]
HOURS = 7200
TOOLS = [{"type": "function", "function": {"name": name}} for name in ("find", "book")]
CHAT = {"model": "gpt-5.4", "messages": [{"role": "system", "content": LONG}]}
FAILED_GATE = (1, "error: the hit rate of 0.00% is under the minimum of 40.00%\n")


def gate(project, *records):
    project.write({"log.jsonl": lines(*records)})
    result = project.run("replay", "log.jsonl", "--min-hit-rate", "40%")
    return result.exit_code, result.stderr


def order(report):
    return [request["line"] for request in report["requests"]]


def piped(project, *records):
    return project.run("replay", "-", "--format", "json", stdin=lines(*records))


def test_a_log_with_its_newest_line_first(project):
    assert gate(project, *(at(-n * HOURS, BODY) for n in range(4))) == FAILED_GATE


@pytest.mark.parametrize("held", [ordering._HELD_IN_MEMORY, 30_000])
def test_any_order_of_lines_gives_the_order_of_times(project, monkeypatch, held):
    monkeypatch.setattr(ordering, "_HELD_IN_MEMORY", held)
    seconds = random.Random(0).sample(range(40), 40)
    report = replayed(project, *(at(second, BODY) for second in seconds))
    assert [request["time"] - NOON for request in report["requests"]] == list(range(40))


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [([0, 0, 5], [1, 2, 3]), ([5, 0, 0], [3, 2, 1]), ([5, None, 0, 9], [3, 1, 2, 4])],
    ids=["ties", "ties in a reversed log", "no time"],
)
def test_lines_that_their_times_do_not_order(project, seconds, expected):
    log = [BODY if second is None else at(second, BODY) for second in seconds]
    assert order(replayed(project, *log)) == expected
    assert order(json.loads(piped(project, *log).stdout)) == expected


def test_a_pipe_that_cannot_be_sorted_is_refused(project, monkeypatch):
    monkeypatch.delenv("PREFIXLINT_DEBUG")
    monkeypatch.setattr(ordering, "_HELD_IN_MEMORY", 30_000)
    result = piped(project, *(at(-n * HOURS, BODY) for n in range(4)))
    assert (result.exit_code, result.stdout, result.stderr) == (
        2,
        "",
        "prefixlint: <stdin>:4 is dated before requests that are already replayed, and a pipe "
        "cannot be read again; give the log as a file, gzipped or not\n",
    )


@pytest.mark.parametrize(
    "name", ["start_time", "startTime", "@timestamp", "ts", "time", "created_at", "timestamp_ms"]
)
def test_the_usual_names_for_a_time(project, name):
    assert gate(project, *({name: NOON + n * HOURS, "body": BODY} for n in range(4))) == FAILED_GATE


def test_a_duration_is_no_time_and_the_lack_of_one_is_said(project):
    project.write({"log.jsonl": lines(*({"time": n * HOURS, "body": BODY} for n in (1, 2)))})
    assert (
        "note: 2 requests with no time, taken as sent back to back, so that nothing expires "
        "between them (first at log.jsonl:1)"
    ) in project.run("replay", "log.jsonl").stdout.splitlines()


def test_numbers_as_strings(project):
    usage = {"prompt_tokens": "1600", "prompt_tokens_details": {"cached_tokens": "128"}}
    report = replayed(project, at(0, BODY, status="429"), at(5, BODY, status="200", usage=usage))
    assert traffic(report) == [(0, 2000)]
    assert (report["recorded"]["input_tokens"], report["recorded"]["cached_tokens"]) == (1600, 128)


@pytest.mark.parametrize(
    "line",
    [
        at(0, json.dumps(BODY)),
        {"request": {"url": "/v1/responses", "body": json.dumps(BODY)}},
        {"ts": NOON, "event": "llm_call", "context": {"sent": BODY}},
        {"timestamp": NOON, "message": json.dumps({"request": BODY})},
        at(0, {"input": BODY["input"]}, response={"model": "gpt-5.6-sol"}),
        at(0, {"input": BODY["input"]}, model="gpt-5.6-sol"),
    ],
    ids=["string", "nested string", "any key", "message", "model in the reply", "model beside"],
)
def test_places_of_a_body_and_its_model(project, line):
    assert traffic(replayed(project, line, line)) == COLD_THEN_WARM


def test_a_model_that_is_only_in_the_url(project):
    url = "https://desk.openai.azure.com/openai/deployments/gpt-5.4/chat/completions?api-version=1"
    log = [at(second, {"messages": CHAT["messages"]}, url=url) for second in (0, 1, 900)]
    report = replayed(project, *log)
    # Azure's default retention is `in_memory`.
    assert (report["groups"][0]["model"], reasons(report)) == ("gpt-5.4", [None, None, "expired"])
    assert traffic(report)[1] == (1664, 0)


@pytest.mark.parametrize(
    "line",
    [
        lambda tools: {**CHAT, "call_type": "completion", "model_parameters": {"tools": tools}},
        lambda tools: {**CHAT, "model_parameters": {"tools": tools}},
        lambda tools: {"body": CHAT, "tools": tools},
        lambda tools: {"body": CHAT, "kwargs": {"extra_body": {"tools": json.dumps(tools)}}},
    ],
    ids=["LiteLLM", "flat", "beside", "nested"],
)
def test_tools_outside_the_body(project, line):
    miss = replayed(project, line(TOOLS), line(TOOLS[::-1]))["requests"][1]["miss"]
    assert (miss["reason"], miss["kind"]) == ("tools_changed", "reordering")


@pytest.mark.parametrize(
    ("beside", "name"),
    [
        ({"system_prompt": "Be brief."}, "system_prompt"),
        ({"agent": {"tools": TOOLS}}, "agent.tools"),
        ({"promptCacheKey": "north"}, "promptCacheKey"),
    ],
)
def test_a_part_that_is_not_read_is_refused_by_name(project, beside, name):
    report = replayed(project, {"body": CHAT, **beside}, BODY)
    assert order(report) == [2]
    assert [problem["message"] for problem in report["problems"]] == [
        f"`{name}` is a part of the request that is not read there; move it into the body"
    ]


@pytest.mark.parametrize(
    "names",
    [
        ("logs/calls.jsonl", "logs/calls.jsonl.1", "logs/calls.jsonl-20260921.gz"),
        ("logs/09/21/a.json", "logs/09/22/a.json.gz", "logs/10/01/a.jsonl"),
    ],
    ids=["rotated", "by date"],
)
def test_every_log_of_a_folder(project, names):
    for second, name in enumerate(names):
        content = lines(at(-second, BODY))
        project.write({name: gzip.compress(content) if name.endswith(".gz") else content})
    report = json.loads(project.run("replay", "logs", "--format", "json").stdout)
    assert tuple(request["file"] for request in report["requests"]) == names[::-1]
