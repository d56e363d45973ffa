"""Clocks. The resolution of one is read from how it is cut or formatted."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from prefixlint.model.patterns import regex
from prefixlint.model.values import Cause, Const, Lifetime, Pace, Unknown, Value, string
from prefixlint.readers.python.evaluation.objects import Call
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    born,
    derived,
    opaque,
    with_traits,
)

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

CLOCKS = (
    *("datetime.datetime.now", "datetime.datetime.utcnow", "datetime.datetime.today", "time.time"),
    *("time.time_ns", "time.monotonic", "time.perf_counter", "time.ctime", "time.asctime"),
    *("time.localtime", "time.gmtime", "django.utils.timezone.now", "arrow.now", "arrow.utcnow"),
    *("pendulum.now", "pandas.Timestamp.now"),
)
_DATES = ("datetime.date.today", "pendulum.today", "django.utils.timezone.localdate")
_SUB_MINUTE = regex(r"%[-_^#0]?[SfXTrcs]|(?<![%A-Za-z])ss(?![A-Za-z])")
_SUB_HOUR = regex(r"%[-_^#0]?[MSfXTRrcs]|(?<![%A-Za-z])(?:mm|ss)(?![A-Za-z])")
_SUB_DAY = regex(r"%[-_^#0]?[HIMSfXTRrcskl]|(?<![%A-Za-z])(?:HH|hh|mm|ss)(?![A-Za-z])")
_DAY_PARTS = frozenset(
    {"year", "month", "day", "date", "weekday", "isoweekday", "isocalendar", "toordinal"}
    | {"to_date_string"}
)
_ZONE_PARTS = frozenset({"tzinfo", "tzname", "utcoffset", "tm_zone"})
_SAME_INSTANT = frozenset(
    {"isoformat", "astimezone", "timestamp", "ctime", "time", "in_timezone", "to"}
)
_ISO_DATE_LENGTH = 10
_SECONDS_AN_HOUR = 3_600
_SECONDS_A_DAY = 86_400


def _to_the_day(clock: Unknown) -> Unknown:
    lifetime = min(clock.lifetime, Lifetime.DAY)
    return altered(clock, lifetime=lifetime, cause=Cause.DATE, key=hash((clock.key, "day")))


def _to_the_hour(clock: Unknown) -> Unknown:
    """It outlasts most conversations, and is still a clock to whatever all of them share."""
    lifetime = min(clock.lifetime, Lifetime.SESSION)
    return altered(clock, lifetime=lifetime, key=hash((clock.key, "hour")))


def _unresolved(clock: Unknown) -> Unknown:
    lifetime = min(clock.lifetime, Lifetime.UNKNOWN)
    return altered(clock, lifetime=lifetime, cause=Cause.OPAQUE, name="")


def formatted(value: Unknown, spec: str | None) -> Unknown:
    if value.cause is not Cause.CLOCK or (spec is not None and not re.search("%|YY|MM|DD", spec)):
        return value
    if spec is None:
        return _unresolved(value)
    if not _SUB_DAY.search(spec):
        return _to_the_day(value)
    if not _SUB_HOUR.search(spec):
        return _to_the_hour(value)
    return value if _SUB_MINUTE.search(spec) else with_traits(value, pace=Pace.MINUTE)


def attribute(value: Unknown, name: str) -> Unknown | None:
    if value.cause is not Cause.CLOCK:
        return None
    if name in _DAY_PARTS or name in ("tm_year", "tm_mon", "tm_mday", "tm_wday"):
        return _to_the_day(value)
    if name in ("hour", "tm_hour"):
        return _to_the_hour(value)
    return _unresolved(value) if name in _ZONE_PARTS else value


def method(value: Unknown, name: str, call: Call) -> Unknown | None:
    if value.cause not in (Cause.CLOCK, Cause.DATE):
        return None
    if name in ("strftime", "format"):
        return formatted(value, string(call.argument(0, "format")))
    midnight = name == "replace" and "hour" in call.keywords.entries
    date_part = name in ("split", "partition") and string(call.argument(0)) in ("T", " ", None)
    if midnight or date_part or name in _DAY_PARTS:
        return _to_the_day(value)
    if name == "replace" and "minute" in call.keywords.entries:
        return _to_the_hour(value)
    if name in _ZONE_PARTS:
        return _unresolved(value)
    return value if name in _SAME_INSTANT else None


def cut(value: Unknown, start: int | None, stop: int | None) -> Unknown:
    """A slice of an unknown value. The beginning of a timestamp is its date."""
    beginning = stop is not None and stop > 0
    if beginning and value.cause is Cause.CLOCK and (stop or 0) <= _ISO_DATE_LENGTH:
        return _to_the_day(value)
    if start and value.cause is Cause.INPUT:  # As the argument of a typed command is.
        value = with_traits(value, partial=True)
    if beginning or value.traits.length:
        return with_traits(value, cut=beginning, length=len(range(value.traits.length)[start:stop]))
    return value


def divided(value: Unknown, divisor: Const) -> Unknown:
    seconds = divisor.value or 0
    if value.cause is not Cause.CLOCK or seconds < _SECONDS_AN_HOUR:
        return value
    return _to_the_day(value) if seconds >= _SECONDS_A_DAY else _to_the_hour(value)


def by_function_name(result: Unknown, function: str) -> Unknown:
    """A function out of sight may cut a clock to anything, so only its name can tell."""
    if result.cause is not Cause.CLOCK or "time" in function.lower():
        return result
    names_a_day = re.search("date|day", function, re.IGNORECASE)
    return _to_the_day(result) if names_a_day else _unresolved(result)


def _clock(m: Machine, call: Call) -> Value:
    given = call.name in ("ctime", "asctime", "localtime", "gmtime") and call.args
    return derived(m, call.args, call.place) if given else born(m, call.place, Cause.CLOCK)


def _strftime(m: Machine, call: Call) -> Value:
    moment = call.argument(1) or born(m, call.place, Cause.CLOCK)
    if not isinstance(moment, Unknown):
        return opaque(m, call.place)
    return formatted(moment, string(call.argument(0)))


FUNCTIONS = {
    **dict.fromkeys(CLOCKS, _clock),
    **dict.fromkeys(_DATES, lambda m, call: born(m, call.place, Cause.DATE, Lifetime.DAY)),
    "time.strftime": _strftime,
}
