"""`map --traffic`, with `replay` of the same requests as the measure."""

import json
from uuid import UUID

import pytest

from mapping import atlas, maps
from prefixlint.model.tokens import estimate_tokens
from traffic import at, lines, words

RULES = f"You are the clerk of a ferry line.\n{words(2000)}.\nBe kind."
APP = """
from uuid import uuid4
from texts import RULES

def ask(model, user, notes, history, question):
    history.append({"role": "user", "content": question})
    system = {"role": "system", "content": f"SYSTEM"}
    return client.chat.completions.create(model=model, messages=[system, *history])
"""
PER_CALL = "Request {uuid4()}. {RULES}"
PER_USER = "For {user.name}. {RULES}"


def application(project, system):
    texts = f"RULES = {RULES!r}"
    return project.write({"app.py": APP.replace("SYSTEM", system), "texts.py": texts})


def conversations(system, count=6, turns=5, gap=20, model="gpt-5.6-sol"):
    """`system` gives the system text from the numbers of the user and of the call."""
    for user in range(count):
        history = []
        for turn in range(turns):
            call = user * turns + turn
            history.append({"role": "user", "content": f"{call} {words(100, 'red')}"})
            messages = [{"role": "system", "content": system(user, call)}, *history]
            yield at(call * gap, {"model": model, "messages": messages})
            history.append({"role": "assistant", "content": words(400, "blue")})


def per_call(user, call):
    return f"Request {UUID(int=call * 7**40)}. {RULES}"


def per_user(user, call):
    return f"For Wrenquill {user}. {RULES}"


def sound(user, call):
    return RULES


def measured(project, records, *options):
    project.write({"calls.jsonl": lines(*records)})
    return atlas(project, "--traffic", "calls.jsonl", *options)


def replay_cost(project, records):
    result = project.run("replay", "-", "--format", "json", stdin=lines(*records))
    return json.loads(result.stdout)["totals"]["cost"]


def parts(shown):
    return [(s["text"][:12], s["tokens"], s["lifetime"]) for s in shown["segments"]]


@pytest.mark.parametrize("model", ["gpt-5.4", "gpt-5.6-sol"])
@pytest.mark.parametrize(("system", "sent"), [(PER_CALL, per_call), (PER_USER, per_user)])
def test_costs_agree_with_a_replay_before_and_after_the_fix(project, model, system, sent):
    log, mended = (list(conversations(each, model=model)) for each in (sent, sound))
    [shown] = measured(application(project, system), log)["requests"]
    assert (shown["model"], shown["calls"], shown["turns"]) == (model, 30, 5)
    assert shown["cost"]["today"] == pytest.approx(replay_cost(project, log), rel=0.04)
    assert shown["cost"]["fixed"] == pytest.approx(replay_cost(project, mended), rel=0.06)


def test_a_fix_saves_nothing_on_calls_that_come_after_the_cache_has_expired(project):
    report = measured(application(project, PER_CALL), conversations(per_call, gap=7200))
    assert report["totals"]["saving"]["tokens"] == 0
    assert "30 of the calls come after" in project.run("map", "--traffic", "calls.jsonl").stdout


@pytest.mark.parametrize(
    ("note", "lifetime"),
    [(lambda u, c: 0, "process"), (lambda u, c: u, "session"), (lambda u, c: c, "call")],
)
def test_an_unknown_part_gets_its_size_and_its_lifetime(project, note, lifetime):
    def system(user, call):
        return f"{RULES} Notes: {note(user, call)} {words(700, 'boat')}"

    application(project, "{RULES} Notes: {notes}")
    [shown] = measured(project, conversations(system))["requests"]
    assert parts(shown)[1] == ("{notes} an a", pytest.approx(700, abs=3), lifetime)


def test_each_model_has_a_map(project):
    log = [*conversations(sound, 2, model="gpt-5.4"), *conversations(sound, 1, model="gpt-4.1")]
    found = measured(application(project, "{RULES}"), log)["requests"]
    assert sorted((s["model"], s["calls"]) for s in found) == [("gpt-4.1", 5), ("gpt-5.4", 10)]


def test_a_long_enough_log_gives_a_monthly_figure(project):
    application(project, PER_CALL)
    log = conversations(per_call, count=29, turns=5, gap=600)
    dollars = measured(project, log, "--price", "5")["totals"]["saving"]["dollars"]
    text = project.run("map", "--traffic", "calls.jsonl", "--price", "5").stdout
    assert f", or ${30 * dollars:.2f} a month." in text
    assert "145 recorded requests over 24 hours." in text
    measured(project, conversations(per_call))
    assert "month" not in project.run("map", "--traffic", "calls.jsonl").stdout


def test_options_win_over_the_traffic(project):
    options = "--calls", "600", "--turns", "3"
    report = measured(application(project, PER_CALL), conversations(per_call), *options)
    assert [(shown["calls"], shown["turns"]) for shown in report["requests"]] == [(600, 3)]


