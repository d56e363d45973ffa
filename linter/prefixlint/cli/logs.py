"""The logs that are named on the command line."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from prefixlint.project.config import ConfigError
from prefixlint.project.discovery import STDIN
from prefixlint.readers.compressed import is_gzipped, suffix_of
from prefixlint.readers.screening import YAML_SUFFIXES, Kind, is_cassette, kind_of

if TYPE_CHECKING:
    from prefixlint.readers.logs.files import Item

T = TypeVar("T")
_WORTH_A_PROGRESS_BAR = 2**21  # Bytes.


def log_files(path: Path) -> Iterable[Path]:
    if path.is_dir():
        if not (found := _logs_in(path)):
            raise ConfigError(f"{path}: no JSON, JSON Lines, HAR or cassette file in this folder")
        return found
    if path != STDIN and not path.exists():
        raise ConfigError(f"{path}: no such file or folder")
    return [path]


def _logs_in(folder: Path) -> list[Path]:
    """A folder with none of its own stands for those below it, as where logs are kept by date."""
    entries = sorted(folder.iterdir(), key=_as_numbered)
    below = (each for each in entries if each.is_dir() and not each.is_symlink())
    own = [each for each in entries if each.is_file() and _is_log(each)]
    return own or [log for each in below if each.name[0] != "." for log in _logs_in(each)]


def _is_log(file: Path) -> bool:
    if suffix_of(file) in YAML_SUFFIXES:
        return is_gzipped(file) or is_cassette(file.read_bytes())
    unrotated = re.sub(r"[.-][\d_.T-]+(?:\.gz)?$", "", file.name)  # As in calls.jsonl.2.gz.
    return Kind.JSON in (kind_of(file), kind_of(Path(unrotated)))


def _as_numbered(file: Path) -> list[int | str]:
    """Puts 2.json ahead of 10.json."""
    return [int(part) if n % 2 else part for n, part in enumerate(re.split("([0-9]+)", file.name))]


def with_requests(files: list[Path], use: Callable[[Iterator[Item]], T]) -> T:
    """`use` is called afresh if a file turns out to be too far out of order for one reading."""
    from prefixlint.readers.logs.files import read_once
    from prefixlint.readers.logs.ordering import OutOfOrderError

    if len(files) == 1 and files[0] != STDIN and files[0].is_file():
        with suppress(OutOfOrderError), _progress(files) as progress:
            return use(read_once(files[0], progress))
    return use(read_with_progress(files))


def read_with_progress(files: list[Path]) -> Iterator[Item]:
    from prefixlint.readers.logs.files import read_logs
    from prefixlint.readers.logs.ordering import OutOfOrderError
    from prefixlint.replay.wording import place

    with _progress(files) as progress:
        try:
            yield from read_logs(files, progress)
        except OutOfOrderError as error:
            raise ConfigError(
                f"{place(error.args[0])} is dated before requests that are already replayed, "
                "and a pipe cannot be read again; give the log as a file, gzipped or not"
            ) from error


@contextmanager
def _progress(files: list[Path]) -> Iterator[Callable[[int], None]]:
    size = sum(file.stat().st_size for file in files if file.is_file())
    hidden = size < _WORTH_A_PROGRESS_BAR or not sys.stderr.isatty()
    with click.progressbar(length=size, label="Replaying", file=sys.stderr, hidden=hidden) as bar:
        yield bar.update
