"""Times `prefixlint check` against a bare parse and pcdlint, and prints two Markdown tables.

It works on a copy of each project, with a cache of its own. docs/performance.md has the method.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

CHECK = (str(Path(sys.executable).with_name("prefixlint")), "check", "--exit-zero", "--jobs", "1")
BARE_PARSE = """
import ast, contextlib, pathlib, warnings
warnings.simplefilter("ignore")
for path in pathlib.Path().rglob("*.py"):
    with contextlib.suppress(SyntaxError, ValueError):
        ast.parse(path.read_bytes())
"""
SMALL_FILE = """
from datetime import datetime
from openai import OpenAI

def ask(question):
    system = f"It is {datetime.now()}. You help with timetables. Be brief and name the line."
    return OpenAI().responses.create(model="gpt-5.4", instructions=system, input=question)
"""
COLD, UNCHANGED, PARSE, PEER = "Cold run", "Unchanged project", "Bare parse", "pcdlint"
SMALL_RUNS = 10  # For each run of a large project.


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Bench:
    def __init__(self, scratch: Path) -> None:
        self.project = scratch / "project"
        self._cache = scratch / "cache"

    def measure(self, command: Sequence[str]) -> Cost:
        environment = {**os.environ, "XDG_CACHE_HOME": str(self._cache)}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # A checkout would be compiled every time.
        run = subprocess.Popen(
            command, cwd=self.project, stdout=subprocess.DEVNULL, env=environment
        )
        _, status, usage = os.wait4(run.pid, 0)
        run.returncode = os.waitstatus_to_exitcode(status)
        if run.returncode < 0 or (command is CHECK and run.returncode):
            raise click.ClickException(f"{command[0]} failed with {run.returncode}")
        kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
        return Cost(usage.ru_utime + usage.ru_stime, kilobytes / 1024)

    def compare(self, pcdlint: str | None, runs: int) -> dict[str, Cost]:
        """The commands take turns, since a shared machine's speed drifts."""
        (self.project / "pyproject.toml").touch()
        commands = {PARSE: (sys.executable, "-c", BARE_PARSE), COLD: CHECK, UNCHANGED: CHECK}
        commands |= {PEER: (pcdlint, ".")} if pcdlint else {}
        costs: dict[str, list[Cost]] = {name: [] for name in commands}
        for _ in range(runs):
            shutil.rmtree(self._cache, ignore_errors=True)
            for name, command in commands.items():
                costs[name].append(self.measure(command))
        return {name: Cost(*map(median, zip(*each, strict=True))) for name, each in costs.items()}

    def edits(self, count: int) -> Iterator[Cost]:
        """Each moves a file's code down a line and adds a name to it, and stays for the next."""
        files = sorted(path for path in self.project.rglob("*.py") if path.stat().st_size)
        for path in random.Random(0).sample(files, min(count, len(files))):
            moved = re.sub(
                rb"(?m)^(?=import |from |def |class )", b"\n", path.read_bytes(), count=1
            )
            path.write_bytes(moved + b"\nEDITED = 1\n")
            yield self.measure(CHECK)


def of_project(project: Path, pcdlint: str | None, runs: int, edits: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        shutil.copytree(project, bench.project, ignore=shutil.ignore_patterns(".*"))
        lines = sum(path.read_bytes().count(b"\n") for path in bench.project.rglob("*.py"))
        if not lines:
            raise click.ClickException(f"{project} holds no Python")
        costs = bench.compare(pcdlint, runs)
        edited = [cost.seconds for cost in bench.edits(edits)]
    parse = costs[PARSE]
    times = {
        UNCHANGED: costs[UNCHANGED].seconds,
        "One-file edit, median": median(edited),
        "One-file edit, slowest": max(edited),
        **{name: costs[name].seconds for name in (COLD, PEER) if name in costs},
    }
    peaks = {f"{name}, peak": costs[name].megabytes for name in (COLD, PEER) if name in costs}
    return {
        "Lines of Python": f"{lines:,}",
        PARSE: f"{parse.seconds:.2f} s, {parse.megabytes:.0f} MB",
        **{name: f"{each / parse.seconds:.2f} ({each:.1f} s)" for name, each in times.items()},
        **{name: f"{each / parse.megabytes:.1f} ({each:.0f} MB)" for name, each in peaks.items()},
    }


def of_start_up(pcdlint: str | None, runs: int) -> dict[str, dict[str, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        bench.project.mkdir()
        (bench.project / "ask.py").write_text(SMALL_FILE)
        times = {name: cost.seconds for name, cost in bench.compare(pcdlint, runs).items()}
    del times[PARSE]
    columns = {"CPU seconds": {name: f"{each:.3f}" for name, each in times.items()}}
    if pcdlint:
        columns["Times pcdlint"] = {name: f"{times[name] / times[PEER]:.2f}" for name in times}
    return columns


def print_table(title: str, columns: dict[str, dict[str, str]]) -> None:
    click.echo(f"| {' | '.join((title, *columns))} |\n{'|---' * (len(columns) + 1)}|")
    for row in next(iter(columns.values())):
        click.echo(f"| {' | '.join((row, *(cells[row] for cells in columns.values())))} |")
    click.echo()


@click.command(help=__doc__)
@click.argument(
    "projects", nargs=-1, type=click.Path(True, file_okay=False, resolve_path=True, path_type=Path)
)
@click.option("--pcdlint", type=click.Path(True, resolve_path=True), help="Its command.")
@click.option("--runs", type=click.IntRange(1), default=3, show_default=True)
@click.option("--edits", type=click.IntRange(1), default=15, show_default=True)
def main(projects: Sequence[Path], pcdlint: str | None, runs: int, edits: int) -> None:
    print_table("One small file", of_start_up(pcdlint, SMALL_RUNS * runs))
    if projects:
        columns = {each.name: of_project(each, pcdlint, runs, edits) for each in projects}
        print_table("Times a bare parse", columns)


if __name__ == "__main__":
    main()
