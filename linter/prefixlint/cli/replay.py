"""`prefixlint replay`."""

from __future__ import annotations

import gc
import math
import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING

import click

from prefixlint.cli.logs import log_files, with_requests
from prefixlint.cli.prices import price_option
from prefixlint.cli.shared import (
    PATH,
    excerpts_option,
    exit_on_failures,
    print_lines,
    rulebook,
    view_format_option,
)
from prefixlint.project.config import Config, ConfigError, known_model
from prefixlint.project.discovery import is_root
from prefixlint.project.workspace import Workspace

if TYPE_CHECKING:
    from prefixlint.providers.pricing import Prices
    from prefixlint.readers.logs.files import Item
    from prefixlint.replay.report import Replay
    from prefixlint.replay.wording import Locate

_LISTED_IN_MEMORY = 2**23  # Characters of JSON.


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
@excerpts_option
def command(
    logs: tuple[Path, ...],
    format_name: str,
    model: str | None,
    min_hit_rate: float | None,
    prices: Prices,
    in_full: bool,
    excerpts: bool,
) -> None:
    """Replay logged requests through a simulated cache, and explain each miss.

    LOGS are files, folders of them, or - for standard input: JSON Lines, Batch files, cassettes,
    HAR, OTLP JSON, and the logs of Langfuse and LiteLLM.
    """
    from prefixlint.project.analysis import catalog_of
    from prefixlint.replay import json_report, page, sections, text
    from prefixlint.replay.report import concluded
    from prefixlint.replay.simulation import Simulation
    from prefixlint.replay.summary import Summary
    from prefixlint.replay.wording import Wording

    gc.set_threshold(1_500_000)  # More objects than are kept, so only real garbage sets it off.
    files = [file for path in logs for file in log_files(path)]
    config, sources = _surroundings(logs[0])
    target = model and known_model(model, config.deployments)
    rows = 0 if format_name == "json" else page.ROWS if format_name == "html" else text.ROWS
    limit = None if in_full and rows else rows

    def replayed(items: Iterator[Item]) -> Replay:
        simulation = Simulation(catalog_of(config), prices, target)
        summary = Summary(Wording(excerpts, sources), limit)
        results = map(summary.add, simulation.run(items))
        if format_name == "json":
            listed.seek(0)
            listed.truncate()
            listed.writelines(json_report.request_lines(results, summary.wording))
        deque(results, maxlen=0)
        return concluded(summary, simulation.ending(), prices)

    # Nothing is printed until the whole log is known to be in order.
    with SpooledTemporaryFile(_LISTED_IN_MEMORY, "w+", encoding="ascii") as listed:
        replay = with_requests(files, replayed)
        if format_name == "json":
            listed.seek(0)
            sys.stdout.writelines(json_report.replay_json(listed, replay))
        elif format_name == "html":
            print_lines([page.replay_page(replay, limit)])
        else:
            print_lines(text.replay_text(replay, limit))
    failures = list(sections.problems(replay.ending))
    if min_hit_rate is not None:
        failures += sections.gate_failures(replay.ending, min_hit_rate)
    exit_on_failures(failures)


def _surroundings(log: Path) -> tuple[Config, Locate | None]:
    """Those of the log's project or, since logs often lie elsewhere, the working folder's."""
    from prefixlint.project.tracing.authors import Authors

    workspace = Workspace(rulebook())
    own, here = workspace.project_of(log), workspace.project_of(Path())
    code = next((project for project in (own, here) if is_root(project.root)), None)
    locate = Authors(code.files).locate if code else None
    return (own if own.config.source else here).config, locate
