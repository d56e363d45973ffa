"""Relates the limits that are worked out from one setting, such as `2 * most + 1` and `most`."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, NamedTuple

from prefixlint.model.values import ONE_EXCHANGE, Cause, Const, Unknown, Value

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


class Size(NamedTuple):
    """`factor * base + offset`, where `base` is the key of an unknown."""

    base: object
    factor: float = 1
    offset: float = 0

    def is_near(self, kept: Size) -> bool:
        """Whether a history that is cut to `kept` passes this limit again on the next turn."""
        is_alike = self.base == kept.base and self.factor <= kept.factor
        return is_alike and self.offset < kept.offset + ONE_EXCHANGE


def size_of(m: Machine, value: Value) -> Size:
    if isinstance(value, Unknown):
        return m.sizes.get(value.key) or Size(value.key)
    return Size(None, offset=value.value or 0) if isinstance(value, Const) else Size(id(value))


def note(m: Machine, result: Unknown, op: ast.operator, one: Value, other: Value) -> None:
    if isinstance(one, Const) and isinstance(op, ast.Add | ast.Mult):
        one, other = other, one
    base, factor, offset = size_of(m, one)
    number = other.value if isinstance(other, Const) else None
    if isinstance(op, ast.Sub) and getattr(other, "cause", None) is Cause.COUNTER:
        number = 1  # As the count of system messages is.
    if isinstance(one, Unknown) and number:
        if isinstance(op, ast.Add | ast.Sub):
            step = number if isinstance(op, ast.Add) else -number
            m.sizes[result.key] = Size(base, factor, offset + step)
        elif isinstance(op, ast.Mult):
            m.sizes[result.key] = Size(base, factor * number, offset * number)
