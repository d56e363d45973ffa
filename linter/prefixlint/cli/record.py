"""`prefixlint record`."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

import click

from prefixlint.cli.shared import PATH
from prefixlint.project.config import ConfigError
from prefixlint.record import recorder
from prefixlint.reports.display import printable

_NOT_EXECUTABLE, _NOT_FOUND = 126, 127  # As a shell has them.


@click.command("record", context_settings={"allow_interspersed_args": False})
@click.option("-o", "--output", required=True, type=PATH, metavar="FILE", help="Append to it.")
@click.argument("words", nargs=-1, required=True, metavar="-- COMMAND...")
def command(output: Path, words: tuple[str, ...]) -> None:
    """Run a command, and append the LLM requests of its Python processes to FILE as JSON Lines."""
    try:
        _prepare(output)
    except OSError as error:
        raise ConfigError(f"cannot record to {output}: {error.strerror}") from error
    startup = Path(recorder.__file__).with_name("startup")
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(filter(None, (str(startup), os.environ.get("PYTHONPATH")))),
        recorder.FILE_VARIABLE: str(output.absolute()),
        recorder.FOLDER_VARIABLE: str(Path.cwd()),
    }
    try:
        _become(words, environment)
    except OSError as error:
        click.echo(printable(f"prefixlint: cannot run {words[0]}: {error.strerror}"), err=True)
        missing = isinstance(error, FileNotFoundError)
        click.get_current_context().exit(_NOT_FOUND if missing else _NOT_EXECUTABLE)


def _prepare(output: Path) -> None:
    """A file that cannot be written should fail now, and not after the run."""
    if output.suffix.lower() == ".gz":
        raise ConfigError(f"{output}: a recording is plain text; compress it afterwards")
    if output.is_file() and output.stat().st_size:
        with output.open("rb") as file:
            first = file.readline().removeprefix(b"\xef\xbb\xbf").strip()
            while not first and (following := file.readline()):
                first = following.strip()
            file.seek(-1, os.SEEK_END)
            was_cut_off = file.read() != b"\n"
        if first and not first.startswith(b'{"'):
            raise ConfigError(f"{output} exists and is not JSON Lines in UTF-8; name another file")
        recorder.append(str(output), "\n" if was_cut_off else "")
    elif not output.is_fifo():  # Closing a pipe would end its reader.
        recorder.append(str(output), "")
    if output.is_file():
        output.chmod(0o600)


def _become(words: tuple[str, ...], environment: dict[str, str]) -> NoReturn:
    """The command takes this process over, so signals, the terminal and the exit code are its."""
    if sys.platform == "win32":  # There, `exec` starts a new process and does not wait for it.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(words, env=environment))
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execvpe(words[0], words, environment)
