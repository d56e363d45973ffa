"""The files that a reader may look at: those under the project's root, or unsaved buffers."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from prefixlint.model.source import Source, Span, UnreadableError
from prefixlint.readers.compressed import DAMAGED, GZIP_ERRORS, is_gzipped, unzipped
from prefixlint.readers.syntax.decoding import decode, source_from_text

MAX_FILE_BYTES = 64 * 2**20


class Files:
    def __init__(self, root: Path, walk: Callable[[], Iterable[Path]]) -> None:
        self.root = root
        self._walk = walk
        self._named: set[Path] = set()
        self._buffers: dict[Path, str | bytes] = {}
        self._sources: dict[Path, Source] = {}

    @cached_property
    def listing(self) -> list[Path]:
        """Every file of the project, with those that were named although they are ignored."""
        return sorted({*self._walk(), *self._named}, key=str)

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for path in self.listing:
            found.setdefault(path.name.lower(), []).append(path)
        return found

    def named(self, name: str) -> list[Path]:
        return self._by_name.get(name.lower(), [])

    def include(self, paths: Iterable[Path]) -> bool:
        """Adds files to the project, and says whether a listing that was in use has changed."""
        new = set(paths) - self._named
        self._named |= new
        stale = "listing" in vars(self) and any(path not in self.named(path.name) for path in new)
        if stale:
            self.relist()
        return stale

    def relist(self) -> None:
        vars(self).pop("listing", None)
        vars(self).pop("_by_name", None)

    def set_buffer(self, path: Path, text: str | bytes | None) -> None:
        """Reads `text` in place of the file from now on, or the file again if it is None."""
        self._sources.pop(path, None)
        if text is None:
            self._buffers.pop(path, None)
        else:
            self._buffers[path] = text

    def holds(self, path: Path) -> bool:
        """Whether a path that the code names is a file of the project, after following links."""
        return path in self._buffers or is_file_under(path, self.root)

    def names_in(self, folder: Path) -> list[str]:
        """Of the project's files that lie directly in a folder, whatever their kind."""
        try:
            return sorted(path.name for path in folder.iterdir() if self.holds(path))
        except (OSError, ValueError):
            return []

    def data(self, path: Path) -> bytes:
        if (buffer := self._buffers.get(path)) is not None:
            return buffer.encode(errors="replace") if isinstance(buffer, str) else buffer
        try:
            with path.open("rb") as file:
                # Of an oversized file, enough is read to tell whether it matters.
                data = file.read(min(path.stat().st_size, MAX_FILE_BYTES) + 1)
            return unzipped(data, MAX_FILE_BYTES + 1) if is_gzipped(path) else data
        except GZIP_ERRORS as error:
            raise _unreadable(path, DAMAGED) from error
        except OSError as error:
            raise _unreadable(path, (error.strerror or str(error)).lower()) from error

    def source(self, path: Path) -> Source:
        if path not in self._sources:
            self._sources[path] = self._read(path)
        return self._sources[path]

    def _read(self, path: Path) -> Source:
        if isinstance(buffer := self._buffers.get(path), str):
            return source_from_text(path, buffer)
        data = self.data(path)
        if len(data) > MAX_FILE_BYTES:
            raise _unreadable(path, f"it is larger than {MAX_FILE_BYTES >> 20} MB")
        return decode(path, data)


def is_file_under(path: Path, root: Path) -> bool:
    try:
        return path.resolve().is_relative_to(root.resolve()) and path.is_file()
    except (OSError, RuntimeError, ValueError):
        return False


def _unreadable(path: Path, cause: str) -> UnreadableError:
    return UnreadableError(cause, Span(Source(path, ""), 0, 0))
