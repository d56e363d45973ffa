"""Why a request missed."""

import pytest

from prefixlint.replay import cache
from support import LONG, prose
from traffic import at, block, claude, gpt, reasons, replayed, turn

TOOLS = [{"type": "function", "name": name, "parameters": {}} for name in ("book", "cancel")]


def ask(system=LONG, question="When is the next boat?", **fields):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
    return {"model": "gpt-5.6-sol", "messages": messages, **fields}


def schema(name):
    return {"response_format": {"type": "json_schema", "json_schema": {"name": name}}}


def last_miss(project, *records, options=()):
    return replayed(project, *records, options=options)["requests"][-1]["miss"]


@pytest.mark.parametrize(
    ("before", "after", "reason", "path"),
    [
        ({}, {"model": "gpt-5.6-luna"}, "model_changed", "model"),
        ({"prompt_cache_key": "a"}, {}, "prompt_cache_key_changed", "prompt_cache_key"),
        ({}, {"service_tier": "flex"}, "service_tier_changed", "service_tier"),
        ({"tools": TOOLS}, {"tools": TOOLS[::-1]}, "tools_changed", "tools[0]"),
        ({"tools": TOOLS}, {"tools": TOOLS[:1]}, "tools_changed", "tools[1]"),
        ({}, {"tools": TOOLS}, "tools_changed", "tools[0]"),
        ({"functions": TOOLS}, {"functions": TOOLS[::-1]}, "tools_changed", "functions[0]"),
        ({}, {"parallel_tool_calls": False}, "tools_changed", "parallel_tool_calls"),
        (schema("fare"), schema("route"), "text_format_changed", "response_format"),
        (schema("fare"), {}, "text_format_changed", "response_format"),
        ({}, {"reasoning_effort": "high"}, "reasoning_effort_changed", "reasoning_effort"),
        ({}, {"verbosity": "low"}, "verbosity_changed", "verbosity"),
        ({}, {"system": f" {LONG}"}, "input_changed", "messages[0].content"),
    ],
)
def test_reasons_by_the_names_in_openais_diagnostics(project, before, after, reason, path):
    miss = last_miss(project, ask(**before), ask(**after))
    assert (miss["reason"], miss["path"]) == (reason, path)
    assert miss["compared_with"] == {"file": "log.jsonl", "line": 1}


@pytest.mark.parametrize(
    "harmless",
    [{"service_tier": "auto"}, {"temperature": 0}, {"tool_choice": "none"}, {"verbosity": None}],
)
def test_settings_that_keep_the_prefix(project, harmless):
    assert last_miss(project, ask(), ask(**harmless)) is None


def test_the_first_difference_and_what_it_costs(project):
    report = replayed(project, *(ask(f"Time:\n09:{m}. {LONG}") for m in (14, 15)))
    miss = report["requests"][1]["miss"]
    assert miss.pop("lost_tokens") == pytest.approx(report["requests"][1]["input_tokens"], abs=2)
    assert miss == {
        "reason": "input_changed",
        "detail": "nothing after the difference can be read",
        "compared_with": {"file": "log.jsonl", "line": 1},
        "path": "messages[0].content",
        "offset": 10,
        "was": "09:14",
        "now": "09:15",
        "kind": "time",
        "was_length": 5,
        "now_length": 5,
    }


def test_an_invisible_difference_is_spelled_out(project):
    log = ask(f"Be brief. {LONG}"), ask(f"Be\N{NO-BREAK SPACE}brief. {LONG}")
    miss = last_miss(project, *log, options=["--excerpts"])
    assert (miss["was"][:9], miss["now"][:12]) == ("Be brief.", "Be\\xa0brief.")


def test_stable_then_variable_text_in_one_message(project):
    miss = last_miss(project, *({"model": "gpt-5.6-sol", "input": LONG + q} for q in "AB"))
    assert (miss["reason"], miss["path"], miss["offset"]) == ("input_changed", "input", len(LONG))
    assert miss["detail"] == "no breakpoint ends the shared text ahead of the difference"


def test_compares_with_the_same_application_and_key_not_the_line_before(project):
    other = prose(topic="complaint")
    miss = last_miss(
        project,
        ask(f"Id 1. {LONG}", prompt_cache_key="north"),
        ask(f"Id 2. {LONG}", prompt_cache_key="south"),
        ask(f"Id 3. {other}", prompt_cache_key="north"),
        ask(f"Id 4. {LONG}", prompt_cache_key="north"),
    )
    assert (miss["reason"], miss["compared_with"]["line"]) == ("input_changed", 1)


