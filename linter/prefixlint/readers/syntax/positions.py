"""Places of `ast` nodes, whose columns count UTF-8 bytes."""

import ast
from typing import Protocol

from prefixlint.model.source import Place, Source, Span


class Located(Protocol):
    """Any node with a position: a statement, an expression, an argument, a keyword..."""

    @property
    def lineno(self) -> int: ...
    @property
    def col_offset(self) -> int: ...
    @property
    def end_lineno(self) -> int | None: ...
    @property
    def end_col_offset(self) -> int | None: ...


def offset_of(source: Source, line: int, byte_column: int) -> int:
    start = source.offset(line)
    ahead = source.text[start : start + byte_column]
    if ahead.isascii():
        return start + len(ahead)
    return start + len(ahead.encode()[:byte_column].decode(errors="ignore"))


class NodePlace(Place):
    """Keeps no node, so that a tree can be dropped while its places live on."""

    __slots__ = ("column", "end_column", "end_line", "line")

    def __init__(self, source: Source, node: Located) -> None:
        self.source = source
        self.line = node.lineno
        self.column = node.col_offset
        self.end_line = node.end_lineno
        self.end_column = node.end_col_offset

    def span(self) -> Span:
        start = offset_of(self.source, self.line, self.column)
        if self.end_line is None or self.end_column is None:
            return Span(self.source, start, start)
        return Span(self.source, start, offset_of(self.source, self.end_line, self.end_column))


def node_span(source: Source, node: Located) -> Span:
    return NodePlace(source, node).span()


class FieldPlace(NodePlace):
    """The `{...}` field of `joined.values[index]`."""

    __slots__ = ()

    def __init__(self, source: Source, joined: ast.JoinedStr, index: int) -> None:
        super().__init__(source, joined.values[index])
