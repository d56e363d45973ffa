"""What each model reads and writes."""

import pytest

from traffic import at, block, claude, gpt, reasons, replayed, traffic, turn, words

SYSTEM = turn("developer", 2000)
EXPLICIT = {"prompt_cache_options": {"mode": "explicit"}}
PREWARM = {"prompt_cache_options": {"prewarm": True}}


def ask(word, system=SYSTEM, **fields):
    return gpt(system, turn("user", 20, word), **fields)


def test_a_10000_token_prefix_sent_ten_times(project):
    totals = replayed(project, *[gpt(turn("user", 10_000))] * 10)["totals"]
    assert (totals["cost"], totals["uncached_cost"]) == (21_500, 100_000)
    assert (totals["cached_tokens"], totals["cache_write_tokens"]) == (90_000, 10_000)


@pytest.mark.parametrize(
    ("before", "at_2000", "at_5000", "read", "written"),
    [
        (None, "12h", "30m", 0, {"30m": 3000, "12h": 2000}),
        (None, "30m", "12h", 0, {"12h": 5000}),
        ("30m", None, "12h", 0, {"12h": 5000}),
        ("12h", None, "30m", 2000, {"30m": 3000}),
    ],
)
def test_mixed_lifetimes(project, before, at_2000, at_5000, read, written):
    earlier = [gpt(turn("developer", 2000, mark=before))] if before else []
    request = gpt(turn("developer", 2000, mark=at_2000), turn("user", 3000, "pier", mark=at_5000))
    last = replayed(project, *earlier, request)["requests"][-1]
    assert (last["cached_tokens"], last["cache_write_tokens_by_ttl"]) == (read, written)
    assert last["cost"] == read * 0.1 + written.get("30m", 0) * 1.25 + written.get("12h", 0) * 2.5


def test_the_opening_text_is_read_back_and_the_tail_never(project):
    report = replayed(project, ask("red"), ask("blue"))
    assert traffic(report) == [(0, 2020), (2000, 20)]
    assert reasons(report) == [None, None]
    assert report["totals"]["unread_write_tokens"] == 40


def test_explicit_mode_writes_only_at_markers(project):
    marked = turn("developer", 2000, mark="30m")
    report = replayed(project, ask("red", marked, **EXPLICIT), ask("blue", marked, **EXPLICIT))
    assert traffic(report) == [(0, 2000), (2000, 0)]
    assert report["totals"]["unread_write_tokens"] == 0


def test_a_shared_assistant_turn_is_no_boundary(project):
    shared = (turn("user", 2000), turn("assistant", 100, "boat"))
    requests = [gpt(*shared, turn("user", 20, word)) for word in ("red", "blue")]
    assert traffic(replayed(project, *requests)) == [(0, 2120), (0, 2120)]


def test_a_growing_conversation_reads_its_last_turn(project):
    first = [SYSTEM, turn("user", 20)]
    second = [*first, turn("assistant", 50), turn("user", 30)]
    assert traffic(replayed(project, gpt(*first), gpt(*second))) == [(0, 2020), (2020, 80)]


@pytest.mark.parametrize(("mode", "read"), [("explicit", 3000), ("implicit", 0)])
def test_only_the_latest_markers_get_a_write_slot(project, mode, read):
    turns = [turn("user", 1500, word, "30m") for word in ("red", "blue", "green", "gold", "grey")]
    options = {"prompt_cache_options": {"mode": mode}}
    report = replayed(project, gpt(*turns, **options), gpt(*turns[:2], **options))
    assert traffic(report)[1] == (read, 3000 - read)


@pytest.mark.parametrize(("turns_between", "read"), [(20, 2000), (21, 0)])
def test_twenty_earlier_message_ends_are_looked_up(project, turns_between, read):
    opening = turn("user", 2000)
    later = gpt(opening, *[turn("user", 5, "red")] * turns_between)
    assert traffic(replayed(project, gpt(opening), later))[1][0] == read


@pytest.mark.parametrize(("size", "stored"), [(1023, 0), (1024, 1024)])
def test_the_minimum(project, size, stored):
    assert traffic(replayed(project, *[gpt(turn("user", size))] * 2)) == [(0, stored), (stored, 0)]


@pytest.mark.parametrize(
    ("model", "shared", "read"),
    [
        ("gpt-5.4", 1000, 0),
        ("gpt-5.4", 3030, 2944),
        ("gpt-4o", 1270, 1152),
        ("gpt-5.5", 4000, 2048),
    ],
)
def test_earlier_models_read_in_steps_from_inside_a_message(project, model, shared, read):
    requests = [
        {"model": model, "input": f"{words(shared - 4)} {words(size, word)}"}
        for size, word in ((300, "red"), (900, "blue"))
    ]
    assert traffic(replayed(project, *requests)) == [(0, 0), (read, 0)]


