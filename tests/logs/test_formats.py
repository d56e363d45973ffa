"""The variants of each format, what they leave out, and what is wrong with them."""

import base64
import gzip
import json

import brotli
import pytest
import yaml

from support import LONG
from traffic import NOON, at, block, claude, gpt, lines, reasons, traffic, turn

URL = "https://api.openai.com/v1/responses"
BODY = gpt(turn("user", 2000))
COLD_THEN_WARM = [(0, 2000), (2000, 0)]
USAGE = {"input_tokens": 2000, "input_tokens_details": {"cached_tokens": 1500}}
REPLY = json.dumps({"object": "response", "usage": USAGE})
COMPLETED = json.dumps({"type": "response.completed", "response": json.loads(REPLY)})
STREAM = f'data: {{"type": "response.created"}}\r\n\r\nevent: done\r\ndata: {COMPLETED}\r\n\r\n'
RETAINED = {**BODY, "prompt_cache_retention": "24h"}


def replay(project, files, *options):
    result = project.write(files).run("replay", *files, "--format", "json", *options)
    return json.loads(result.stdout)


def recorded_reads(report):
    return [r["recorded"] and r["recorded"]["cached_tokens"] for r in report["requests"]]


def problems(report):
    return [problem["message"] for problem in report["problems"]]


def notices(report):
    return [notice["kind"] for notice in report["notices"]]


def interaction(body=BODY, reply=REPLY, url=URL, code=200, **headers):
    text = body if isinstance(body, str) else json.dumps(body)
    headers = {name.replace("_", "-"): [value] for name, value in headers.items()}
    return {
        "request": {"method": "POST", "uri": url, "body": text},
        "response": {"status": {"code": code}, "headers": headers, "body": {"string": reply}},
    }


def cassette(*interactions):
    return yaml.safe_dump({"interactions": list(interactions), "version": 1}).encode()


def archive(*contents, body=BODY):
    request = {"method": "POST", "url": URL, "postData": {"text": json.dumps(body)}}
    gzipped = [{"name": "Content-Encoding", "value": "gzip"}]
    entries = [
        {
            "startedDateTime": "2026-09-21T14:13:20.000Z",
            "request": request,
            "response": {"status": 200, "headers": gzipped, "content": content},
        }
        for content in contents
    ]
    page = {"request": {"method": "GET", "url": "https://desk.example/"}}
    return {"log": {"version": "1.2", "entries": [page, *entries]}}


def span(seconds=0, **attributes):
    boxed = [
        {"key": key, "value": {"stringValue": value if type(value) is str else json.dumps(value)}}
        for key, value in attributes.items()
    ]
    spans = [{"startTimeUnixNano": str((NOON + seconds) * 10**9), "attributes": boxed}]
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


def genai(model, system, question="When?", **more):
    turns = [{"role": "user", "parts": [{"type": "text", "content": question}]}]
    attributes = {
        "gen_ai.request.model": model,
        "gen_ai.system_instructions": [{"type": "text", "content": system}],
        "gen_ai.input.messages": turns,
    }
    return span(**attributes | more)


def generation(model="gpt-5.4", system=LONG, **fields):
    turns = [{"role": "system", "content": system}, {"role": "user", "content": "When?"}]
    started = "2026-09-21T14:13:20.000Z"
    return {"type": "GENERATION", "model": model, "startTime": started, "input": turns, **fields}


@pytest.mark.parametrize(
    "second",
    [
        interaction(reply=STREAM),
        interaction(reply=gzip.compress(REPLY.encode()), content_encoding="gzip"),
        interaction(reply=gzip.compress(STREAM.encode())),
        interaction(reply=brotli.compress(REPLY.encode()), Content_Encoding="br"),
        {**interaction(), "response": {"status_code": 200, "content": REPLY}},
        {
            "request": {"method": "POST", "uri": URL, "parsed_body": BODY},
            "response": {"status": {"code": 200}, "parsed_body": json.loads(REPLY)},
        },
    ],
    ids=["streamed", "gzip", "gzipped stream", "brotli", "old httpx", "parsed"],
)
def test_forms_of_a_cassette(project, second):
    other = interaction({"name": "Ana"}, url="https://desk.example/users")
    report = replay(project, {"a.yaml": cassette(interaction(), other, {"response": {}}, second)})
    assert (traffic(report), recorded_reads(report)) == (COLD_THEN_WARM, [1500, 1500])
    assert problems(report) == []


