"""Whatever a bound cuts short is counted in the summary, listed by --verbose and explained."""

import json
import re

import pytest

SEND = "openai.responses.create(model='gpt-5.4', input='Hi', instructions={})"


def each(count, lines):
    return "\n".join(lines.format(n=n, next=n + 1) for n in range(count))


def program(*parts):
    return "\n".join(["import importlib, openai, time, uuid", *parts, ""])


BOUNDS = {
    "callers": (
        program(f"def relay0(a): {SEND.format('a')}", each(40, "def relay{next}(a): relay{n}(a)")),
        "the callers of `relayN` are too far from a request",
    ),
    "depth of calls": (
        program(
            "def text0(): return time.ctime()",
            each(24, "def text{next}(): return text{n}() + '.'"),
            f"def ask(): {SEND.format('text24()')}",
        ),
        "the call of `textN` is past the budget, and is summarised",
    ),
    "steps": (
        program(
            "def text():\n    found = time.ctime()",
            each(4000, "    found = found.strip()"),
            "    return found",
            f"def ask(): {SEND.format('text()')}",
        ),
        "the call of `text` is past the budget, and is summarised",
    ),
    "implementations": (
        program(
            "class Part:\n    def text(self): ...",
            each(40, "class Part{n}(Part):\n    def text(self): return '{n}' + time.ctime()"),
            f"def ask(part: Part): {SEND.format('part.text()')}",
        ),
        "only N of N implementations are followed",
    ),
    "constructor sites": (
        program(
            "class Desk:\n    def __init__(self, lead): self.lead = lead",
            f"    def ask(self): {SEND.format('self.lead')}",
            each(20, "def desk{n}(): return Desk('Desk {n}. ' + time.ctime())"),
        ),
        "`lead` is given in N functions, and is not traced to them",
    ),
    "writers": (
        program(
            "class Desk:\n    def __init__(self): self.lead = 'Hello.'",
            each(17, "    def set{n}(self): self.lead = '{n}' + time.ctime()"),
            f"    def ask(self): {SEND.format('self.lead')}",
        ),
        "`setN` is one of too many that change one value",
    ),
    "alternatives": (
        program(
            "def ask(kind):\n    lead = 'Hello.'",
            each(18, "    if kind.has({n}): lead = uuid.uuid4()"),
            f"    {SEND.format('lead')}",
        ),
        "this value has too many alternatives, and some are left out",
    ),
    "modules": (
        program(
            "def ask(name):\n    lead = importlib.import_module(f'ports.{name}').LEAD",
            f"    {SEND.format('lead')}",
        ),
        "this may import N modules, and not all are followed",
    ),
}
BRANCHES = "this request has too many branches, and some are not checked"
FURTHER = {
    "implementations": [BRANCHES],
    "modules": [BRANCHES],
    "writers": ["`lead` is given too many values, and this one is left out"],
}
PORTS = {f"ports/port{n}.py": f"LEAD = 'Port {n}.'" for n in range(20)}


def listed(project, *options):
    lines = project.run("check", "--verbose", *options).output.splitlines()
    return [line for line in lines if ": cut short: " in line]


@pytest.mark.parametrize("bound", BOUNDS)
def test_a_cut_is_counted_listed_and_explained(project, bound):
    code, why = BOUNDS[bound]
    project.write({"app.py": code, "ports/__init__.py": "", **PORTS})
    cuts = listed(project, "--no-cache")
    places = {reason: place for place, _, reason in (cut.split(": ") for cut in cuts)}
    assert {re.sub(r"\d+", "N", reason) for reason in places} == {why, *FURTHER.get(bound, ())}
    assert listed(project) == listed(project) == cuts  # The second run has them from the cache.
    plain = project.run("check").output
    traces = "1 trace" if len(cuts) == 1 else f"{len(cuts)} traces"
    assert plain.endswith(f" A bound cut {traces} short.\n")
    assert "cut short" not in plain
    summary = json.loads(project.run("check", "--format", "json").stdout)["summary"]
    assert summary["cut_short"] == len(cuts)
    for reason, place in places.items():
        assert f"Cut short: {reason}." in project.run("explain", place.rpartition(":")[0]).stdout


def test_a_cut_in_a_file_that_is_not_named_is_left_out(project):
    project.write({"app.py": BOUNDS["callers"][0], "other.py": ""})
    assert project.run("check", "other.py").stdout == "No findings. Checked 0 requests in 1 file.\n"
