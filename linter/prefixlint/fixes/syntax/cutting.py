"""Cuts written text in two, so that the halves read as the whole did."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from prefixlint.fixes.syntax.brackets import past_parentheses
from prefixlint.fixes.syntax.code import Code, parse_expression
from prefixlint.fixes.syntax.lines import contains, indentation
from prefixlint.fixes.syntax.strings import Cut, cut_string, nesting
from prefixlint.model.layout import Segment
from prefixlint.model.patterns import regex
from prefixlint.model.source import Span
from prefixlint.readers.syntax.bridge.scanning import scan
from prefixlint.readers.syntax.positions import FieldPlace

_JSON_CHARACTER = regex(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.|.")


class Halves(NamedTuple):
    head: str
    tail: str


class _Piece(NamedTuple):
    """An operand of `+`, or a field of an f-string that is one."""

    span: Span
    node: ast.expr
    operand: int


def cut_json(written: Span, length: int) -> Halves:
    """`length` counts the characters that the string stands for. Escapes keep their spelling."""
    text, at = written.text, 1 + length
    if "\\" in text[:at]:
        characters = zip(range(length), _JSON_CHARACTER.finditer(text, 1), strict=False)
        at = max(found.end() for _, found in characters)
    return Halves(f'{text[:at]}"', f'"{text[at:]}')


def cut_python(code: Code, node: ast.expr, stable: Segment, varying: Segment) -> Halves | None:
    """Cuts an f-string or a sum between two neighbouring segments of its value."""
    operands = _operands(node)
    piece = _piece_of(list(_pieces(code, operands)), code.span(node), stable, varying)
    if piece is None:
        return None
    whole, text = code.span(node), code.source.text
    operand = code.span(operands[piece.operand])
    cut: Cut | None = Cut(None, operand.start, operand.start, "", "")
    if isinstance(piece.node, ast.FormattedValue):
        cut = cut_string(operand, piece.span)
    if cut is None or not (cut.head or cut.previous_end or piece.operand):
        return None
    rest = cut.tail + text[cut.end : whole.end]
    if cut.head:
        halves = Halves(text[whole.start : cut.start] + cut.head, rest)
    else:
        end = cut.previous_end or past_parentheses(text, code.span(operands[piece.operand - 1]).end)
        gap = text[end : cut.start]
        comments = "".join(f"{found}\n{indentation(operand)}" for found in re.findall("#.*", gap))
        opened = "(" * re.sub("#.*", "", gap).count("(")
        halves = Halves(text[whole.start : end], comments + opened + rest)
    unclosed = sum(nesting(kind) for kind, _, _ in scan(halves.head))
    halves = Halves(halves.head + ")" * unclosed, "(" * unclosed + halves.tail)
    parsed = [parse_expression(code.source, half) for half in halves]
    same = all(parsed) and _meaning(*filter(None, parsed)) == _meaning(node)
    return halves if same else None


def _operands(node: ast.expr) -> list[ast.expr]:
    found = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        found.append(node.right)
        node = node.left
    return [node, *reversed(found)]


def _pieces(code: Code, operands: list[ast.expr]) -> Iterator[_Piece]:
    for number, operand in enumerate(operands):
        if isinstance(operand, ast.JoinedStr):
            for index, part in enumerate(operand.values):
                if isinstance(part, ast.FormattedValue):
                    yield _Piece(FieldPlace(code.source, operand, index).span(), part, number)
        elif not isinstance(operand, ast.Constant):
            yield _Piece(code.span(operand), operand, number)


def _piece_of(
    pieces: list[_Piece], whole: Span, stable: Segment, varying: Segment
) -> _Piece | None:
    """The one whose value begins with the varying segment."""
    hole, known = varying.place.span(), stable.place.span()
    for piece in pieces:
        repeats = any(isinstance(node, ast.comprehension) for node in ast.walk(piece.node))
        if piece.span == hole or (repeats and contains(piece.span, hole)):
            return None if contains(piece.span, known) else piece
    if contains(whole, known) and not any(contains(piece.span, known) for piece in pieces):
        return next((piece for piece in pieces if piece.span.start >= known.end), None)
    return None


def _meaning(*expressions: ast.expr) -> list[str]:
    """The characters and the values that the expressions join, however they are spelled."""
    found: list[str] = []
    waiting = list(reversed(expressions))
    while waiting:
        match node := waiting.pop():
            case ast.BinOp(op=ast.Add()):
                waiting += node.right, node.left
            case ast.JoinedStr():
                waiting += reversed(node.values)
            case ast.Constant(value=str(text)):
                found += text
            case _:
                found.append(ast.dump(node))
    return found