def test_prompts_without_traffic_and_requests_without_a_prompt_are_left_out(project):
    stranger = at(0, {"model": "gpt-5.4", "input": words(3000, "boat")})
    report = measured(application(project, PER_CALL), [stranger])
    assert [shown["standing"] for shown in report["requests"]] == ["no_traffic"]
    assert (report["traffic"]["matched"], report["totals"]["saving"]["tokens"]) == (0, 0)
    assert "code fits: 1 request." in project.run("map", "--traffic", "calls.jsonl").stdout


def test_two_prompts_with_one_system_text_are_told_apart(project):
    code = """
    from texts import RULES

    def answer(question):
        client.responses.create(model="gpt-5.4", instructions=RULES, input=question)

    def draft(question):
        task = f"Draft a reply to this complaint: {question}"
        client.responses.create(model="gpt-5.4", instructions=RULES, input=task)
    """
    asked = ["Why?", "Draft a reply to this complaint: late", "When?"]
    log = [{"model": "gpt-5.4", "instructions": RULES, "input": each} for each in asked]
    found = measured(application(project, "").write({"app.py": code}), log)["requests"]
    assert [(shown["line"], shown["calls"]) for shown in found] == [(4, 2), (8, 1)]


def test_a_template_gets_the_rest_of_its_request_and_a_clock_may_last_for_a_run(project):
    code = f"""
    from datetime import datetime
    TASK_PROMPT = {"Started at {now}. " + RULES!r}

    def start(agent):
        agent.run(TASK_PROMPT.format(now=datetime.now()))
    """
    log = list(conversations(lambda user, call: f"Started at 10:0{user}:00. {RULES}"))
    [shown] = measured(project.write({"app.py": code}), log)["requests"]
    assert [lifetime for *_, lifetime in parts(shown)] == ["constant", "session"] * 2
    assert shown["saving"]["tokens"] == pytest.approx(5 * 2010 * 1.15, rel=0.02)


def test_stored_turns_take_their_size_from_the_usage(project):
    code = """
    from texts import RULES

    def ask(question, last):
        client.responses.create(
            model="gpt-5.4", instructions=RULES, input=question, previous_response_id=last
        )
    """
    body = {"model": "gpt-5.4", "instructions": RULES, "input": "Why?"}
    usage = {"input_tokens": 5000, "input_tokens_details": {"cached_tokens": 0}}
    log = [at(0, body), at(9, body | {"previous_response_id": "r"}, response={"usage": usage})]
    [shown] = measured(application(project, "").write({"app.py": code}), log)["requests"]
    assert (shown["turns"], shown["cost"]["uncached"]) == (2, 5000 + estimate_tokens(RULES) + 2)


def test_a_migration_is_priced_on_the_traffic(project):
    log = list(conversations(sound, model="gpt-5.4"))
    report = measured(application(project, "{RULES}"), log, "--migrate-to", "gpt-5.6-sol")
    expected = [replay_cost(project, each) for each in (log, conversations(sound))]
    found = [report["migration"][when]["tokens"] for when in ("before", "after")]
    assert found == pytest.approx(expected, rel=0.04)


@pytest.mark.parametrize("format_name", ["text", "json", "html"])
def test_no_text_of_the_log_is_shown_and_a_broken_line_fails_the_run(project, format_name):
    log = lines(*conversations(per_user)) + b'{"model": "gpt-5.4", "input": "Wrenquill'
    application(project, PER_USER).write({"calls.log": log})
    result = project.run("map", "--traffic", "calls.log", "--format", format_name)
    assert (result.exit_code, "Wrenquill" in result.output) == (1, False)
    assert result.stderr.startswith("error: calls.log:31: ")


def test_a_log_in_the_project_is_not_counted_beside_its_code(project):
    application(project, PER_CALL).write({"calls.jsonl": lines(*conversations(per_call))})
    counted = [shown["path"] for shown in maps(project) if shown["standing"] == "counted"]
    assert counted == ["app.py"]


def test_a_call_that_shows_no_text_is_found_by_its_line_and_counted_once(project):
    code = f"""
    TASK_PROMPT = {RULES + " {task}"!r}

    def start(queue, task):
        queue.put(TASK_PROMPT.format(task=task))

    def work(messages):
        client.chat.completions.create(model="gpt-5.4", messages=messages)
    """
    callers = {"caller": [{"file": "/srv/desk/app.py", "line": 7}]}
    log = [line | callers for line in conversations(sound, model="gpt-5.4")]
    found = measured(project.write({"app.py": code}), log)["requests"]
    assert [(shown["line"], shown["calls"], shown["standing"]) for shown in found] == [
        (4, 30, "counted"),
        (7, 30, "second_sighting"),
    ]


@pytest.mark.parametrize(("window", "is_full"), [(21, True), (51, False)])
def test_a_window_costs_only_on_the_turns_where_it_slides(project, window, is_full):
    code = APP.replace("SYSTEM", "{RULES}").replace("*history]", f"*history[-{window}:]]")
    log = list(conversations(sound, count=3, turns=16))
    for line in log:
        del line["body"]["messages"][1:-window]
    report = measured(application(project, "").write({"app.py": code}), log)
    [row], [shown] = report["findings"], report["requests"]
    assert (row["rule"], row["saving"]["tokens"] > 0) == ("history-rewritten", is_full)
    assert shown["cost"]["today"] == pytest.approx(replay_cost(project, log), rel=0.1)
