"""`prefixlint map`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from prefixlint.cli.prices import price_option
from prefixlint.cli.shared import print_lines, rulebook
from prefixlint.project.workspace import Overrides, Workspace
from prefixlint.reports.display import printable

if TYPE_CHECKING:
    from prefixlint.providers.pricing import Prices


@click.command("map")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--format", "format_name", type=click.Choice(["text", "json", "html"]), default="text"
)
@click.option("--model", metavar="NAME", help="The model to assume where the code shows none.")
@click.option(
    "--calls", type=click.IntRange(1, 10**12), default=10, help="How many calls to cost (10)."
)
@price_option
def command(
    paths: tuple[Path, ...], format_name: str, model: str | None, calls: int, prices: Prices
) -> None:
    """Show each request's structure, and how much of it is reused."""
    from prefixlint.structure import json_report, text, wording
    from prefixlint.structure.maps import atlas_of

    report = Workspace(rulebook(), Overrides(model=model)).check(paths or (Path(),), jobs=0)
    atlas = atlas_of(report, calls, prices)
    if format_name == "html":
        from prefixlint.structure.page import map_page

        print_lines([map_page(atlas)])
    else:
        print_lines(
            [json_report.map_json(atlas)] if format_name == "json" else text.map_text(atlas)
        )
    if atlas.unreadable:
        sys.stdout.flush()
        label = click.style("error", fg="red", bold=True)
        failures = (wording.finding_line(finding, atlas.mask) for finding in atlas.unreadable)
        print_lines((f"{label}: {printable(failure)}" for failure in failures), err=True)
        click.get_current_context().exit(1)
