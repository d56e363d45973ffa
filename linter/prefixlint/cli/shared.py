"""What the commands have in common."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

import prefixlint_rules
from prefixlint.project.workspace import Rulebook
from prefixlint.reports.display import printable

PATH = click.Path(path_type=Path, readable=False)

view_format_option = click.option(
    "--format", "format_name", type=click.Choice(["text", "json", "html"]), default="text"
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


def exit_on_failures(failures: Sequence[str]) -> None:
    if failures:
        sys.stdout.flush()
        label = click.style("error", fg="red", bold=True)
        print_lines((f"{label}: {printable(failure)}" for failure in failures), err=True)
        click.get_current_context().exit(1)
