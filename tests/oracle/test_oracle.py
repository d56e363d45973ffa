"""The evaluator's claims about the samples, held against what the real SDK sends for them.

Every sample answers two questions in each of two processes. These differ in their clock, inputs,
environment and hash seed, so whatever a sample does not fix really changes.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from agreement import layouts_of, pattern, rendered
from prefixlint.model.values import Lifetime, plain

HERE = Path(__file__).parent
# All that each sample leaves open, in rendered order. Without this, "unknown" would always pass.
OPEN = {
    "branches": "call",
    "classes": "call call",
    "clocks": "process day call call",
    "data_files": "process call",
    "filling": "constant call call",
    "history": "process call call",
    "imports": "process call call",
    "jinja_includes": "constant constant call call",
    "jinja_inheritance": "call",
    "keywords": "call",
    "mutation": "call call",
    "records": "day call",
    "sets": "process call",
    "tools": "call call",
}
PARAMETERS = (
    *("model", "service_tier"),
    *("prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"),
)
each_sample = pytest.mark.parametrize(
    "name", sorted(app.parent.name for app in HERE.glob("samples/*/app.py"))
)


@pytest.fixture(scope="module")
def processes():
    """For each process, the two requests of each sample."""
    outputs = [
        subprocess.run(
            [sys.executable, "-B", HERE / "run_samples.py", str(number)],
            env={**os.environ, "PYTHONHASHSEED": str(number + 1), "PYTHONPATH": str(HERE.parent)},
            stdout=subprocess.PIPE,
            check=True,
        ).stdout
        for number in range(2)
    ]
    return [json.loads(output) for output in outputs]


@pytest.fixture(scope="module")
def layout_of(tmp_path_factory):
    @cache
    def read(name):
        root = tmp_path_factory.mktemp(name)
        shutil.copytree(HERE / "samples" / name, root, dirs_exist_ok=True)
        (root / "pyproject.toml").touch()
        [layout] = layouts_of(root)
        return layout

    return read


def lifetimes(layout):
    return [segment.lifetime for segment in layout.segments if segment.hole]


def filled(layout, sent):
    found = pattern(layout).fullmatch(rendered(sent[1]))
    assert found, f"{pattern(layout).pattern!r} does not match {rendered(sent[1])!r}"
    return found


def assert_first_difference(one, other, hole):
    pairs = enumerate(zip(one.string, other.string, strict=False))
    shared = next(index for index, (ours, theirs) in pairs if ours != theirs)
    assert one.start(hole + 1) <= shared < other.end(hole + 1)


@each_sample
def test_only_what_changes_is_left_open(name, layout_of):
    assert " ".join(each.name.lower() for each in lifetimes(layout_of(name))) == OPEN[name]


@each_sample
def test_what_is_called_constant_is_what_was_sent(name, layout_of, processes):
    layout = layout_of(name)
    claimed = {key: plain(layout.request.body.get(key)) for key in PARAMETERS}
    for api, body in (sent for process in processes for sent in process[name]):
        assert layout.request.api.name == api
        assert claimed == {key: body.get(key) for key in PARAMETERS}
        filled(layout, (api, body))


@each_sample
def test_two_processes_first_differ_at_the_first_value_that_changes(name, layout_of, processes):
    layout = layout_of(name)
    one, other = (filled(layout, process[name][0]) for process in processes)
    changing = [lifetime is not Lifetime.CONSTANT for lifetime in lifetimes(layout)]
    assert_first_difference(one, other, changing.index(True))


def test_only_the_order_of_a_set_is_open(layout_of, processes):
    layout = layout_of("sets")
    shown = "".join(segment.text for segment in layout.segments if segment.block.is_system)
    for process in processes:
        assert sorted(re.split(r"\W+", shown)) == sorted(
            re.split(r"\W+", process["sets"][0][1]["instructions"])
        )


@each_sample
def test_two_calls_differ_in_just_the_per_call_values(name, layout_of, processes):
    layout = layout_of(name)
    per_call = [lifetime is Lifetime.CALL for lifetime in lifetimes(layout)]
    for process in processes:
        first, second = (filled(layout, sent) for sent in process[name])
        assert [a != b for a, b in zip(first.groups(), second.groups(), strict=True)] == per_call
        if layout.has_history:
            assert second.string.startswith(first.string)
        else:
            assert_first_difference(first, second, per_call.index(True))
