import json

import pytest
from lsprotocol import types

from support import LONG

pytestmark = pytest.mark.asyncio(loop_scope="session")

APP = """\
from datetime import datetime
from openai import OpenAI
from texts import RULES

def ask(question):
    return OpenAI().responses.create(
        model="gpt-5.4", instructions=%s, input=question
    )
"""
STABLE, STRANDED = APP % "RULES", APP % 'f"{datetime.now()} {RULES}"'
SHARE = "97%"  # The model caches in steps of 128 tokens.


@pytest.fixture(autouse=True)
def texts(project):
    project.write({"texts.py": 'RULES = "@LONG@"'})


def mapped(project, name):
    """The shares that the command line gives, as the hover writes them."""
    [line] = [each for each in project.run("map", name).stdout.split("\n") if "Reusable:" in each]
    return line.strip()


async def titles(editor, name):
    return [(lens.range.start.line + 1, lens.command.title) for lens in await editor.lenses(name)]


async def test_the_lens_follows_the_unsaved_text(project, editor):
    project.write({"a.py": STRANDED})
    editor.open("a.py")
    assert await titles(editor, "a.py") == [(6, f"Reusable: 0%, {SHARE} once fixed")]
    editor.type("a.py", STABLE)
    [lens] = await editor.lenses("a.py")
    assert lens.command == types.Command(
        f"Reusable: {SHARE}", "show", arguments=(editor.uri("a.py"),)
    )


async def test_an_edit_elsewhere_refreshes_the_lens(editor):
    editor.open("a.py", STABLE)
    await editor.lenses("a.py")
    refreshes = editor.client.refreshes
    editor.open("texts.py", 'RULES = "Be brief."')
    assert await titles(editor, "a.py") == [(6, "Reusable: 0%")]
    assert editor.client.refreshes > refreshes


async def test_the_hover_says_what_map_does_on_the_calls_first_line(project, plain_editor):
    project.write({"a.py": STRANDED})
    plain_editor.open("a.py")
    hover = await plain_editor.hover("a.py", 6, 20)
    assert hover.contents.kind == types.MarkupKind.PlainText
    assert hover.contents.value.split("\n")[:2] == ["gpt-5.4, Responses", mapped(project, "a.py")]
    assert await plain_editor.hover("a.py", 7, 20) is None
    assert [lens.command.command for lens in await plain_editor.lenses("a.py")] == [""]


async def test_a_caller_of_a_wrapper_has_its_own_share(project, editor):
    wrapper = (APP % "system").replace("ask(question)", "ask(system, question)")
    caller = "from llm import RULES, ask\ndef chat(question):\n    return ask(RULES, question)\n"
    project.write({"llm.py": wrapper, "a.py": caller})
    editor.open("a.py")
    assert await titles(editor, "a.py") == [(3, f"Reusable: {SHARE}")]


async def test_a_fixture_has_a_lens(editor):
    editor.open("a.json", json.dumps({"model": "gpt-5.4", "input": "Hi"}))
    assert await titles(editor, "a.json") == [(1, "Reusable: 0%")]


@pytest.mark.parametrize(
    ("name", "text"), [("a.py", "def ("), ("a.css", "a {}"), ("site-packages/a.py", STABLE)]
)
async def test_what_is_not_checked_has_no_lens(editor, name, text):
    editor.open(name, text)
    assert await titles(editor, name) == []


async def test_the_map_is_of_one_files_unsaved_text_which_stays_text(editor):
    editor.open("a.py", APP % '"<img src=x> " + RULES')
    editor.open("b.json", json.dumps({"model": "gpt-5.4", "instructions": LONG, "input": "Hi"}))
    page = (await editor.map("a.py")).html
    assert "a.py:6" in page
    assert "&lt;img src=x&gt;" in page
    assert "b.json" not in page


async def test_a_file_without_a_map_says_why(project, editor):
    editor.open("a.css", "a {}")
    assert (await editor.map("a.css")).problem == "only Python, JSON and template files have a map"
    project.write({"prefixlint.toml": "nonsense = 1"})
    editor.open("a.py", STABLE)
    assert "nonsense" in (await editor.map("a.py")).problem
