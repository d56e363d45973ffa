"""Tells whether a stored cache serves only the call that it is made for."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from prefixlint.model.source import Place, Span
from prefixlint.model.values import Cause, Fields, Lifetime, Unknown, Value
from prefixlint.readers.python.code.definitions import last_name
from prefixlint.readers.python.code.signs import OBSERVERS
from prefixlint.readers.python.evaluation.objects import Call, Frame
from prefixlint.readers.python.evaluation.unknowns import altered, born
from prefixlint.readers.syntax.positions import node_span

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_FIELD = "cached_content"


@dataclass(slots=True, eq=False)
class _Making(Value):
    place: Place
    frames: list[Frame]
    birth: Unknown
    uses: int = 0


def create(m: Machine, call: Call) -> Value:
    name = born(m, call.place, Cause.OPAQUE)
    is_tested = bool(m.assumptions) or m.handling_error  # As in "if there is none yet".
    if name.lifetime is Lifetime.CALL and not is_tested:
        m.once[name.key, create] = _Making(call.place, list(m.stack), altered(name))
    return m.own(Fields({"name": name}, {}, call.place))


def use(m: Machine, name: Value, send: Place) -> Value | None:
    """A value from where the cache is made, which lasts one call until a second one uses it."""
    making = m.once.get((name.key, create)) if isinstance(name, Unknown) else None
    if not isinstance(making, _Making):
        return None
    making.uses += 1
    sending = {place.span() for place in (send, *(frame.called_at for frame in m.stack)) if place}
    if making.uses > 1 or not _stays_in_the_call(making, sending):
        making.birth.lifetime = Lifetime.SESSION  # An earlier request holds this very value.
    return making.birth


def _stays_in_the_call(making: _Making, sending: set[Span]) -> bool:
    """Read from the syntax, since statements that bear on no request are not followed."""
    place = making.place
    for frame in reversed(making.frames):
        if frame.function is None or frame.is_module:
            return False
        exits = set(_exits(frame.function.node, place, sending))
        if exits != {ast.Return} or frame.called_at is None:
            return not exits
        place = frame.called_at
    return False


def _exits(function: ast.AST, call: Place, sending: set[Span]) -> Iterator[type[ast.AST]]:
    """The kinds of statement by which the result of this call leaves a function."""
    nodes = list(ast.walk(function))
    outer = {name for n in nodes if isinstance(n, ast.Global | ast.Nonlocal) for name in n.names}
    held: set[str] = set()

    def carries(node: ast.AST | None) -> bool:
        if isinstance(node, ast.Call):
            return node_span(call.source, node) == call.span()
        if isinstance(node, ast.Name):
            return node.id in held
        return node is not None and any(map(carries, ast.iter_child_nodes(node)))

    for node in sorted((n for n in nodes if isinstance(n, ast.stmt)), key=lambda n: n.lineno):
        match node:
            case ast.Assign() | ast.AnnAssign() if carries(node.value):
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    if isinstance(target, ast.Name) and target.id not in outer:
                        held.add(target.id)
                    elif _FIELD not in ast.unparse(target) or "self" in ast.unparse(target):
                        yield ast.Assign
            case ast.Return(value) | ast.Expr(ast.Yield(value)) if carries(value):
                yield ast.Return
            case ast.Expr(ast.Call() as made) | ast.Expr(ast.Await(ast.Call() as made)):
                is_kept = last_name(made) not in (*OBSERVERS, "delete")
                is_kept = is_kept and node_span(call.source, made) not in sending
                if is_kept and any(map(carries, (*made.args, *made.keywords))):
                    yield ast.Call
