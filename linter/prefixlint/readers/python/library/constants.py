"""Crosses between fully known values and Python data."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from prefixlint.model.source import Place, Quoted
from prefixlint.model.values import (
    Cause,
    Const,
    Fields,
    Items,
    Lifetime,
    Text,
    Unknown,
    Value,
    string,
    text_of,
)
from prefixlint.readers.python.evaluation.objects import NONE, TRUE, Instance, SetItems, TupleItems
from prefixlint.readers.python.frameworks import adapters

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

UNKNOWN: Any = object()
_MAX_VALUES = 5_000
_ABSENT_MARKS = frozenset({"NOT_GIVEN", "not_given", "omit"})
_WEB_REQUESTS = frozenset({"flask.request", "quart.request", "bottle.request", "sys.stdin"})


def external_constant(path: str, place: Place) -> Value | None:
    name = path.rpartition(".")[2]
    if name in _ABSENT_MARKS and adapters.of_package(path.partition(".")[0]) is not None:
        return NONE
    if path in _WEB_REQUESTS:
        return Unknown(place, Lifetime.CALL, Cause.INPUT, "request", key=hash(path))
    if path == "streamlit.session_state":
        return Unknown(place, name="session_state", key=hash(path))
    if path in ("os.linesep", "os.sep"):
        return text_of("\n" if name == "linesep" else "/", place)
    return TRUE if name == "TYPE_CHECKING" else None


def as_data(m: Machine, value: Value) -> Any:
    """The value as Python data, or UNKNOWN if any of it is not known."""
    if isinstance(value, Unknown):
        return UNKNOWN
    if type(value) is Const:
        return value.value
    known = string(value)
    return _converted(m, value) if known is None else known


def _converted(m: Machine, value: Value) -> Any:
    remaining = _MAX_VALUES

    def convert(each: Value) -> Any:
        nonlocal remaining
        remaining -= 1
        each = m.view(each)
        if isinstance(each, Const):
            return each.value
        if isinstance(each, Text) and (known := string(each)) is not None:
            return known
        if remaining <= 0:
            raise LookupError
        if isinstance(each, Items) and not isinstance(each, SetItems):
            items = [convert(item) for item in each.items]
            return tuple(items) if isinstance(each, TupleItems) else items
        if isinstance(each, Fields) and not isinstance(each, Instance) and not each.rest:
            return {key: convert(entry) for key, entry in each.entries.items()}
        raise LookupError

    try:
        return convert(value)
    except (LookupError, RecursionError):
        return UNKNOWN


def from_data(m: Machine, data: object, place: Place) -> Value:
    if isinstance(data, str):
        return text_of(data, Quoted(place, data))
    if isinstance(data, list | tuple):
        items = tuple(from_data(m, item, place) for item in data)
        return m.own((TupleItems if isinstance(data, tuple) else Items)(items, place))
    if isinstance(data, dict):
        entries = {str(key): from_data(m, entry, place) for key, entry in data.items()}
        return m.own(Fields(entries, dict.fromkeys(entries, place), place))
    assert data is None or isinstance(data, int | float)
    return Const(data, place)


def folded(
    m: Machine, function: Callable[..., object], values: list[Value], place: Place
) -> Value | None:
    """One of Python's own pure functions, applied to values that are all known."""
    data = [as_data(m, value) for value in values]
    if any(each is UNKNOWN for each in data):
        return None
    try:
        return from_data(m, function(*data), place)
    except (ValueError, TypeError, LookupError, ArithmeticError):
        return None
