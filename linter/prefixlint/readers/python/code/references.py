"""Spells what an expression refers to as text, which the index resolves without the syntax tree.

`self.backend.relay` stays as it is, a call is `()` and a subscript `[]`. A local variable is
replaced by what it is bound to, and `?` stands for anything else. An import is `@package/module`,
with a `^` for each dot of a relative one.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping

from prefixlint.readers.python.code.likeness import own_name

UNKNOWN = "?"
_LONGEST = 160
_WRAPPING_TYPES = ("Optional", "Annotated", "Final", "ClassVar", "Union")
_VAGUE_TYPES = ("Any", "object", "Callable", "None", "")


def reference_to(node: ast.expr, bound: Mapping[str, str]) -> str:
    tail = ""
    while type(node) is not ast.Name:
        if type(node) is ast.Attribute:
            tail, node = f".{node.attr}{tail}", node.value
        elif type(node) is ast.Call and node.args and own_name(node.func) == "partial":
            node = node.args[0]
        elif type(node) is ast.Call and (module := _imported_late(node)):
            return f"@{module.replace('.', '/')}{tail}"
        elif type(node) is ast.Call:
            tail, node = f"(){tail}", node.func
        elif type(node) is ast.Subscript:
            tail, node = f"[]{tail}", node.value
        elif type(node) is ast.Await:
            node = node.value
        else:
            return UNKNOWN + tail[-_LONGEST:]
    whole = bound.get(node.id, node.id) + tail
    return whole if len(whole) <= _LONGEST else f"{UNKNOWN}.{last_part(whole)}"


def _imported_late(call: ast.Call) -> str:
    name = getattr(call.args[0], "value", None) if len(call.args) == 1 else None
    return name if isinstance(name, str) and own_name(call.func) == "import_module" else ""


def references_in(value: ast.expr, bound: Mapping[str, str]) -> Iterator[str]:
    """One for each thing that a value may be, other than None."""
    if isinstance(value, ast.IfExp | ast.BoolOp):
        sides = value.values if isinstance(value, ast.BoolOp) else (value.body, value.orelse)
        for side in sides:
            yield from references_in(side, bound)
    elif getattr(value, "value", ...) is not None:
        yield reference_to(value, bound)


def annotated_with(node: ast.expr | None, bound: Mapping[str, str]) -> str:
    """The reference to a value of that type."""
    match node:
        case ast.BinOp(right=ast.Constant(value=None)):
            return annotated_with(node.left, bound)
        case ast.Subscript() if own_name(node.value) in _WRAPPING_TYPES:
            inner = getattr(node.slice, "elts", [node.slice])
            one = own_name(node.value) != "Union" or getattr(inner[-1], "value", ...) is None
            return annotated_with(inner[0], bound) if one and inner else UNKNOWN
        case ast.Subscript() if own_name(node.value).lower() == "type":
            return annotated_with(node.slice, bound).removesuffix("()")
        case ast.Subscript():
            return annotated_with(node.value, bound)
        case ast.Constant(value=str(written)):
            name = written.removesuffix(" | None").removeprefix("Optional[").rstrip("]")
            return annotated_with(ast.Name(name), bound) if name.isidentifier() else UNKNOWN
        case ast.Name() | ast.Attribute() if own_name(node) not in _VAGUE_TYPES:
            return f"{reference_to(node, bound)}()"
    return UNKNOWN


def imported_by(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    """Each name that is bound, with its reference."""
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            module = "^" * node.level + (node.module or "").replace(".", "/")
            yield alias.asname or alias.name, f"@{module}.{alias.name}"
        elif alias.asname:
            yield alias.asname, f"@{alias.name.replace('.', '/')}"
        else:
            package = alias.name.partition(".")[0]
            yield package, f"@{package}"


def last_part(reference: str) -> str:
    return reference.rpartition(".")[2]
