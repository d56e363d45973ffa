"""In an application, a finding whose evidence has a gap is a note that names the gap."""

import textwrap

import pytest

_OPENING = """
import json, subprocess, time, uuid
import anthropic, litellm, openai

claude = anthropic.Anthropic()
RULES = "You help ferry passengers. @LONG@"
SYSTEM = {"role": "system", "content": RULES}
TOOL = {"name": "fares", "description": "Fares.", "input_schema": {"type": "object"}}
MARK = {"type": "ephemeral"}

def send(turns):
    return openai.chat.completions.create(model="gpt-5.4", messages=turns)
"""
_CHAT = """
def main():
    turns = []
    while True:
        question = input()
        turns.append({"role": "user", "content": question})
        reply = send([SYSTEM, *turns[-30:]])
        turns.append({"role": "assistant", "content": reply.choices[0].message.content})
"""
_TOOL_LOOP = """
def main():
    turns = [{"role": "user", "content": input()}]
    while True:
        reply = claude.messages.create(model="claude-sonnet-4-6", tools=[TOOL], messages=turns)
        turns.append({"role": "assistant", "content": reply.content})
"""
_REVIEW = """
def review(path):
    turns = [{"role": "user", "content": path}]
    return claude.messages.create(model="claude-sonnet-4-6", system=RULES, messages=turns)

def main(paths):
    for path in paths:
        review(path)
"""
_MARKED_QUESTION = """
def main(question):
    blocks = [{"type": "text", "text": question, "cache_control": MARK}]
    turns = [{"role": "user", "content": blocks}]
    return claude.messages.create(model="claude-sonnet-4-6", system=RULES, messages=turns)
"""
_RELAYED = _TOOL_LOOP.replace("claude.messages.create", "litellm.completion")


def findings(project, code, name="desk/app.py", imports=""):
    files = {
        "desk/__init__.py": "",
        "desk/__main__.py": f"from desk.app import main\n{imports}\nmain()",
        name: _OPENING + textwrap.dedent(code),
    }
    found = project.write(files).findings()
    return [(each["rule"], each["severity"], each["message"]) for each in found]


@pytest.mark.parametrize(
    ("code", "rule", "change", "doubt"),
    [
        (_CHAT, "history-rewritten", ("-30:", "-6:"), "so few turns are seldom worth a cache"),
        (
            _CHAT,
            "history-rewritten",
            ("send([SYSTEM, *turns[-30:]])", "notes.generate(turns[-30:])"),
            "these turns are not shown to be sent as a conversation",
        ),
        (
            _TOOL_LOOP,
            "missing-breakpoint",
            ("def main():", 'LAST = {"cache_control": MARK}\ndef main():'),
            "the program places markers elsewhere, and may do so for this request",
        ),
        (
            _TOOL_LOOP.replace("tools=[TOOL], messages=turns", "system=RULES, messages=[*turns]"),
            "missing-breakpoint",
            ("[*turns]", '[*turns, {"role": "user", "content": "Sum this up."}]'),
            "its callers are not shown to send a conversation",
        ),
        (
            _RELAYED,
            "missing-breakpoint",
            (
                "litellm.completion",
                'openai.OpenAI(base_url="https://a.example").chat.completions.create',
            ),
            "this host is not known to serve the model, or to pass a marker on",
        ),
        (
            _REVIEW,
            "missing-breakpoint",
            ("for path in paths:", "if path := paths:"),
            "in a command that one person runs, this is only seen to differ between runs",
        ),
        (
            _MARKED_QUESTION,
            "breakpoint-after-variable",
            ("    return claude", "    if settings.model in CACHING:\n        return claude"),
            "this request is not shown to get the marker",
        ),
    ],
)
def test_the_gap_makes_it_a_note(project, code, rule, change, doubt):
    assert [each[:2] for each in findings(project, code)] == [(rule, "warning")]
    [(found, severity, message)] = findings(project, code.replace(*change))
    assert (found, severity) == (rule, "note")
    assert message.partition("; ")[2] == doubt


def test_a_turn_that_is_stored_without_its_context(project):
    code = _CHAT.replace(
        "*turns[-30:]", '*turns[:-1], {"role": "user", "content": f"Notes: {notes}. {question}"}'
    )
    [(rule, severity, message)] = findings(project, code)
    assert (rule, severity) == ("history-rewritten", "note")
    assert message.endswith("which often costs less than storing the extra text")


def test_a_window_behind_a_turn_that_is_new_on_every_call(project):
    code = """
        def main(history, question):
            return send([SYSTEM, {"role": "user", "content": question}, *history[-30:]])
        """
    [(rule, severity, message)] = findings(project, code)
    assert (rule, severity) == ("history-rewritten", "note")
    assert message.endswith("so trimming alone gains nothing")


