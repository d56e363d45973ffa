"""`prefixlint check`."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from prefixlint.cli.check_options import FORMATS, TEXT_FORMATS, Options
from prefixlint.cli.shared import (
    PATH,
    assumed_model_option,
    excerpts_option,
    explain_idle_options,
    explain_omissions,
    migrate_option,
    no_cache_option,
    print_lines,
    rulebook,
    workspace_for,
)
from prefixlint.project.config import LEVELS, ConfigError
from prefixlint.project.report import Report
from prefixlint.project.workspace import Overrides
from prefixlint.reports.display import counted, printable, relative
from prefixlint.reports.text import concise_text, full_text, not_understood, summary

if TYPE_CHECKING:
    from prefixlint.reports.migration import Move


def _names(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [name for listed in given for name in listed.replace(",", " ").split()]


@click.command("check")
@click.argument("paths", nargs=-1, type=PATH)
@click.option("--format", "format_name", type=click.Choice(FORMATS), default="text")
@click.option("--select", multiple=True, callback=_names, metavar="RULES", help="Run only these.")
@click.option("--ignore", multiple=True, callback=_names, metavar="RULES", help="Skip these.")
@click.option("--fail-on", type=click.Choice(LEVELS), help="The lowest level that exits with 1.")
@assumed_model_option
@migrate_option
@click.option("--fix", is_flag=True, help="Apply the safe fixes, and report what remains.")
@click.option("--unsafe-fixes", is_flag=True, help="Also apply fixes that need a review.")
@click.option("--diff", is_flag=True, help="Print the fixes as a patch, and write nothing.")
@click.option("--baseline", type=PATH, metavar="FILE", help="Report only findings not in it.")
@click.option("--update-baseline", is_flag=True, help="Accept today's findings into the baseline.")
@click.option("--no-baseline", is_flag=True, help="Report the accepted findings too.")
@click.option("--stdin-filename", type=PATH, metavar="NAME", help="The file that `-` stands for.")
@click.option("--force-exclude", is_flag=True, help="Apply `exclude` to files that are named too.")
@click.option("--exit-zero", is_flag=True, help="Exit with 0 whatever is found.")
@click.option("--jobs", type=click.IntRange(1), help="Processes to use for a large project.")
@no_cache_option
@excerpts_option
@click.option("-v", "--verbose", is_flag=True, help="List what was not understood or cut short.")
def command(**given: Any) -> None:
    """Check files and folders; by default, the working folder. `-` is standard input."""
    options = Options(**given)
    options.validate()
    if _Run(options).fails() and not options.exit_zero:
        sys.stdout.flush()
        click.get_current_context().exit(1)


class _Run:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._overrides = Overrides(
            options.select, options.ignore, options.model, options.migrate_to, options.no_cache
        )
        self._workspace = workspace_for(self._overrides)
        self._paths = options.paths or (Path(),)
        self._accepted = 0
        if options.stdin_filename:
            self._paths = (options.stdin_filename,)
            self._workspace.update(options.stdin_filename, sys.stdin.buffer.read())

    def fails(self) -> bool:
        options = self._options
        if options.fix or options.diff:
            report, patch = self._fix()
        else:
            report, patch = self._check(), ""
        if any(finding.source for finding in report.findings):
            from prefixlint.project.tracing.findings import at_source

            report = report._replace(findings=at_source(report.findings))
        explain_omissions(report, self._paths, self._workspace)
        explain_idle_options(report, self._overrides)
        move = self._move(report)
        if options.diff:
            # As bytes, because a patch applies only with its line ends as they are.
            click.echo(patch.encode(errors="surrogateescape"), nl=False)
            print_lines(move.conclusion(report) if move else (), err=True)
            _tell(f"With the patch: {summary(report)}" if patch else summary(report))
        else:
            if options.verbose:
                print_lines(not_understood(report), err=options.format_name not in TEXT_FORMATS)
            if move and options.format_name not in (*TEXT_FORMATS, "json"):
                print_lines(move.conclusion(report), err=True)
                report = move.with_headings(report)
            print_lines(_formatted(report, options.format_name, move))
        if self._accepted and not options.update_baseline:
            _tell(f"The baseline hides {counted(self._accepted, 'finding')}.")
        return bool(patch) or self._reaches_failing_level(report)

    def _check(self) -> Report:
        options, workspace = self._options, self._workspace
        report = workspace.check(self._paths, options.force_exclude, options.jobs or 0)
        if options.excerpts:
            from prefixlint.reports.excerpts import with_excerpts

            report = with_excerpts(report)
        configured = any(project.config.baseline for project in workspace.projects)
        if options.no_baseline or not (options.baseline or configured):
            if options.update_baseline:
                raise ConfigError("--update-baseline needs --baseline FILE, or `baseline` set")
            return report
        from prefixlint.project.baseline import Baselines

        baselines = Baselines(workspace, options.baseline)
        updates = baselines.update(report, self._paths) if options.update_baseline else []
        for update in updates:
            _tell(
                f"{relative(update.file)} holds {counted(update.total, 'finding')}: "
                f"{update.added:,} added, {update.removed:,} removed."
            )
        new = baselines.only_new(report)
        self._accepted = len(report.findings) - len(new.findings)
        return new

    def _move(self, report: Report) -> Move | None:
        if self._options.migrate_to is None:
            return None
        from prefixlint.project.migration.names import namings
        from prefixlint.reports.migration import Move

        return Move(self._options.migrate_to, namings(report.layouts, self._workspace))

    def _fix(self) -> tuple[Report, str]:
        from prefixlint.fixes.rounds import run_fixes

        options = self._options
        outcome = run_fixes(self._check, self._workspace, options.unsafe_fixes, options.diff)
        for problem in outcome.problems:
            _tell(f"prefixlint: {problem}")
        _tell(f"{'Would fix' if options.diff else 'Fixed'} {counted(outcome.fixed, 'finding')}.")
        if options.migrate_to and not options.unsafe_fixes:
            _tell("The rewrites for another model are unsafe fixes: add --unsafe-fixes.")
        elif options.migrate_to and outcome.fixed:
            _tell("Change the model along with these fixes: today's may refuse the result.")
        return outcome.report, outcome.diff if options.diff else ""

    def _reaches_failing_level(self, report: Report) -> bool:
        """Each project sets its own level, so the order of the paths cannot matter."""
        for finding in report.findings:
            config = self._workspace.project_of(finding.span.source.path).config
            level = self._options.fail_on or config.fail_on
            if LEVELS.index(str(finding.severity)) <= LEVELS.index(level):
                return True
        return False


def _formatted(report: Report, format_name: str, move: Move | None) -> Iterable[str]:
    match format_name:
        case "json":
            from prefixlint.reports.json_report import json_report

            return json_report(report, move)
        case "sarif":
            from prefixlint.reports.sarif import sarif_report

            return sarif_report(report, rulebook().load())
        case "github":
            from prefixlint.reports.github import github_annotations

            return github_annotations(report)
        case "gitlab":
            from prefixlint.reports.gitlab import gitlab_report

            return gitlab_report(report)
    return (concise_text if format_name == "concise" else full_text)(report, move)


def _tell(line: str) -> None:
    print_lines([printable(line)], err=True)