@pytest.mark.parametrize(
    ("body", "times", "hits"),
    [
        (ask("red"), [0, 1800, 3600, 5401], [False, True, True, False]),
        (ask("red", model="gpt-4o"), [0, 300, 601], [False, True, False]),
        (ask("red", model="gpt-5.4"), [0, 1800, 3601], [False, True, False]),
        (ask("red", model="gpt-5.4", prompt_cache_retention="in_memory"), [0, 301], [False, False]),
        (ask("red", model="gpt-4o", prompt_cache_retention="24h"), [0, 4000], [False, False]),
        (ask("red", model="gpt-5.5"), [0, 10], [False, False]),  # Under its first step.
        (gpt(turn("user", 2100), model="gpt-5.5"), [0, 1800], [False, True]),
        # A read renews 30 minutes, not 12 hours, and never shortens an entry's life.
        (gpt(turn("user", 2000, mark="12h")), [0, 10, 43_000, 44_801], [False, True, True, False]),
        (claude([block(2000, mark="5m")], block(9)), [0, 300, 601], [False, True, False]),
        (claude([block(2000, mark="1h")], block(9)), [0, 3600, 7200], [False, True, True]),
    ],
)
def test_lifetimes_and_their_renewal(project, body, times, hits):
    report = replayed(project, *(at(time, body) for time in times))
    assert [read > 0 for read, _ in traffic(report)] == hits


def test_instructions_come_last_from_6_2_on(project):
    requests = [ask("red", model="gpt-6.2-sol", instructions=word) for word in ("Day.", "Night.")]
    assert traffic(replayed(project, *requests)) == [(0, 2020), (2020, 0)]


def test_a_provisioned_deployment_ignores_markers_and_bills_no_writes(project):
    table = '[tool.prefixlint.deployments]\ndesk = { model = "gpt-5.6-sol", provisioned = true }'
    project.write({"pyproject.toml": table})
    marked = [
        gpt(turn("user", 2000, mark="30m"), turn("user", 20, word), model="desk")
        for word in ("red", "blue", "blue")
    ]
    report = replayed(project, *marked)
    assert traffic(report) == [(0, 0), (0, 0), (2020, 0)]
    assert (report["totals"]["cost"], report["totals"]["dollars"]) == (4040, None)


def test_anthropic_caches_nothing_without_a_marker(project):
    report = replayed(project, *[claude([block(2000)], block(9))] * 2)
    assert (traffic(report), reasons(report)) == ([(0, 0), (0, 0)], [None, "no_breakpoint"])


@pytest.mark.parametrize(
    ("added", "read", "reason"), [(19, 2008, None), (20, 0, "beyond_lookback")]
)
def test_anthropic_looks_back_twenty_blocks(project, added, read, reason):
    first = claude([block(1000)], block(1000, "pier", "5m"))
    more = [block(2, "red")] * (added - 1)
    later = claude([block(1000)], block(1000, "pier"), *more, block(2, "blue", "5m"))
    report = replayed(project, first, later)
    assert (traffic(report)[1][0], reasons(report)[1]) == (read, reason)


def test_anthropic_bills_each_stretch_at_its_ttl(project):
    request = claude([block(1996, mark="1h")], block(996, "pier", "5m"))
    first, second = replayed(project, at(0, request), at(600, request))["requests"]
    assert (first["cache_write_tokens_by_ttl"], first["cost"]) == ({"1h": 2000, "5m": 1000}, 5250)
    assert (second["cached_tokens"], second["miss"]["reason"]) == (2000, "expired")


def test_tool_choice_voids_only_the_messages_at_anthropic(project):
    parts = ([block(1996, mark="5m")], block(996, "pier", "5m"))
    choices = ({}, {"tool_choice": {"type": "auto"}}, {"tool_choice": {"type": "any"}})
    report = replayed(project, *(claude(*parts, **choice) for choice in choices))
    assert traffic(report) == [(0, 3000), (3000, 0), (2000, 1000)]
    assert report["requests"][2]["miss"]["path"] == "tool_choice"


def test_a_prewarm_serves_the_requests_after_it(project):
    report = replayed(project, gpt(SYSTEM, **PREWARM), ask("red"))
    assert traffic(report) == [(0, 2000), (2000, 20)]
    assert (report["unread_prewarms"], report["totals"]["uncached_cost"]) == ([], 2020)


