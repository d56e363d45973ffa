"""Binary operators."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from prefixlint.model.source import Place
from prefixlint.model.values import Cause, Const, Fields, Items, Lifetime, Text, Unknown, Value
from prefixlint.readers.python.evaluation import sizes
from prefixlint.readers.python.evaluation.budget import LARGEST_NUMBER, MAX_CHARACTERS, MAX_PARTS
from prefixlint.readers.python.evaluation.histories import SMALLEST_WINDOW
from prefixlint.readers.python.evaluation.merging import leaves
from prefixlint.readers.python.evaluation.objects import (
    Handle,
    PathText,
    TupleItems,
    call_with,
)
from prefixlint.readers.python.evaluation.unknowns import derived, with_traits
from prefixlint.readers.python.library import chance, clocks, filling, lists, mappings, paths, texts

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

Operand = tuple[Value, Place]
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_SET_METHODS = {
    ast.BitOr: "union",
    ast.BitAnd: "intersection",
    ast.Sub: "difference",
    ast.BitXor: "union",
}


def apply(m: Machine, op: ast.operator, left: Operand, right: Operand, place: Place) -> Value:
    (one, at_one), (other, at_other) = left, right
    if isinstance(op, ast.Add):
        # Joining keeps choices inside the result, so that they do not multiply.
        kinds = [m.view(leaf) for side in (one, other) for leaf in leaves(m.narrow(side))]
        has_list = any(isinstance(kind, Items) for kind in kinds)
        if not has_list and any(isinstance(kind, Text) for kind in kinds):
            parts = (*texts.parts_of(m, one, at_one), *texts.parts_of(m, other, at_other))
            return texts.text_from(m, parts, place)
        if has_list or any(map(_is_unseen_history, kinds)):
            items = (*lists.members(m, one, at_one), *lists.members(m, other, at_other))
            joined = TupleItems if isinstance(kinds[0], TupleItems) else Items
            return lists.bounded(m, joined(items, place))
    return m.each(
        one, lambda a: m.each(other, lambda b: _apply(m, op, (a, at_one), (b, at_other), place))
    )


def _is_unseen_history(value: Value) -> bool:
    return isinstance(value, Unknown) and value.cause is Cause.HISTORY


def _apply(m: Machine, op: ast.operator, left: Operand, right: Operand, place: Place) -> Value:
    one, other = m.view(left[0]), m.view(right[0])
    if isinstance(op, ast.Sub) and _counts_set_aside(one, other):
        other = Const(1, place)
    if isinstance(one, Const) and isinstance(other, Const) and type(op) in _ARITHMETIC:
        with suppress(ArithmeticError, TypeError):
            if abs(result := _ARITHMETIC[type(op)](one.value, other.value)) < LARGEST_NUMBER:
                return Const(result, place)
    if isinstance(op, ast.Div) and (isinstance(one, PathText) or isinstance(other, Text)):
        return paths.joined(m, [one, other], place)
    if isinstance(op, ast.Mod) and isinstance(one, Text):
        return filling.percent(m, one, right[0], place)
    if isinstance(op, ast.Mult):
        repeated = _repeated(m, one, other, place) or _repeated(m, other, one, place)
        if repeated:
            return repeated
    if isinstance(op, ast.BitOr) and (isinstance(one, Handle) or isinstance(other, Handle)):
        chain = one if isinstance(one, Handle) else other
        return m.call_method(chain, "__or__", call_with(place, one, other))
    if isinstance(op, ast.BitOr) and (isinstance(one, Fields) or isinstance(other, Fields)):
        return mappings.merged(m, [one, other], place)
    if type(op) in _SET_METHODS and (isinstance(one, Items) or isinstance(other, Items)):
        start = lists.new_set(m, lists.members(m, one, place), place)
        return m.call_method(start, _SET_METHODS[type(op)], call_with(place, other))
    return _arithmetic(m, op, one, other, place)


def _counts_set_aside(limit: Value, taken: Value) -> bool:
    """As in `limit - len(system_messages)`, where those are few and always the same."""
    is_few = isinstance(taken, Unknown) and taken.cause is Cause.COUNTER and taken.traits.filtered
    return is_few and getattr(limit, "cause", None) is not Cause.COUNTER


def _arithmetic(m: Machine, op: ast.operator, one: Value, other: Value, place: Place) -> Value:
    result = derived(m, [one, other], place, modelled=True)
    if isinstance(op, ast.FloorDiv | ast.Div) and isinstance(other, Const):
        result = clocks.divided(result, other)
    if isinstance(op, ast.Mod) and isinstance(other, Const):
        result = chance.bucketed(result, other.value)
    is_small = isinstance(other, Const) and (other.value or 0) < SMALLEST_WINDOW
    if isinstance(op, ast.Mod) and not is_small:
        m.bounds[result.key] = Const(LARGEST_NUMBER, place)  # Every so many turns is rarely.
    sizes.note(m, result, op, one, other)
    is_a_moment = isinstance(other, Unknown) and other.lifetime is not Lifetime.CONSTANT
    if isinstance(op, ast.Sub) and result.cause is Cause.CLOCK and is_a_moment:
        return with_traits(result, indirect=True)  # A duration is no timestamp.
    # An index that is rounded down moves in steps, which is how a history is trimmed in blocks.
    moving = isinstance(op, ast.Add | ast.Sub) and not _is_remainder(other)
    if moving and any(isinstance(side, Unknown) and side.traits.position for side in (one, other)):
        return with_traits(result, position=True)
    return result


def _is_remainder(value: Value) -> bool:
    return isinstance(value, Unknown) and value.cause is Cause.COUNTER and not value.traits.position


def _repeated(m: Machine, sequence: Value, times: Value, place: Place) -> Value | None:
    if not isinstance(times, Const) or not isinstance(times.value, int):
        return None
    count = max(times.value, 0)
    if isinstance(sequence, Text) and texts.length(sequence) * count <= MAX_CHARACTERS:
        return texts.repeated(m, sequence, min(count, MAX_CHARACTERS), place)
    if isinstance(sequence, Items) and count * max(len(sequence.items), 1) <= MAX_PARTS:
        return m.new_list(sequence.items * count, place)
    return None
