"""The command as a process: signals, pipes and hash seeds."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from faults import RETENTION_JSON

COMMAND = [sys.executable, "-m", "prefixlint"]
EXAMPLE = Path(__file__).parents[2] / "examples" / "support_desk"


def test_ctrl_c_ends_quietly(project):
    project.write({"log.jsonl": RETENTION_JSON * 1000})
    with subprocess.Popen(
        [*COMMAND, "check"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A test runner that was started in the background ignores the signal, and passes that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()  # The rest is more than the pipe holds, so it is still running.
        process.send_signal(signal.SIGINT)
        _, complaint = process.communicate()
    assert (process.returncode, complaint) == (130, b"")


@pytest.mark.parametrize("arguments", [["check"], ["check", "--format=json"], ["rule"]])
def test_a_closed_pipe_ends_quietly(project, arguments):
    project.write({"a.json": RETENTION_JSON})
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *arguments], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_terminal_without_unicode_still_gets_the_report(project):
    project.write({"a.json": RETENTION_JSON.replace("Hey", "你好")})
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*COMMAND, "check"], capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (1, b"")
    assert b'"input": "??"' in done.stdout


def test_the_hash_seed_changes_nothing():
    runs = [
        subprocess.run(
            [*COMMAND, "check", "--format=json"],
            cwd=EXAMPLE,
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
        )
        for seed in ("0", "1", "77")
    ]
    assert {(run.returncode, run.stdout) for run in runs} == {(1, runs[0].stdout)}
