import json
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.uris import to_fs_path

pytestmark = pytest.mark.asyncio(loop_scope="session")

RETENTION = '{"model": "gpt-5.6-sol", "input": "😀\u2028", "prompt_cache_retention": "24h"}'
FOUND = ["1 deprecated-retention"]
APP = """
    from openai import OpenAI
    from settings import MODEL

    def ask(question):
        return OpenAI().responses.create(model=MODEL, input=question, prompt_cache_retention="24h")
"""


def with_tools(*names):
    tools = [{"type": "function", "name": name} for name in names]
    return json.dumps({"model": "gpt-5.4", "input": "Hello", "tools": tools})


async def test_a_diagnostic_has_utf16_columns_and_an_offline_page(project, editor):
    editor.open("ré q.json", RETENTION)
    [diagnostic] = await editor.diagnostics("ré q.json")
    assert str(diagnostic.range) == "0:41-0:65"
    assert (diagnostic.source, diagnostic.code) == ("prefixlint", "deprecated-retention")
    assert diagnostic.severity == types.DiagnosticSeverity.Warning
    [finding] = project.write({"a.json": RETENTION}).findings()
    assert diagnostic.message == f"{finding['message']}\nhelp: {finding['help']}"
    page = Path(to_fs_path(diagnostic.code_description.href)).read_text(encoding="utf-8")
    assert page == project.run("rule", "deprecated-retention").stdout


async def test_columns_are_in_the_units_that_the_editor_chose(plain_editor):
    plain_editor.open("a.json", RETENTION)
    [diagnostic] = await plain_editor.diagnostics("a.json")
    assert str(diagnostic.range) == "0:45-0:69"
    assert plain_editor.client.registrations == []


async def test_the_buffer_wins_over_the_disk_until_it_is_closed(project, editor):
    project.write({"a.json": with_tools("a", "b"), "b.json": with_tools("a", "b")})
    editor.open("a.json")
    editor.open("b.json")
    assert await editor.brief("b.json") == []
    editor.type("a.json", with_tools("b", "a"))
    assert await editor.brief("b.json") == ["1 tools-reordered"]
    editor.close("a.json")
    assert (await editor.brief("a.json"), await editor.brief("b.json")) == ([], [])


async def test_a_buffer_that_was_never_saved_leaves_nothing_behind(project, editor):
    project.write({"b.json": with_tools("a", "b")})
    editor.open("b.json")
    editor.open("a.json", with_tools("b", "a"))
    assert await editor.brief("b.json") == ["1 tools-reordered"]
    editor.close("a.json")
    assert await editor.brief("b.json") == []


async def test_a_fault_in_another_file_shows_where_this_one_takes_part(project, editor):
    project.write({"a.json": with_tools("a", "b"), "b.json": with_tools("b", "a")})
    editor.open("a.json")
    [diagnostic] = await editor.diagnostics("a.json")
    assert diagnostic.message.split("\n")[0].endswith(" (at b.json:1)")
    assert [r.location.uri for r in diagnostic.related_information] == [
        editor.uri("b.json"),
        editor.uri("a.json"),
    ]
    assert diagnostic.range == diagnostic.related_information[1].location.range


async def test_open_files_follow_the_modules_that_they_import(project, editor):
    project.write({"app.py": APP, "settings.py": 'MODEL = "gpt-5.4"'})
    editor.open("app.py")
    assert await editor.brief("app.py") == []
    project.write({"settings.py": 'MODEL = "gpt-5.6-sol"'})
    editor.notice("settings.py")
    assert await editor.brief("app.py") == ["5 deprecated-retention"]
    editor.open("settings.py")
    editor.type("settings.py", 'MODEL = "gpt-5.4"')
    assert await editor.brief("app.py") == []
    editor.close("settings.py")
    assert await editor.brief("app.py") == ["5 deprecated-retention"]


async def test_a_template_is_checked_through_the_code_that_fills_it(project, editor):
    code = """
        from datetime import datetime
        from pathlib import Path
        from openai import OpenAI

        TEXT = (Path(__file__).parent / "system.txt").read_text()

        def ask(question):
            system = TEXT.format(now=datetime.now())
            return OpenAI().responses.create(model="gpt-5.4", instructions=system, input=question)
    """
    project.write({"app.py": code, "system.txt": "@LONG@"})
    editor.open("system.txt")
    assert await editor.brief("system.txt") == []
    editor.type("system.txt", f"Welcome.\n😀 {{now}}\n{editor.texts['system.txt']}")
    [diagnostic] = await editor.diagnostics("system.txt")
    assert (diagnostic.code, str(diagnostic.range)) == ("variable-before-stable", "1:3-1:8")
    assert {r.location.uri for r in diagnostic.related_information} == {editor.uri("app.py")}


