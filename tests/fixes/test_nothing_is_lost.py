import codecs
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from prefixlint.cli.shared import rulebook
from prefixlint.fixes import catalog
from prefixlint.fixes.fix import Edit, Fix
from prefixlint.fixes.rounds import run_fixes
from prefixlint.project.workspace import Workspace

DAY = ', prompt_cache_retention="24h"'
PYTHON = f'# Olá\nimport openai\n\nopenai.responses.create(model="gpt-5.6-sol", input="é"{DAY})\n'
ENTRY = '  "prompt_cache_retention": "24h",\n'
JSON = f'{{\n  "input": "é😀",\n{ENTRY}  "model": "gpt-5.6-sol"\n}}\n'
LATIN = "# coding: latin-1\n"

SAVED = {
    "plain": ("a.py", str.encode),
    "bom": ("a.py", lambda text: text.encode("utf-8-sig")),
    "latin-1": ("a.py", lambda text: (LATIN + text).encode("latin-1")),
    "crlf": ("a.py", lambda text: text.replace("\n", "\r\n").encode()),
    "mixed": ("a.py", lambda text: text.replace("\n", "\r\n", 2).encode()),
    "no final newline": ("a.py", lambda text: text.rstrip().encode()),
    "name with a space": ("a b.py", str.encode),
    "json bom and crlf": ("a.json", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
    "cr": ("a.py", lambda text: text.replace("\n", "\r").encode()),
    "utf-16-le": ("a.json", lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le")),
    "utf-16-be": ("a.json", lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be")),
    "utf-16 without a bom": ("a.json", lambda text: text.encode("utf-16-be")),
    "utf-32": ("a.json", lambda text: codecs.BOM_UTF32_BE + text.encode("utf-32-be")),
}
PATCHABLE = list(SAVED)[: list(SAVED).index("cr")]
posix = pytest.mark.skipif(os.name != "posix", reason="needs modes and links")


def saved(project, form):
    """Writes the sample, and gives its path and its bytes once it is fixed."""
    name, save = SAVED[form]
    text, removed = (PYTHON, DAY) if name.endswith(".py") else (JSON, ENTRY)
    project.write({name: save(text)})
    return project.root / name, save(text.replace(removed, ""))


@pytest.mark.parametrize("form", SAVED)
def test_only_the_fixs_own_bytes_change(project, form):
    path, fixed = saved(project, form)
    result = project.run("check", "--fix")
    assert (result.exit_code, result.stderr, path.read_bytes()) == (0, "Fixed 1 finding.\n", fixed)


@pytest.mark.parametrize("form", PATCHABLE)
@pytest.mark.parametrize("tool", [("git", "apply"), ("patch", "--binary", "-p1")])
def test_the_diff_applies_and_gives_what_fix_does(project, form, tool):
    if not shutil.which(tool[0]):
        pytest.skip(f"needs {tool[0]}")
    path, fixed = saved(project, form)
    untouched = path.read_bytes()
    result = project.run("check", "--diff")
    assert (result.exit_code, path.read_bytes()) == (1, untouched)
    subprocess.run(tool, input=result.stdout_bytes, check=True, capture_output=True)
    assert path.read_bytes() == fixed


def test_new_lines_end_as_their_neighbours_do(project):
    call = 'openai.responses.create(model="gpt-5.4", input="Hi", prompt_cache_key=%s)\n'
    text = f"import openai\r\ndef ask(email):\n    {call}"
    project.write({"a.py": (text % 'f"{email}"').encode()}).run("check", "--fix", "--unsafe-fixes")
    fixed = "import hashlib\r\n\r\n" + text % 'hashlib.sha256(f"{email}".encode()).hexdigest()'
    assert (project.root / "a.py").read_bytes() == fixed.encode()


def test_the_diff_hides_private_values_and_control_characters(project):
    text = PYTHON.replace('"é"', '"\x1b[2J", user="ana.lima@fastmail.com"')
    result = project.write({"a.py": text}).run("check", "--diff")
    call = 'openai.responses.create(model="gpt-5.6-sol", input="\ufffd[2J", user="' + "*" * 21
    assert (
        result.stdout == f'--- a/a.py\n+++ b/a.py\n@@ -3,2 +3,2 @@\n \n-{call}"{DAY})\n+{call}")\n'
    )
    assert result.stderr.startswith("prefixlint: a.py: its diff cannot be applied: it has private")


def test_a_private_value_nearby_only_shortens_the_context(project):
    result = project.write({"a.py": PYTHON.replace("Olá", "ana.lima@fastmail.com")}).run(
        "check", "--diff"
    )
    assert result.stdout.split("\n")[2:4] == ["@@ -3,2 +3,2 @@", " "]
    assert result.stderr.startswith("Would fix 1 finding.\n")


@pytest.mark.parametrize(
    ("text", "shown"),
    [("aB3+" * 500_000, '"[2,000,000 characters]"'), ("so on " * 500_000, "+[3,000,")],
    ids=["image", "prose"],
)
def test_megabytes_on_a_line_are_left_out_of_the_diff(project, text, shown):
    body = {"model": "gpt-5.6-sol", "input": text, "prompt_cache_retention": "24h"}
    result = project.write({"a.json": json.dumps(body)}).run("check", "--diff")
    assert shown in result.stdout
    assert len(result.stdout) < 400
    assert "a very long line, which is left out; use --fix" in result.stderr


def test_the_diff_of_a_log_shows_its_text_only_on_request(project):
    body = {"model": "gpt-5.6-sol", "input": "Zuri is ill", "prompt_cache_retention": "24h"}
    result = project.write({"a.jsonl": json.dumps(body)}).run("check", "--diff")
    assert (result.exit_code, result.stdout) == (1, "Logs a/a.jsonl and b/a.jsonl differ\n")
    assert "shown only with --excerpts" in result.stderr
    shown = project.run("check", "--diff", "--excerpts").stdout
    assert '\n+{"model": "gpt-5.6-sol", "input": "Zuri is ill"}\n' in shown


def test_utf_16_is_shown_as_text(project):
    saved(project, "utf-16-le")
    result = project.run("check", "--diff")
    assert f"\n-{ENTRY}" in result.stdout
    assert "a patch cannot hold UTF-16" in result.stderr


@posix
def test_the_mode_and_links_stay(project):
    path, fixed = saved(project, "plain")
    path.chmod(0o751)
    (project.root / "0.py").symlink_to("a.py")
    assert project.run("check", "--fix").stderr == "Fixed 2 findings.\n"
    assert (project.root / "0.py").readlink() == Path("a.py")
    assert (stat.S_IMODE(path.stat().st_mode), path.read_bytes()) == (0o751, fixed)


@posix
@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        (lambda path: path.chmod(0o444), "it is read-only"),
        (
            lambda path: path.with_name("twin").hardlink_to(path),
            "it has hard links, which would keep the old text",
        ),
    ],
)
def test_a_file_that_cannot_be_replaced_is_left_alone(project, prepare, cause):
    path, _ = saved(project, "plain")
    prepare(path)
    result = project.run("check", "--fix")
    assert result.stderr == f"prefixlint: a.py: not fixed: {cause}\nFixed 0 findings.\n"
    assert (result.exit_code, path.read_bytes()) == (1, PYTHON.encode())


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failed_write_leaves_the_file_whole_and_no_other(project, monkeypatch, step):
    def fail(*_):
        raise OSError(28, "No space left on device")

    path, _ = saved(project, "plain")
    monkeypatch.setattr(os, step, fail)
    result = project.run("check", "--fix")
    assert result.stderr.startswith("prefixlint: a.py: not fixed: no space left on device\n")
    assert path.read_bytes() == PYTHON.encode()
    assert sorted(each.name for each in project.root.iterdir()) == ["a.py", "pyproject.toml"]


_INTERRUPTED = """
import os, signal, sys, tempfile
from prefixlint.__main__ import run
make = tempfile.mkstemp
def interrupted(**options):
    made = make(**options)
    if options.get("prefix") == ".prefixlint-":
        os.kill(os.getpid(), signal.%s)
    return made
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
tempfile.mkstemp = interrupted
run()
"""


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interrupted_fix_leaves_no_temporary_file(project, name):
    path, fixed = saved(project, "plain")
    command = [sys.executable, "-c", _INTERRUPTED % name, "check", "--fix"]
    ended = subprocess.run(command, capture_output=True, check=False)
    assert ended.returncode == (130 if name == "SIGINT" else -getattr(signal, name))
    assert path.read_bytes() == fixed
    assert sorted(each.name for each in project.root.iterdir()) == ["a.py", "pyproject.toml"]


@pytest.mark.parametrize("during", [1, 2])
def test_a_file_that_changes_meanwhile_is_not_overwritten(project, during):
    path, _ = saved(project, "plain")
    workspace, reports = Workspace(rulebook()), []

    def check():
        reports.append(workspace.check([project.root]))
        if len(reports) == during:
            path.write_bytes(f"{PYTHON}# Typed meanwhile.\n".encode())
        return reports[-1]

    outcome = run_fixes(check, workspace, unsafe=False, diff=False)
    assert outcome.problems == ["a.py: not fixed: it changed while it was being checked"]
    assert (outcome.fixed, len(outcome.report.findings)) == (0, 1)
    assert path.read_bytes() == f"{PYTHON}# Typed meanwhile.\n".encode()


@pytest.mark.parametrize(("form", "line"), [("plain", 4), ("utf-16-le", 3)])
def test_a_result_that_does_not_parse_is_dropped(project, monkeypatch, form, line):
    def offer(finding, *_):
        return Fix("Break it", True, (Edit(finding.span, "("),))

    path, _ = saved(project, form)
    untouched = path.read_bytes()
    monkeypatch.setitem(catalog.OFFERS, "deprecated-retention", offer)
    result = project.run("check", "--fix")
    problem = f"prefixlint: {path.name}:{line}: not fixed: the result would not parse"
    assert (result.stderr, path.read_bytes()) == (f"{problem}\nFixed 0 findings.\n", untouched)


def test_a_file_that_was_not_named_is_not_written(project):
    options = 'MORE = {"prompt_cache_retention": "24h"}\n'
    app = "from options import MORE\n" + PYTHON.replace(DAY, ", **MORE")
    result = project.write({"options.py": options, "a.py": app}).run(
        "check", "--fix", "--unsafe-fixes", "a.py"
    )
    assert result.stderr.startswith("prefixlint: options.py: not fixed: it is not among the paths")
    assert (project.root / "options.py").read_text() == options
    project.run("check", "--fix", "--unsafe-fixes")
    assert (project.root / "options.py").read_text() == "MORE = {}\n"


def test_a_notebook_is_left_alone(fixer):
    cell = {"cell_type": "code", "source": PYTHON, "metadata": {}, "outputs": []}
    fixer.project.write({"a.ipynb": json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]})})
    fixer.declines("deprecated-retention")


def test_syntax_newer_than_the_interpreter_is_fixed(project):
    text = PYTHON + "type Names = list[str]\ntry: pass\nexcept KeyError, OSError : pass\n"
    project.write({"a.py": text}).run("check", "--fix")
    assert (project.root / "a.py").read_text("utf-8") == text.replace(DAY, "")


def test_the_catalog_does_not_load_libcst():
    probe = "import sys, prefixlint.fixes.catalog; sys.exit('libcst' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe], check=False).returncode == 0