def test_a_gateway_may_have_any_path(project):
    sent = interaction(url="https://llm.desk.example/generate")
    car = interaction({"model": "Uno", "input": "red"}, url="https://desk.example/cars")
    report = replay(project, {"a.yaml": cassette(sent, car, sent)})
    assert (traffic(report), problems(report)) == (COLD_THEN_WARM, [])


def test_a_cassette_takes_its_time_from_the_date_header(project):
    dates = ("Mon, 21 Sep 2026 14:13:20 GMT", "Mon, 21 Sep 2026 16:13:20 GMT")
    report = replay(project, {"a.yml": cassette(*(interaction(date=date) for date in dates))})
    assert (reasons(report), report["requests"][0]["time"]) == ([None, "expired"], NOON)


def test_a_refused_request_in_a_cassette_writes_nothing(project):
    report = replay(project, {"a.yaml": cassette(interaction(code=429, reply=""), interaction())})
    assert (traffic(report), notices(report)) == ([(0, 2000)], ["failed", "undated"])


def test_cassettes_do_not_share_a_cache(project):
    report = replay(project, dict.fromkeys(("a.yaml", "b.yaml"), cassette(interaction())))
    assert (traffic(report), reasons(report)) == ([(0, 2000)] * 2, [None, None])


def test_a_reply_that_cannot_be_unpacked_costs_only_its_usage(project):
    cut = interaction(reply=gzip.compress(REPLY.encode())[:20])
    report = replay(project, {"a.yaml": cassette(interaction(), cut)})
    assert (traffic(report), recorded_reads(report)) == (COLD_THEN_WARM, [1500, None])
    assert notices(report) == ["undated", "unread_reply"]


