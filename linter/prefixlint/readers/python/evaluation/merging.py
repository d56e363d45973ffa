"""Joins what two branches leave behind into one value."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from prefixlint.model.values import (
    Choice,
    Condition,
    Const,
    Fields,
    Hole,
    Items,
    Lifetime,
    Text,
    Traits,
    Unknown,
    Value,
    string,
)
from prefixlint.providers.parameters import CACHE_PARAMETERS
from prefixlint.readers.python.evaluation.budget import MAX_ALTERNATIVES
from prefixlint.readers.python.evaluation.objects import (
    ABSENT,
    UNSET,
    EitherPlace,
    Splice,
    next_key,
)

T = TypeVar("T")
_PLAIN = (Text, Unknown, Const)
MERGED = "<merged>"  # Names a test that stands for too many others.
_FEW = 3
_MAX_SPLICED = 10  # Choices within one choice of a list. Past it, only the longer side is kept.


def leaves(value: Value) -> list[Value]:
    if value.width == 1:
        return [value]
    found: list[Value] = []
    waiting: list[Value] = [value]
    while waiting:
        each = waiting.pop()
        while isinstance(each, Choice):
            waiting.append(each.otherwise)
            each = each.then
        found.append(each)
    return found


def map_leaves(value: Value, change: Callable[[Value], Value]) -> Value:
    if not isinstance(value, Choice):
        return change(value)
    then, otherwise = map_leaves(value.then, change), map_leaves(value.otherwise, change)
    unchanged = then is value.then and otherwise is value.otherwise
    return value if unchanged else either(value.condition, then, otherwise)


def either(condition: Condition, then: Value, otherwise: Value) -> Value:
    """Lists and mappings stay two objects here, since each may yet be changed."""
    if type(then) is Choice and then.condition.key == condition.key:
        then = then.then
    if type(otherwise) is Choice and otherwise.condition.key == condition.key:
        otherwise = otherwise.otherwise
    if then is otherwise or otherwise is UNSET:
        return then
    if then is UNSET:
        return otherwise
    if type(then) is Text and type(otherwise) is Text:
        before, first, second, after = _split(then.parts, otherwise.parts)
        if before or after:
            if not first and not second:
                return then
            place = then.place
            middle = Choice(condition, Text(first, place), Text(second, place), place)
            return Text((*before, middle, *after), place)
    if type(then) is not Choice and type(otherwise) is not Choice and _equal(then, otherwise):
        return then
    return Choice(condition, then, otherwise, otherwise.place if then is ABSENT else then.place)


def _equal(one: Value, other: Value) -> bool:
    if isinstance(one, Const) and isinstance(other, Const):
        same = one.value == other.value and type(one.value) is type(other.value)
        return same and (one is ABSENT) == (other is ABSENT)
    if isinstance(one, Unknown) and isinstance(other, Unknown):
        return one.key == other.key and one.traits == other.traits
    return isinstance(one, Text) and len(one.parts) < 2 and string(one) == string(other) is not None


def either_contents(condition: Condition, then: Value, otherwise: Value) -> Value:
    """Two states of one list or mapping."""
    if isinstance(then, Items) and isinstance(otherwise, Items):
        before, first, second, after = _split(then.items, otherwise.items)
        too_many = any(islice(_nested(first + second), _MAX_SPLICED, None))
        if too_many or (not first and not second):
            return then if len(first) >= len(second) else otherwise
        middle = Splice(condition, Items(first, then.place), Items(second, then.place), then.place)
        return type(then)((*before, middle, *after), then.place)
    assert isinstance(then, Fields) and isinstance(otherwise, Fields)
    entries = {
        key: _either_entry(
            condition, then.entries.get(key, ABSENT), otherwise.entries.get(key, ABSENT)
        )
        for key in {**otherwise.entries, **then.entries}
    }
    keys = {**otherwise.keys, **then.keys}
    for key in CACHE_PARAMETERS:
        if otherwise.keys.get(key, keys.get(key)) is not keys.get(key):
            keys[key] = EitherPlace(condition, then.keys[key], otherwise.keys[key])
    return replace(then, entries=entries, keys=keys, rest=then.rest or otherwise.rest)


def drops_members(merged: Value, one: Value, other: Value) -> bool:
    """Whether the longer of two lists has had to stand for both."""
    if not isinstance(one, Items) or not isinstance(other, Items) or merged not in (one, other):
        return False
    return all(_split(one.items, other.items)[1:3])


def _either_entry(condition: Condition, then: Value, otherwise: Value) -> Value:
    if then is otherwise:
        return then
    joined = either(condition, then, otherwise)
    return joined if joined.width <= MAX_ALTERNATIVES else most_notable(joined)


def is_notable(value: Value | Hole) -> bool:
    """Whether a finding could rest on it: it changes, is in no order, or is private."""
    if isinstance(value, Text):
        return any(is_notable(part) for part in value.parts if isinstance(part, Hole))
    unknown = value.value if isinstance(value, Hole) else value
    if not isinstance(unknown, Unknown):
        return False
    traits = unknown.traits
    rare = traits.unordered or traits.edited or traits.secret or traits.personal
    return unknown.lifetime > Lifetime.UNKNOWN or bool(rare)


def most_notable(value: Value) -> Value:
    """A few of too many alternatives, under new conditions, and an unknown for the rest."""

    def rank(option: Value) -> tuple[bool, bool]:
        return isinstance(option, Unknown | Const), not is_notable(option)

    alike = {string(each) or each: each for each in leaves(value)}
    distinct, place = sorted(alike.values(), key=rank), value.place
    notable = [each for each in distinct if is_notable(each) or type(each) not in _PLAIN]
    picked: Value = Unknown(place, key=next_key())
    kept = notable[: MAX_ALTERNATIVES // 2] or distinct[:1]
    if len(distinct) <= _FEW:  # Only the ways to them were many.
        *kept, picked = distinct
    traits = Traits(about_model=_tests_model(value))
    for option in reversed(kept):
        subject = Unknown(place, name=MERGED, traits=traits, key=next_key())
        picked = either(Condition(subject, place), option, picked)
    return picked


def _tests_model(value: Value) -> bool:
    if not isinstance(value, Choice):
        return False
    test, subject = value.condition, value.condition.subject
    own = subject.traits.about_model and bool(
        test.equals or not subject.name or subject.name == MERGED
    )
    return own or _tests_model(value.then) or _tests_model(value.otherwise)


def _nested(items: Sequence[Value]) -> Iterator[Splice]:
    for item in items:
        if isinstance(item, Splice):
            yield item
            for side in (item.then, item.otherwise):
                yield from _nested(side.items if isinstance(side, Items) else ())


def _split(one: tuple[T, ...], other: tuple[T, ...]) -> tuple[tuple[T, ...], ...]:
    """The shared start, what each has in the middle, and the shared end."""
    limit = min(len(one), len(other))
    start = 0
    while start < limit and one[start] is other[start]:
        start += 1
    end = 0
    while end < limit - start and one[-1 - end] is other[-1 - end]:
        end += 1
    return (
        one[:start],
        one[start : len(one) - end],
        other[start : len(other) - end],
        one[len(one) - end :],
    )


def added_to(old: tuple[T, ...], new: tuple[T, ...]) -> tuple[tuple[T, ...], ...] | None:
    """What is before the addition, the addition and what is after, if `new` only adds to `old`."""
    before, removed, added, after = _split(old, new)
    return None if removed else (before, added, after)


def flattened(items: Sequence[Value]) -> Iterator[Value]:
    """Every member that a list may have, on any path."""
    for item in items:
        if isinstance(item, Splice):
            for side in (item.then, item.otherwise):
                assert isinstance(side, Items)
                yield from flattened(side.items)
        else:
            yield item


def or_else(value: Value, fallback: Value) -> Value:
    """The value, with the fallback on the paths where it is absent."""
    return map_leaves(value, lambda leaf: fallback if leaf is ABSENT else leaf)
