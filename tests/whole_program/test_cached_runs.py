"""A cached run prints what a cold run prints."""

import os
import random
import subprocess
import sys

import pytest

from harbour import FILES, FINDINGS, VERSIONS, edit

COMMANDS = [("check", "--verbose"), ("check", "--format", "json"), ("map", "--format", "json")]


def printed(project, *arguments):
    result = project.run(*arguments)
    return result.exit_code, result.stdout, result.stderr


@pytest.mark.parametrize("seed", range(5))
def test_after_any_edits_additions_and_deletions(project, seed):
    chance, edited, seen = random.Random(seed), [], set()
    assert project.write(FILES).brief() == FINDINGS
    for _ in range(14):
        edited += (edit(project, chance) for _ in range(chance.randint(1, 2)))
        command = chance.choice(COMMANDS)
        cached = printed(project, *command)
        assert cached == printed(project, *command, "--no-cache"), edited
        seen.add(cached)
    assert len(seen) > len(COMMANDS)


@pytest.mark.parametrize("name", VERSIONS)
def test_each_version_of_one_file(project, name):
    assert project.write(FILES).brief() == FINDINGS
    for text in (*VERSIONS[name][1:], VERSIONS[name][0]):
        (project.root / name).unlink(missing_ok=True)
        project.write({} if text is None else {name: text})
        assert project.findings() == project.findings("--no-cache"), text
    assert project.brief() == FINDINGS


def test_an_edit_that_keeps_the_size_and_the_time(project):
    assert project.write(FILES).brief("tags.py") == FINDINGS[:1]
    path = project.root / "tags.py"
    before = path.stat()
    path.write_text(path.read_text().replace("uuid.uuid4().hex", repr("a" * 14)))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (path.stat().st_size, project.brief("tags.py")) == (before.st_size, [])


def test_in_processes_that_hash_strings_differently(project):
    chance, command = random.Random(9), ("check", "--format", "json")
    project.write(FILES)
    for seed in "123":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        process = [sys.executable, "-m", "prefixlint", *command]
        cached = subprocess.run(process, env=environment, capture_output=True, text=True)
        cold = printed(project, *command, "--no-cache")
        assert (cached.returncode, cached.stdout, cached.stderr) == cold
        project.write({"fares.py": f"EDIT = {seed}\n"})
        edit(project, chance)
