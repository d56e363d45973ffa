"""Cuts an f-string at a field. libcst gets one literal at a time, since many overflow it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from prefixlint.model.source import Span
from prefixlint.readers.syntax.bridge.scanning import Kind, scan

if TYPE_CHECKING:
    import libcst as cst

_MAX_NESTING = 20  # Far below the depth at which libcst runs out of stack.
_MAX_TOKENS = 2000


class Cut(NamedTuple):
    """`head` and `tail` stand in for the literal from `start` to `end`. `head` may be empty."""

    previous_end: int | None  # Of the adjacent literal ahead of this one.
    start: int
    end: int
    head: str
    tail: str


def nesting(kind: Kind) -> int:
    return (kind in (Kind.OPEN, Kind.FIELD_OPEN)) - (kind in (Kind.CLOSE, Kind.FIELD_CLOSE))


def cut_string(strings: Span, field: Span) -> Cut | None:
    import libcst as cst

    starts = _literal_starts(strings)
    index = bisect_right(starts, field.start) - 1
    bounds = [*starts, strings.end]
    literals = [
        _parse(strings.source.text[bounds[each] : bounds[each + 1]])
        for each in range(max(index - 1, 0), index + 1)
    ]
    previous, literal = literals[0], literals[-1]
    if previous is None or not isinstance(literal, cst.FormattedString):
        return None
    at, ahead = starts[index] + len(literal.start), 0
    while at < field.start and ahead < len(literal.parts):
        at, ahead = at + len(_code(literal.parts[ahead])), ahead + 1
    return Cut(
        starts[index - 1] + len(_code(previous)) if index else None,
        starts[index],
        starts[index] + len(_code(literal)),
        _head(literal, literal.parts[:ahead]) if ahead else "",
        _code(literal.with_changes(parts=literal.parts[ahead:])),
    )


def _literal_starts(strings: Span) -> list[int]:
    text, starts, depth = strings.text, [], 0
    for kind, start, _ in scan(text):
        depth += nesting(kind)
        if kind is Kind.STRING and depth == 0:
            prefix = re.search(r"[A-Za-z]*\Z", text[max(start - 2, 0) : start])
            starts.append(strings.start + start - (len(prefix[0]) if prefix else 0))
    return starts


def _parse(literal: str) -> cst.BaseExpression | None:
    import libcst as cst

    depth = 0
    for count, (kind, _, _) in enumerate(scan(literal)):
        depth += nesting(kind)
        if depth > _MAX_NESTING or count > _MAX_TOKENS:
            return None
    try:
        return cst.parse_expression(f"({literal}\n)").with_changes(lpar=(), rpar=())
    except (cst.ParserSyntaxError, RecursionError):
        return None


def _head(literal: cst.FormattedString, parts: Sequence[cst.BaseFormattedStringContent]) -> str:
    import libcst as cst

    opening, quote, body = literal.start, literal.end, "".join(map(_code, parts))
    if all(isinstance(part, cst.FormattedStringText) for part in parts):
        opening = re.sub("[fF]", "", opening)
        body = body.replace("{{", "{").replace("}}", "}")
    # A quote at the very end would run into the three that close the string.
    loose = re.search(rf"(?<!\\)(?:\\\\)*({quote[0]}{{1,2}})\Z", body) if len(quote) == 3 else None
    if loose:
        return f"{opening}{body[: loose.start(1)]}{quote} {loose[1]!r}"
    return f"{opening}{body}{quote}"


def _code(node: cst.CSTNode) -> str:
    import libcst as cst

    return cst.Module([]).code_for_node(node)
