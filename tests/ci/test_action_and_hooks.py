import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
import yaml

from prefixlint.readers.screening import KINDS, kind_of

TOP = Path(__file__).parents[2]
RETENTION = {"model": "gpt-5.6-sol", "input": "Hello", "prompt_cache_retention": "24h"}
HOOKS = {hook["id"]: hook for hook in yaml.safe_load((TOP / ".pre-commit-hooks.yaml").read_text())}
ACTION = yaml.safe_load((TOP / "action.yml").read_text())

needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="the action's steps run in bash")


def run_check_step(project, temporary, **inputs):
    """Runs the action's last step as the runner does."""
    values = {f"inputs.{name}": entry["default"] for name, entry in ACTION["inputs"].items()}
    values |= {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()}
    scripts = sysconfig.get_path("scripts")
    values["steps.install.outputs.command"] = shutil.which("prefixlint", path=scripts)
    step = ACTION["runs"]["steps"][-1]
    variables = {name: values[value.strip("${} ")] for name, value in step["env"].items()}
    return subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
        env=os.environ | variables | {"RUNNER_TEMP": str(temporary)},
        cwd=project.root,
        capture_output=True,
        text=True,
    )


@needs_bash
def test_the_action_annotates_writes_sarif_and_fails(project, tmp_path_factory):
    project.write({"a b/1.json": RETENTION, "-c/2.json": RETENTION, "d/3.json": RETENTION})
    result = run_check_step(
        project,
        tmp_path_factory.mktemp("runner"),
        paths="a b\n-c\n",
        args="--fail-on warning\n--jobs 1",
        sarif_file="out/report.sarif",
    )
    sarif = json.loads((project.root / "out/report.sarif").read_text())
    assert result.returncode == 1
    assert re.findall(r"file=(.*?),", result.stdout) == ["-c/2.json", "a b/1.json"]
    assert len(sarif["runs"][0]["results"]) == 2


@needs_bash
def test_a_broken_run_of_the_action_leaves_no_report(project, tmp_path_factory, monkeypatch):
    monkeypatch.delenv("PREFIXLINT_DEBUG")
    temporary = tmp_path_factory.mktemp("runner")
    result = run_check_step(project, temporary, paths="$(touch ran)", sarif_file="report.sarif")
    assert result.returncode == 2
    assert [path.name for path in project.root.iterdir()] == ["pyproject.toml"]


def test_the_hook_is_given_every_kind_of_file_that_is_read():
    names = [f"a{suffix}{zipped}" for suffix in (*KINDS, ".png") for zipped in ("", ".gz")]
    given = [name for name in names if re.search(HOOKS["prefixlint"]["files"], name)]
    assert given == [name for name in names if kind_of(Path(name))]


def test_both_hooks_honour_excludes(project):
    project.write({"prefixlint.toml": 'exclude = ["old/"]', "old/a.json": RETENTION})
    changed, whole = (HOOKS[name]["entry"].split()[1:] for name in HOOKS)
    assert (project.run(*changed, "old/a.json").exit_code, project.run(*whole).exit_code) == (0, 0)
    project.write({"a.json": RETENTION})
    assert (project.run(*changed, "a.json").exit_code, project.run(*whole).exit_code) == (1, 1)