def test_another_application_on_another_model_is_just_new(project):
    other = ask(prose(topic="complaint"), model="gpt-5.4")
    assert last_miss(project, ask(), other) is None


def test_a_sliding_window_loses_the_history(project):
    system = turn("developer", 2000)
    sizes = zip(["user", "assistant"] * 3, ("red", "blue", "green", "gold", "grey"), strict=False)
    turns = [turn(role, 400, word) for role, word in sizes]
    miss = last_miss(project, gpt(system, *turns[:3]), gpt(system, *turns[2:]))
    assert (miss["reason"], miss["path"]) == ("input_changed", "input[1].content")
    assert (miss["detail"], miss["lost_tokens"]) == ("earlier turns were dropped", 400)


def test_compaction(project):
    opening, question = turn("developer", 100), turn("user", 1500, "pier")
    summary = {"type": "compaction", "encrypted_content": "abc"}
    earlier = gpt(opening, turn("user", 2000, "red"), question)
    assert last_miss(project, earlier, gpt(opening, summary, question))["reason"] == (
        "context_compacted"
    )


def test_an_image_at_another_detail(project):
    def looking(detail):
        image = {"type": "image_url", "image_url": {"url": "deck.png", "detail": detail}}
        return ask("Describe it.", [image, {"type": "text", "text": LONG}])

    report = replayed(project, looking("low"), looking("high"))
    assert report["requests"][1]["miss"]["path"] == "messages[1].content[0]"
    assert [(n["kind"], n["count"]) for n in report["notices"]] == [("undated", 2), ("unsized", 2)]


def test_expiry_says_how_late(project):
    miss = last_miss(project, at(0, ask()), at(2400, ask(question="And back?")))
    assert (miss["reason"], miss["detail"]) == (
        "expired",
        "the 30m entry expired 10 minutes earlier",
    )


def test_expiry_is_known_after_the_entry_is_swept_away(project, monkeypatch):
    monkeypatch.setattr(cache, "_FIRST_SWEEP", 2)
    other = ask(prose(topic="complaint"))
    miss = last_miss(project, at(0, ask()), at(200_000, other), at(200_001, ask()))
    assert miss["detail"] == "the entry expired more than a day earlier"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (ask("Be brief."), "below_minimum"),
        (claude([block(500, mark="5m")], block(2000, "pier")), "below_minimum"),
        (claude([block(2000, mark="5m")], block(2000, "pier")), "no_breakpoint"),
        (ask(prompt_cache_options={"mode": "explicit"}), "no_breakpoint"),
        ({"model": "gpt-6.2-sol", "instructions": LONG, "input": "Hi"}, "uncached_instructions"),
        (gpt(turn("user", 2000), model="gpt-6.2-sol", instructions=LONG), "uncached_instructions"),
    ],
)
def test_an_identical_request_can_miss(project, body, reason):
    assert reasons(replayed(project, body, body)) == [None, reason]


def test_a_longer_ttl_cannot_build_on_a_shorter(project):
    longer = ask(prompt_cache_options={"ttl": "12h"})
    assert reasons(replayed(project, ask(), longer, longer, ask())) == [
        *(None, "ttl_changed"),
        *(None, None),
    ]


def test_the_same_opening_on_another_model_is_not_blamed(project):
    early, late = (f"Time: 09:{minute}. {LONG}" for minute in (14, 15))
    miss = last_miss(project, ask(late, model="gpt-5.6-luna"), ask(early), ask(late))
    assert (miss["reason"], miss["compared_with"]["line"]) == ("input_changed", 2)


@pytest.mark.parametrize(
    ("was", "now", "kind", "values"),
    [
        ("Sent 2026-09-21 14:13.", "Sent 2026-09-21 14:14.", "time", "2026-09-21 14:14"),
        ("Step 7 of 9.", "Step 8 of 9.", "counter", "8"),
        ("Trace 9f3a77c1e0.", "Trace 1b20d4aa95.", "id", None),
        ("Serve north, south.", "Serve south, north.", "reordering", None),
        ("Caller: Joana Prado.", "Caller: Rui Lima.", "text", None),
        ("Tel. 07700 900123.", "Tel. 07700 900124.", "id", None),
        ("Password: 4821.", "Password: 4822.", "counter", None),
        ("Age: 34.", "Age: 51.", "text", None),
    ],
)
def test_only_the_values_of_times_and_counters_are_shown(project, was, now, kind, values):
    miss = last_miss(project, ask(f"{was} {LONG}"), ask(f"{now} {LONG}"))
    assert (miss["kind"], miss["now"]) == (kind, values)
