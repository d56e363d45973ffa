"""Gemini's bodies, in fixtures and logs."""

import json

import pytest

from agreement import layouts_of
from prefixlint.providers.catalog import profile_of
from support import prose
from traffic import at, lines, reasons, replayed, traffic, words

API = "https://generativelanguage.googleapis.com/v1beta"
URL = f"{API}/models/gemini-2.5-flash:generateContent"
VERTEX = (
    "https://aiplatform.googleapis.com/v1/projects/p/locations/global/publishers/google"
    "/models/gemini-3.8-flash:streamGenerateContent?alt=sse"
)
RULES = prose(160)
CLOCK = "Current time: 2026-03-04 10:11:12. "
TOOLS = [{"functionDeclarations": [{"name": "fares"}, {"name": "book"}]}, {"googleSearch": {}}]


def said(text, role="user"):
    return {"role": role, "parts": [{"text": text}]}


def generate(system=None, *turns, **fields):
    opening = {"systemInstruction": {"parts": [{"text": system}]}} if system else {}
    return {"contents": list(turns or [said("Any cabins left?")]), **opening, **fields}


def found(project, *records):
    files = {f"r{number}.json": record for number, record in enumerate(records)}
    return [line.partition(" ")[2] for line in project.write(files).brief()]


@pytest.mark.parametrize(
    "record",
    [
        {"url": URL, "body": generate(CLOCK + RULES)},
        {"url": VERTEX, "body": json.dumps(generate(CLOCK + RULES))},
        generate(CLOCK + RULES),
        {"contents": [{"parts": [{"text": CLOCK + RULES}]}]},
        {
            "model": "models/gemini-2.5-pro",
            "contents": "Hello",
            "config": {"system_instruction": CLOCK + RULES},
        },
        {"model": "gemini-2.5-pro", "input": "Hello", "system_instruction": CLOCK + RULES},
    ],
    ids=["wire", "vertex", "bare", "no role", "sdk", "interactions"],
)
def test_a_clock_first(project, record):
    assert found(project, record) == ["warning[variable-before-stable]"]


def test_the_layout(project):
    call = {"role": "model", "parts": [{"functionCall": {"name": "fares", "args": {}}}]}
    result = {"role": "user", "parts": [{"functionResponse": {"name": "fares", "response": {}}}]}
    project.write({"r.json": generate("Rules.", said("Hi"), call, result, tools=TOOLS)})
    [layout] = layouts_of(project.root)
    assert [tool.name for tool in layout.tools] == ["fares", "book", "google_search"]
    roles = [segment.block.role for segment in layout.segments]
    assert roles == ["", "", "", "system", "user", "assistant", "tool"]


def test_declarations_are_tools(project):
    backwards = [{"function_declarations": TOOLS[0]["functionDeclarations"][::-1]}]
    bodies = [generate(RULES, tools=tools) for tools in (TOOLS[:1], backwards)]
    assert found(project, *bodies) == ["warning[tools-reordered]"]


@pytest.mark.parametrize(
    ("beside", "refused"),
    [
        ({}, False),
        ({"tools": []}, False),
        ({"generationConfig": {"temperature": 0}}, False),
        ({"systemInstruction": {"parts": [{"text": "Rules."}]}}, True),
        ({"tools": TOOLS}, True),
        ({"tool_config": {"function_calling_config": {"mode": "ANY"}}}, True),
    ],
)
def test_beside_a_stored_cache(project, beside, refused):
    body = generate(cachedContent="cachedContents/a", **beside)
    assert found(project, body) == ["error[unsupported-cache-option]"] * refused


def test_before_2_5_nothing_is_lost(project):
    project.write({"r.json": {"model": "gemini-2.0-flash", **generate(CLOCK + RULES)}})
    [finding] = project.findings()
    assert finding["severity"] == "note"
    assert finding["message"].endswith("gemini-2.0-flash has no implicit cache")


@pytest.mark.parametrize(
    ("name", "minimum", "read"),
    [
        ("gemini-2.5-pro", 2048, 0.1),
        ("gemini/gemini-2.5-flash-lite", None, 0.1),
        ("gemini-3.8-flash", 4096, 0.1),
        ("vertex_ai/gemini-3.8-flash", 6144, 0.1),
        ("gemini-flash-latest", 4096, 0.1),
        ("gemini-4-argon", 4096, 0.05),
        ("gemini-7-xenon", 4096, 0.05),
    ],
)
def test_models(name, minimum, read):
    assert (profile_of(name).minimum, profile_of(name).read_price) == (minimum, read)


def test_implicit_caching_in_replay(project):
    text = words(3000)
    usage = {"usageMetadata": {"promptTokenCount": 3013}}
    report = replayed(
        project,
        at(0, generate(text), url=URL, response=usage),
        at(9, generate(text), url=URL),
        at(19, generate(f"Now {text}"), url=URL),
    )
    assert [read > 3000 for read, _ in traffic(report)] == [False, True, False]
    assert report["requests"][0]["recorded"]["cached_tokens"] == 0
    assert report["requests"][2]["miss"]["path"] == "systemInstruction.parts[0].text"


def stored(second, name):
    body = {"model": "models/gemini-2.5-flash", "ttl": "60s", "contents": [said(words(2996))]}
    reply = {"name": f"cachedContents/{name}"}
    return at(second, body, url=f"{API}/cachedContents", response=reply)


def using(second, name):
    return at(
        second, generate(None, said(f"{second}?"), cachedContent=f"cachedContents/{name}"), url=URL
    )


def test_a_stored_cache_that_is_shared(project):
    report = replayed(project, stored(0, "a"), using(1, "a"), using(2, "a"))
    assert [read // 100 for read, _ in traffic(report)] == [0, 30, 30]
    assert project.brief() == []


def test_a_stored_cache_for_each_call(project):
    log = stored(0, "a"), using(1, "a"), stored(2, "b"), using(3, "b")
    assert reasons(replayed(project, *log)) == [None, None, "stored_again", None]
    assert project.write({"log.jsonl": lines(*log)}).brief() == [
        "log.jsonl:3 warning[volatile-cache-key]"
    ]


def test_interactions_continue_by_id(project):
    url, first = f"{API}/interactions", {"model": "gemini-2.5-pro", "input": words(3000)}
    step = {"type": "user_input", "content": [{"type": "text", "text": "And then?"}]}
    second = {"model": "gemini-2.5-pro", "input": [step], "previous_interaction_id": "one"}
    report = replayed(
        project, at(0, first, url=url, response={"id": "one"}), at(5, second, url=url)
    )
    assert [read // 100 for read, _ in traffic(report)] == [0, 30]
