"""Neither a refactoring nor a larger budget loses a finding whose value has a traced birth."""

import random
import re
import sys

import pytest

from prefixlint.readers.python.evaluation import budget

FAULTS = [
    ("uuid.uuid4().hex", "variable-before-stable"),
    ("datetime.datetime.now().isoformat()", "variable-before-stable"),
    ("', '.join({'north', 'south', 'east'})", "unordered-content"),
]
# Some suggest a prompt, some a value that never changes, and some nothing.
WORDS = ["x", "describe", "prompt", "version", "config", "helper", "log", "item", "constant", "do"]


class Program:
    """`serve` hands the text of `compose`, with the value of `source`, to `deliver`."""

    def __init__(self, chance):
        self.chance = chance
        self.count = 0
        self.steps = []
        birth, self.rule = chance.choice(FAULTS)
        self.code = {
            "source": f"def source():\n    return {birth}\n",
            "compose": (
                "def compose():\n    value = source()\n    return f'Ref {value}. @LONG@'\n"
            ),
            "deliver": (
                "def deliver(lead, rest):\n    return OpenAI().responses.create("
                "model='gpt-5.4', instructions=lead, input=rest)\n"
            ),
            "serve": "def serve(rest):\n    lead = compose()\n    return deliver(lead, rest)\n",
        }
        self.names = {}
        self.homes = dict.fromkeys(self.code, "app")

    def fresh(self):
        self.count += 1
        return f"{self.chance.choice(WORDS)}_{self.count}"

    def add(self, name, code, beside):
        self.code[name], self.homes[name] = code, self.homes[beside]

    def pick(self):
        """A function on the value's way, and its parameters."""
        name = self.chance.choice(["source", "compose", "deliver"])
        return name, "lead, rest" if name == "deliver" else ""

    def rename(self):
        self.names[self.chance.choice([*self.code, "value", "lead"])] = self.fresh()

    def extract_a_helper(self):
        (name, given), inner = self.pick(), self.fresh()
        self.add(inner, self.code[name].replace(f"def {name}(", f"def {inner}("), name)
        self.code[name] = f"def {name}({given}):\n    return {inner}({given})\n"

    def add_an_interface(self):
        (name, given), method = self.pick(), self.fresh()
        base, cls = self.fresh().title(), self.fresh().title()
        parent, inherited = self.chance.choice([("typing.Protocol", ""), ("abc.ABC", base)])
        head = f"    def {method}(self, {given}):\n"
        body = "".join(f"    {line}\n" for line in self.code[name].splitlines()[1:])
        self.add(base, f"class {base}({parent}):\n{head}        ...\n", name)
        self.add(cls, f"class {cls}({inherited}):\n{head}{body}", name)
        self.code[name] = (
            f"def {name}({given}):\n    part: {base} = {cls}()\n    return part.{method}({given})\n"
        )

    def add_callers(self):
        for _ in range(self.chance.choice([1, 12])):
            name = self.fresh()
            self.add(name, f"def {name}(rest):\n    return deliver('{name}', rest)\n", "serve")

    def add_branches(self):
        name, _ = self.pick()
        head, rest = self.code[name].split("\n", 1)
        branches = (
            f"    if os.getenv('{self.fresh()}'):\n        return 'Closed {n}.'\n"
            for n in range(self.chance.choice([1, 6]))
        )
        self.code[name] = f"{head}\n{''.join(branches)}{rest}"

    def add_unrelated_code(self):
        name, _ = self.pick()
        head, rest = self.code[name].split("\n", 1)
        sums = "".join(f"    total = total * {n} + len(os.sep)\n" for n in range(60))
        self.code[name] = f"{head}\n    total = 1\n{sums}    print(total)\n{rest}"

    def move_to_another_module(self):
        self.homes[self.pick()[0]] = self.chance.choice(["util", "core", "misc"])

    def refactor(self):
        step = self.chance.choice(
            [
                self.rename,
                self.extract_a_helper,
                self.add_an_interface,
                self.add_callers,
                self.add_branches,
                self.add_unrelated_code,
                self.move_to_another_module,
            ]
        )
        self.steps.append(step.__name__)
        step()

    def files(self):
        return {f"{home}.py": self.module(home) for home in ("app", "util", "core", "misc")}

    def module(self, home):
        own = [name for name in self.code if self.homes[name] == home]
        # Classes come first, in the order of their making, so a base precedes its subclass.
        own.sort(key=lambda name: not name[0].isupper())
        code = "\n".join(self.code[name] for name in own)
        used = set(re.findall(r"\w+", code)) - set(own)
        imports = [f"from {self.homes[name]} import {name}\n" for name in self.code if name in used]
        sdk = "from openai import OpenAI\n" * ("OpenAI" in used)
        text = f"import abc, datetime, os, typing, uuid\n{sdk}{''.join(imports)}\n{code}"
        return re.sub(r"\w+", lambda word: self.names.get(word[0], word[0]), text)


def verdict(project, *arguments):
    return [(each["rule"], each["severity"]) for each in project.findings(*arguments)]


@pytest.mark.parametrize("seed", range(20))
def test_refactorings(project, seed):
    program = Program(random.Random(seed))
    for _ in range(7):
        assert verdict(project.write(program.files())) == [(program.rule, "warning")], program.steps
        program.refactor()


def with_budget(project, factor):
    """The findings with each bound on steps multiplied."""
    scaled = {
        name: int(steps * factor) for name, steps in vars(budget).items() if name.endswith("_STEPS")
    }
    modules = [each for name, each in sys.modules.items() if name.startswith("prefixlint.readers")]
    with pytest.MonkeyPatch.context() as patch:
        for module in modules:
            for name in scaled.keys() & vars(module).keys():
                patch.setattr(module, name, scaled[name])
        return set(verdict(project, "--no-cache"))


@pytest.mark.parametrize("seed", range(20, 30))
def test_a_larger_budget(project, seed):
    program = Program(random.Random(seed))
    for _ in range(6):
        program.refactor()
    found = {(program.rule, "warning")}
    assert set(verdict(project.write(program.files()))) == found
    verdicts = [with_budget(project, factor) for factor in (0, 0.01, 0.1, 1, 10)]
    assert verdicts == sorted(verdicts, key=len)
    assert all(each <= found for each in verdicts)
    assert verdicts[-1] == found
