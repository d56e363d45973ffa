"""Places of `ast` nodes, whose columns count UTF-8 bytes."""

import ast
from collections.abc import Iterator
from typing import Any, Protocol, cast

from prefixlint.model.source import Place, Source, Span
from prefixlint.readers.syntax.bridge.scanning import Kind, scan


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


def _offset_of(source: Source, line: int, byte_column: int) -> int:
    start = source.offset(line)
    ahead = source.text[start : start + byte_column]
    if ahead.isascii():
        return start + len(ahead)
    return start + len(ahead.encode()[:byte_column].decode(errors="ignore"))


class NodePlace(Place):
    __slots__ = ("node",)

    def __init__(self, source: Source, node: Located) -> None:
        self.source = source
        self.node = node

    def __getstate__(self) -> object:
        """Another process is sent the node's position, and not the tree beneath it."""
        _, slots = cast("tuple[None, dict[str, Any]]", super().__getstate__())
        return None, slots | {"node": ast.copy_location(ast.Pass(), slots["node"])}

    def span(self) -> Span:
        source, node = self.source, self.node
        start = _offset_of(source, node.lineno, node.col_offset)
        if node.end_lineno is None or node.end_col_offset is None:
            return Span(source, start, start)
        return Span(source, start, _offset_of(source, node.end_lineno, node.end_col_offset))


def node_span(source: Source, node: Located) -> Span:
    return NodePlace(source, node).span()


class FieldPlace(NodePlace):
    """The `{...}` field of `joined.values[index]`, braces included.

    Python 3.11 gives every field the position of the whole string, so there the text is searched.
    """

    __slots__ = ("fields_ahead", "value_column", "value_line")

    def __init__(self, source: Source, joined: ast.JoinedStr, index: int) -> None:
        field = joined.values[index]
        super().__init__(source, field)
        value = field.value if isinstance(field, ast.FormattedValue) else field
        self.value_line = value.lineno
        self.value_column = value.col_offset
        self.fields_ahead = list(map(type, joined.values[:index])).count(ast.FormattedValue)

    def span(self) -> Span:
        whole = super().span()
        if self.source.text.startswith("{", whole.start):
            return whole
        value_start = _offset_of(self.source, self.value_line, self.value_column)
        outermost = []
        for depth, field in _fields(whole):
            if depth == 0:
                outermost.append(field)
            elif field.start <= value_start < field.end:  # `joined` is a format spec.
                return field
        return outermost[self.fields_ahead] if self.fields_ahead < len(outermost) else whole


def _fields(strings: Span) -> Iterator[tuple[int, Span]]:
    """The fields of adjacent strings as they close, each with the number of fields around it."""
    opened = []
    for kind, start, end in scan(strings.text):
        if kind is Kind.FIELD_OPEN:
            opened.append(strings.start + start)
        elif kind is Kind.FIELD_CLOSE:
            yield len(opened) - 1, Span(strings.source, opened.pop(), strings.start + end)
