"""Replaces a file at once or not at all."""

import os
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from prefixlint.fixes.splicing import RefusedError

CHANGED = "it changed while it was being checked"
_ENDING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


def replace_file(path: Path, expected: bytes, data: bytes) -> None:
    """`path` has no links in it, so those that lead here go on doing so."""
    try:
        status = path.stat()
        if not (status.st_mode & 0o222 and os.access(path, os.W_OK)):
            raise RefusedError("it is read-only")
        if status.st_nlink > 1:
            raise RefusedError("it has hard links, which would keep the old text")
        with _uninterrupted():
            _swap(path, expected, data)
    except OSError as error:
        raise RefusedError((error.strerror or str(error)).lower()) from error


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Puts off the signals that end a run, which would leave the temporary file behind."""
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in signal.Signals
        if number.name in _ENDING_SIGNALS
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for each in received:
            signal.raise_signal(each)


def _swap(path: Path, expected: bytes, data: bytes) -> None:
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".prefixlint-", suffix=".tmp")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        _copy_metadata(path, draft)
        if path.read_bytes() != expected:
            raise RefusedError(CHANGED)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _copy_metadata(path: Path, draft: Path) -> None:
    old, new = path.stat(), draft.stat()
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        os.chown(draft, old.st_uid, old.st_gid)
    shutil.copystat(path, draft)
    os.utime(draft)  # Build tools and Python's own cache go by the time of the last change.