async def test_a_save_catches_up_with_changes_that_nobody_announced(project, editor):
    project.write({"b.json": with_tools("a", "b")})
    editor.open("b.json")
    assert await editor.brief("b.json") == []
    for sibling, expected in [
        ("ba", ["1 tools-reordered"]),
        ("ab", []),
        ("ba", ["1 tools-reordered"]),
    ]:
        project.write({"a.json": with_tools(*sibling)})
        editor.save("b.json")
        assert await editor.brief("b.json") == expected
    (project.root / "a.json").unlink()
    editor.save("b.json")
    assert await editor.brief("b.json") == []


async def test_the_configuration_is_followed_and_a_bad_one_is_shown(project, editor):
    editor.open("a.json", RETENTION)
    assert await editor.brief("a.json") == FOUND
    for settings, expected in [
        ('ignore = ["deprecated-retention"]', []),
        ("", FOUND),
        ('exclude = ["a.json"]', []),
        ("exlude = []", ["1 None"]),
    ]:
        project.write({"prefixlint.toml": settings})
        editor.notice("prefixlint.toml")
        assert await editor.brief("a.json") == expected
    [diagnostic] = await editor.diagnostics("a.json")
    assert diagnostic.message == (
        f"this file was not checked: {project.root / 'prefixlint.toml'}: "
        "unknown key `exlude`; did you mean `exclude`?"
    )
    editor.open("other/a.json", RETENTION)
    project.write({"other/prefixlint.toml": ""})
    editor.notice("other/prefixlint.toml")
    assert await editor.brief("other/a.json") == FOUND
    assert [r.method for r in editor.client.registrations] == ["workspace/didChangeWatchedFiles"]


async def test_accepted_findings_are_not_shown(project, editor):
    project.write({"prefixlint.toml": 'baseline = "known.json"', "a.jsonl": RETENTION})
    project.run("check", "--update-baseline")
    editor.open("a.jsonl")
    assert await editor.brief("a.jsonl") == []
    editor.type("a.jsonl", f"{RETENTION}\n{RETENTION}")
    assert await editor.brief("a.jsonl") == ["2 deprecated-retention"]


@pytest.mark.parametrize("name", ["app.py", "a.json"])
async def test_half_typed_text_never_stops_the_server(project, editor, name):
    project.write({"app.py": APP, "settings.py": 'MODEL = "gpt-5.6-sol"', "a.json": RETENTION})
    editor.open(name)
    whole, expected = editor.texts[name], await editor.brief(name)
    for text in (whole[:-3], whole[:-30] + "\0\ud83d", whole[:-9] + "(" * 500):
        editor.type(name, text)
        editor.save(name) if text.isascii() else editor.notice(name)
        assert [d.code for d in await editor.diagnostics(name)] == ["unreadable-file"]
    for end in range(len(whole) + 1):
        editor.type(name, whole[:end])
    assert await editor.brief(name) == expected
    assert len(expected) == 1


async def test_personal_values_are_masked(editor):
    email = "maria.silva@fastmail.com"
    editor.open("a.jsonl", f"{with_tools(email, 'b')}\n{with_tools('b', email)}")
    [diagnostic] = await editor.diagnostics("a.jsonl")
    assert diagnostic.message.startswith(f"`b` comes before `{'*' * len(email)}`")


async def test_other_peoples_code_and_other_kinds_of_document_are_left_alone(editor):
    item = types.TextDocumentItem("untitled:a.json", "json", 0, RETENTION)
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    editor.open("lib/site-packages/a.json", RETENTION)
    editor.open("a.rs", RETENTION)
    assert await editor.brief("lib/site-packages/a.json") == []
    assert {item.uri, editor.uri("a.rs")}.isdisjoint(editor.client.diagnostics)


async def test_a_change_on_disk_in_a_linked_project_is_seen_at_the_next_save(project, editor):
    app = (
        "from openai import OpenAI\nfrom settings import MODEL\n"
        'OpenAI().responses.create(model=MODEL, input="Hi", prompt_cache_retention="24h")\n'
    )
    model = "base/settings/__init__.py"
    project.write({"app/pyproject.toml": "", "app/a.py": app, "base/pyproject.toml": ""})
    project.write({model: 'MODEL = "gpt-5.4"'})
    editor.open("app/a.py")
    assert await editor.brief("app/a.py") == []
    project.write({model: 'MODEL = "gpt-5.6-sol"'})
    editor.save("app/a.py")
    assert await editor.brief("app/a.py") == ["3 deprecated-retention"]
