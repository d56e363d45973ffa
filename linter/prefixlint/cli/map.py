"""`prefixlint map`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from prefixlint.cli.prices import price_option
from prefixlint.cli.shared import (
    PATH,
    assumed_model_option,
    excerpts_option,
    exit_on_failures,
    explain_empty_run,
    print_lines,
    rulebook,
    view_format_option,
)
from prefixlint.project.workspace import Overrides, Workspace

if TYPE_CHECKING:
    from prefixlint.providers.pricing import Prices


@click.command("map")
@click.argument("paths", nargs=-1, type=PATH)
@view_format_option
@assumed_model_option
@click.option(
    "--calls", type=click.IntRange(1, 10**12), default=10, help="How many calls to cost (10)."
)
@price_option
@excerpts_option
def command(
    paths: tuple[Path, ...],
    format_name: str,
    model: str | None,
    calls: int,
    prices: Prices,
    excerpts: bool,
) -> None:
    """Show each request's structure, and how much of it is reused."""
    from prefixlint.reports.excerpts import with_excerpts
    from prefixlint.structure import json_report, text, wording
    from prefixlint.structure.maps import atlas_of

    workspace, paths = Workspace(rulebook(), Overrides(model=model)), paths or (Path(),)
    report = workspace.check(paths, jobs=0)
    explain_empty_run(report, paths, workspace)
    atlas = atlas_of(with_excerpts(report) if excerpts else report, calls, prices)
    if format_name == "html":
        from prefixlint.structure.page import map_page

        print_lines([map_page(atlas)])
    elif format_name == "json":
        print_lines([json_report.map_json(atlas)])
    else:
        print_lines(text.map_text(atlas))
    exit_on_failures([wording.finding_line(finding, atlas.mask) for finding in atlas.unreadable])