def test_a_broken_interaction_is_reported_with_its_line_and_the_rest_is_read(project):
    content = cassette(interaction(RETAINED), interaction('{"model": "gpt'), interaction(RETAINED))
    rows = content.decode().split("\n")
    line = next(n for n, row in enumerate(rows, 1) if row.endswith("\"gpt'"))
    report = replay(project, {"a.yaml": content})
    cause = "the request's body is invalid JSON, or cut short"
    assert traffic(report) == COLD_THEN_WARM
    assert report["problems"] == [{"file": "a.yaml", "line": line, "message": cause}]
    found = {finding["rule"]: finding["line"] for finding in project.findings()}
    assert (found.pop("unreadable-file"), list(found)) == (line, ["deprecated-retention"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tests/cassettes/a.yaml", cassette(interaction(RETAINED))),
        ("a.yml.gz", gzip.compress(cassette(interaction(RETAINED)))),
        ("a.json", json.dumps({"interactions": [interaction(RETAINED)]}).encode()),
        ("a.har", json.dumps(archive({}, body=RETAINED)).encode()),
        ("a.jsonl.gz", gzip.compress(lines(RETAINED))),
        ("a.jsonl", lines(at(0, json.dumps(RETAINED)))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_log_in_a_repository_is_checked_and_never_rewritten(project, name, content):
    project.write({name: content})
    for named in ([], [name]):
        found = project.findings(*named)
        assert [(f["path"], f["rule"]) for f in found] == [(name, "deprecated-retention")]
    assert project.run("check", "--fix", "--unsafe-fixes").exit_code == 1
    assert (project.root / name).read_bytes() == content


@pytest.mark.parametrize("name", ["calls.log", "calls.jsonl.1", "calls.gz", "calls.json"])
def test_a_named_log_is_told_by_its_shape(project, name):
    private = {**RETAINED, "instructions": "Help Joana."}
    content = lines(private) + b'{"model": "gpt-5.4", "inp\n' + lines(private)
    project.write({name: gzip.compress(content) if name.endswith(".gz") else content})
    assert project.brief(name) == [
        f"{name}:1 warning[deprecated-retention]",
        f"{name}:2 error[unreadable-file]",
        f"{name}:3 warning[deprecated-retention]",
    ]
    result = project.run("check", name)
    assert ("Checked 2 requests" in result.stdout, "fare" in result.output) == (True, False)


def test_forms_of_a_reply_in_an_archive(project):
    packed = base64.b64encode(gzip.compress(REPLY.encode())).decode()
    contents = [{"text": REPLY}, {"text": STREAM}, {"text": packed, "encoding": "base64"}]
    contents += [{"text": json.dumps([packed]), "encoding": "base64"}, {}]
    report = replay(project, {"a.har": archive(*contents)})
    assert recorded_reads(report) == [1500, 1500, 1500, 1500, None]
    assert (report["requests"][0]["time"], notices(report), problems(report)) == (NOON, [], [])


def test_openinference_from_a_framework_has_only_flattened_messages(project):
    attributes = {
        "openinference.span.kind": "LLM",
        "input.value": {"messages": [[{"lc": 1}]]},
        "llm.model_name": "gpt-5.4",
        "llm.input_messages.0.message.role": "user",
        "llm.input_messages.0.message.content": LONG,
    }
    tools = [{"llm.tools.0.tool.json_schema": {"name": name}} for name in ("book", "book", "pay")]
    report = replay(project, {"a.json": [span(**attributes, **tool) for tool in tools]})
    assert reasons(report) == [None, None, "tools_changed"]
    assert notices(report) == ["no_options"]


def test_without_markers_claude_is_not_predicted_and_no_marker_is_missed(project):
    log = {"a.jsonl": lines(*[genai("claude-sonnet-4-6", LONG, word) for word in ("Red", "Blue")])}
    report = replay(project, log)
    assert (traffic(report), reasons(report)) == ([(None, None)] * 2, [None, None])
    assert notices(report) == ["no_markers", "no_options", "no_tools", "unpredicted"]
    checked = project.run("check")
    assert (checked.exit_code, checked.stdout[:12]) == (0, "No findings.")
    assert checked.stderr == (
        "a.jsonl: this log leaves out cache markers; cache keys and options; tools; the difference "
        "between `instructions` and a system message. What rests on that is not judged.\n"
    )


def test_a_gate_does_not_pass_on_what_cannot_be_known(project):
    project.write({"a.jsonl": lines(genai("claude-sonnet-4-6", LONG))})
    result = project.run("replay", "a.jsonl", "--min-hit-rate", "0")
    assert (result.exit_code, result.stderr) == (
        1,
        "error: the hit rate is not known for 1 request: the log has neither what a prediction "
        "needs nor the recorded usage\n",
    )


@pytest.mark.parametrize(("read", "exit_code"), [("1900", 0), ("0", 1)])
def test_where_something_is_left_out_the_gate_takes_the_recorded_rate(project, read, exit_code):
    usage = {"gen_ai.usage.input_tokens": "2000", "gen_ai.usage.cache_read.input_tokens": read}
    project.write({"a.jsonl": lines(*[genai("gpt-5.4", LONG, **usage)] * 4)})
    assert project.run("replay", "a.jsonl", "--min-hit-rate", "50%").exit_code == exit_code


def test_a_span_without_content_is_not_passed_over(project):
    log = {"a.jsonl": lines(span(**{"gen_ai.request.model": "gpt-5.4"}), genai("gpt-5.4", LONG))}
    assert problems(replay(project, log)) == [
        "the span has no `gen_ai.input.messages`; turn on the capture of message content"
    ]
    result = project.run("check")
    assert "Checked 2 requests in 2 files (prompt unknown in 1" in result.stdout
    assert "a.jsonl: this log leaves out the text of some requests;" in result.stderr


@pytest.mark.parametrize(
    "content",
    [
        lines(generation(), generation()),
        {"data": [generation(), {"type": "SPAN"}, generation()], "meta": {"page": 1}},
        {"trace": {}, "observations": [generation(), generation(model=None), generation()]},
    ],
    ids=["export", "API", "trace"],
)
def test_forms_of_langfuse(project, content):
    report = replay(project, {"a.json": content})
    assert (traffic(report), problems(report)) == ([(0, 0), (1664, 0)], [])


def test_langfuse_takes_the_cached_tokens_out_of_the_input(project):
    counted = generation(usageDetails={"input": 500, "input_cached_tokens": 1500, "output": 9})
    recorded = replay(project, {"a.json": [counted]})["requests"][0]["recorded"]
    assert (recorded["input_tokens"], recorded["cached_tokens"]) == (2000, 1500)


def test_nothing_is_claimed_of_a_system_message_that_may_have_been_instructions(project):
    log = [generation("gpt-6.2-sol", f"Time: 09:1{n}. {LONG}") for n in (4, 5)]
    report = replay(project, {"a.jsonl": lines(*log)})
    assert (traffic(report), reasons(report)) == ([(None, None)] * 2, [None, None])
    assert ("no_instructions" in notices(report), project.brief()) == (True, [])


def test_litellm_logs_calls_that_no_model_saw_or_that_it_cut(project):
    def payload(content=LONG, **fields):
        turns = [{"role": "user", "content": content}]
        call = {"call_type": "acompletion", "model": "gpt-5.4", "startTime": NOON}
        return {**call, "messages": turns, "model_parameters": {}, **fields}

    log = [payload(), payload(cache_hit=True), payload("Rule... (litellm_truncated 9 chars)")]
    report = replay(project, {"a.jsonl": lines(*log, payload(status="failure"), payload())})
    assert [request["line"] for request in report["requests"]] == [1, 5]
    assert problems(report) == ["LiteLLM left out or shortened the messages"]


@pytest.mark.parametrize("names", [("in.jsonl", "out.jsonl"), ("out.jsonl", "in.jsonl")])
def test_a_batch_with_its_output(project, names):
    asked = [{"custom_id": name, "url": "/v1/responses", "body": BODY} for name in "abc"]
    answered = [
        {"id": "1", "custom_id": "c", "response": {"status_code": 200, "body": json.loads(REPLY)}},
        {"id": "2", "custom_id": "a", "response": None, "error": {"code": "batch_expired"}},
    ]
    files = {"in.jsonl": lines(*asked), "out.jsonl": lines(*answered)}
    report = replay(project, {name: files[name] for name in names})
    assert (traffic(report), recorded_reads(report)) == (COLD_THEN_WARM, [None, 1500])
    assert problems(report) == []


def test_a_batch_at_anthropic(project):
    asked = {"requests": [{"custom_id": "a", "params": claude([block(2000, mark="5m")], block(5))}]}
    usage = {"input_tokens": 9, "cache_read_input_tokens": 2000}
    answer = {"custom_id": "a", "result": {"type": "succeeded", "message": {"usage": usage}}}
    assert recorded_reads(replay(project, {"in.json": asked, "out.jsonl": lines(answer)})) == [2000]
    assert problems(replay(project, {"out.jsonl": lines(answer)})) == [
        "this is a Batch's output and its request was not found; "
        "give the input and the output as files"
    ]


def test_gzip_that_is_cut_short_keeps_what_came_before(project):
    content = gzip.compress(lines(BODY, BODY)) + gzip.compress(lines(BODY))[:30]
    report = replay(project, {"a.jsonl.gz": content})
    assert traffic(report) == COLD_THEN_WARM
    assert problems(report) == ["its gzip data is damaged or cut short"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", b"model,prompt\ngpt-5.4,Hi\n"), ("a.jsonl", lines({"RequestMessages": "Hi"}))],
)
def test_an_unknown_format_is_answered_with_those_that_are_read(project, name, content):
    project.write({name: content})
    assert project.run("replay", name).exit_code == 1
    for command in ("replay", "check", "map"):
        assert "These formats are read: request bodies" in project.run(command, name).stderr
