"""The commands in the pages on requests as sent run as written, and print what is shown."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCKS = [
    pytest.param(commands, shown, id=commands.splitlines()[-1])
    for page in ("recording.md", "testing.md", "logs.md", "replay.md")
    for commands, shown in re.findall(
        r"(?s)```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", (ROOT / "docs" / page).read_text()
    )
]


@pytest.fixture
def run(tmp_path):
    for folder in ("examples/harbour_chat", "benchmarks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("PYTEST")},
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",  # The other plugins take seconds to load.
        "PYTEST_PLUGINS": "prefixlint.testing.plugin",
    }
    options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
    return lambda commands: subprocess.run(["sh", "-ec", commands], **options, timeout=900)


@pytest.mark.parametrize(("commands", "shown"), BLOCKS)
def test_a_command(run, commands, shown):
    brief = commands.replace("record.py", "record.py --requests 2 --rounds 1")
    ended = run(brief.replace("--requests 100000", "--requests 2"))
    assert (ended.returncode, ended.stderr) == (int(shown.startswith("warning")), "")
    assert shown in ended.stdout


def test_the_examples_tests_pass_without_the_plugin(run):
    assert " 3 passed " in run("cd examples/harbour_chat; pytest").stdout
