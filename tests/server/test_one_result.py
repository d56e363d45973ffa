"""An open file shows the whole run's findings that pass through it."""

import random

import pytest

from harbour import FILES, PASSING_THROUGH, VERSIONS

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def assert_agrees(project, editor, name):
    shown = [
        (each.code, each.message.split("help: ")[1]) for each in await editor.diagnostics(name)
    ]
    assert shown == [(each["rule"], each["help"]) for each in project.findings("--no-cache", name)]
    return [rule for rule, _ in shown]


async def test_each_file_alone(project, editor):
    project.write(FILES)
    for name, findings in PASSING_THROUGH.items():
        editor.open(name)
        rules = [each.partition("[")[2].rstrip("]") for each in findings]
        assert await assert_agrees(project, editor, name) == rules, name
        editor.close(name)


async def test_after_any_edits(project, editor):
    project.write(FILES)
    chance, names = random.Random(0), sorted(PASSING_THROUGH)
    for name in names:
        editor.open(name)
    for _ in range(12):
        edited = chance.choice(names)
        project.write({edited: chance.choice([each for each in VERSIONS[edited] if each])})
        editor.type(edited, (project.root / edited).read_text())
        for name in (edited, "desk/hosted.py", "letters.py", "audit.py"):
            await assert_agrees(project, editor, name)
