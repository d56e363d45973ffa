"""The resolution of a clock, read from how it is cut or formatted."""

from __future__ import annotations

import re

from prefixlint.model.values import Cause, Const, Lifetime, Unknown, string
from prefixlint.readers.python.evaluation.objects import Call
from prefixlint.readers.python.evaluation.unknowns import altered

_SUB_DAY = re.compile(r"%[-_^#0]?[HIMSfXTRrcskl]|(?<![%A-Za-z])(?:HH|hh|mm|ss)(?![A-Za-z])")
_DAY_PARTS = frozenset(
    {
        "year",
        "month",
        "day",
        "date",
        "weekday",
        "isoweekday",
        "isocalendar",
        "toordinal",
        "to_date_string",
    }
)
_ZONE_PARTS = frozenset({"tzinfo", "tzname", "utcoffset", "tm_zone"})
_SAME_INSTANT = frozenset(
    {"isoformat", "astimezone", "timestamp", "ctime", "time", "in_timezone", "to"}
)
_ISO_DATE_LENGTH = 10
_SECONDS_A_DAY = 86_400


def _to_the_day(clock: Unknown) -> Unknown:
    return altered(
        clock,
        lifetime=min(clock.lifetime, Lifetime.DAY),
        cause=Cause.DATE,
        key=hash((clock.key, "day")),
    )


def _unresolved(clock: Unknown) -> Unknown:
    return altered(
        clock, lifetime=min(clock.lifetime, Lifetime.UNKNOWN), cause=Cause.OPAQUE, name=""
    )


def formatted(value: Unknown, spec: str | None) -> Unknown:
    if value.cause is not Cause.CLOCK or (spec is not None and not re.search("%|YY|MM|DD", spec)):
        return value
    if spec is None:
        return _unresolved(value)
    return value if _SUB_DAY.search(spec) else _to_the_day(value)


def attribute(value: Unknown, name: str) -> Unknown | None:
    if value.cause is not Cause.CLOCK:
        return None
    return (
        _to_the_day(value)
        if name.removeprefix("tm_") in _DAY_PARTS
        else _unresolved(value)
        if name in _ZONE_PARTS
        else value
    )


def method(value: Unknown, name: str, call: Call) -> Unknown | None:
    if value.cause not in (Cause.CLOCK, Cause.DATE):
        return None
    if name in ("strftime", "format"):
        return formatted(value, string(call.argument(0, "format")))
    midnight = name == "replace" and "hour" in call.keywords.entries
    date_part = name in ("split", "partition") and string(call.argument(0)) in ("T", " ", None)
    if midnight or date_part or name in _DAY_PARTS:
        return _to_the_day(value)
    return _unresolved(value) if name in _ZONE_PARTS else value if name in _SAME_INSTANT else None


def cut(value: Unknown, start: int | None, stop: int | None) -> Unknown:
    is_date = value.cause is Cause.CLOCK and stop is not None and 0 < stop <= _ISO_DATE_LENGTH
    return _to_the_day(value) if is_date else value


def divided(value: Unknown, divisor: Const) -> Unknown:
    return (
        _to_the_day(value)
        if value.cause is Cause.CLOCK and (divisor.value or 0) >= _SECONDS_A_DAY
        else value
    )


def by_function_name(result: Unknown, function: str) -> Unknown:
    """A function out of sight may cut a clock to anything, so only its name can tell."""
    if result.cause is not Cause.CLOCK or "time" in function.lower():
        return result
    return (
        _to_the_day(result)
        if re.search("date|day", function, re.IGNORECASE)
        else _unresolved(result)
    )
