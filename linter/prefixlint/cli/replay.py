"""`prefixlint replay`."""

from __future__ import annotations

import gc
import math
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from prefixlint.cli.prices import price_option
from prefixlint.cli.shared import PATH, exit_on_failures, print_lines, rulebook, view_format_option
from prefixlint.project.config import Config, ConfigError, known_model
from prefixlint.project.discovery import STDIN
from prefixlint.project.workspace import Workspace
from prefixlint.readers.screening import Kind, kind_of

if TYPE_CHECKING:
    from prefixlint.providers.pricing import Prices
    from prefixlint.replay.logs import Item

_WORTH_A_PROGRESS_BAR = 2**21  # Bytes.


def _share(_: click.Context, __: click.Parameter, given: str | None) -> float | None:
    if given is None:
        return None
    try:
        share = float(given.removesuffix("%")) / (100 if given.endswith("%") else 1)
    except ValueError:
        share = math.nan
    if not 0 <= share <= 1:
        raise ConfigError(f"--min-hit-rate takes a share, as in 0.8 or 80%, not `{given}`")
    return share


@click.command("replay")
@click.argument("logs", nargs=-1, required=True, type=PATH)
@view_format_option
@click.option("--model", metavar="NAME", help="Send the same traffic to this model instead.")
@click.option("--min-hit-rate", callback=_share, metavar="SHARE", help="Exit with 1 below it.")
@price_option
@click.option("--all", "in_full", is_flag=True, help="List every request, cause and key.")
def command(
    logs: tuple[Path, ...],
    format_name: str,
    model: str | None,
    min_hit_rate: float | None,
    prices: Prices,
    in_full: bool,
) -> None:
    """Replay logged requests through a simulated cache, and explain each miss.

    LOGS are JSON Lines, Batch or JSON files, folders of them, or - for standard input.
    """
    from prefixlint.project.analysis import catalog_of
    from prefixlint.replay import json_report, sections, text
    from prefixlint.replay.simulation import Simulation
    from prefixlint.replay.summary import Summary

    gc.set_threshold(200_000)  # A log may be endless, so garbage must not wait long.
    files = [file for path in logs for file in _files(path)]
    config = _configuration(logs[0])
    simulation = Simulation(
        catalog_of(config), prices, model and known_model(model, config.deployments)
    )
    finish = cache(simulation.ending)
    # JSON is printed while the log is read, and a bar would run through it.
    results = simulation.run(_read(files, quiet=format_name == "json" and sys.stdout.isatty()))
    if format_name == "json":
        print_lines(json_report.replay_json(results, finish))
    elif format_name == "html":
        from prefixlint.replay import page

        rows = None if in_full else page.ROWS
        print_lines([page.replay_page(Summary(results, rows), finish(), rows)])
    else:
        rows = None if in_full else text.ROWS
        print_lines(text.replay_text(Summary(results, rows), finish(), rows))
    failures = list(sections.problems(finish()))
    rate = finish().totals.hit_rate
    if min_hit_rate is not None and rate < min_hit_rate:
        failures.append(f"the hit rate of {rate:.2%} is under the minimum of {min_hit_rate:.2%}")
    exit_on_failures(failures)


def _files(path: Path) -> Iterable[Path]:
    if path.is_dir():
        found = [file for file in path.iterdir() if kind_of(file) is Kind.JSON and file.is_file()]
        if not found:
            raise ConfigError(f"{path}: no JSON or JSON Lines file in this folder")
        return sorted(found, key=_as_numbered)
    if path != STDIN and not path.exists():
        raise ConfigError(f"{path}: no such file or folder")
    return [path]


def _as_numbered(file: Path) -> list[int | str]:
    """Puts 2.json ahead of 10.json."""
    return [int(part) if n % 2 else part for n, part in enumerate(re.split("([0-9]+)", file.name))]


def _configuration(log: Path) -> Config:
    """That of the log's project or, since logs often lie elsewhere, the working folder's."""
    workspace = Workspace(rulebook())
    config = workspace.project_of(log).config
    return config if config.source else workspace.project_of(Path()).config


def _read(files: list[Path], quiet: bool) -> Iterator[Item]:
    from prefixlint.replay.logs import read_logs

    size = sum(file.stat().st_size for file in files if file.is_file())
    hidden = quiet or size < _WORTH_A_PROGRESS_BAR or not sys.stderr.isatty()
    with click.progressbar(length=size, label="Replaying", file=sys.stderr, hidden=hidden) as bar:
        yield from read_logs(files, bar.update)
