"""Which of the project's files mention a name."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from prefixlint.model.source import UnreadableError
from prefixlint.readers.files import Files

_WORD_BYTES = bytes(c if chr(c).isalnum() or c == ord("_") or c > 127 else 32 for c in range(256))
# Dropping repeated words costs about as much as so many searches, and quarters each later one.
_MANY_SEARCHES = 50


class Mentions:
    def __init__(self, files: Files, paths: Sequence[Path]) -> None:
        self._files = files
        self._paths = paths
        self._words: dict[Path, bytes] = {}
        self._found: dict[str, list[Path]] = {}
        self._all_words: list[bytes] = []  # In the order of the paths, for searches.
        self._expected = 0
        self._is_condensed = False

    def expect(self, searches: int) -> None:
        """Says that about so many are coming. It only affects the speed."""
        self._expected = searches

    def of(self, word: str) -> list[Path]:
        if word not in self._found:
            if not self._is_condensed and len(self._found) + self._expected > _MANY_SEARCHES:
                self._is_condensed = True
                self._words = {path: _condensed(words) for path, words in self._words.items()}
                self._all_words = []
            self._all_words = self._all_words or list(map(self._words_of, self._paths))
            needle = f" {word} ".encode()
            bare = needle[1:-1]  # A search is far quicker without the commonest byte.
            self._found[word] = [
                path
                for path, words in zip(self._paths, self._all_words, strict=True)
                if bare in words and needle in words
            ]
        return self._found[word]

    def includes(self, path: Path, word: str) -> bool:
        return f" {word} ".encode() in self._words_of(path)

    def reread(self, path: Path) -> None:
        if self._words.pop(path, None):
            self._all_words = []
            for word, paths in self._found.items():
                if self.includes(path, word) != (path in paths):
                    paths[:] = sorted({*paths} ^ {path}, key=str)

    def _words_of(self, path: Path) -> bytes:
        if path not in self._words:
            data = b""
            with suppress(UnreadableError):  # It is reported where the file matters.
                data = self._files.data(path).replace(b"\\n", b" ").translate(_WORD_BYTES)
            self._words[path] = _condensed(data) if self._is_condensed else b" %b " % data
        return self._words[path]


def _condensed(words: bytes) -> bytes:
    return b" %b " % b" ".join(set(words.split()))
