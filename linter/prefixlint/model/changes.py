"""Says what kind of difference two texts have, without repeating them."""

import re
from enum import Enum
from itertools import takewhile
from operator import eq
from string import digits
from typing import NamedTuple

from prefixlint.model.patterns import regex

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
# Only years that a clock can show: an earlier date is more likely someone's birthday.
_YEAR = r"20[2-9]\d"
_DATE = (
    rf"{_WEEKDAY}(?:{_YEAR}[-/][01]\d[-/][0-3]\d|[0-3]?\d[./][0-3]?\d[./]{_YEAR}"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?,? {_YEAR}|\d\d? {_MONTH} {_YEAR})"
)
_CLOCK = r"[0-2]?\d:[0-5]\d(?::[0-6]\d(?:[.,]\d{1,9})?)?(?: ?[ap]m\b|z|[+-]\d\d:?\d\d)?"
_TIME = regex(
    rf"(?<![\da-z])(?:{_DATE}(?:(?:t|,? (?:at )?){_CLOCK})?|{_CLOCK}"
    r"|(?P<unix>(?:1[6-9]|2[01])\d{8})(?:\d{3}){0,3}(?:\.\d{1,9})?)(?!\w|:\w)",
    re.IGNORECASE,
)
# One that stands alone, and not as a group in a phone number, a card number or an amount.
_COUNTER = regex(r"(?<![\w+])(?<![\d)][ .,-])(?<![a-zA-Z]-)(?:0|[1-9]\d{0,5})(?!\w|[ .,)-]{1,2}\d)")
_ID = regex(r"[A-Za-z0-9_-]{6,}")
_REACH = 64  # Characters on each side of a difference that may belong to its value.
_LARGEST_STEP = 10  # Of a counter. Numbers further apart may be codes, ages or amounts.
_LONGEST_GAP = 7 * 86_400  # Between two Unix times. Others may be account numbers.


class Kind(Enum):
    TIME = "a time"
    ID = "an id"
    COUNTER = "a counter"
    REORDERING = "a reordering"
    ROLE = "a role"
    SPACE = "white space"
    SETTING = "a setting"
    TEXT = "other text"


class Described(NamedTuple):
    """Nothing in it is private. Lengths are in characters."""

    kind: Kind
    was_length: int
    now_length: int
    values: tuple[str, str] | None = None  # Only of times and counters.

    def __str__(self) -> str:
        if self.values:
            return f"{self.kind.value}, {self.values[0]} then {self.values[1]}"
        was, now = self.was_length, self.now_length
        size = f"{now or was:,} character{'' if (now or was) == 1 else 's'}"
        if not was or not now:
            return f"{self.kind.value}, {size} {'added' if now else 'removed'}"
        return f"{self.kind.value}, {size}{'' if was == now else f' in place of {was:,}'}"


def describe_change(was: str, now: str, gap: tuple[slice, slice] | None = None) -> Described:
    """`gap` is the first stretch where they differ. Without it, equal ends are left out."""
    before, after = gap or (slice(0, len(was)), slice(0, len(now)))
    start = _equal_for(was[before], now[after])
    gone, new = was[before][start:], now[after][start:]
    if ending := _equal_for(gone[::-1], new[::-1]):
        gone, new = gone[:-ending], new[:-ending]
    start += after.start
    if not (gone + new).strip():
        return Described(Kind.SPACE, len(gone), len(new))
    value = changed_value(was, now, start)
    if not (value and value.kind is Kind.TIME) and _is_reordered(was, now):
        return Described(Kind.REORDERING, len(gone), len(new))
    return value or Described(Kind.TEXT, len(gone), len(new))


def changed_value(was: str, now: str, start: int) -> Described | None:
    """The time, counter or id that both texts have where they part, at `start`."""
    if not re.search(r"\d", now[max(start - _REACH, 0) : start + _REACH]):
        return None
    if found := _at(_TIME, was, now, start):
        first, second = (int(side["unix"] or 0) for side in found)
        if abs(first - second) <= _LONGEST_GAP:
            return _value(Kind.TIME, found)
    found = _at(_COUNTER, was, now, start)
    if found and abs(int(found[0][0]) - int(found[1][0])) <= _LARGEST_STEP:
        return _value(Kind.COUNTER, found)
    found = _at(_ID, was, now, start)
    if found and all(re.search(r"\d", side[0]) for side in found):
        return _value(Kind.ID, found)._replace(values=None)
    return None


def _at(pattern: re.Pattern[str], was: str, now: str, start: int) -> list[re.Match[str]] | None:
    sides = []
    for text in (was, now):
        near = pattern.finditer(text, max(start - _REACH, 0), start + 2 * _REACH)
        found = next((found for found in near if found.end() >= start), None)
        if found is None or found.start() > start:
            return None
        sides.append(found)
    return sides if sides[0][0] != sides[1][0] else None


def _value(kind: Kind, sides: list[re.Match[str]]) -> Described:
    was, now = (side[0] for side in sides)
    return Described(kind, len(was), len(now), (was, now))


def _is_reordered(was: str, now: str) -> bool:
    if len(was) != len(now) or any(was.count(digit) != now.count(digit) for digit in digits):
        return False
    before, after = re.findall(r"\w+", was), re.findall(r"\w+", now)
    return before != after and sorted(before) == sorted(after)


def _equal_for(was: str, now: str) -> int:
    return sum(takewhile(bool, map(eq, was, now)))
