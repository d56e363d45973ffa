"""`prefixlint explain`."""

from pathlib import Path

import click

from prefixlint.cli.shared import assumed_model_option, no_cache_option, print_lines, workspace_for
from prefixlint.project.config import ConfigError
from prefixlint.project.discovery import absolute
from prefixlint.project.workspace import Overrides


@click.command("explain")
@click.argument("place", metavar="PATH:LINE")
@assumed_model_option
@no_cache_option
def command(place: str, model: str | None, no_cache: bool) -> None:
    """Show what is known of the prompt or the call at a line, and where each trace stops."""
    from prefixlint.reports.explanation import explanation

    name, _, line = place.rpartition(":")
    if not line.isdecimal() or not int(line) or not Path(name).is_file():
        raise ConfigError(f"{place}: give a file and a line in it, such as app.py:12")
    path = absolute(Path(name))
    workspace = workspace_for(Overrides(model=model, no_cache=no_cache))
    report = workspace.check([workspace.project_of(path).root, path], jobs=0)
    print_lines(explanation(report, path, int(line)))
