"""The manual's commands run as written from a checkout and print what is shown. Its links hold."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MANUAL = sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))
PAGES = {name: (ROOT / name).read_text("utf-8") for name in ("README.md", "CHANGELOG.md", *MANUAL)}
SET_UP = "python3 -m venv .venv && .venv/bin/pip install -q . && .venv/bin/"
BRIEFLY = {
    "benchmarks/check.py": "benchmarks/check.py --runs 1 --edits 1",
    "benchmarks/record.py": "benchmarks/record.py --requests 2 --rounds 1",
    "--requests 100000": "--requests 2",
}
FINDING = re.compile(r"\b(?:error|warning)\[[\w-]+\]: |\"severity\": \"error\"|^\+\+\+ ", re.M)


def blocks_of(page):
    """The commands that need no network, each block with the output that is shown after it."""
    found = re.findall(r"(?s)```sh\n(.*?)```(?:\n\n```(?:text|json)\n(.*?)```)?", page)
    blocks = [(textwrap.dedent(commands).replace(SET_UP, ""), shown) for commands, shown in found]
    return [block for block in blocks if not re.search(r"pip install|npm ", block[0])]


@pytest.fixture
def run(tmp_path):
    """Runs one line of shell in a folder of a copy of the checkout."""
    for folder in ("examples", "benchmarks", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    kept = (name for name in os.environ if not name.startswith(("PYTEST", "GIT_", "FORCE_COLOR")))
    environment = {
        **{name: os.environ[name] for name in kept},
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",  # The other plugins take seconds to load.
        "PYTEST_PLUGINS": "prefixlint.testing.plugin",
    }

    def shell(line, folder="."):
        options = {"env": environment, "capture_output": True, "encoding": "utf-8", "timeout": 900}
        return subprocess.run(["sh", "-ec", line], cwd=tmp_path / folder, **options)

    shell("git init -q; git add examples").check_returncode()
    return shell


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if blocks_of(page)])
def test_the_commands_of_a_page_in_order(run, name):
    for commands, shown in blocks_of(PAGES[name]):
        folder, printed = ".", ""
        for line in commands.strip().splitlines():
            if line.startswith("cd "):
                folder = line.removeprefix("cd ")
                continue
            for written, brief in BRIEFLY.items():
                line = line.replace(written, brief)
            ended = run(line, folder)
            assert "Traceback" not in ended.stderr, line
            is_gate = line.startswith(("prefixlint check", "pytest --prefixlint"))
            fails = is_gate and bool(FINDING.search(ended.stdout) or "--diff >" in line)
            assert ended.returncode == fails, f"{line}\n{ended.stdout}\n{ended.stderr}"
            printed = ended.stdout
        assert re.search(re.escape(shown).replace("…", ".*"), printed), f"{commands}\n{printed}"


def test_the_examples_tests_pass_without_the_plugin(run):
    assert " 3 passed " in run("pytest", "examples/harbour_chat").stdout


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)```.*?```", "", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", PAGES)
def test_the_links_of_a_page(name):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[name]):
        target = (ROOT / name).parent / file if file else ROOT / name
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_the_readme_links_every_page():
    assert [name for name in MANUAL if f"]({name})" not in PAGES["README.md"]] == []
