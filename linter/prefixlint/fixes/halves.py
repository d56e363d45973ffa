"""Gives the stable start of an entry's text and the rest as two expressions."""

import ast
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from prefixlint.fixes.fix import Edit, before
from prefixlint.fixes.syntax.code import Code
from prefixlint.fixes.syntax.cutting import cut_python
from prefixlint.fixes.syntax.entries import PythonEntry
from prefixlint.fixes.syntax.lines import indentation, opens_line
from prefixlint.fixes.syntax.names import assigned, bindings, reads
from prefixlint.model.layout import Segment
from prefixlint.readers.syntax.bridge.scanning import Kind, scan

SLACK = 200  # Characters that fixtures may happen to share past their stable text.


class Split(NamedTuple):
    head: str
    tail: str
    edits: Sequence[Edit] = ()  # Those that define the two, if they are variables.


def boundary_in(shared: str) -> int:
    """Where to cut text that fixtures share: ahead of the line or word in which they part."""
    for separator in ("\n", ". ", " "):
        end = shared.rfind(separator, max(len(shared) - SLACK, 0))
        if end >= 0:
            return end + len(separator)
    return len(shared)


def split_entry(entry: PythonEntry, stable: Segment, varying: Segment) -> Split | None:
    """The text may be written in the entry, or in a local variable that is assigned once."""
    code, node = entry.code, entry.node
    if not isinstance(node, ast.Name):
        halves = cut_python(code, node, stable, varying)
        if halves is None:
            return None
        own = code.span(node)
        opening = code.source.text[entry.value.start : own.start]
        closing = code.source.text[own.end : entry.value.end]
        if "#" in opening + closing:
            return Split(f"{opening}{halves.head})", f"({halves.tail}{closing}")
        return Split(_enclosed(halves.head), _enclosed(halves.tail))
    found, function = bindings(code, node.id, node), code.function_of(node)
    if len(found) != 1 or code.function_of(found[0]) is not function:
        return None
    value, statement = assigned(code, found[0]), code.parents[found[0]]
    halves = cut_python(code, value, stable, varying) if value else None
    if not (value and halves and isinstance(statement, ast.stmt)):
        return None
    line = code.span(statement)
    if not opens_line(line):
        return None
    head, tail = _unused(code, f"{node.id}_stable"), _unused(code, f"{node.id}_rest")
    next_line = f"\n{indentation(line)}"
    definitions = f"{head} = {_enclosed(halves.head)}{next_line}"
    if function and len(list(reads(function, node.id))) == 1:
        edits = before(line, definitions), Edit(code.span(value), _enclosed(halves.tail))
        return Split(head, node.id, edits)
    definitions += f"{tail} = {_enclosed(halves.tail)}{next_line}"
    edits = before(line, definitions), Edit(code.span(value), f"{head} + {tail}")
    return Split(head, tail, edits)


def _enclosed(expression: str) -> str:
    """In parentheses if it is spread over several lines, other than inside one string."""
    breaks = any(kind is Kind.LINE_END for kind, _, _ in scan(expression))
    return f"({expression})" if breaks else expression


def _unused(code: Code, name: str) -> str:
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(each for each in names if each not in code.source.text)
