"""The forms that logs come in, good and broken."""

import json

import pytest

from traffic import NOON, at, gpt, lines, reasons, replayed, traffic, turn

BODY = gpt(turn("user", 2000))
COLD_THEN_WARM = [(0, 2000), (2000, 0)]


def run(project, *arguments, stdin=None):
    result = project.run("replay", "--format", "json", *arguments, stdin=stdin)
    return result, json.loads(result.stdout)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("log.jsonl", lines(BODY, BODY)),
        ("app.log", lines(BODY, BODY)),
        ("log.json", lines(BODY, BODY)),
        ("log.jsonl", b"\n\n" + lines(BODY, BODY).replace(b"\n", b"\r\n\r\n").rstrip()),
        ("log.jsonl", lines(BODY, BODY).decode().encode("utf-16")),
        ("log.jsonl", lines(BODY, BODY).decode().encode("utf-32-be")),
        ("log.jsonl", lines(BODY).decode().encode("utf-8-sig") * 2),
        ("log.jsonl", json.dumps(BODY, indent=2).encode() * 2),
        ("log.json", [BODY, BODY]),
        ("log.json", json.dumps([BODY, BODY]).encode()),
        ("batch.jsonl", lines(*[{"custom_id": "a", "url": "/v1/responses", "body": BODY}] * 2)),
        ("batch.json", {"requests": [{"params": BODY}, {"params": BODY}]}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_forms_of_one_file(project, name, content):
    result, report = run(project.write({name: content}), name)
    assert (result.exit_code, traffic(report)) == (0, COLD_THEN_WARM)
    assert [(n["kind"], n["count"]) for n in report["notices"]] == [("undated", 2)]


def test_standard_input(project):
    _, report = run(project, "-", stdin=lines(BODY, BODY))
    assert (traffic(report), report["requests"][1]["file"]) == (COLD_THEN_WARM, "<stdin>")


def test_files_go_in_the_order_given_and_a_folder_by_number(project):
    project.write({f"calls/{name}.json": BODY for name in (1, 2, 10)})
    given = run(project, "calls/2.json", "calls/1.json")[1]["requests"]
    assert [r["file"] for r in given] == ["calls/2.json", "calls/1.json"]
    found = run(project, "calls")[1]["requests"]
    assert [r["file"] for r in found] == ["calls/1.json", "calls/2.json", "calls/10.json"]


def test_dated_files_are_merged_by_time(project):
    project.write({"a.jsonl": lines(at(1000, BODY), at(3000, BODY))})
    project.write({"b.jsonl": lines(at(0, BODY), at(2000, BODY))})
    _, report = run(project, "a.jsonl", "b.jsonl")
    assert [r["file"][0] for r in report["requests"]] == ["b", "a", "b", "a"]
    assert reasons(report) == [None] * 4


@pytest.mark.parametrize(
    "dated",
    [
        {"created": NOON + 1801},
        {"timestamp": (NOON + 1801) * 1000},
        {"timestamp": str((NOON + 1801) * 10**9)},
        {"timestamp": "2026-09-21T14:43:21Z"},
        {"timestamp": "2026-09-21 11:43:21-03:00"},
        {"timestamp": "2026-09-21T14:43:21"},
        {"response": {"created_at": NOON + 1801}},
        {"response": {"status_code": 200, "body": {"created": NOON + 1801}}},
    ],
)
def test_forms_of_a_time(project, dated):
    miss = replayed(project, at(0, BODY), {**BODY, **dated})["requests"][1]["miss"]
    assert miss["detail"] == "the 30m entry expired 1 s earlier"


def test_lines_with_no_time_are_sent_back_to_back(project):
    report = replayed(project, BODY, at(0, BODY), {"created": None, "body": BODY})
    assert traffic(report) == [*COLD_THEN_WARM, (2000, 0)]


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (b'{"model": "gpt-5.4", "inp', "invalid JSON: unterminated string"),
        (b"{", "invalid JSON: expecting property name enclosed in double quotes"),
        (b"Traceback (most recent call last):", "invalid JSON: expecting value"),
        (b'{"input": "caf\xe9"}', "it holds bytes that are not valid utf-8"),
        (b"[" * 100_000, "JSON nested more than 200 levels deep"),
    ],
    ids=["cut short", "a lone brace", "not JSON", "bad bytes", "too deep"],
)
def test_a_broken_line_is_reported_and_the_rest_replayed(project, broken, message):
    project.write({"log.jsonl": lines(BODY) + broken + b"\n" + lines(BODY)})
    result, report = run(project, "log.jsonl")
    assert (result.exit_code, traffic(report)) == (1, COLD_THEN_WARM)
    assert report["problems"] == [{"file": "log.jsonl", "line": 2, "message": message}]
    assert result.stderr == f"error: log.jsonl:2: {message}\n"


@pytest.mark.parametrize("time", ["yesterday", -1, True, [], float("nan"), 10**400])
def test_a_bad_time_is_reported(project, time):
    report = replayed(project, BODY, {"timestamp": time, "body": BODY})
    assert traffic(report) == COLD_THEN_WARM
    assert [problem["message"] for problem in report["problems"]] == [
        "`timestamp` is neither a Unix time nor an ISO 8601 date"
    ]


@pytest.mark.parametrize("content", [b"", b"\n", lines({"level": "info"})])
def test_a_log_without_requests_fails(project, content):
    result = project.write({"log.jsonl": content}).run("replay", "log.jsonl")
    assert result.exit_code == 1
    assert result.stderr == (
        "error: log.jsonl:1: it holds no request to a chat model. These formats are read: "
        "request bodies in JSON or JSON Lines, Batch input with its output, VCR cassettes, HAR, "
        "OTLP JSON with GenAI or OpenInference attributes, Langfuse exports, LiteLLM's logging "
        "payload and Bedrock's invocation log, each gzipped or not\n"
    )


def test_what_is_skipped_is_counted(project):
    other = {"model": "kimi-k2", "messages": [{"role": "user", "content": "Hi"}]}
    report = replayed(project, {"level": "info"}, at(0, BODY, status=429), other, at(1, BODY))
    assert (traffic(report), report["problems"]) == ([(0, 2000)], [])
    assert [(n["kind"], n["line"]) for n in report["notices"]] == [
        *(("no_request", 1), ("failed", 2), ("other_vendor", 3))
    ]


def test_an_unknown_model_fails_until_the_configuration_names_it(project):
    log = [{**BODY, "model": "desk"}] * 2
    assert [problem["message"] for problem in replayed(project, *log)["problems"]] == [
        "not replayed, nor 1 more like it: say under `deployments` which model `desk` is, "
        "or pass --model"
    ]
    project.write({"pyproject.toml": '[tool.prefixlint]\nmodel = "gpt-5.6-sol"'})
    assert traffic(replayed(project, *log)) == COLD_THEN_WARM


@pytest.mark.parametrize("wrong", [5, None, "text", [[]], [None, 3], {"role": 1}, [{"role": []}]])
@pytest.mark.parametrize("key", ["input", "tools", "instructions", "response", "usage"])
def test_fields_of_the_wrong_type_do_not_stop_the_replay(project, key, wrong):
    odd = {**BODY, "prompt_cache_key": "\ud800", key: wrong}
    assert traffic(replayed(project, odd, odd, BODY, BODY))[-2:] == COLD_THEN_WARM
