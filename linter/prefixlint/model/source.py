"""Files and places in them. Offsets and columns count code points; other units stay at the edge."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, repeat
from operator import add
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
    def line_starts(self) -> Sequence[int]:
        lengths = map(add, map(len, self.text.split("\n")), repeat(1))
        return array("L", accumulate(lengths, initial=0))

    def position(self, offset: int) -> Position:
        line = bisect_right(self.line_starts, min(offset, len(self.text)))
        return Position(line, offset - self.line_starts[line - 1] + 1)

    def offset(self, line: int, column: int = 1) -> int:
        starts = self.line_starts
        start = starts[min(max(line, 1), len(starts)) - 1]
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


class Spelled(Span):
    """Where the slice `cut` of the string `whole` is written."""

    __slots__ = ("cut", "whole")

    def __init__(self, span: Span, whole: str, cut: slice) -> None:
        super().__init__(span.source, span.start, span.end)
        self.whole = whole
        self.cut = cut


_OPENING_QUOTE = r"""(?P<prefix>[bfrtuBFRTU]{0,2})(?P<quote>"{3}|'{3}|["'])"""
_OPENING = rf"{_OPENING_QUOTE}|[|>].*\n|"  # The second is the header of a YAML block.
_NEXT_LITERAL = rf"(?>(?:\s|\\\n|#.*)*){_OPENING_QUOTE}"
_ESCAPE = (
    r"(?s)\\(?:u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|u\w{4}|U\w{8}|x\w\w|N\{[^}]*\}|[0-7]{1,3}|.)"
)


def _spellings(written: str, text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each character or escape inside the quotes."""
    escape, next_literal = re.compile(_ESCAPE), re.compile(_NEXT_LITERAL)
    # Whether a backslash escapes depends on the format and the quotes. The text shows it.
    has_escapes = written.count("\\") != text.count("\\")
    # In YAML, three quotes are the opening one and a doubled one.
    is_doubled = text.startswith("'") and re.match(r"'{3}[^'\\]", written)
    opening = re.match(_OPENING, written[:1] if is_doubled else written)
    at = opening.end() if opening else 0
    while opening and at < len(written):
        quote, end = opening["quote"], at + 1
        if written[at] == "\\" and has_escapes and "r" not in (opening["prefix"] or "").lower():
            end = found.end() if (found := escape.match(written, at)) else end
        elif quote == "'" and written.startswith("''", at):  # How YAML writes a quote.
            end += 1
        elif quote and written.startswith(quote, at):
            following = next_literal.match(written, at + len(quote))
            if following:
                opening, at = following, following.end()
                continue
        yield at, end
        at = end


def _width(spelling: str, text: str, at: int) -> int:
    """How many characters of the text the spelling stands for. 0 if it is only layout."""
    if len(spelling) == 1:
        return int(spelling == text[at] or (spelling, text[at]) == ("\n", " "))  # YAML folds lines.
    if spelling[1] in "\\\"'/ ":
        return int(spelling[1] == text[at])
    if text.startswith(spelling, at):  # Python keeps an escape that it does not know.
        return len(spelling)
    return int(spelling != "\\\n" and (len(spelling) > 2 or not text[at].isprintable()))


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
        return Spelled(self._written(), self.text, slice(self.start, self.end))

    def _written(self) -> Span:
        whole = self.whole.span()
        if (self.start, self.end) == (0, len(self.text)):
            return whole
        start, end = self._by_occurrence(whole.text) or self._by_alignment(whole.text)
        return Span(self.source, whole.start + start, whole.start + end)

    def _by_occurrence(self, written: str) -> tuple[int, int] | None:
        """The quick way, for a slice that is spelled as it reads."""
        needle = self.text[self.start : self.end]
        may_be_escaped = re.search(r"""^[\s"'\\/]|[\s"'\\]$""", needle)
        if not needle or may_be_escaped or written.count(needle) != self.text.count(needle):
            return None
        pattern = re.compile(re.escape(needle))
        for meant, found in zip(
            pattern.finditer(self.text), pattern.finditer(written), strict=True
        ):
            if meant.start() == self.start:
                return found.span()
        return None

    def _by_alignment(self, written: str) -> tuple[int, int]:
        matched, first, last = 0, 0, 0
        for start, end in _spellings(written, self.text):
            if matched >= min(max(self.end, self.start + 1), len(self.text)):
                break
            if width := _width(written[start:end], self.text, matched):
                first = start if matched <= self.start else first
                matched, last = matched + width, end
        if matched <= self.start:
            return last, last
        return first, first if self.start == self.end else last


class UnreadableError(Exception):
    """A file, or one line of it, that cannot be read; with the cause and its position."""

    def __init__(self, cause: str, span: Span) -> None:
        super().__init__(cause, span)
        self.cause = cause
        self.span = span
