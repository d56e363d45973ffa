"""Which of the project's files mention a name."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from prefixlint.model.source import UnreadableError
from prefixlint.readers.files import Files

_WORD_BYTES = bytes(c if chr(c).isalnum() or c == ord("_") or c > 127 else 32 for c in range(256))
# Splitting the files into sets of words costs about as much as so many searches of their text.
_MANY_SEARCHES = 25


class Mentions:
    def __init__(self, files: Files, paths: Sequence[Path]) -> None:
        self._files = files
        self._paths = paths
        self._words: dict[Path, bytes | frozenset[bytes]] = {}
        self._found: dict[str, list[Path]] = {}
        self._expected = 0

    def expect(self, searches: int) -> None:
        """Says that about so many are coming. It only affects the speed."""
        self._expected = searches

    def of(self, word: str) -> list[Path]:
        if word not in self._found:
            self._found[word] = [path for path in self._paths if self.includes(path, word)]
        return self._found[word]

    def includes(self, path: Path, word: str) -> bool:
        words = self._words.get(path)
        if words is None:
            words = self._words[path] = self._read(path)
        bare = word.encode()
        if isinstance(words, bytes):
            if len(self._found) + self._expected <= _MANY_SEARCHES:
                # A search is far quicker without the commonest byte.
                return bare in words and b" %b " % bare in words
            words = self._words[path] = frozenset(words.split())
        return bare in words

    def reread(self, path: Path) -> None:
        if self._words.pop(path, None) is not None:
            for word, paths in self._found.items():
                if self.includes(path, word) != (path in paths):
                    paths[:] = sorted({*paths} ^ {path}, key=str)

    def _read(self, path: Path) -> bytes:
        with suppress(UnreadableError):  # It is reported where the file matters.
            return b" %b " % self._files.data(path).replace(b"\\n", b" ").translate(_WORD_BYTES)
        return b""