@pytest.mark.parametrize(
    "later",
    [at(5, ask("red", prompt_cache_key="desk")), at(1801, ask("red"))],
    ids=["another key", "too late"],
)
def test_a_prewarm_that_nothing_read(project, later):
    report = replayed(project, at(0, gpt(SYSTEM, **PREWARM)), later)
    assert report["unread_prewarms"] == [{"file": "log.jsonl", "line": 1, "input_tokens": 2000}]


def test_a_prewarm_is_not_read_by_another_prewarm(project):
    prewarm = claude([block(2000, mark="5m")], block(1), max_tokens=0)
    assert [p["line"] for p in replayed(project, prewarm, prewarm)["unread_prewarms"]] == [1, 2]


def test_stored_turns_follow_the_response_id(project):
    def answered(name, body):
        return at(0, body, response={"id": name, "output": [turn("assistant", 50, "boat")]})

    report = replayed(
        project,
        answered("resp_1", ask("red")),
        answered("resp_2", gpt(turn("user", 1500, "pier"))),
        answered("resp_3", gpt(turn("user", 30), previous_response_id="resp_1")),
        answered("resp_4", gpt(turn("user", 30), previous_response_id="resp_3")),
        answered("resp_5", gpt(turn("user", 30), previous_response_id="resp_0")),
    )
    assert traffic(report) == [(0, 2020), (0, 1500), (2020, 80), (2100, 80), (0, 0)]
    assert [(n["kind"], n["line"]) for n in report["notices"]] == [("unseen_thread", 5)]


def test_without_response_ids_a_thread_is_guessed_and_said_to_be(project):
    report = replayed(project, ask("red"), gpt(turn("user", 30), previous_response_id="resp_1"))
    assert traffic(report) == [(0, 2020), (2020, 35)]
    assert [notice["kind"] for notice in report["notices"]] == ["undated", "guessed_thread"]


def test_a_conversation_holds_its_turns(project):
    later = gpt(turn("user", 30), conversation={"id": "conv_1"})
    report = replayed(project, ask("red", conversation="conv_1"), later)
    assert traffic(report) == [(0, 2020), (2020, 35)]


def test_the_typical_lifetime_is_predicted_and_the_best_case_shown_beside_it(project):
    body = gpt(turn("user", 2048), model="gpt-5.4")
    report = replayed(project, *(at(time, body) for time in (0, 900, 8100, 100_000)))
    reads = [(r["cached_tokens"], r["best_cached_tokens"]) for r in report["requests"]]
    assert reads == [(0, 0), (2048, 2048), (0, 2048), (0, 0)]
    assert report["requests"][2]["miss"]["detail"] == (
        "the 24h entry typically lasts 30 minutes idle, and it was 90 minutes longer"
    )
    assert project.run("replay", "log.jsonl", "--price", "10").stdout.splitlines()[-1] == (
        "At best, if entries last as long as they can: hit rate 50%, 4,506 tokens' worth ($0.0451)."
    )
    assert project.run("replay", "log.jsonl", "--min-hit-rate", "40%").exit_code == 1


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("eu.api.openai.com", "us.api.openai.com", "region_changed"),
        ("north.openai.azure.com", "south.openai.azure.com", "region_changed"),
        ("north.openai.azure.com", "north.cognitiveservices.azure.com", None),
        ("api.openai.com", "API.openai.com:443", None),
    ],
)
def test_each_region_and_resource_has_its_own_cache(project, first, second, reason):
    log = [at(0, ask("red"), url=f"https://{host}/v1/responses") for host in (first, second)]
    report = replayed(project, *log)
    assert (reasons(report)[1], traffic(report)[1][0]) == (reason, 0 if reason else 2020)


def test_a_run_of_tool_blocks_is_one_step_of_the_lookback(project):
    calls = [{"type": "tool_use", "id": f"t{n}", "name": "f", "input": {"q": n}} for n in range(15)]
    results = [{"type": "tool_result", "tool_use_id": c["id"], "content": "ok"} for c in calls]
    first = claude([block(2000)], block(4), cache_control={"type": "ephemeral"})
    turns = [{"role": "assistant", "content": calls}, {"role": "user", "content": results}]
    report = replayed(project, first, {**first, "messages": [*first["messages"], *turns]})
    assert (traffic(report)[1][0], reasons(report)) == (2012, [None, None])


def test_from_gpt_6_a_provisioned_deployment_counts_reads_and_writes(project):
    table = '[tool.prefixlint.deployments]\ndesk = { model = "gpt-6-sol", provisioned = true }'
    project.write({"pyproject.toml": table})
    report = replayed(project, *[gpt(turn("user", 2000), model="desk")] * 2)
    assert traffic(report) == [(0, 2000), (2000, 0)]
    assert (report["totals"]["cost"], report["totals"]["dollars"]) == (2700, None)
