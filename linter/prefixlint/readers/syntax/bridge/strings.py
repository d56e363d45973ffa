"""Converts strings. The parts of an f-string are placed as Python 3.12 and later place them."""

import ast
import codecs
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, TypeAlias

import libcst as cst

from prefixlint.model.patterns import regex
from prefixlint.readers.syntax.bridge.cursor import Cursor, MismatchError

Convert: TypeAlias = Callable[[Cursor, cst.BaseExpression], ast.expr]

_ESCAPE = regex(r"\\(?:N\{[^}]*\}|x\w\w|u\w{4}|U\w{8}|[0-7]{1,3}|[\n\\'\"abfnrtv])|\{\{|\}\}")

_STRING_OR_COMMENT = regex(r"""("[^"]*"|'[^']*')|#.*""")


class _Text(NamedTuple):
    value: str | bytes
    start: int
    end: int
    kind: str | None = None


_Part: TypeAlias = _Text | ast.FormattedValue


def string(cursor: Cursor, node: cst.BaseExpression, convert: Convert) -> ast.expr:
    """One string, or several adjacent ones."""
    literals = []
    while isinstance(node, cst.ConcatenatedString):
        literals.append(node.left)
        node = node.right
    parts = [part for literal in (*literals, node) for part in _parts(cursor, literal, convert)]
    if any(isinstance(literal, cst.FormattedString) for literal in (*literals, node)):
        return _joined(cursor, parts)
    return _constant(cursor, [part for part in parts if isinstance(part, _Text)])


def _parts(cursor: Cursor, node: cst.BaseExpression, convert: Convert) -> Iterator[_Part]:
    start = cursor.next_start()
    if isinstance(node, cst.SimpleString):
        value = ast.literal_eval(node.value)
        cursor.take(node.value)
        yield _Text(value, start, cursor.at, "u" if node.value[0] == "u" else None)
    elif isinstance(node, cst.FormattedString):
        cursor.take(node.start)
        yield from _contents(cursor, node.parts, "r" in node.prefix, convert)
        cursor.take_text(node.end)
    else:
        raise MismatchError(type(node).__name__)


def _contents(
    cursor: Cursor, nodes: Iterable[cst.BaseFormattedStringContent], raw: bool, convert: Convert
) -> Iterator[_Part]:
    for node in nodes:
        start = cursor.at
        if isinstance(node, cst.FormattedStringText):
            cursor.take_text(node.value)
            yield _Text(_unescaped(node.value, raw), start, cursor.at)
        elif isinstance(node, cst.FormattedStringExpression):
            yield from _field(cursor, node, raw, convert)


def _unescaped(text: str, raw: bool) -> str:
    if raw:
        return text.replace("{{", "{").replace("}}", "}")
    return _ESCAPE.sub(
        lambda found: (
            codecs.decode(found[0], "unicode_escape") if "\\" in found[0] else found[0][0]
        ),
        text,
    )


def _field(
    cursor: Cursor, node: cst.FormattedStringExpression, raw: bool, convert: Convert
) -> Iterator[_Part]:
    start = cursor.at
    cursor.take_text("{")
    value = convert(cursor, node.expression)
    conversion, spec = -1, None
    if node.equal:
        cursor.take("=")
        end = cursor.next_start()
        shown = _STRING_OR_COMMENT.sub(r"\1", cursor.data[start + 1 : end].decode())
        yield _Text(shown, start + 1, end)
        conversion = ord("r") if node.format_spec is None else -1
    if node.conversion:
        cursor.take("!", node.conversion)
        conversion = ord(node.conversion)
    if cursor.accept(":"):
        colon = cursor.at - 1
        parts = list(_contents(cursor, node.format_spec or (), raw, convert))
        spec = cursor.placed(_joined(cursor, parts), colon)
    cursor.take("}")
    yield cursor.placed(ast.FormattedValue(value, conversion, spec), start)


def _joined(cursor: Cursor, parts: list[_Part]) -> ast.JoinedStr:
    values: list[ast.expr] = []
    for _, group in groupby(parts, key=type):
        alike = list(group)
        values += (part for part in alike if not isinstance(part, _Text))
        texts = [part for part in alike if isinstance(part, _Text)]
        if any(text.value for text in texts):
            values.append(_constant(cursor, texts))
    return ast.JoinedStr(values)


def _constant(cursor: Cursor, texts: list[_Text]) -> ast.Constant:
    data = [text.value for text in texts if isinstance(text.value, bytes)]
    value = b"".join(data) if data else "".join(str(text.value) for text in texts)
    return cursor.placed(ast.Constant(value, texts[0].kind), texts[0].start, texts[-1].end)
