"""`prefixlint server`."""

import gc

import click

from prefixlint.cli.shared import rulebook


@click.command("server")
# Some clients add this flag to every server's command.
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
def command() -> None:
    """Run the language server on standard input and output."""
    from prefixlint.server.protocol import serve

    gc.set_threshold(50_000, 10, 10)  # It lives long, so old garbage has to go as well.
    serve(rulebook())
