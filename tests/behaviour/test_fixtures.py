"""Requests in JSON: alone, beside their siblings, and as the steps of a conversation."""

import json

import pytest

from support import LONG, prose

EXPLICIT = {"mode": "explicit"}
EPHEMERAL = {"type": "ephemeral"}
TURNS = [
    {"role": "assistant" if n % 2 else "user", "content": f"Turn {n}. {prose(6, f'topic {n}')}"}
    for n in range(13)
]


def chat(system, turns="When is the next boat?", **fields):
    turns = [{"role": "user", "content": turns}] if isinstance(turns, str) else turns
    messages = [{"role": "system", "content": system}, *turns]
    return {"model": "gpt-5.4", "messages": messages, **fields}


def claude(system, turns, **fields):
    return {"model": "claude-opus-5", "max_tokens": 9, "system": system, "messages": turns} | fields


def marked(text):
    return [{"type": "text", "text": text, "cache_control": EPHEMERAL}]


def tool(name, description="Looks it up.", **properties):
    parameters = {"type": "object", "properties": properties}
    definition = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": definition}


def responses(*blocks, **fields):
    opening = {"type": "input_text", "text": LONG, "prompt_cache_breakpoint": EXPLICIT}
    items = [{"role": "developer", "content": [opening]}]
    items += [{"role": "user", "content": list(blocks)}] if blocks else []
    return {"model": "gpt-5.6-sol", "input": items, **fields}


def text(words, **fields):
    return {"type": "input_text", "text": words, **fields}


def with_turn(turns, index, content):
    return [{**turn, "content": content} if n == index else turn for n, turn in enumerate(turns)]


@pytest.fixture
def log(project):
    """The findings in a JSON Lines file of these requests, each as `line level[rule]`."""

    def check(requests):
        project.write({"log.jsonl": "".join(json.dumps(body) + "\n" for body in requests)})
        return [found.removeprefix("log.jsonl:") for found in project.brief()]

    return check


@pytest.mark.parametrize(
    "opening",
    [
        "Current time: 2026-03-14T09:26:53Z.",
        "The current date and time is Saturday, March 14, 2026 at 9:26 AM.",
        "[2026-03-14 09:26:53]",
        "<env><now>2026-03-14T09:26:53+01:00</now></env>",
        "You help passengers.\nGenerated: 2026-03-14 09:26:53\n",
        "x-request-id: 7f3c2a90-1b4e-4c7d-9a55-0e2f6b8d1c34",
        "Session ID: 7f3c2a90-1b4e-4c7d-9a55-0e2f6b8d1c34.",
        "Answer this: {{user_question}}",
        "Answer this: {{ customer_message }}",
        "Data e hora atual: 14/03/2026 09:26.",
    ],
)
def test_a_lone_request_that_opens_with_a_labelled_value(log, opening):
    assert log([chat(f"{opening} {LONG}")]) == ["1 warning[variable-before-stable]"]
    assert log([chat(f"{LONG} {opening}")]) == []


@pytest.mark.parametrize(
    "opening",
    [
        "Write times like this example: time: 2026-03-14T09:26:53Z.",
        "Policy of 2026-01-01, version 4.2.",
        "The desk opens at 09:00. Departure time: 17:30.",
        "Reply to <sample text>.",
        "Closing time is 18:00.",
        "Address people as {{title}}.",
    ],
)
def test_fixed_dates_and_samples_show_nothing(log, opening):
    assert log([chat(f"{opening} {LONG}")]) == []


