"""A program that follows the advice to the letter reads from the cache, and did not before."""

import runpy
import textwrap
from typing import NamedTuple

import pytest

from prefixlint.testing import assert_reused
from wire import intercepted

OPENING = """\
import hashlib, random, time, uuid
import anthropic, openai

client, claude = openai.OpenAI(), anthropic.Anthropic()
RULES = "@LONG@"
MARKER = {"type": "ephemeral"}
turns = []

def said(role, content):
    return {"role": role, "content": content}
"""


class Mending(NamedTuple):
    rule: str
    code: str
    advice: str
    edits: dict
    notes: tuple = ()  # Those that the mended program gets.


def one_off(model):
    return f"""
    def ask(question):
        text = f"Ref {{uuid.uuid4()}}. {{RULES}}"
        sent = [{{"role": "developer", "content": text}}, said("user", question)]
        client.responses.create(model="{model}", input=sent)
    """


def conversation(model):
    return f"""
    def ask(question):
        turns.append(said("user", question))
        text = f"{{RULES}} Ref {{uuid.uuid4()}}."
        reply = client.responses.create(model="{model}", input=[said("developer", text), *turns])
        turns.append(said("assistant", reply.output_text))
    """


MENDINGS = {
    "an id ahead of the rules": Mending(
        "variable-before-stable",
        one_off("gpt-5.4"),
        "move it after the stable text",
        {"Ref {uuid.uuid4()}. {RULES}": "{RULES} Ref {uuid.uuid4()}."},
    ),
    "several values ahead of the rules": Mending(
        "variable-before-stable",
        """
        def ask(question):
            text = f"Ref {uuid.uuid4()}. "
            text += f"Asked: {question} {RULES}"
            client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        "move it, together with `question`, after the stable text",
        {'text += f"Asked: {question} {RULES}"': 'text = f"{RULES} {text} Asked: {question}"'},
    ),
    "the same where only boundaries are stored": Mending(
        "variable-before-stable",
        one_off("gpt-5.6-sol"),
        "move it to a later block and put `prompt_cache_breakpoint` on the last stable one",
        {
            'f"Ref {uuid.uuid4()}. {RULES}"': """[
            {"type": "input_text", "text": RULES, "prompt_cache_breakpoint": {"mode": "explicit"}},
            {"type": "input_text", "text": f"Ref {uuid.uuid4()}."},
        ]"""
        },
    ),
    "the same where instructions come last": Mending(
        "variable-before-stable",
        one_off("gpt-6.2-sol"),
        "move it into `instructions`",
        {"Ref {uuid.uuid4()}. ": "", "input=sent": 'input=sent, instructions=f"{uuid.uuid4()}"'},
        ("app.py:10 note[missing-breakpoint]",),
    ),
    "an id ahead of a history": Mending(
        "variable-before-stable",
        conversation("gpt-5.6-sol"),
        "move it into the newest turn, and keep it there",
        {" Ref {uuid.uuid4()}.": "", '"user", question': '"user", f"{question} {uuid.uuid4()}"'},
    ),
    "an id ahead of rules with no marker": Mending(
        "variable-before-stable",
        """
        def ask(question):
            text = f"Ref {uuid.uuid4()}. {RULES}"
            sent = [said("user", question)]
            claude.messages.create(model="claude-opus-5", max_tokens=9, system=text, messages=sent)
        """,
        "move it to a later block and put `cache_control` on the last stable one",
        {
            'f"Ref {uuid.uuid4()}. {RULES}"': """[
            {"type": "text", "text": RULES, "cache_control": MARKER},
            {"type": "text", "text": f"Ref {uuid.uuid4()}."},
        ]"""
        },
    ),
    "a history with no marker": Mending(
        "missing-breakpoint",
        """
        def ask(question):
            turns.append(said("user", question))
            reply = claude.messages.create(
                model="claude-opus-5", max_tokens=9, system=RULES, messages=turns
            )
            turns.append(said("assistant", reply.content[0].text))
        """,
        "or at the top level of the request",
        {"messages=turns": "messages=turns, cache_control=MARKER"},
    ),
    "a key from the history": Mending(
        "volatile-cache-key",
        """
        def ask(question):
            turns.append(said("user", question))
            key = hashlib.md5(repr(turns).encode()).hexdigest()
            reply = client.responses.create(
                model="gpt-5.4", instructions=RULES, input=turns, prompt_cache_key=key
            )
            turns.append(said("assistant", reply.output_text))
        """,
        "use one key for each prompt",
        {"repr(turns)": "RULES"},
    ),
    "shuffled tools": Mending(
        "tools-unstable-order",
        """
        def ask(question):
            tools = [{"type": "function", "name": name} for name in "abcdefghijklmnop"]
            random.shuffle(tools)
            client.responses.create(model="gpt-5.4", input=RULES + question, tools=tools)
        """,
        "sort the tools by name",
        {"tools=tools": 'tools=sorted(tools, key=lambda tool: tool["name"])'},
    ),
    "a window": Mending(
        "history-rewritten",
        """
        turns += [said("user", f"Note {number}. " * 200) for number in range(8)]

        def ask(question):
            turns.append(said("user", question))
            if len(turns) > 8:
                del turns[:-8]
            reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=turns)
            turns.append(said("assistant", reply.output_text))
        """,
        "when the history reaches the limit, cut it to about half and keep that cut",
        {"[:-8]": "[:-4]"},
    ),
    "a system message that is stored": Mending(
        "history-rewritten",
        """
        def ask(question):
            global turns
            sent = [{"role": "developer", "content": RULES}, *turns, said("user", question)]
            reply = client.responses.create(model="gpt-5.6-sol", input=sent)
            turns = [*sent, said("assistant", reply.output_text)]
        """,
        "leave the system message out of what is stored",
        {"[*sent,": "[*sent[1:],"},
    ),
}


def requests_of(project):
    with intercepted() as sent:
        ask = runpy.run_path(str(project.root / "app.py"))["ask"]
        for port in ("Oban", "Mallaig", "Ullapool"):
            ask(f"When does the first boat leave {port}? " * 20)
    return [each.body for each in sent]


@pytest.mark.parametrize("mending", MENDINGS.values(), ids=MENDINGS)
def test_the_advice_restores_the_cache(project, mending):
    code = OPENING + textwrap.dedent(mending.code)
    [finding] = project.write({"app.py": code}).findings()
    assert mending.advice in finding["help"]
    assert finding["rule"] == mending.rule
    with pytest.raises(AssertionError, match="would not read"):
        assert_reused(*requests_of(project))
    for old, new in mending.edits.items():
        assert old in code
        code = code.replace(old, new)
    assert project.write({"app.py": code}).brief() == list(mending.notes)
    assert_reused(*requests_of(project))
