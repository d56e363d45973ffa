"""What the commands have in common."""

import os
from collections.abc import Iterable

import click

import prefixlint_rules
from prefixlint.project.workspace import Rulebook


def rulebook() -> Rulebook:
    return Rulebook(prefixlint_rules.rule_names(), prefixlint_rules.load_rules)


def wants_colour() -> bool | None:
    """None leaves it to whether the output is a terminal."""
    if os.environ.get("NO_COLOR"):
        return False
    return True if os.environ.get("FORCE_COLOR", "0") not in ("", "0") else None


def print_lines(lines: Iterable[str], err: bool = False) -> None:
    colour = wants_colour()
    for line in lines:
        click.echo(line, color=colour, err=err)
