"""Each reader, on what the real library writes about requests to a mock on loopback."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from traffic import reasons

HERE = Path(__file__).parent
MODELS = [*["gpt-5.6-sol"] * 2, *["gpt-5.6-luna"] * 2, *["claude-sonnet-4-6"] * 2]
# What each log leaves out.
LOGS = {
    "cassette.yaml": [],
    "cassette.json": [],
    "openinference.jsonl": [],
    "genai.jsonl": ["no_markers", "no_options", "unpredicted"],
    "litellm.jsonl": ["no_options"],
    "langfuse.jsonl": ["no_markers", "no_options"],
}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    path = os.pathsep.join([str(HERE.parent), os.environ.get("PYTHONPATH", "")])
    command = [sys.executable, str(HERE / "write_logs.py")]
    subprocess.run(command, cwd=folder, env={**os.environ, "PYTHONPATH": path}, check=True)
    return {name: (folder / name).read_bytes() for name in LOGS}


def replay(project, name):
    result = project.run("replay", name, "--format", "json")
    assert (result.exit_code, result.stderr) == (0, "")
    return json.loads(result.stdout)


# One test for all the logs, or each worker of a parallel run would write them again.
def test_what_the_libraries_write(project, written, subtests):
    for name, content in written.items():
        with subtests.test(name):
            log = f"{name.replace('.', '-')}/{name}"
            project.write({log: content, f"{log}.gz": gzip.compress(content)})
            is_replayed(project, log, LOGS[name])
            is_replayed(project, f"{log}.gz", LOGS[name])
            (project.root / f"{log}.gz").unlink()
            is_checked(project, log, LOGS[name])


def is_replayed(project, log, notices):
    report = replay(project, log)
    requests = report["requests"]
    assert [r["model"] for r in requests] == MODELS[: 4 if "langfuse" in log else 6]
    assert [notice["kind"] for notice in report["notices"]] == notices
    assert all(r["time"] for r in requests)
    # Every second reply was streamed.
    assert {tuple(r["recorded"].values())[:3] for r in requests} == {(2000, 1500, 400)}
    # The tools and the system text are there, within the vendor's framing.
    assert [r["input_tokens"] for r in requests] == pytest.approx(
        [*[1777] * 4, 2125, 2125][: len(requests)], abs=5
    )
    if "litellm" in log:  # The recorded reads overrule a prediction that lacks the options.
        assert reasons(report) == [None] * 6
    else:
        changes = {(r["miss"]["kind"], r["miss"]["was"], r["miss"]["now"]) for r in requests[1::2]}
        assert changes == {("time", "09:14", "09:15")}


def is_checked(project, log, notices):
    assert [finding["rule"] for finding in project.findings(log)] == ["variable-before-stable"]
    for command in ("check", "map"):
        result = project.run(command, log)
        assert "Rule 0" not in result.output
        assert ("this log leaves out" in result.stderr) == bool(notices)
