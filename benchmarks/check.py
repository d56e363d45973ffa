"""Runs `prefixlint check` beside two other linters and a bare parse, and prints the ratios.

    python -m venv ../peers && ../peers/bin/pip install pcdlint==0.3.0 cachedrift==0.1.0
    python benchmarks/check.py --peers ../peers/bin PROJECT [FILE]

FILE is one of the project's files, for the cost of a commit that changes only it. Each figure is
that of the quickest of several runs, and every run is a new process.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PREFIXLINT = [str(Path(sys.executable).with_name("prefixlint")), "check"]
BARE_PARSE = """
import ast, contextlib, pathlib, warnings
warnings.simplefilter("ignore")
for path in pathlib.Path().rglob("*.py"):
    with contextlib.suppress(SyntaxError):
        ast.parse(path.read_bytes())
"""
SMALL_FILE = """
from datetime import datetime
from openai import OpenAI

def ask(question):
    system = f"It is {datetime.now()}. You help with timetables. Be brief and name the line."
    return OpenAI().responses.create(model="gpt-5.4", instructions=system, input=question)
"""
# With this variable, a crash would exit with 1, as findings do.
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PREFIXLINT_DEBUG"}
PLAIN_FILE = "def area(width, height):\n    return width * height\n"


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def measure(command: list[str], folder: Path) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, env=_ENVIRONMENT)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if command[0] == PREFIXLINT[0] and process.returncode not in (0, 1):
        sys.exit(f"prefixlint failed with {process.returncode}")
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(cpu, time.perf_counter() - started, usage.ru_maxrss / 1024)


def compare(title: str, commands: dict[str, list[str]], folder: Path, runs: int) -> None:
    """The first command is ours. Each ratio is ours over the row's."""
    # They take turns, since a shared machine's speed drifts.
    rounds = [[measure(command, folder) for command in commands.values()] for _ in range(runs)]
    costs = dict(zip(commands, map(min, zip(*rounds, strict=True)), strict=True))
    ours = next(iter(costs.values()))
    print(f"\n{title:<26}{'CPU s':>8}{'wall s':>8}{'MB':>6}   ours as a multiple: CPU, wall, MB")
    for name, cost in costs.items():
        ratios = ", ".join(f"{own / other:.2f}" for own, other in zip(ours, cost, strict=True))
        print(f"  {name:<24}{cost.cpu:>8.3f}{cost.wall:>8.3f}{cost.megabytes:>6.0f}   {ratios}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("project", type=Path)
    parser.add_argument("file", nargs="?")
    parser.add_argument("--peers", type=Path, required=True, help="the folder of their commands")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    pcdlint, cachedrift = (str(args.peers.absolute() / name) for name in ("pcdlint", "cachedrift"))
    lines = sum(path.read_bytes().count(b"\n") for path in args.project.rglob("*.py"))
    whole = {
        "prefixlint": [*PREFIXLINT, "."],
        "prefixlint --jobs 2": [*PREFIXLINT, "--jobs", "2", "."],
        **({"prefixlint, one file": [*PREFIXLINT, args.file]} if args.file else {}),
        "cachedrift": [cachedrift, "."],
        "pcdlint": [pcdlint, "."],
        "ast.parse": [sys.executable, "-c", BARE_PARSE],
    }
    compare(f"{lines:,} lines", whole, args.project, args.runs)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "pyproject.toml").touch()
        (folder / "ask.py").write_text(SMALL_FILE)
        (folder / "plain.py").write_text(PLAIN_FILE)
        small = {"prefixlint": [*PREFIXLINT, "ask.py"], "pcdlint": [pcdlint, "ask.py"]}
        compare("One small file", small, folder, 30)
        start = [sys.executable, "-c", "import click"]
        compare(
            "No LLM code",
            {"prefixlint": [*PREFIXLINT, "plain.py"], "import click": start},
            folder,
            30,
        )


if __name__ == "__main__":
    main()
