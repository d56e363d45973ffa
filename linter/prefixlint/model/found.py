"""A private value found in text."""

from collections.abc import Iterable
from typing import NamedTuple


class Found(NamedTuple):
    kind: str
    start: int
    end: int


def apart(found: Iterable[Found]) -> list[Found]:
    """In order. Of values that overlap, the first and longest stays."""
    kept: list[Found] = []
    for value in sorted(found, key=lambda value: (value.start, -value.end, value.kind)):
        if not kept or value.start >= kept[-1].end:
            kept.append(value)
    return kept
