"""Says where a finding is in words that survive edits around it.

An anchor is made of names from the code. It takes nothing from a literal, so it holds no personal
value and does not change with a prompt's wording. Baselines store anchors: a change in how they
are spelled needs a new baseline version.
"""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from prefixlint.model.finding import Finding
from prefixlint.model.patterns import regex
from prefixlint.model.rule import UNREADABLE_FILE
from prefixlint.model.source import Source, Span, UnreadableError
from prefixlint.readers.screening import Kind, kind_of
from prefixlint.readers.syntax.positions import node_span
from prefixlint.readers.syntax.python_tree import parse_python

_DOTTED_NAME = regex(r"[^\W\d]\w*+(?>(?:\s*+\.\s*+[^\W\d]\w*+)*)(?![\"'])")
_HOLE_OPENING = regex(r"(?:\$?\{[{%]?-?|%\(|\$)\s*")
_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef
_LITERALS = ast.Constant | ast.JoinedStr


class _Surroundings(NamedTuple):
    scope: str
    in_text: bool
    extent: tuple[int, int]  # Of the string, the statement, the request or the line.


# Parsing is the cost here, and a source is replaced when its file changes.
_in_python: WeakKeyDictionary[Source, dict[int, _Surroundings]] = WeakKeyDictionary()


def anchor_of(finding: Finding) -> str:
    """Such as `Desk.ask: datetime.now`, `SYSTEM: question`, or in JSON the field, `tools`."""
    # What a fixture has at the span is a sample of real traffic.
    is_literal = finding.private and not finding.origin
    is_data = is_literal or kind_of(finding.span.source.path) is Kind.JSON
    return _spelled(finding.span, _surroundings(finding), named=not is_data)


def origin_anchor_of(finding: Finding) -> str:
    """Where its value is born, in the same words, and what kind of private value it is."""
    origin, anchor = finding.origin, ""
    if origin and kind_of(origin.source.path) is Kind.PYTHON:
        anchor = _spelled(origin, _remembered(origin), named=True)
    return f"{anchor} ({finding.private_kind})".lstrip() if finding.private_kind else anchor


def _spelled(span: Span, around: _Surroundings, named: bool) -> str:
    subject = _leading_name(span, around.in_text) if named else ""
    return ": ".join(filter(None, (around.scope, subject)))


def size_around(finding: Finding) -> int:
    """The letters and digits in its string, statement or request. Reformatting keeps them."""
    start, end = _surroundings(finding).extent
    return len(re.sub(r"\W+", "", finding.span.source.text[start:end]))


def _surroundings(finding: Finding) -> _Surroundings:
    span = finding.span
    kind = kind_of(span.source.path)
    if kind is Kind.PYTHON and finding.rule != UNREADABLE_FILE:
        return _remembered(span)
    if kind is Kind.JSON and finding.layout and finding.layout.request.recorded:
        body = finding.layout.request.body
        for name, key in body.keys.items():
            if _holds(key.span(), span) or _holds(body.entries[name].place.span(), span):
                whole = body.place.span()
                return _Surroundings(name, True, (whole.start, whole.end))
    return _on_line(span)


def _remembered(span: Span) -> _Surroundings:
    known = _in_python.setdefault(span.source, {})
    if span.start not in known:
        known[span.start] = _in_code(span)
    return known[span.start]


def _on_line(span: Span) -> _Surroundings:
    start = span.source.offset(span.first.line)
    return _Surroundings("", True, (start, start + len(span.source.line(span.first.line))))


def _in_code(span: Span) -> _Surroundings:
    tree = _tree(span.source)
    nodes = list(_enclosing(tree, span)) if tree else []
    statements = [node for node in nodes if isinstance(node, ast.stmt)]
    if not statements:
        return _on_line(span)
    names = [node.name for node in statements if isinstance(node, _FUNCTIONS | ast.ClassDef)]
    if not any(isinstance(node, _FUNCTIONS) for node in statements):
        names += _assigned_names(statements[-1])
    whole, in_text = node_span(span.source, statements[-1]), False
    if isinstance(nodes[-1], _LITERALS):
        literal, in_text = node_span(span.source, nodes[-1]), True
        if literal.start < span.start:  # One statement may hold many templates.
            whole = literal
    return _Surroundings(".".join(names), in_text, (whole.start, whole.end))


@lru_cache(maxsize=8)
def _tree(source: Source) -> ast.Module | None:
    try:
        return parse_python(source, broken=[])
    except UnreadableError:
        return None


def _enclosing(node: ast.AST, span: Span) -> Iterator[ast.AST]:
    """Outermost first. It stops at a string: places inside differ between Python's versions."""
    line = span.first.line
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt | ast.expr):
            yield from _enclosing(child, span)
        elif child.lineno <= line <= (child.end_lineno or line) and _holds(
            node_span(span.source, child), span
        ):
            yield child
            if not isinstance(child, _LITERALS):
                yield from _enclosing(child, span)
            return


def _holds(outer: Span, inner: Span) -> bool:
    return outer.source.path == inner.source.path and outer.start <= inner.start < outer.end


def _assigned_names(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Assign([target, *_]) | ast.AnnAssign(target) | ast.AugAssign(target):
            return [node.id for node in ast.walk(target) if isinstance(node, ast.Name)][:1]
    return []


def _leading_name(span: Span, in_text: bool) -> str:
    text, start = span.source.text, span.start
    if opening := _HOLE_OPENING.match(text, start, span.end):
        start = opening.end()
    elif in_text:
        return ""
    name = _DOTTED_NAME.match(text, start, span.end)
    return "".join(name[0].split()) if name else ""
