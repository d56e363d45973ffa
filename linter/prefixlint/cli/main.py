"""The `prefixlint` command."""

import os
import sys
from importlib import import_module

import click

from prefixlint.reports.display import printable
from prefixlint.reports.failures import describe_failure

COMMANDS = ("check", "rule", "explain", "map", "record", "replay", "server")
_INTERRUPTED = 130
_BROKEN_PIPE = 141


class _LazyGroup(click.Group):
    """Each command is the `command` of the module with its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"prefixlint.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except (click.ClickException, click.exceptions.Exit):
            raise
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            # Python flushes once more on the way out, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(_BROKEN_PIPE)
        except Exception as error:
            if os.environ.get("PREFIXLINT_DEBUG"):
                raise
            click.echo(f"prefixlint: {printable(describe_failure(error))}", err=True)
            ctx.exit(2)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="prefixlint", prog_name="prefixlint")
def cli() -> None:
    """Find what breaks LLM prompt caching, in Python code and JSON requests."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    cli()
