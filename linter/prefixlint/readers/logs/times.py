"""The names and spellings that logs have for a time."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from prefixlint.readers.logs.nodes import Json

# Without case or separators, and nearest to the sending first.
_STARTS = "starttime startedat starteddatetime starttimestamp requesttime requestedat sentat"
_MOMENTS = "created timestamp createdat recordedat loggedat timegenerated eventtime asctime"
_VAGUE = ("start", "ts", "time", "datetime", "date")  # Or a duration, or some other date.
_NAMES = (*_STARTS.split(), *_MOMENTS.split(), *_VAGUE, "endtime", "endedat")
_UNIT_OR_SEPARATOR = r"(?:unix_?nano|utc|iso|millis|[mun]s)$|[\W_]"
_LATEST_IN_SECONDS = 1e11  # Larger numbers count milliseconds or finer.
_LATEST_IN_NANOSECONDS = 1e20
_LONGEST_DURATION = 1e9


class Dated(NamedTuple):
    time: float | None = None
    bad_key: str | None = None  # Its value is no time.


def time_in(holders: Iterable[Json]) -> Dated:
    for holder in holders:
        for key, is_vague in _time_keys(tuple(holder)):
            if holder[key] in (None, ""):
                continue
            time = seconds_of(holder[key])
            if not is_vague:
                return Dated(time, key if time is None else None)
            if time is not None and time > _LONGEST_DURATION:
                return Dated(time)
    return Dated()


@lru_cache(maxsize=256)
def _time_keys(keys: tuple[str, ...]) -> list[tuple[str, bool]]:
    plain = (re.sub(_UNIT_OR_SEPARATOR, "", key.lower()) for key in keys)
    named = dict(zip(plain, keys, strict=True))
    return [(named[name], name in _VAGUE) for name in _NAMES if name in named]


def seconds_of(value: object) -> float | None:
    """A Unix time in any unit, ISO 8601 or HTTP's form. Without a zone it is in UTC."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        moment = _moment(str(value).strip())
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment else None
    if not 0 <= number < _LATEST_IN_NANOSECONDS:
        return None
    while number > _LATEST_IN_SECONDS:
        number /= 1000
    return number


def _moment(written: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(written.removesuffix(" UTC"))
    from email.utils import parsedate_to_datetime

    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(written)
    return None
