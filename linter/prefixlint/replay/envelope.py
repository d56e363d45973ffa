"""What a log says around a request: when it was sent, and what came back."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from prefixlint.providers.usage import Usage, read_usage

TIME_KEYS = ("created", "timestamp", "created_at")
_LATEST_IN_SECONDS = 1e11  # Larger numbers count milliseconds or finer.
_LATEST_IN_NANOSECONDS = 1e20
_FIRST_ERROR_STATUS = 400


class Envelope(NamedTuple):
    time: float | None = None
    bad_time: str | None = None  # The key whose value is no time.
    usage: Usage | None = None
    failed: bool = False
    response_id: str | None = None
    output: object = None


def read_envelope(line: Mapping[str, object]) -> Envelope:
    outer = _mapping(line.get("response"))
    response = _mapping(outer.get("body")) or outer
    time, bad_time = _time(line, response)
    statuses = (holder.get(key) for holder in (line, outer) for key in ("status", "status_code"))
    refused = any(type(status) is int and status >= _FIRST_ERROR_STATUS for status in statuses)
    usage = read_usage(line.get("usage")) or read_usage(response.get("usage"))
    identifier = response.get("id")
    return Envelope(
        time,
        bad_time,
        usage,
        refused or bool(response.get("error") and not usage),
        identifier if isinstance(identifier, str) else None,
        response.get("output"),
    )


def _mapping(value: object) -> Mapping[str, object]:
    return value if isinstance(value, dict) else {}


def _time(*holders: Mapping[str, object]) -> tuple[float | None, str | None]:
    for holder in holders:
        for key in TIME_KEYS:
            if holder.get(key) not in (None, ""):
                seconds = _seconds(holder[key])
                return seconds, key if seconds is None else None
    return None, None


def _seconds(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return _iso_seconds(str(value))
    if not 0 <= number < _LATEST_IN_NANOSECONDS:
        return None
    while number > _LATEST_IN_SECONDS:
        number /= 1000
    return number


def _iso_seconds(text: str) -> float | None:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
