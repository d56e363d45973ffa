"""Keeps work between runs, in the user's cache folder. Whatever goes wrong here only costs time.

SQLite makes it safe under concurrent runs and kills. Values are pickles, which can run code, so
they are read only from a folder that nobody else can write to, and never from the checked tree.
"""

from __future__ import annotations

import os
import sqlite3
import sys
import time
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path

MAX_BYTES = 256 * 2**20
_WAIT = 2  # Seconds, for another run that is writing.
_STALE = 3_600  # Seconds. An entry's time of use is renewed no more often.
_FAILURES = (sqlite3.Error, UnicodeDecodeError)  # An error may quote damaged bytes.
_SCHEMA = "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, used REAL, value BLOB)"
_TRIM = """DELETE FROM entries WHERE key IN (SELECT key FROM (
    SELECT key, SUM(LENGTH(value)) OVER (ORDER BY used DESC, key) AS size FROM entries
) WHERE size > ?)"""


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("prefixlint", appauthor=False)


def _private_folder(checked: Collection[Path]) -> Path | None:
    # The folder above also has the server's rule pages, and may be open to others.
    folder = cache_folder() / "analysis"
    if any(folder.resolve().is_relative_to(root.resolve()) for root in checked):
        return None
    for each in (folder.parent, folder):
        each.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    is_open = os.name == "posix" and (status.st_uid != os.geteuid() or status.st_mode & 0o77)
    return None if is_open else folder


@cache
def _version() -> bytes:
    """Stands for our own code, and the interpreter that parses the user's."""
    found = blake2b(sys.version.encode(), digest_size=16)
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        found.update(path.read_bytes())
    return found.digest()


class Cache:
    def __init__(self, checked: Collection[Path] = ()) -> None:
        """Without the root of a checked tree, it keeps nothing."""
        self._file: Path | None = None
        with suppress(OSError, RuntimeError):
            if checked and (folder := _private_folder(checked)):
                self._file = folder / "analysis.sqlite"

    @contextmanager
    def _database(self, file: Path) -> Iterator[sqlite3.Connection]:
        file.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(file, timeout=_WAIT)) as database, database:
                database.execute(_SCHEMA)
                yield database
        except _FAILURES as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
                file.unlink()
            raise

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        if self._file is None:
            return found
        now, stale = time.time(), []
        with suppress(OSError, *_FAILURES), self._database(self._file) as database:
            for key in keys:
                full = _version() + key
                query = database.execute("SELECT used, value FROM entries WHERE key = ?", (full,))
                for used, packed in query:
                    with suppress(zlib.error, TypeError):  # Its checksum tells of any damage.
                        if (value := zlib.decompress(packed)).startswith(full):
                            found[key] = value[len(full) :]
                            stale += [(now, full)] * (used < now - _STALE)
            if stale:
                database.executemany("UPDATE entries SET used = ? WHERE key = ?", stale)
        return found

    def put(self, entries: Mapping[bytes, bytes]) -> None:
        if self._file is None or not entries:
            return
        versioned = ((_version() + key, value) for key, value in entries.items())
        rows = [(key, time.time(), zlib.compress(key + value, 1)) for key, value in versioned]
        with suppress(OSError, *_FAILURES), self._database(self._file) as database:
            database.executemany("REPLACE INTO entries VALUES (?, ?, ?)", rows)
            database.commit()
            if self._file.stat().st_size > MAX_BYTES:
                database.execute(_TRIM, (MAX_BYTES // 2,))
                database.commit()
                database.execute("VACUUM")
