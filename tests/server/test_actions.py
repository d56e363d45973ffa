import json

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")

RETENTION = '{"model": "gpt-5.6-sol", "input": "😀", "prompt_cache_retention": "24h"}'
MISSPELT = '{"model": "gpt-5.4", "input": "😀", "prompt_cache_retention": "in-memory"}'
ALLOWANCE = 'allow]]\npath = "/data/a\\\\[1\\\\].json"\nrules = ["deprecated-retention"]\n'
PROMPT = '''
    from datetime import datetime
    from openai import OpenAI

    def ask(question):
        system = (
            f"""Welcome.
    Time: {datetime.now()}
    @LONG@"""
        )
        return OpenAI().responses.create(model="gpt-5.4", instructions=system, input=question)
'''


def with_tools(*names):
    tools = [{"type": "function", "name": name} for name in names]
    return json.dumps({"model": "gpt-5.4", "input": "Hi", "tools": tools})


@pytest.mark.parametrize("mark", ["", "\ufeff"])
async def test_a_quick_fix_edits_the_unsaved_buffer(editor, mark):
    editor.open("a.json", mark + MISSPELT)
    fix, _ = await editor.actions("a.json")
    assert fix.is_preferred
    assert fix.edit.document_changes[0].text_document.version == editor.version
    editor.apply(fix)
    assert editor.texts["a.json"] == mark + MISSPELT.replace("in-memory", "in_memory")
    assert await editor.brief("a.json") == []


async def test_a_fix_in_python_keeps_the_rest_of_the_line(editor):
    call = 'OpenAI().responses.create(model="gpt-5.6-sol", input="😀"%s)  # Greets.\r\n'
    editor.open("a.py", "from openai import OpenAI\r\n" + call % ', prompt_cache_retention="24h"')
    editor.apply((await editor.actions("a.py"))[0])
    assert editor.texts["a.py"] == "from openai import OpenAI\r\n" + call % ""


async def test_an_unsafe_fix_says_so_and_never_edits_a_file_that_changed_unseen(project, editor):
    async def unsafe():
        return [a for a in await editor.actions("a.json") if a.title.endswith(" (unsafe)")]

    project.write({"a.json": with_tools("a", "b"), "b.json": with_tools("b", "a")})
    editor.open("a.json")
    assert [fix.is_preferred for fix in await unsafe()] == [False]
    project.write({"b.json": with_tools("b", "a").replace("Hi", "Good day")})
    assert await unsafe() == []
    editor.save("a.json")
    editor.apply(*await unsafe())
    assert editor.texts["b.json"] == with_tools("a", "b").replace("Hi", "Good day")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_ignore_here_goes_above_the_statement_and_not_into_the_prompt(
    project, editor, line_end
):
    text = (project.write({"a.py": PROMPT}).root / "a.py").read_text()
    editor.open("a.py", text.replace("\n", line_end))
    ignore = (await editor.actions("a.py"))[-1]
    assert ignore.title == "Ignore variable-before-stable here"
    editor.apply(ignore)
    comment = "    # prefixlint: ignore[variable-before-stable]\n"
    expected = text.replace("    system = (", f"{comment}    system = (")
    assert editor.texts["a.py"] == expected.replace("\n", line_end)
    assert await editor.brief("a.py") == []


@pytest.mark.parametrize(
    ("name", "before", "added"),
    [
        ("pyproject.toml", '[project]\nname = "desk"', f"\n\n[[tool.prefixlint.{ALLOWANCE}"),
        ("prefixlint.toml", 'model = "gpt-5.4"\n', f"\n[[{ALLOWANCE}"),
        ("prefixlint.toml", "[tool.prefixlint]\n", f"\n[[tool.prefixlint.{ALLOWANCE}"),
        ("prefixlint.toml", None, f"[[{ALLOWANCE}"),
    ],
)
async def test_json_is_allowed_in_the_configuration(project, editor, name, before, added):
    (project.root / "pyproject.toml").unlink()
    project.write({".git/HEAD": "", **({name: before} if before else {})})
    editor.open("data/a[1].json", RETENTION)
    allow = (await editor.actions("data/a[1].json"))[-1]
    assert allow.title == f"Allow deprecated-retention in a[1].json (edits {name})"
    editor.apply(allow)
    editor.save(name)
    assert editor.texts[name] == (before or "") + added
    assert await editor.brief("data/a[1].json") == []


async def test_no_entry_is_offered_that_would_break_the_configuration(project, editor):
    project.write({"prefixlint.toml": "allow = []\n"})
    editor.open("a.json", MISSPELT)
    assert [action.is_preferred for action in await editor.actions("a.json")] == [True]


async def test_an_unreadable_file_has_no_actions(editor):
    editor.open("a.json", RETENTION[:-1])
    assert await editor.actions("a.json") == []


async def test_a_plain_editor_gets_plain_edits_and_no_new_files(project, plain_editor):
    (project.root / "pyproject.toml").unlink()
    plain_editor.open("a.json", MISSPELT)
    [fix] = await plain_editor.actions("a.json")
    assert (fix.edit.document_changes, list(fix.edit.changes)) == (
        None,
        [plain_editor.uri("a.json")],
    )
