"""A window is found wherever the history is held, and on either side of the send."""

import textwrap

import pytest

_SEND = """
SYSTEM = {"role": "system", "content": RULES}

def send(turns):
    return client.chat.completions.create(model="gpt-5.4", messages=turns)
"""
_SESSION = """
class Session:
    def __init__(self):
        self.messages = []
"""
# The code ahead of a turn's statements, and how they name the history.
HOLDERS = {
    "an object of the loop": (
        _SESSION + "def main():\n    session = Session()\n    while text := input():",
        "session.messages",
    ),
    "an object for each user": (
        _SESSION + "SESSIONS = {}\ndef handle(user, text):\n"
        "    if user not in SESSIONS:\n        SESSIONS[user] = Session()\n"
        "    session = SESSIONS[user]\n    if text:",
        "session.messages",
    ),
    "a record for each user": (
        "CHATS = {}\ndef handle(user, text):\n"
        '    if user not in CHATS:\n        CHATS[user] = {"messages": []}\n'
        "    chat = CHATS[user]\n    if text:",
        'chat["messages"]',
    ),
    "a framework's state": (
        "def handle(context, text):\n    if text:",
        'context.user_data["messages"]',
    ),
}
_BLAMED = "  # warning[history-rewritten]"
CUTS = {
    "replaced": f"if len(TURNS) > 20:\n    TURNS = TURNS[-20:]{_BLAMED}",
    "always replaced": f"TURNS = TURNS[-20:]{_BLAMED}",
    "deleted": f"del TURNS[:-20]{_BLAMED}",
    "popped": f"while len(TURNS) > 20:\n    TURNS.pop(0){_BLAMED}",
}
_TURN = """
TURNS.append({"role": "user", "content": text})
BEFORE
reply = send([SYSTEM] + TURNS.copy())
TURNS.append({"role": "assistant", "content": reply.choices[0].message.content})
AFTER
"""


def program(holder, before="", after=""):
    opening, name = HOLDERS[holder]
    turn = _TURN.replace("BEFORE", before).replace("AFTER", after).replace("TURNS", name)
    return _SEND + opening + textwrap.indent(turn, " " * 8)


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("cut", CUTS)
@pytest.mark.parametrize("holder", HOLDERS)
def test_a_window_that_is_stored(example, holder, cut, when):
    example(program(holder, **{when: CUTS[cut]}))


@pytest.mark.parametrize(
    "after",
    [
        "if len(TURNS) > 40:\n    TURNS = TURNS[-20:]",
        "report.latest = TURNS[-20:]",
        "copy = list(TURNS)\ndel copy[:-20]\nreply = send(copy[0])",
        'if text == "/forget":\n    TURNS = TURNS[-20:]',
    ],
)
@pytest.mark.parametrize("holder", HOLDERS)
def test_a_cut_that_is_rare_or_goes_elsewhere(example, holder, after):
    example(program(holder, after=after))


def test_drops_that_go_on_to_a_lower_target(example):
    example(
        _SEND
        + textwrap.dedent("""
        class Chat:
            def __init__(self, meter):
                self.messages, self.meter = [], meter

            def say(self, text):
                self.messages.append({"role": "user", "content": text})
                if len(self.messages) > 60:
                    while len(self.messages) > 60:
                        self.messages.pop(0)  # warning[history-rewritten]
                send([SYSTEM, *self.messages])
        """),
        clean=[{"while len(self.messages) > 60": "while self.meter.read() > 4000"}],
    )


def test_system_text_that_is_written_into_an_unseen_history(example):
    example(
        _SEND
        + textwrap.dedent("""
        def handle(session, text):
            now = time.time()
            session.messages[0]["content"] = f"{RULES} {now}"  # warning[variable-before-stable]
            session.messages.append({"role": "user", "content": text})
            send(session.messages)
        """),
        clean=[{" {now}": ""}, {"messages[0]": "messages[-1]"}],
    )


@pytest.mark.parametrize(
    "reading",
    [
        "rows = db.execute(QUERY, (chat, 40)).fetchall()",
        "rows = db.execute(QUERY, (chat, 40))",
        "cursor = db.cursor(); cursor.execute(QUERY, (chat, 40)); rows = cursor.fetchall()",
    ],
)
def test_a_window_in_a_query(example, reading):
    example(
        _SEND
        + textwrap.dedent(f"""
        QUERY = (
            "SELECT role, content FROM log WHERE chat = ? "  # warning[history-rewritten]
            "ORDER BY id DESC LIMIT ?"
        )

        def latest(db, chat):
            {reading}
            return [{{"role": row[0], "content": row[1]}} for row in reversed(rows)]

        def handle(db, chat, text):
            send([SYSTEM, *latest(db, chat), {{"role": "user", "content": text}}])
        """),
        clean=[{" DESC LIMIT ?": ""}, {"(chat, 40)": "(chat, 2)"}, {"DESC LIMIT": "LIMIT"}],
    )


def test_a_budget_of_characters_on_an_unseen_history(example):
    cut = f'while sum(len(m["content"]) for m in TURNS) > 9000:\n    TURNS.pop(1){_BLAMED}'
    example(program("a framework's state", before=cut))
