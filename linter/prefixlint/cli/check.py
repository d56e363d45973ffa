"""`prefixlint check`."""

import sys
from pathlib import Path

import click

from prefixlint.cli.shared import print_lines, rulebook
from prefixlint.project.config import LEVELS
from prefixlint.project.workspace import Overrides, Workspace
from prefixlint.reports.json_report import json_report
from prefixlint.reports.text import concise_text, full_text, not_understood

FORMATS = {"text": full_text, "concise": concise_text, "json": json_report}


def _names(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [name for listed in given for name in listed.replace(",", " ").split()]


@click.command("check")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False))
@click.option("--format", "format_name", type=click.Choice(list(FORMATS)), default="text")
@click.option("--select", multiple=True, callback=_names, metavar="RULES", help="Run only these.")
@click.option("--ignore", multiple=True, callback=_names, metavar="RULES", help="Skip these.")
@click.option("--fail-on", type=click.Choice(LEVELS), help="The lowest level that exits with 1.")
@click.option("--model", metavar="NAME", help="The model to assume where the code shows none.")
@click.option("--force-exclude", is_flag=True, help="Apply `exclude` to files that are named too.")
@click.option("--exit-zero", is_flag=True, help="Exit with 0 whatever is found.")
@click.option("--jobs", type=click.IntRange(1), help="Processes to use. By default, as size pays.")
@click.option("-v", "--verbose", is_flag=True, help="List the requests that were not understood.")
def command(
    paths: tuple[Path, ...],
    format_name: str,
    select: list[str],
    ignore: list[str],
    fail_on: str | None,
    model: str | None,
    force_exclude: bool,
    exit_zero: bool,
    jobs: int | None,
    verbose: bool,
) -> None:
    """Check files and folders; by default, the working folder."""
    paths = paths or (Path(),)
    workspace = Workspace(rulebook(), Overrides(select, ignore, model))
    report = workspace.check(paths, force_exclude, jobs or 0)
    if verbose:
        print_lines(not_understood(report), err=format_name not in ("text", "concise"))
    print_lines(FORMATS[format_name](report))
    failing = LEVELS[: LEVELS.index(fail_on or workspace.project_of(paths[0]).config.fail_on) + 1]
    if not exit_zero and any(str(finding.severity) in failing for finding in report.findings):
        sys.stdout.flush()
        click.get_current_context().exit(1)
