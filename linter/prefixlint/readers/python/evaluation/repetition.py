"""From what one round of a loop changes, to what any number of rounds would."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import (
    GENERATED,
    LATER_ROUND,
    Cause,
    Choice,
    Condition,
    Const,
    Edit,
    Edited,
    Fields,
    Items,
    Lifetime,
    Run,
    Text,
    Traits,
    Unknown,
    Value,
    field,
    string,
)
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.budget import MAX_SAMPLES
from prefixlint.readers.python.evaluation.merging import (
    added_to,
    either,
    either_contents,
    flattened,
    leaves,
    map_leaves,
    or_else,
)
from prefixlint.readers.python.evaluation.objects import (
    ABSENT,
    UNSET,
    Instance,
    Splice,
    Window,
    next_key,
)
from prefixlint.readers.python.evaluation.state import Change
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    born,
    derived,
    opaque,
    unexplained,
    unknowns_in,
    with_traits,
)
from prefixlint.readers.python.library import lists, texts
from prefixlint.readers.python.sites.freezing import freeze, remap

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


def after_rounds(m: Machine, change: Change, run: Run) -> Value:
    """For a loop that sends nothing: what it adds is as steady as what it runs over."""
    if change.old is UNSET:
        return change.new
    source = altered(run.source, key=run.source.key if histories.is_history(run) else next_key())
    rounds = Run(source, run.items, run.place, run.exact)
    return _generalised(m, change.old, change.new, rounds, change.scope is m.heap)


def _generalised(m: Machine, old: Value, new: Value, run: Run, in_place: bool) -> Value:
    if old is new or old is UNSET:
        return new
    before, after = (old, new) if in_place else (m.view(old), m.view(new))
    if isinstance(before, Items) and isinstance(after, Items):
        grown = _generalised_items(m, before, after, run)
        if grown is None:
            return new
        return grown if in_place else m.own(grown)
    if isinstance(before, Fields) and isinstance(after, Fields) and in_place:
        return _generalised_fields(m, before, after, run)
    if isinstance(after, Text | Choice) and (text := _grown_text(before, after, run)):
        return text
    if is_number(before):
        return derived(m, [run.source, new], run.place, modelled=True)
    any_rounds = altered(run.source, key=next_key(), traits=Traits(), cause=Cause.OPAQUE)
    return either(Condition(any_rounds, run.place), new, old)


def _generalised_items(m: Machine, old: Items, new: Items, run: Run) -> Items | None:
    """The list with a run in the place of what one round added, if the round only added."""
    grown = added_to(old.items, new.items)
    if grown is None:
        return None
    head, added, tail = grown
    source = run.source
    if histories.is_history(run):
        edit = histories.edit_in_copy(m, run, Items(added, run.place))
        source = with_traits(source, edited=edit) if edit else source
        if any(isinstance(item, Splice) for item in added) or len(added) < len(run.items):
            source = with_traits(source, filtered=True)
    if not run.exact and len(list(flattened(added))) > MAX_SAMPLES:
        added = samples(added)
    rounds = [Run(source, added, run.place, run.exact)] if added else []
    return type(new)((*head, *rounds, *tail), new.place)


def _generalised_fields(m: Machine, old: Fields, new: Fields, run: Run) -> Value:
    entries = {
        key: _generalised(m, old.entries.get(key, UNSET), entry, run, False)
        for key, entry in new.entries.items()
    }
    keeps_order = run.source.traits.unordered is None or new.entries.keys() <= old.entries.keys()
    if isinstance(new, Instance) or (new.rest is old.rest and keeps_order):
        return replace(new, entries=entries)
    rest = replace(run, items=new.rest.items if new.rest else ())
    if old.rest:  # The keys may all be there, and then they keep their order.
        rest.source = with_traits(rest.source, unordered=old.rest.source.traits.unordered)
    return replace(new, entries=entries, rest=rest)


def _grown_text(old: Value, new: Value, run: Run) -> Value | None:
    if not isinstance(old, Text):
        return None
    if isinstance(new, Text) and (grown := added_to(old.parts, new.parts)):
        head, added, tail = grown
    elif not any(getattr(part, "text", True) for part in old.parts):
        head, added, tail = (), new.parts if isinstance(new, Text) else (), ()
    else:
        return None
    return Text((*head, *texts.listing(run.as_hole(), added), *tail), old.place)


def before_a_later_round(m: Machine, change: Change, began: int, place: Place) -> Value:
    """For a loop that sends: its lists of turns are histories, and the rest changes per call."""
    old, new = change.old, change.new
    if isinstance(old, Instance) and isinstance(new, Instance):
        # What its constructor gave an attribute is kept apart, until that is assigned to.
        first = {name: each for name in new.entries if (each := m.once.get((change.key, name)))}
        filled = {name: or_else(new.entries[name], each) for name, each in first.items()}
        old, new = (
            replace(old, entries=first | old.entries),
            replace(new, entries=new.entries | filled),
        )
    return _widened(m, old, new, began, place, change.scope is m.heap)


def _widened(m: Machine, old: Value, new: Value, began: int, place: Place, in_place: bool) -> Value:
    if old is new or old is UNSET:
        return new
    later = Condition(altered(born(m, place, Cause.COUNTER), name=LATER_ROUND), place)
    before, after = (old, new) if in_place else (m.view(old), m.view(new))
    if isinstance(before, Items) or (histories.is_history(before) and not in_place):
        if grown := _grown_list(m, before, lists.members(m, after, place), began, place):
            return grown if in_place else m.own(grown)
        if in_place:
            return either_contents(later, new, old)
    if isinstance(before, Fields) and isinstance(after, Fields) and in_place:
        entries = {
            key: _widened(m, before.entries.get(key, UNSET), entry, began, place, False)
            for key, entry in after.entries.items()
        }
        removed = (key for key in before.entries if key not in entries)
        entries |= {key: either(later, ABSENT, before.entries[key]) for key in removed}
        return replace(after, entries=entries)
    growing = Run(with_traits(born(m, place, Cause.REPLY), kept=True), (), place)
    if (
        type(after) is Text
        and type(before) is Text
        and (parts := added_to(before.parts, after.parts))
    ):
        head, added, tail = parts
        if all(isinstance(part, Choice) for part in added):  # As on a user's rare command.
            return Text((*head, opaque(m, place).as_hole(), *tail), old.place)
        return _grown_text(before, after, growing) or new
    if is_number(before) and _counts(new):
        return born(m, place, Cause.COUNTER)
    if (earlier := set(leaves(old))) < set(leaves(new)):  # As when only a user's command sets it.
        new = map_leaves(new, lambda each: each if each in earlier else _made_rarely(m, each))
    return either(later, new, old)


def _made_rarely(m: Machine, value: Value) -> Value:
    def slowed(each: Unknown) -> Unknown:
        is_new = each.lifetime is Lifetime.CALL and each.cause in (*GENERATED, Cause.LOOKUP)
        return altered(each, lifetime=Lifetime.SESSION) if is_new else each

    if isinstance(value, Unknown) and value.cause is Cause.INPUT:
        return unexplained(value)  # A setting that the user types.
    is_text = isinstance(value, Text) or (type(value) is Fields and "role" in value.entries)
    return remap(freeze(m, value), slowed) if is_text else value


def is_number(value: Value) -> bool:
    return isinstance(value, Const) and type(value.value) in (int, float)


def _counts(value: Value) -> bool:
    """Whether it is a number, or a choice of two."""
    options = leaves(value)
    numeric = all(isinstance(option, Unknown) or is_number(option) for option in options)
    return numeric and len(options) <= 2


def _grown_list(
    m: Machine, old: Value, new: Sequence[Value], began: int, place: Place
) -> Items | None:
    had = lists.members(m, old, place)
    known = {id(item) for item in flattened(had)}
    fresh = [item for item in flattened(new) if id(item) not in known]
    added = [item for item in fresh if not histories.is_history(item)]
    if not fresh:
        return None
    turns = histories.are_turns(m, added) or any(map(histories.is_history, flattened(had)))
    if not turns and any(isinstance(m.view(item), Fields) for item in added):
        return None  # Tools, say, which are then a choice between two lists.
    source = born(m, place, Cause.HISTORY if turns else Cause.LOOP_ITEM)
    source.epoch = began
    edits = [item.source.traits.edited for item in fresh if isinstance(item, Run)]
    window = Edited(Edit.SLIDES, old.place) if isinstance(old, Window) else None
    source.traits = Traits(edited=next(filter(None, edits), window), thread=m.thread_at(old.place))
    contents = old if isinstance(old, Items) else Items(had, place)
    if _takes_typed_turns(m, added):  # What was cut ahead of the whole conversation is cut once.
        resumed = histories.changed(m, contents, lambda each: with_traits(each, edited=None))
        contents = resumed if isinstance(resumed, Items) else contents
    return with_history(contents, Run(source, samples(added), place))


def _takes_typed_turns(m: Machine, added: Sequence[Value]) -> bool:
    said = (each for each in added if string(field(m.view(each), "role")) == "user")
    typed = (each for each in unknowns_in(m, said) if each.cause is Cause.INPUT)
    return any(not each.parameters for each in typed)


def samples(items: Sequence[Value]) -> tuple[Value, ...]:
    shown = (
        each
        for item in flattened(items)
        for each in (samples(item.items) if isinstance(item, Run) else [item])
    )
    return tuple(shown)[:MAX_SAMPLES]


def with_history(contents: Items, run: Run) -> Items:
    """A list that already ends in a history goes on with that one."""
    items = contents.items
    first = next((index for index, item in enumerate(items) if histories.is_history(item)), None)
    ends_in_history = first == len(items) - 1
    if ends_in_history and histories.is_history(run) and isinstance(earlier := items[-1], Run):
        edit = earlier.source.traits.edited or run.source.traits.edited
        source = with_traits(earlier.source, edited=edit)
        items, run = items[:-1], replace(earlier, source=source, items=earlier.items or run.items)
    return type(contents)((*items, run), contents.place)
