"""Files and places in them. Offsets and columns count code points; other units stay at the edge."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple


class Position(NamedTuple):
    """Counted from 1."""

    line: int
    column: int


class CellLine(NamedTuple):
    """Where one line of a notebook's joined code stands. All three count from 1."""

    cell: int
    line: int
    file_line: int


class Source:
    """A file's text, with its line ends turned into `\\n`.

    A notebook's text is its code cells joined, and `cell_lines` has one entry for each line.
    """

    def __init__(self, path: Path, text: str, cell_lines: tuple[CellLine, ...] = ()) -> None:
        self.path = path
        self.text = text
        self.cell_lines = cell_lines

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def position(self, offset: int) -> Position:
        line = bisect_right(self.line_starts, min(offset, len(self.text)))
        return Position(line, offset - self.line_starts[line - 1] + 1)

    def offset(self, line: int, column: int = 1) -> int:
        start = self.line_starts[min(max(line, 1), len(self.line_starts)) - 1]
        return min(start + max(column, 1) - 1, len(self.text))

    def line(self, number: int) -> str:
        return self.text[self.line_starts[number - 1] : self.line_starts[number] - 1]


class Place:
    """Where something is written. Few places are ever shown, so positions are found on demand."""

    __slots__ = ("source",)
    source: Source

    def span(self) -> Span:
        raise NotImplementedError

    def within(self, start: int, end: int) -> Place:
        """The place of a slice of the text written here; the whole, if it has no finer places."""
        return self


class Span(Place):
    __slots__ = ("end", "start")

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.start = start
        self.end = end

    def span(self) -> Span:
        return self

    @property
    def key(self) -> tuple[Path, int, int]:
        return self.source.path, self.start, self.end

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def first(self) -> Position:
        return self.source.position(self.start)

    @property
    def last(self) -> Position:
        """The position just past the span."""
        return self.source.position(self.end)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Span) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"{self.source.path.name}:{self.first.line}:{self.first.column}"


class Verbatim(Span):
    """Text that stands in its file exactly as it is used, as a template's does."""

    __slots__ = ()

    def within(self, start: int, end: int) -> Place:
        return Verbatim(self.source, self.start + start, min(self.start + end, self.end))


_WRITTEN_CHARACTER = re.compile(
    r"\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\U\w{8}|\\x\w\w|\\N\{[^}]*\}|\\.|.", re.DOTALL
)
_SHORT_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\r": "\r", "\\b": "\b", "\\f": "\f", "\\\n": ""}


class Quoted(Place):
    """A slice of a string that is written with quotes, escapes or indentation, in any format."""

    __slots__ = ("end", "start", "text", "whole")

    def __init__(self, whole: Place, text: str, start: int = 0, end: int | None = None) -> None:
        self.source = whole.source
        self.whole = whole
        self.text = text
        self.start = start
        self.end = len(text) if end is None else end

    def within(self, start: int, end: int) -> Place:
        return Quoted(self.whole, self.text, self.start + start, self.start + end)

    def span(self) -> Span:
        whole = self.whole.span()
        if (self.start, self.end) == (0, len(self.text)):
            return whole
        start, end = self._by_occurrence(whole.text) or self._by_alignment(whole.text)
        return Span(self.source, whole.start + start, whole.start + end)

    def _by_occurrence(self, written: str) -> tuple[int, int] | None:
        needle = self.text[self.start : self.end]
        if not needle or written.count(needle) != self.text.count(needle):
            return None
        found = written.find(needle)
        for _ in range(self.text.count(needle, 0, self.start)):
            found = written.find(needle, found + len(needle))
        return found, found + len(needle)

    def _by_alignment(self, written: str) -> tuple[int, int]:
        matched, start = 0, 0
        for token in _WRITTEN_CHARACTER.finditer(written, 1):
            spelling = token[0]
            if matched >= len(self.text):
                return (start, token.start()) if self.start < matched else token.span()
            if self.text.startswith(spelling, matched):
                width = len(spelling)
            elif len(spelling) > 2 or _SHORT_ESCAPES.get(spelling, spelling[-1]) == self.text[matched]:
                width = 1
            else:
                continue
            if matched <= self.start:
                start = token.start()
            matched += width
            if matched >= max(self.end, self.start + 1):
                return start, token.end()
        return 0, len(written)


class UnreadableError(Exception):
    """A file, or one line of it, that cannot be read; with the cause and its position."""

    def __init__(self, cause: str, span: Span) -> None:
        super().__init__(cause, span)
        self.cause = cause
        self.span = span