@pytest.mark.parametrize(
    ("imports", "expected"),
    [
        ("", ("note", "this is a sample or a scaffold, which the application does not run")),
        ("from desk.templates import chat", ("warning", "")),
    ],
)
def test_a_scaffold_that_ships_with_an_application(project, imports, expected):
    [(_, severity, message)] = findings(project, _CHAT, "desk/templates/chat.py", imports)
    assert (severity, message.partition("; ")[2]) == expected


@pytest.mark.parametrize(("lines", "severity"), [(100, "warning"), (600, "note")])
def test_an_application_that_is_no_package(project, lines, severity):
    files = {"main.py": _OPENING + _CHAT.replace("-30:", "-6:"), "views.py": "x = 1\n" * lines}
    assert [each["severity"] for each in project.write(files).findings()] == [severity]


def test_a_variable_with_a_functions_name_is_no_use_of_it(project):
    code = _REVIEW.replace("for path in paths:", "if path := paths:")
    code += "\ndef show(rows):\n    for main in rows:\n        print(main)\n"
    assert [each[:2] for each in findings(project, code)] == [("missing-breakpoint", "note")]


_LABEL = "Say how this figure bears on the crossing. " * 8
_LABELS = "".join(f"{name}: {_LABEL}{{row.{name}}} " for name in "abcdef")
_IN_A_TURN = """
def main(row):
    turn = f"As of {time.time()}: {RULES}"
    return send([SYSTEM, {"role": "user", "content": turn}])
"""
_ONCE_A_SESSION = _CHAT.replace("turns[-30:]", "turns").replace(
    "    turns = []",
    '    turns, SYSTEM = [], {"role": "system", "content": f"It is {time.time()} {RULES}"}',
)
_SHORT = f"""
def main(question):
    system = {{"role": "system", "content": f"It is {{time.time()}}. {_LABEL}"}}
    return send([system, {{"role": "user", "content": question}}])
"""
_ASKED = """
def main(history, question, parts):
    system = {"role": "system", "content": f"Topic: {question}. Be brief."}
    return send([system, *history, {"role": "user", "content": question}])
"""


@pytest.mark.parametrize(
    ("code", "change", "doubt"),
    [
        (
            _ONCE_A_SESSION,
            ('f"It is', f'f"{_LABEL} It is'),
            "one session reuses it, and a second may not follow in time",
        ),
        (
            _SHORT,
            ('f"It is', 'f"You help passengers. It is'),
            "so little text is in sight that it may not reach the minimum anyway",
        ),
        (
            _ASKED.replace("{question}.", "{subprocess.run(['rg', question]).stdout.strip()}."),
            ("['rg', question]", "['git', 'status']"),
            "the command is not shown to run again within a session",
        ),
        (_IN_A_TURN, ("{RULES}", _LABELS), "little fixed text follows it in one piece"),
        (_ASKED, ("{question}.", "{question[:80]}."), "a value of this kind often stays the same"),
        (_ASKED, ("{question}.", "{parts.memories}."), "a value of this kind often stays the same"),
    ],
)
def test_a_value_that_may_strand_nothing(project, code, change, doubt):
    assert [each[:2] for each in findings(project, code)] == [("variable-before-stable", "warning")]
    [(_, severity, message)] = findings(project, code.replace(*change))
    assert (severity, message.partition("; ")[2]) == ("note", doubt)


def test_the_argument_of_a_typed_command(project):
    code = _CHAT.replace("SYSTEM, *turns[-30:]", '{"role": "system", "content": topic}, *turns')
    code = code.replace("input()", "input()\n        topic = question")
    assert [each[:2] for each in findings(project, code)] == [("variable-before-stable", "warning")]
    code = code.replace("topic = question", "topic = question[8:].strip()")
    assert [each[:2] for each in findings(project, code)] == [("variable-before-stable", "note")]


def test_an_option_in_code_that_is_never_used(project):
    code = """
        def main():
            spare()

        def spare():
            return openai.responses.create(model="gpt-5.4", prompt={"id": "pmpt_1"})
        """
    assert [each[:2] for each in findings(project, code)] == [("retired-prompt-object", "warning")]
    [(_, severity, message)] = findings(project, code.replace("  spare()", "  pass"))
    assert (severity, message.endswith("never uses `spare`")) == ("note", True)


def test_a_backend_that_costs_money_speaks_for_a_shared_window(project):
    code = _CHAT.replace("send([SYSTEM, *turns[-30:]])", "either([SYSTEM, *turns[-30:]])")
    code += """
def either(turns):
    if is_offline():
        return litellm.completion(model="ollama/llama3", messages=turns)
    return litellm.completion(model=chosen(), messages=turns)
"""
    [(_, severity, message)] = findings(project, code)
    assert (severity, message.partition("; ")[2]) == ("warning", "")