SIBLINGS = {
    "a name ahead of the rules": (
        [chat(f"Passenger: {name}. {LONG}") for name in ("Ana", "Bo", "Cyrus")],
        [chat(f"{LONG} Passenger: {name}.") for name in ("Ana", "Bo", "Cyrus")],
        "1 warning[variable-before-stable]",
    ),
    "a record ahead of the rules in the user's turn": (
        [chat("Grade.", f"{row}\n{LONG}") for row in ("The boat was late.", "Lovely crew!")],
        [chat("Grade.", f"{LONG}\n{row}") for row in ("The boat was late.", "Lovely crew!")],
        "1 warning[variable-before-stable]",
    ),
    "line ends of two systems": (
        [chat(f"Desk.\nBe kind.\n{LONG}"), chat(f"Desk.\r\nBe kind.\r\n{LONG}")],
        [chat(f"{LONG}\nDesk."), chat(f"{LONG}\r\nDesk.")],
        "2 warning[prefix-drift]",
    ),
    "a missing section": (
        [chat(f"Desk.\n{LONG}"), chat(f"Desk.\n## Safety\nNever guess a fare.\n{LONG}")],
        [chat(LONG), chat(f"{LONG}\n## Safety\nNever guess a fare.")],
        "2 warning[prefix-drift]",
    ),
    "two sections in another order": (
        [chat(f"Be kind. Be brief. {LONG}"), chat(f"Be brief. Be kind. {LONG}")],
        [chat(f"Be kind. Be brief. {LONG}", "Hello"), chat(f"Be kind. Be brief. {LONG}")],
        "2 warning[prefix-drift]",
    ),
    "the members of a list in another order": (
        [
            chat(f"Ports: Hoek, Hull, Harwich.\n{LONG}"),
            chat(f"Ports: Hull, Harwich, Hoek.\n{LONG}"),
        ],
        [chat(f"Ports: Hoek, Hull, Harwich.\n{LONG}")] * 2,
        "2 warning[prefix-drift]",
    ),
    "the system and the developer role": (
        [chat(LONG), {**chat(LONG), "messages": [{"role": "user", "content": LONG}]}],
        [chat(LONG), chat([{"type": "text", "text": LONG}])],
        "2 warning[prefix-drift]",
    ),
    "tools in another order": (
        [chat("Hi.", tools=[tool("a"), tool("b")]), chat("Hi.", tools=[tool("b"), tool("a")])],
        [chat("Hi.", tools=[tool("a"), tool("b")]), chat("Hi.", tools=[tool("c"), tool("a")])],
        "2 warning[tools-reordered]",
    ),
    "a count in a tool's description": (
        [chat(LONG, tools=[tool("a", f"Searches {n} rows.")]) for n in (120, 121)],
        [chat(LONG, f"Row {n}", tools=[tool("a")]) for n in (120, 121)],
        "2 warning[tool-definition-varies]",
    ),
    "an enum in another order": (
        [chat(LONG, tools=[tool("a", port={"enum": list(ports)})]) for ports in ("xyz", "zxy")],
        [chat(LONG, tools=[tool("a", port={"enum": list("xyz")})])] * 2,
        "2 warning[tool-definition-varies]",
    ),
    "properties in another order": (
        [chat(LONG, tools=[tool("a", x={}, y={})]), chat(LONG, tools=[tool("a", y={}, x={})])],
        [chat(LONG, tools=[tool("a", x={}, y={})])] * 2,
        "2 warning[tool-definition-varies]",
    ),
    "another service tier": (
        [chat(LONG, service_tier="flex"), chat(LONG, service_tier="priority")],
        [chat(LONG, temperature=0), chat(LONG, temperature=1)],
        "2 warning[settings-drift]",
    ),
    "a key for each request": (
        [chat(LONG, f"Q{n}", prompt_cache_key=f"desk-177348{n}413") for n in (1, 2, 3)],
        [chat(LONG, f"Q{n}", prompt_cache_key=f"tenant-{n}") for n in (1, 2, 3)],
        "2 warning[volatile-cache-key]",
    ),
    "a prewarm under another key": (
        [
            responses(prompt_cache_key="warm", prompt_cache_options={"prewarm": True}),
            responses(text("Hello"), prompt_cache_key="desk"),
        ],
        [
            responses(prompt_cache_key="desk", prompt_cache_options={"prewarm": True}),
            responses(text("Hello"), prompt_cache_key="desk"),
        ],
        "1 warning[prewarm-mismatch]",
    ),
    "rules and a question in one message": (
        [{"model": "gpt-5.6-sol", "input": f"{LONG}\n{q}"} for q in ("When?", "How much?")],
        [responses(text(q)) for q in ("When?", "How much?")],
        "1 warning[missing-breakpoint]",
    ),
    "a marker after the question": (
        [
            claude(LONG, [{"role": "user", "content": marked(question)}])
            for question in ("When is it?", "How much?")
        ],
        [claude(marked(LONG), [{"role": "user", "content": q}]) for q in ("When?", "How much?")],
        "1 warning[breakpoint-after-variable]",
    ),
    "a window that slides": (
        [chat(LONG, TURNS[n : n + 7]) for n in (0, 2, 4)],
        [chat(LONG, TURNS[:9]), chat(LONG, TURNS[8:11]), chat(LONG, TURNS[8:13])],
        "2 warning[history-rewritten]",
    ),
    "an earlier turn that is cleared": (
        [chat(LONG, TURNS[:5]), chat(LONG, with_turn(TURNS[:7], 1, "[cleared]"))],
        [chat(LONG, TURNS[:5]), chat(LONG, TURNS[:7])],
        "2 warning[history-rewritten]",
    ),
    "a turn that loses its reminder": (
        [
            chat(LONG, with_turn(TURNS[:3], 2, TURNS[2]["content"] + " Be brief.")),
            chat(LONG, TURNS[:5]),
        ],
        [chat(LONG, [*TURNS[:3], {"role": "user", "content": "Be brief."}]), chat(LONG, TURNS[:5])],
        "2 warning[history-rewritten]",
    ),
    "a system text that changes within a conversation": (
        [chat(f"{LONG} Used: {n}%.", TURNS[:n]) for n in (3, 5)],
        [chat(LONG, TURNS[:n]) for n in (3, 5)],
        "1 warning[variable-before-stable]",
    ),
    "a notice added to the system text": (
        [chat(LONG, TURNS[:5]), chat(f"{LONG}\nThe passenger has signed in.", TURNS[:7])],
        [chat(LONG, TURNS[:5]), chat(LONG, [*TURNS[:7], {"role": "system", "content": "In."}])],
        "2 warning[prefix-drift]",
    ),
    "a tool added within a conversation": (
        [
            chat(LONG, TURNS[:3], tools=[tool("a")]),
            chat(LONG, TURNS[:5], tools=[tool("a"), tool("b")]),
        ],
        [
            chat(LONG, TURNS[:n], tools=[tool("a")], tool_choice=c)
            for n, c in [(3, "auto"), (5, "none")]
        ],
        "1 warning[tools-vary]",
    ),
    "a key that changes within a conversation": (
        [chat(LONG, TURNS[:n], prompt_cache_key=f"turn-{n}") for n in (3, 5)],
        [chat(LONG, TURNS[:n], prompt_cache_key="desk") for n in (3, 5)],
        "2 warning[settings-drift]",
    ),
    "a history with no marker": (
        [claude(marked(LONG), TURNS[:n]) for n in (7, 9)],
        [
            claude(marked(LONG), with_turn(TURNS[:n], n - 1, marked(TURNS[n - 1]["content"])))
            for n in (7, 9)
        ],
        "1 warning[missing-breakpoint]",
    ),
}


@pytest.mark.parametrize("name", SIBLINGS)
def test_siblings(log, name):
    faulty, clean, finding = SIBLINGS[name]
    assert (log(faulty), log(clean)) == ([finding], [])


def test_requests_in_other_folders_are_no_siblings(project):
    project.write({"a/one.json": chat(f"Ana. {LONG}"), "b/two.json": chat(f"Bo. {LONG}")})
    assert project.brief() == []


def test_requests_for_other_models_are_no_siblings(log):
    assert log([chat(f"Ana. {LONG}"), chat(f"Bo. {LONG}", model="gpt-4.1")]) == []


def test_two_conversations_that_take_turns(log):
    other = [{**turn, "content": turn["content"].replace("topic", "matter")} for turn in TURNS]
    assert log([chat(LONG, turns[:n]) for n in (1, 3, 5) for turns in (TURNS, other)]) == []


def test_a_turn_that_is_asked_again_in_other_words(log):
    assert log([chat(LONG, TURNS[:5]), chat(LONG, with_turn(TURNS[:5], 4, "I meant Hull."))]) == []
