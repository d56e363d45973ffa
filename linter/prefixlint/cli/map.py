"""`prefixlint map`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from prefixlint.cli.logs import log_files, read_with_progress
from prefixlint.cli.prices import price_option
from prefixlint.cli.shared import (
    PATH,
    assumed_model_option,
    excerpts_option,
    exit_on_failures,
    explain_idle_options,
    explain_omissions,
    migrate_option,
    no_cache_option,
    print_lines,
    view_format_option,
    workspace_for,
)
from prefixlint.project.discovery import absolute
from prefixlint.project.migration.workspace import MigratingWorkspace
from prefixlint.project.workspace import Overrides

if TYPE_CHECKING:
    from prefixlint.providers.pricing import Prices
    from prefixlint.readers.logs.streaming import Problem
    from prefixlint.structure.traffic.survey import Survey

_COUNT = click.IntRange(1, 10**12)


@click.command("map")
@click.argument("paths", nargs=-1, type=PATH)
@view_format_option
@assumed_model_option
@migrate_option
@click.option("--calls", type=_COUNT, help="How many calls of each prompt to cost (1,000).")
@click.option("--turns", type=_COUNT, help="How many calls make a conversation (10).")
@click.option("--turn-tokens", type=_COUNT, help="What each turn adds to a history (100).")
@click.option(
    "--traffic",
    multiple=True,
    type=PATH,
    metavar="LOG",
    help="Take sizes, models, turns and call rates from recorded requests.",
)
@price_option
@excerpts_option
@no_cache_option
def command(
    paths: tuple[Path, ...],
    format_name: str,
    model: str | None,
    migrate_to: str | None,
    traffic: tuple[Path, ...],
    prices: Prices,
    excerpts: bool,
    no_cache: bool,
    **counts: int | None,
) -> None:
    """Rank the findings by what a fix saves, and show how much of each request is reused."""
    from prefixlint.project.analysis import catalog_of
    from prefixlint.reports.excerpts import with_excerpts
    from prefixlint.structure import json_report, text, wording
    from prefixlint.structure.atlas import atlas_of, compared
    from prefixlint.structure.maps import Terms
    from prefixlint.structure.prompts import prompts_of
    from prefixlint.structure.traffic.survey import Survey

    logs = [file for path in traffic for file in log_files(path)]
    overrides = Overrides(model=model, migrate_to=migrate_to, no_cache=no_cache)
    paths = paths or (Path(),)
    workspace = workspace_for(overrides)
    report = workspace.check(paths, jobs=0)
    explain_omissions(report, paths, workspace)
    explain_idle_options(report, overrides)
    reports = [workspace.today, report] if isinstance(workspace, MigratingWorkspace) else [report]
    reports = [with_excerpts(each) if excerpts else each for each in reports]
    catalog = catalog_of(workspace.project_of(paths[0]).config)
    sides = [prompts_of(each, without=set(map(absolute, logs))) for each in reports]
    surveys = [Survey(prompts, catalog) if logs else None for prompts in sides]
    problems = _measure(logs, [survey for survey in surveys if survey])
    *before, atlas = (
        atlas_of(each, Terms(prices, **counts), prompts, survey)
        for each, prompts, survey in zip(reports, sides, surveys, strict=True)
    )
    atlas = (compared(before[0], atlas) if before else atlas)._replace(problems=problems)
    if format_name == "html":
        from prefixlint.structure.page import map_page

        print_lines([map_page(atlas)])
    elif format_name == "json":
        print_lines([json_report.map_json(atlas)])
    else:
        print_lines(text.map_text(atlas))
    exit_on_failures(wording.failures(atlas))


def _measure(logs: list[Path], surveys: Sequence[Survey]) -> list[Problem]:
    """Returns what could not be read. The logs are read once, since one may be a pipe."""
    from prefixlint.readers.logs.files import Logged
    from prefixlint.readers.logs.streaming import Problem

    problems = []
    for item in read_with_progress(logs) if logs else ():
        if isinstance(item, Problem):
            problems.append(item)
        elif isinstance(item, Logged) and not item.envelope.reply.failed:
            for survey in surveys:
                survey.add(item)
    return problems
