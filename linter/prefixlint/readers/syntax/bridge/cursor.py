"""Gives nodes their positions by stepping through the text as the tree is converted.

libcst's own positions come from printing the tree again. That is four times as slow as parsing,
recursive, and off wherever the round trip changes the text, as it does for `except E :`.
"""

import ast
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import TypeVar

_FILLER = re.compile(rb"(?>(?:[ \t\f\n]++|\\\n|#[^\n]*+)*)")
_WORD = re.compile(rb"[\w\x80-\xff]+")

Node = TypeVar("Node", bound=ast.AST)
Item = TypeVar("Item")
Result = TypeVar("Result")


class MismatchError(Exception):
    """libcst gave a node that the bridge does not know, or that is not what the text says."""


class Cursor:
    """`at` is just past the last token taken. It counts UTF-8 bytes, as `ast`'s columns do."""

    def __init__(self, text: str) -> None:
        self.data = text.encode()
        self.at = 0
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.data.split(b"\n"))]

    def next_start(self) -> int:
        filler = _FILLER.match(self.data, self.at)
        return filler.end() if filler else self.at

    def accept(self, token: str) -> bool:
        start, written = self.next_start(), token.encode()
        found = self.data.startswith(written, start)
        if found:
            self.at = start + len(written)
        return found

    def take(self, *tokens: str) -> None:
        for token in tokens:
            if not self.accept(token):
                raise MismatchError(f"expected `{token[:20]}`")

    def take_text(self, text: str) -> None:
        """Steps over the inside of a string, where spaces and `#` are text."""
        if not self.data.startswith(text.encode(), self.at):
            raise MismatchError("expected the text of a string")
        self.at += len(text.encode())

    def name(self) -> str:
        word = _WORD.match(self.data, self.next_start())
        if word is None:
            raise MismatchError("expected a name")
        self.at = word.end()
        return unicodedata.normalize("NFKC", word[0].decode())

    def each(
        self, items: Iterable[Item], convert: Callable[[Item], Result], separator: str = ","
    ) -> list[Result]:
        converted = []
        for item in items:
            converted.append(convert(item))
            self.accept(separator)
        return converted

    def placed(self, node: Node, start: int, end: int | None = None) -> Node:
        """The node, reaching from `start` to the last token taken."""
        line, column = self._position(start)
        end_line, end_column = self._position(self.at if end is None else end)
        vars(node).update(
            lineno=line, col_offset=column, end_lineno=end_line, end_col_offset=end_column
        )
        return node

    def line_and_column(self) -> tuple[int, int]:
        """Where the next token starts, with the column in code points."""
        start = self.next_start()
        line, column = self._position(start)
        return line, len(self.data[start - column : start].decode())

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1]
