"""The cache on disk saves work, is the user's alone, and never changes a result."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from harbour import FILES, FINDINGS, KEY
from prefixlint.cli.shared import rulebook
from prefixlint.readers import cache
from prefixlint.readers.python import exploring
from prefixlint.server.pages import Pages

on_posix = pytest.mark.skipif(os.name != "posix", reason="it is about owners and modes")
CHECK = [sys.executable, "-m", "prefixlint", "check", "--format", "concise"]
ALL = {"audit.py", "hosted.py", "letters.py", "nightly.py", "web.py"}


@pytest.fixture
def database(project, cache_folder):
    project.write(FILES)
    return cache_folder / "analysis" / "analysis.sqlite"


@pytest.fixture
def worked_on(project, monkeypatch):
    """Checks the project, and tells the files whose functions had to be followed."""
    follow, names = exploring.outcome_of, []

    def watched(world, entry):
        names.append(world.function(entry).module.source.path.name)
        return follow(world, entry)

    def check(*arguments):
        names.clear()
        assert project.brief(*arguments) == FINDINGS
        return set(names)

    monkeypatch.setattr(exploring, "outcome_of", watched)
    return check


def test_only_what_an_edit_touches_is_followed_again(project, database, worked_on):
    assert [worked_on(), worked_on()] == [ALL, set()]
    project.write({"fares.py": "def total(fares):\n    return 0\n"})
    assert worked_on() == set()
    project.write({"tags.py": FILES["tags.py"].replace(".hex", ".urn")})
    assert worked_on() == {"audit.py"}
    project.write({"pages/head.j2": "Sent at {{ now }}."})
    assert worked_on() == {"letters.py"}


@pytest.mark.parametrize("command", [("check",), ("map",), ("explain", "audit.py:5")])
def test_no_cache_writes_nothing(project, database, cache_folder, command):
    without = project.run(*command, "--no-cache").stdout
    assert not cache_folder.exists()
    assert (project.run(*command).stdout, database.exists()) == (without, True)


def test_no_cache_reads_nothing(database, worked_on):
    assert [worked_on(), worked_on("--no-cache")] == [ALL, ALL]


def test_another_release_starts_afresh(database, worked_on, monkeypatch):
    worked_on()
    monkeypatch.setattr(cache, "_version", lambda: b"another release.")
    assert worked_on() == ALL


def test_a_hint_in_the_configuration_takes_effect(project, database):
    assert project.brief("audit.py") == [KEY]
    project.write({"pyproject.toml": '[tool.prefixlint.lifetimes]\n"tags.tag" = "process"\n'})
    assert project.brief("audit.py") == []
    assert project.write({"pyproject.toml": ""}).brief("audit.py") == [KEY]


def test_a_file_that_appears_in_a_folder_that_the_code_lists(project):
    app = """
        import openai, time
        from pathlib import Path

        RULES = {p.stem: p.read_text() for p in (Path(__file__).parent / "rules").glob("*.rst")}

        def ask(words):
            rules = RULES["fares"].format(now=time.time())
            openai.responses.create(model="gpt-5.4", input=words, instructions=rules)
    """
    assert project.write({"app.py": app, "rules/other.rst": "@LONG@"}).brief() == []
    project.write({"rules/fares.rst": "At {now}. @LONG@"})
    assert project.brief() == ["rules/fares.rst:1 warning[variable-before-stable]"]
    (project.root / "rules/fares.rst").unlink()
    assert project.brief() == []


def test_a_copy_of_a_project_gets_findings_in_its_own_files(project, database, monkeypatch):
    project.brief()
    copy = shutil.copytree(project.root, project.root.with_name(f"{project.root.name}-copy"))
    monkeypatch.chdir(copy)
    assert project.brief() == FINDINGS


@on_posix
def test_it_is_private_whatever_the_umask(project, database, cache_folder):
    before = os.umask(0)
    try:
        project.brief()
    finally:
        os.umask(before)
    modes = {path: path.stat().st_mode & 0o777 for path in (cache_folder, *cache_folder.rglob("*"))}
    assert modes == {cache_folder: 0o700, database.parent: 0o700, database: 0o600}


@on_posix
def test_a_folder_that_is_open_to_others_is_not_read(database, worked_on):
    worked_on()
    database.parent.chmod(0o777)
    assert worked_on() == ALL


@on_posix
def test_the_folder_of_another_user_is_not_read(database, worked_on, monkeypatch):
    worked_on()
    monkeypatch.setattr(os, "geteuid", lambda: database.stat().st_uid + 1)
    assert worked_on() == ALL


def test_it_works_beside_the_rule_pages_of_the_server(database, worked_on):
    assert Pages(rulebook()).uri("tools-vary")
    assert [worked_on(), worked_on()] == [ALL, set()]


@on_posix
@pytest.mark.parametrize("is_linked", [False, True])
def test_it_is_not_read_from_the_checked_tree(project, database, worked_on, monkeypatch, is_linked):
    worked_on()
    outside = database.parents[2]
    inside = shutil.move(outside, project.root / ".cache")
    outside.symlink_to(inside)
    monkeypatch.setenv("XDG_CACHE_HOME", str(outside if is_linked else inside))
    assert worked_on() == ALL


@pytest.mark.parametrize("named", [["repo/service"], ["other", "repo"]])
def test_nor_is_it_kept_elsewhere_in_what_is_checked(project, monkeypatch, named):
    (project.root / "pyproject.toml").unlink()
    marks = ("repo/.git/HEAD", "repo/service/pyproject.toml", "other/pyproject.toml")
    project.write(dict.fromkeys((*marks, "repo/service/a.py", "other/b.py"), ""))
    monkeypatch.setattr(cache, "cache_folder", lambda: project.root / "repo/.cache")
    assert project.brief(*named) == []
    assert not (project.root / "repo/.cache").exists()


def test_it_is_bounded_and_keeps_the_newest(project, database, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 200_000)
    store, chance = cache.Cache([project.root]), random.Random(0)
    for number in range(60):
        value = chance.randbytes(20_000)
        store.put({bytes([number]): value})
        assert database.stat().st_size <= cache.MAX_BYTES
    assert store.get([bytes([0]), bytes([59])]) == {bytes([59]): value}


DAMAGE = {
    "emptied": lambda data: b"",
    "cut off": lambda data: data[: len(data) // 2],
    "replaced": lambda data: b"This is no database. " * 99,
    "with another table": lambda data: data.replace(b"used REAL", b"uses REAL"),
    "with a schema that is no text": lambda data: data.replace(b"CREATE TABLE", b"\xffREATE TABLE"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_database_costs_one_run(database, worked_on, damage):
    worked_on()
    database.write_bytes(damage(database.read_bytes()))
    assert [worked_on(), worked_on()] == [ALL, set()]


def test_flipped_bytes_change_no_result(project, database):
    project.brief()
    chance, whole = random.Random(0), database.read_bytes()
    for _ in range(8):
        data = bytearray(whole)
        for _ in range(30):
            data[chance.randrange(len(data))] ^= 0xFF
        database.write_bytes(data)
        assert project.brief() == FINDINGS


def test_entries_that_swapped_places_are_not_used(database, worked_on):
    worked_on()
    with closing(sqlite3.connect(database)) as connection, connection:
        keys, values = zip(*connection.execute("SELECT key, value FROM entries"), strict=True)
        shifted = zip(values, (*keys[1:], keys[0]), strict=True)
        connection.executemany("UPDATE entries SET value = ? WHERE key = ?", shifted)
    assert worked_on() == ALL


@pytest.mark.parametrize("in_the_way", ["a file", "a folder"])
def test_an_unwritable_cache_only_costs_time(project, database, cache_folder, in_the_way):
    cache_folder.touch() if in_the_way == "a file" else database.mkdir(0o700, parents=True)
    result, cold = project.run("check"), project.run("check", "--no-cache")
    assert (result.exit_code, result.stdout, result.stderr) == (1, cold.stdout, "")


def test_a_run_does_not_hang_on_another_that_is_writing(database, worked_on, monkeypatch):
    worked_on()
    monkeypatch.setattr(cache, "_WAIT", 0.01)
    with closing(sqlite3.connect(database)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert worked_on() == ALL
    assert worked_on() == set()


def test_concurrent_runs(project, database, worked_on):
    runs = [subprocess.Popen(CHECK, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    cold = project.run(*CHECK[3:], "--no-cache").stdout
    assert [run.communicate()[0] for run in runs] == [cold] * 3
    assert worked_on() == set()


def test_a_writer_that_is_killed_halfway_loses_nothing(database, worked_on):
    worked_on()
    writer = """if True:
        import sqlite3, sys
        database = sqlite3.connect(sys.argv[1])
        database.execute("PRAGMA cache_size = 1")
        database.execute("UPDATE entries SET value = ZEROBLOB(99999)")
        print(flush=True)
        sys.stdin.read()
    """
    before, pipes = database.read_bytes(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", writer, database], **pipes) as process:
        process.stdout.readline()
        process.kill()
    assert database.read_bytes() != before
    assert worked_on() == set()
