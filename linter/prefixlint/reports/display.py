"""How places and users' text are shown, in every format."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from prefixlint.model.source import CellLine, Source, Span

# Controls, line separators, bidirectional overrides and lone surrogates.
_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


class Location(NamedTuple):
    """In a notebook, lines count within the cell."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    cell: int | None = None

    def short(self) -> str:
        cell = f"cell {self.cell}:" if self.cell else ""
        return f"{printable(self.path)}:{cell}{self.line}"

    def __str__(self) -> str:
        return f"{self.short()}:{self.column}"


def relative(path: Path, folder: Path | None = None) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # On another drive.
        return path.as_posix()


def locate(span: Span) -> Location:
    first, last = span.first, span.last
    location = Location(relative(span.source.path), *first, *last)
    if span.source.cell_lines:
        start = cell_line(span.source, first.line)
        end_line = start.line + last.line - first.line
        return location._replace(line=start.line, end_line=end_line, cell=start.cell)
    return location


def cell_line(notebook: Source, line: int) -> CellLine:
    return notebook.cell_lines[min(line, len(notebook.cell_lines)) - 1]


def printable(text: str) -> str:
    """Text that cannot move a terminal's cursor or start a line. Its length stays the same."""
    return re.sub(_UNPRINTABLE, lambda found: " " if found[0] == "\t" else "\ufffd", text)


class Mask:
    """Hides personal values and secrets: those that it recognises, and those that it is given."""

    def __init__(self, private: Iterable[str] = ()) -> None:
        self._lines = {line.strip().lower() for value in private for line in value.splitlines()}
        self._lengths = set(map(len, self._lines)) - {0}
        self._remembered = lru_cache(maxsize=256)(self._mask)  # Messages and advice repeat.

    def __call__(self, text: str) -> str:
        return self._remembered(text)

    def _mask(self, text: str) -> str:
        from prefixlint.model.masking import mask

        # A log may have a value on every line, so the text is looked up, and not each value.
        slices = (text[at : at + length] for length in self._lengths for at in range(len(text)))
        return mask(text, {piece for piece in slices if piece.lower() in self._lines})


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
