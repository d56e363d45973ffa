"""What the commands have in common."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

import prefixlint_rules
from prefixlint.project.omissions import why_nothing
from prefixlint.project.report import Report
from prefixlint.project.workspace import Rulebook, Workspace
from prefixlint.reports.display import printable

PATH = click.Path(path_type=Path, readable=False)

view_format_option = click.option(
    "--format", "format_name", type=click.Choice(["text", "json", "html"]), default="text"
)
excerpts_option = click.option(
    "--excerpts", is_flag=True, help="Show text from logs too, masked as well as we can."
)
assumed_model_option = click.option(
    "--model", metavar="NAME", help="The model to assume where the code shows none."
)


def rulebook() -> Rulebook:
    return Rulebook(prefixlint_rules.rule_names(), prefixlint_rules.load_rules)


def _wants_colour() -> bool | None:
    """None leaves it to whether the output is a terminal."""
    if os.environ.get("NO_COLOR"):
        return False
    return True if os.environ.get("FORCE_COLOR", "0") not in ("", "0") else None


def print_lines(lines: Iterable[str], err: bool = False) -> None:
    colour = _wants_colour()
    for line in lines:
        click.echo(line, color=colour, err=err)


def explain_empty_run(report: Report, paths: Sequence[Path], workspace: Workspace) -> None:
    print_lines(map(printable, why_nothing(report, paths, workspace)), err=True)


def exit_on_failures(failures: Sequence[str]) -> None:
    if failures:
        sys.stdout.flush()
        label = click.style("error", fg="red", bold=True)
        print_lines((f"{label}: {printable(failure)}" for failure in failures), err=True)
        click.get_current_context().exit(1)
