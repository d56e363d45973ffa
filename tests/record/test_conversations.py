"""The conversations of one log are told apart."""

import pytest

from support import LONG
from traffic import lines


def conversation(system, *questions, **fields):
    turns = [{"role": "system", "content": system}]
    for question in questions:
        turns = [*turns, {"role": "user", "content": question}]
        yield {"model": "gpt-5.4", "messages": turns, **fields}
        turns = [*turns, {"role": "assistant", "content": "Noted."}]


def interleaved(*conversations):
    return [step for steps in zip(*conversations, strict=True) for step in steps]


def in_turn(*conversations):
    return [step for steps in conversations for step in steps]


def tools(*names):
    return [{"type": "function", "function": {"name": name}} for name in names]


def messages(project, requests):
    project.write({"log.jsonl": lines(*requests)})
    return [(found["rule"], found["message"]) for found in project.findings()]


@pytest.mark.parametrize("order", [interleaved, in_turn])
def test_the_same_short_turns_do_not_join_conversations(project, order):
    openings = [f"Can I take {pet} on board?" for pet in ("a dog", "a cat", "hens", "fish", "bees")]
    talks = [conversation(LONG, opening, "yes", "go on", "thanks") for opening in openings]
    assert messages(project, order(*talks)) == []


@pytest.mark.parametrize("order", [interleaved, in_turn])
def test_a_value_for_each_conversation_after_the_stable_text_is_right(project, order):
    talks = [
        conversation(f"{LONG}\nYou are talking to {name} at the desk.", "Hi", "When do we sail?")
        for name in ("Ada", "Bo", "Cy")
    ]
    assert messages(project, order(*talks)) == []


@pytest.mark.parametrize("order", [interleaved, in_turn])
def test_each_conversation_may_have_its_own_tools(project, order):
    talks = [
        conversation(LONG, "Hi", "When do we sail?", tools=tools(*names))
        for names in (["book"], ["book", "refund"])
    ]
    assert messages(project, order(*talks)) == []


def test_a_log_that_begins_in_the_middle_of_two_conversations(project):
    first = list(conversation(LONG, "Can I take a dog?", "yes"))[-1]
    second = list(conversation(LONG, "Is there a lift?", "yes", "thanks"))[-1]
    assert messages(project, [first, second]) == []


def test_a_time_that_is_fixed_for_a_conversation_changes_for_every_session(project):
    talks = [conversation(f"Time: 09:1{n}:00\n{LONG}", "Hi", "When?") for n in (1, 2)]
    [(rule, message)] = messages(project, interleaved(*talks))
    assert rule == "variable-before-stable"
    assert message.startswith("a timestamp changes for every session")


def test_a_fault_in_one_of_several_conversations_is_found(project):
    sound = list(conversation(LONG, "Can I take a dog?", "yes", "thanks"))
    edited = list(conversation(LONG, "Is there a lift?", "And a ramp?", "thanks"))
    edited[2]["messages"][2] = {"role": "assistant", "content": "[cut]"}
    assert [rule for rule, _ in messages(project, interleaved(sound, edited))] == [
        "history-rewritten"
    ]


@pytest.mark.parametrize(("tests", "rules"), [("ab", []), ("aa", ["tools-reordered"])])
def test_the_requests_of_different_tests_are_not_compared(project, tests, rules):
    orders = tools("book", "refund"), tools("refund", "book")
    bodies = [next(conversation(LONG, "Hi", tools=order)) for order in orders]
    log = [{"test": test, "body": body} for test, body in zip(tests, bodies, strict=True)]
    assert [rule for rule, _ in messages(project, log)] == rules


def test_a_system_message_that_is_stored_and_put_in_front_again(project):
    steps = list(conversation(LONG, "Is there a lift?", "And a ramp?", "thanks"))
    for copies, step in enumerate(steps):
        step["messages"] = step["messages"][:1] * copies + step["messages"]
    [(rule, message)] = messages(project, steps)
    assert rule == "history-rewritten"
    assert message.startswith("the system message is stored with the history and put in front")


@pytest.mark.parametrize(
    ("host", "model", "rules"),
    [
        ("127.0.0.1:8000", "claude-sonnet-4-6", ["too-many-breakpoints"]),
        ("localhost:8000", "qwen3", []),
        ("gateway.example", "claude-sonnet-4-6", []),
    ],
)
def test_a_mock_on_loopback_stands_for_the_vendor(project, host, model, rules):
    marked = {"type": "text", "text": LONG, "cache_control": {"type": "ephemeral"}}
    body = {"model": model, "system": [marked] * 5, "messages": [{"role": "user", "content": "Hi"}]}
    log = [{"url": f"http://{host}/v1/messages", "body": body}]
    assert [rule for rule, _ in messages(project, log)] == rules


def test_a_recording_is_not_compared_with_the_one_before_the_change(project):
    for name, system in {"before": f"Be brief. {LONG}", "after": LONG}.items():
        line = {"caller": [{"file": "a.py", "line": 1}], "body": next(conversation(system, "Hi"))}
        project.write({f"{name}.jsonl": lines(line)})
    assert project.brief() == []
