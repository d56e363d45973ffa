"""Times the language server's answer to an edit against a cold run. It changes no file.

python benchmarks/server.py PROJECT FILE
"""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from prefixlint.server.protocol import TYPING_PAUSE

PREFIXLINT = (sys.executable, "-c", "from prefixlint.cli.main import main; main()")


def time_whole_run(project: Path) -> float:
    start = time.perf_counter()
    command = [*PREFIXLINT, "check", "--exit-zero"]
    if subprocess.run(command, cwd=project, stdout=subprocess.DEVNULL).returncode:
        raise click.ClickException("the whole run failed")
    return time.perf_counter() - start


async def time_answers(project: Path, file: Path, edits: int) -> list[float]:
    """Seconds from each message to its diagnostics: first the opening, then the edits."""
    client = LanguageClient("benchmark", "1")
    published: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def receive(params: types.PublishDiagnosticsParams) -> None:
        published.put_nowait(params)

    await client.start_io(*PREFIXLINT, "server", cwd=project)
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    uri, text = file.as_uri(), file.read_text(encoding="utf-8")
    seconds = []
    try:
        for version in range(edits + 1):
            start = time.perf_counter()
            if version == 0:
                item = types.TextDocumentItem(uri, "python", version, text)
                client.text_document_did_open(types.DidOpenTextDocumentParams(item))
            else:
                # Every line moves and the module gains a name, so no result can be kept as it is.
                edited = "\n" * version + f"{text}\nEDIT = {version}\n"
                client.text_document_did_change(
                    types.DidChangeTextDocumentParams(
                        types.VersionedTextDocumentIdentifier(uri=uri, version=version),
                        [types.TextDocumentContentChangeWholeDocument(edited)],
                    )
                )
            answer = await asyncio.wait_for(published.get(), 600)
            seconds.append(time.perf_counter() - start)
            for diagnostic in answer.diagnostics:
                if diagnostic.code in (None, "unreadable-file"):
                    raise click.ClickException(diagnostic.message)
    finally:
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()
    return seconds


@click.command(help=__doc__)
@click.argument(
    "project", type=click.Path(True, file_okay=False, resolve_path=True, path_type=Path)
)
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--edits", type=click.IntRange(1), default=7, show_default=True)
def main(project: Path, file: Path, edits: int) -> None:
    file = project / file
    lines = {path: path.read_bytes().count(b"\n") for path in project.rglob("*.py")}
    if file not in lines:
        raise click.BadParameter("give a Python file, from the project's folder", param_hint="FILE")
    with tempfile.TemporaryDirectory() as cache:  # The cold run fills it for the server.
        os.environ["XDG_CACHE_HOME"] = cache
        whole = time_whole_run(project)
        opening, *answers = asyncio.run(time_answers(project, file, edits))
    median = statistics.median(answers)
    click.echo(f"{lines[file]:,} lines in the file, {sum(lines.values()):,} in the project")
    click.echo(f"cold run   {whole:6.2f} s")
    click.echo(f"opening    {opening:6.2f} s")
    click.echo(f"edit       {median:6.2f} s median, {max(answers):.2f} s at most")
    click.echo(
        f"An edit takes {median / whole:.1%} of a cold run, with its {TYPING_PAUSE} s pause."
    )


if __name__ == "__main__":
    main()
