"""A replay's results as text for every format. By default it holds none from the log."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from prefixlint.model.changes import Described, Kind, describe_change
from prefixlint.model.layout import JsonPath
from prefixlint.model.request import Caller
from prefixlint.project.tracing.authors import Trace
from prefixlint.providers.transcript import gaps
from prefixlint.readers.logs.streaming import STDIN, Origin
from prefixlint.replay.differences import Difference
from prefixlint.replay.misses import Miss
from prefixlint.reports.display import Mask, relative
from prefixlint.reports.excerpts import excerpt, masked_slice

Locate = Callable[[str, int, int, Sequence[Caller]], Trace | None]

_BEFORE, _AFTER = 24, 40  # Characters around a difference.
_LONGEST_NAME = 80


class Shown(NamedTuple):
    """`was` and `now` are excerpts if those were asked for, and else a time, counter or model."""

    reason: str
    detail: str
    lost_tokens: int
    compared_with: Origin | None
    path: str | None = None
    offset: int | None = None
    was: str | None = None
    now: str | None = None
    change: Described | None = None


class Wording:
    """A key is shown as its number: a digest of a phone number is easily reversed."""

    def __init__(self, excerpts: bool = False, locate: Locate | None = None) -> None:
        self.excerpts = excerpts
        self._locate = locate
        self._keys: dict[str, int] = {}

    def key(self, key: str | None) -> str | None:
        if not key or self.excerpts:
            return key and masked_name(key)
        return f"#{self._keys.setdefault(key, len(self._keys) + 1)}"

    def source(self, miss: Miss, callers: Sequence[Caller]) -> Trace | None:
        """The line of the project that wrote the difference, or else that sent the request."""
        if self._locate is None:
            return None
        difference = miss.difference if miss.blames_difference else None
        if difference and difference.kind is None and not difference.dropped_turns:
            start = difference.offset or 0
            return self._locate(difference.now, start, start + 1, callers)
        return self._locate("", 0, 0, callers)


def show_miss(miss: Miss, excerpts: bool = False) -> Shown:
    shown = Shown(miss.reason, miss.detail, miss.lost_tokens, miss.compared_with)
    if (difference := miss.difference) is None:
        return shown
    at, change = difference.offset, _described(difference)
    was, now = change.values or (None, None)
    if excerpts:
        was, now = (
            masked_name(text) if at is None else excerpt(text, at - _BEFORE, at + _AFTER, Mask())
            for text in (difference.was, difference.now)
        )
    path = _json_path(difference.path)
    return shown._replace(path=path, offset=at, was=was, now=now, change=change)


def _described(difference: Difference) -> Described:
    was, now, at = difference.was, difference.now, difference.offset or 0
    if difference.reason == "model_changed":  # Its name is in every table.
        return Described(Kind.SETTING, len(was), len(now), (masked_name(was), masked_name(now)))
    if difference.kind:
        return Described(difference.kind, len(was), len(now))
    change = describe_change(was, now, next(gaps(was, now), None))
    # A number or a date under a label such as `pin` or `born` is no counter and no clock.
    if change.values and masked_slice(now, at, at + 1, Mask()) == "*":
        return change._replace(values=None)
    return change


def _json_path(path: JsonPath) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")


@lru_cache(maxsize=1024)
def masked_name(name: str) -> str:
    """A cache key, a model's name or a setting."""
    return excerpt(name, 0, _LONGEST_NAME, Mask())


@lru_cache(maxsize=1024)
def file_name(path: Path) -> str:
    return "<stdin>" if path == STDIN else relative(path)


def place(origin: Origin) -> str:
    return f"{file_name(origin.path)}:{origin.line}"


def moment(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
