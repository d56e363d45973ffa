"""Lists, tuples and sets whose members may be only partly known."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import (
    Choice,
    Condition,
    Const,
    Disorder,
    Fields,
    Items,
    Lifetime,
    Run,
    Text,
    Unknown,
    Unordered,
    Value,
    field,
    samples_of,
    string,
    text_of,
)
from prefixlint.readers.python.evaluation import classes, histories
from prefixlint.readers.python.evaluation.budget import MAX_PARTS, MAX_SAMPLES
from prefixlint.readers.python.evaluation.merging import either, either_contents, flattened, leaves
from prefixlint.readers.python.evaluation.objects import (
    ABSENT,
    Definition,
    Instance,
    SetItems,
    Splice,
    call_with,
    is_open,
    next_key,
)
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    derived,
    member_of,
    opaque,
    unexplained,
    with_traits,
)

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

Maker = Callable[[Value, Value], Value]  # From a mapping's key and value, to what is iterated.


def samples(items: Iterable[Value]) -> tuple[Value, ...]:
    """With each run replaced by the members that it shows."""
    return tuple(each for item in items for each in samples_of(item))


def unpacked(items: Iterable[Value]) -> Iterator[Value]:
    """With each run whose members are all known replaced by them."""
    for item in items:
        yield from item.items if isinstance(item, Run) and item.exact else [item]


def members(m: Machine, value: Value, place: Place) -> tuple[Value, ...]:
    """What iterating over a value at `place` yields."""
    contents = m.view(value)
    match contents:
        case SetItems():
            return _set_members(m, contents, place)
        case Items():
            return tuple(
                [_iterated(item, place) if type(item) is Run else item for item in contents.items]
            )
        case Choice():
            sides = (
                Items(members(m, side, place), place)
                for side in (contents.then, contents.otherwise)
            )
            joined = either_contents(contents.condition, *sides)
            assert isinstance(joined, Items)
            return joined.items
        case Unknown():
            return (_iterated(Run(contents, (), place), place),)
        case Instance() if classes.member(m, contents.cls, "__iter__"):
            items = m.call_method(value, "__iter__", call_with(place))
            return () if isinstance(items, Instance) else members(m, items, place)
        case Fields() if not isinstance(contents, Instance):
            return entries_of(m, contents, lambda key, _: key, place)
        case Definition() if classes.is_enum(m, contents.cls):
            enum = contents.cls
            values = (classes.own_member(m, enum, name) for name in enum.attributes)
            return tuple(filter(None, values))
        case Const():
            return ()
    return (Run(derived(m, [contents], place), (), place),)


def members_here(m: Machine, value: Value, place: Place) -> tuple[Value, ...]:
    """A collection that another function made enters a prompt where it is written out."""
    function = m.frame.function or (m.frame.outer and m.frame.outer.function)
    return tuple(
        replace(item, place=place)
        if type(item) is Run
        and function
        and not function.holds(item.place)
        and not histories.is_history(item)
        else item
        for item in members(m, value, place)
    )


def _iterated(run: Run, place: Place) -> Run:
    unordered = run.source.traits.unordered
    if unordered and unordered.iterated is None:
        source = with_traits(run.source, unordered=unordered._replace(iterated=place))
        return replace(run, source=source)
    return run


def _set_members(m: Machine, contents: SetItems, place: Place) -> tuple[Value, ...]:
    items = tuple(flattened(contents.items))
    runs = [item for item in items if isinstance(item, Run)]
    if not runs and (len(items) < 2 or all(isinstance(item, Const) for item in items)):
        return contents.items
    source = derived(m, items, contents.place, modelled=True)
    source.lifetime = max(source.lifetime, Lifetime.PROCESS)
    shown = samples(items)
    strings = bool(shown) and not runs and all(isinstance(item, Text) for item in shown)
    source.traits = source.traits._replace(
        unordered=Unordered(Disorder.SET, contents.place, place, strings)
    )
    return (Run(source, shown if not runs else shown[:MAX_SAMPLES], place, exact=not runs),)


def entries_of(m: Machine, fields: Fields, make: Maker, place: Place) -> tuple[Value, ...]:
    items: list[Value] = []
    for key, entry in fields.entries.items():
        items += _present(m.narrow(entry), text_of(key, fields.keys.get(key, place)), make)
    if rest := fields.rest:
        unknown_key = member_of(rest.source, "key")
        shown = tuple(make(unknown_key, value) for value in rest.items or (member_of(rest.source),))
        items.append(_iterated(Run(rest.source, shown, place), place))
    return tuple(items)


def _present(entry: Value, key: Value, make: Maker) -> tuple[Value, ...]:
    if isinstance(entry, Choice) and ABSENT in leaves(entry):
        then, otherwise = (
            Items(_present(side, key, make), key.place) for side in (entry.then, entry.otherwise)
        )
        return (Splice(entry.condition, then, otherwise, key.place),)
    return () if entry is ABSENT else (make(key, entry),)


def new_set(m: Machine, items: Iterable[Value], place: Place) -> Items:
    return m.own(SetItems(distinct(items), place))


def distinct(items: Iterable[Value]) -> tuple[Value, ...]:
    return tuple({key_of(item): item for item in unpacked(items)}.values())


def key_of(item: Value) -> object:
    if isinstance(item, Const):
        return item.value
    known = string(item)
    return id(item) if known is None else known


def bounded(m: Machine, made: Items) -> Value:
    return m.own(made) if len(made.items) <= MAX_PARTS else opaque(m, made.place)


def set_items(m: Machine, owner: Value, items: Sequence[Value]) -> None:
    owner = m.identity(owner)
    if isinstance(owner, Unknown):
        owner = m.adopt(owner, as_list=True)
    if isinstance(owner, Items):
        m.spend(len(items) // 50)
        if len(items) > MAX_PARTS:
            items = [Run(opaque(m, owner.place), (), owner.place)]
        m.write(m.heap, owner, type(owner)(tuple(items), owner.place))


def contents_of(m: Machine, owner: Value) -> tuple[Value, ...]:
    contents = m.view(owner)
    if isinstance(contents, Items):
        return contents.items
    return members(m, owner, getattr(owner, "used", None) or owner.place)


def append(m: Machine, owner: Value, items: Sequence[Value]) -> None:
    set_items(m, owner, (*contents_of(m, owner), *items))


def replace_item(m: Machine, owner: Value, index: int | None, value: Value) -> None:
    items = list(contents_of(m, owner))
    if index is None or not -len(items) <= index < len(items):
        m.recorder.lose(owner)
    elif isinstance(items[index], Run):
        # The first or the last member of a run is now in sight, beside the others.
        items.insert(index if index >= 0 else len(items) + index + 1, value)
    else:
        items[index] = value
    set_items(m, owner, items)


def both_ways(items: tuple[Value, ...], index: int) -> list[tuple[Value, ...]]:
    splice = items[index]
    assert isinstance(splice, Splice)
    assert isinstance(splice.then, Items) and isinstance(splice.otherwise, Items)
    return [
        (*items[:index], *side.items, *items[index + 1 :])
        for side in (splice.then, splice.otherwise)
    ]


def sample_of(m: Machine, run: Run, index: int) -> Value:
    shown = [item for item in flattened(run.items) if not isinstance(item, Run)]
    if index == -1 and histories.is_history(run):  # A request ends with the user's turn.
        asked = [each for each in shown if string(field(m.view(each), "role")) == "user"]
        shown = asked or shown
    structured = shown and isinstance(m.view(shown[0]), Fields | Items)
    return shown[0 if index >= 0 else -1] if structured else member_of(run.source, index)


def any_member(m: Machine, contents: Items, key: Value, place: Place) -> Value:
    """A member that is picked by an unknown index. Among a few literals, that is a choice."""
    options = list(flattened(contents.items))
    if any(map(is_open, options)):
        return derived(m, [contents], place)
    if not 0 < len(options) <= MAX_SAMPLES:
        return one_of(m, contents.items, place)
    picked, subject = options[-1], derived(m, [key], place)
    for option in reversed(options[:-1]):
        picked = either(Condition(altered(subject, key=next_key()), place), option, picked)
    return picked


def some_of(m: Machine, items: Sequence[Value], place: Place) -> Run:
    """An unknown selection of these members."""
    shown = list(flattened(items))
    runs = [item for item in shown if isinstance(item, Run)]
    if runs:
        source = max(
            (run.source for run in runs),
            key=lambda source: (source.traits.thread is not None, source.lifetime),
        )
        return Run(source, runs[0].items, runs[0].place)
    source = derived(m, shown, place, modelled=True)
    # Turns and blocks show their own changing values, which do not stand ahead of them all.
    are_blocks = all(isinstance(m.view(item), Fields) for item in shown)
    return Run(unexplained(source) if are_blocks else source, tuple(shown[:MAX_SAMPLES]), place)


def one_of(m: Machine, items: Sequence[Value], place: Place) -> Unknown:
    """An unknown member. Of several turns it may well be the one that never changes."""
    picked = derived(m, items, place)
    has_turns = any(histories.shows_message(m, item) for item in flattened(items))
    # Nor do the parameters that the others are made of say anything of it.
    return Unknown(place, key=picked.key) if has_turns else picked


def between(
    m: Machine, items: tuple[Value, ...], start: int | None, stop: int | None, place: Place
) -> tuple[Value, ...]:
    """A slice. A run that the cut falls inside stays, since it has any number of members."""
    open_at = [index for index, item in enumerate(items) if is_open(item)]
    if not open_at:
        return items[start:stop]
    # How many members are spelled out before the first open stretch, and after the last.
    head, tail = open_at[0], len(items) - 1 - open_at[-1]
    starts_inside = start is not None and not -tail <= start <= head
    stops_inside = stop is not None and not -tail <= stop <= head
    part = items[head if starts_inside else start : len(items) - tail if stops_inside else stop]
    if (starts_inside or stops_inside) and any(isinstance(item, Splice) for item in part):
        return (some_of(m, part, place),)
    return part
