"""Sorting, and the calls that leave an order open."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from prefixlint.model.values import (
    GENERATED,
    Cause,
    Choice,
    Disorder,
    Items,
    Lifetime,
    Run,
    Unordered,
    Value,
)
from prefixlint.readers.python.evaluation.objects import NONE, Call, call_with, is_open
from prefixlint.readers.python.evaluation.repetition import samples
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    derived,
    member_of,
    unexplained,
    with_traits,
)
from prefixlint.readers.python.library import lists
from prefixlint.readers.python.library.constants import UNKNOWN, as_data

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_MAX_SORTED = 64


def in_order(m: Machine, collection: Value, call: Call) -> tuple[Value, ...]:
    place = call.place
    items = tuple(lists.unpacked(lists.members(m, collection, place)))
    key, selection = call.keywords.get("key"), lists.some_of(m, items, place)
    spelled_out = len(items) <= _MAX_SORTED and not any(map(is_open, items))
    judged = items if spelled_out else selection.items[:1] or (member_of(selection.source),)
    keys = [m.invoke(key, call_with(place, item)) if key else item for item in judged]
    data = [as_data(m, each) for each in keys]
    reverse = as_data(m, call.keywords.get("reverse") or NONE)
    if spelled_out and reverse is not UNKNOWN and not any(each is UNKNOWN for each in data):
        with suppress(TypeError):
            order = sorted(range(len(items)), key=data.__getitem__, reverse=bool(reverse))
            return tuple(items[index] for index in order)
    source = with_traits(selection.source, unordered=None)
    tested = [each.condition.subject for each in keys if isinstance(each, Choice)]
    ranking = derived(m, [*keys, *tested], place)
    per_call = ranking.lifetime is Lifetime.CALL or ranking.cause is Cause.PARAMETER
    if key and per_call and derived(m, items, place).lifetime is not Lifetime.CALL:
        source = with_traits(
            altered(ranking, name=source.name),
            unordered=Unordered(Disorder.RANKING, ranking.place, place),
        )
    return (Run(source, samples(selection.items), place),)


def unordered_list(m: Machine, kind: Disorder, call: Call, items: tuple[Value, ...] = ()) -> Items:
    place = call.place
    selection = lists.some_of(m, items, place)
    given = [*call.values, *filter(None, [call.receiver])]
    is_whole = items and kind is not Disorder.FILE_SYSTEM  # A folder may gain files.
    source = selection.source if is_whole else derived(m, given, place)
    if kind is Disorder.FILE_SYSTEM and source.cause in GENERATED:
        source = unexplained(source)
    on_disk = kind is Disorder.FILE_SYSTEM and source.lifetime is Lifetime.UNKNOWN
    lifetime = Lifetime.PROCESS if on_disk else max(source.lifetime, Lifetime.PROCESS)
    source = altered(source, place=place, lifetime=lifetime)
    source = with_traits(source, unordered=Unordered(kind, place, place))
    return m.new_list([Run(source, selection.items, place)], place)


def shuffle(m: Machine, call: Call) -> Value:
    if owner := call.argument(0):
        shuffled = unordered_list(m, Disorder.SHUFFLE, call, lists.members(m, owner, call.place))

        def reorder(each: Value) -> Value:
            lists.set_items(m, each, shuffled.items)
            return NONE

        m.each(owner, reorder)
    return NONE
