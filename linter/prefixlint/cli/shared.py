"""What the commands have in common."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

import prefixlint_rules
from prefixlint.project.omissions import not_logged, why_nothing
from prefixlint.project.report import Report
from prefixlint.project.workspace import Overrides, Rulebook, Workspace
from prefixlint.reports.display import printable, relative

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
migrate_option = click.option(
    "--migrate-to", metavar="MODEL", help="Judge that vendor's requests as if they went to it."
)


no_cache_option = click.option(
    "--no-cache", is_flag=True, help="Neither read nor write the analysis cache."
)


def rulebook() -> Rulebook:
    return Rulebook(prefixlint_rules.rule_names(), prefixlint_rules.load_rules)


def workspace_for(overrides: Overrides) -> Workspace:
    if overrides.migrate_to is None:
        return Workspace(rulebook(), overrides)
    from prefixlint.project.migration.workspace import MigratingWorkspace

    return MigratingWorkspace(rulebook(), overrides)


def _wants_colour() -> bool | None:
    """None leaves it to whether the output is a terminal."""
    if os.environ.get("NO_COLOR"):
        return False
    return True if os.environ.get("FORCE_COLOR", "0") not in ("", "0") else None


def print_lines(lines: Iterable[str], err: bool = False) -> None:
    colour = _wants_colour()
    for line in lines:
        click.echo(line, color=colour, err=err)


def explain_omissions(report: Report, paths: Sequence[Path], workspace: Workspace) -> None:
    of_logs = (f"{relative(path)}: {what}." for path, what in not_logged(report, paths))
    print_lines(map(printable, (*why_nothing(report, paths, workspace), *of_logs)), err=True)


def explain_idle_options(report: Report, overrides: Overrides) -> None:
    """An option that changed nothing would pass for a check that was made."""
    model, target = overrides.model, overrides.migrate_to
    moves = [layout.request.migration for layout in report.layouts]
    today = (
        move.old if move else layout.model
        for move, layout in zip(moves, report.layouts, strict=True)
    )
    lines = []
    if model and not any(profile and profile.assumed for profile in today):
        hint = "" if target else " To judge the requests that name one, use --migrate-to."
        lines.append(
            f"--model {model} applied to no request: it stands in only where the code shows no "
            f"model of its own, and the API fits.{hint}"
        )
    if target and not any(moves):
        lines.append(f"--migrate-to {target} applied to no request: none goes to that vendor.")
    print_lines(map(printable, lines), err=True)


def exit_on_failures(failures: Sequence[str]) -> None:
    if failures:
        sys.stdout.flush()
        label = click.style("error", fg="red", bold=True)
        print_lines((f"{label}: {printable(failure)}" for failure in failures), err=True)
        click.get_current_context().exit(1)
