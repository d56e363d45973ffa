"""A replay's results as masked text, for every format."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from prefixlint.model.layout import JsonPath
from prefixlint.project.discovery import STDIN
from prefixlint.replay.logs import Origin
from prefixlint.replay.misses import Miss
from prefixlint.reports.display import Mask, relative
from prefixlint.reports.excerpts import excerpt

_BEFORE, _AFTER = 24, 40  # Characters around a difference.
_LONGEST_NAME = 80


class Shown(NamedTuple):
    reason: str
    detail: str
    lost_tokens: int
    compared_with: Origin | None
    path: str | None = None
    offset: int | None = None
    was: str | None = None
    now: str | None = None


def show_miss(miss: Miss) -> Shown:
    shown = Shown(miss.reason, miss.detail, miss.lost_tokens, miss.compared_with)
    if (difference := miss.difference) is None:
        return shown
    at = difference.offset
    was, now = (
        masked_name(text) if at is None else excerpt(text, at - _BEFORE, at + _AFTER, Mask())
        for text in (difference.was, difference.now)
    )
    return shown._replace(path=_json_path(difference.path), offset=at, was=was, now=now)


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
