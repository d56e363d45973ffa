"""Dicts whose keys or values may be only partly known."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.source import Place
from prefixlint.model.values import (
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
    Unknown,
    Value,
    string,
)
from prefixlint.readers.python.evaluation import classes, histories, subscripts
from prefixlint.readers.python.evaluation.budget import MAX_SAMPLES
from prefixlint.readers.python.evaluation.merging import (
    either,
    either_contents,
    leaves,
    or_else,
)
from prefixlint.readers.python.evaluation.objects import (
    ABSENT,
    NONE,
    UNSET,
    Call,
    Instance,
    TupleItems,
    Window,
)
from prefixlint.readers.python.evaluation.secrecy import concealed
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    derived,
    member_of,
    opaque,
    part_of,
    with_traits,
)
from prefixlint.readers.python.library import lists, texts

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_MAX_OPTIONS = 12
_DUMPS = frozenset({"model_dump", "dict", "to_dict", "_asdict", "as_dict"})


def _key_name(key: Value) -> str | None:
    return str(key.value) if isinstance(key, Const) else string(key)


def as_fields(m: Machine, value: Value) -> Fields:
    """The entries of a mapping. Those of a choice of mappings are choices."""
    contents = m.view(value)
    if isinstance(contents, Choice):
        joined = either_contents(
            contents.condition, as_fields(m, contents.then), as_fields(m, contents.otherwise)
        )
        assert isinstance(joined, Fields)
        return joined
    if isinstance(value, Instance):
        names = [name for cls in reversed(classes.lineage(m, value.cls)) for name in cls.fields]
        entries = {name: m.attribute(value, name, value.place) for name in names}
        given = {name: entry.place for name, entry in entries.items() if entry is not NONE}
        given |= value.arguments.keywords.keys if value.arguments else {}
        unseen = None if names else Run(opaque(m, value.place), (), value.place)
        return Fields(entries, given, value.place, unseen)
    if isinstance(contents, Fields) and not isinstance(contents, Instance):
        return contents
    made = Fields({}, {}, value.place)
    for pair in () if isinstance(contents, Const) else lists.members(m, value, value.place):
        if isinstance(pair, Items):
            key, entry = (subscripts.item_at(m, pair, index, pair.place) for index in (0, 1))
            put(m, made, key, entry, pair.place)
        else:
            source = pair.source if isinstance(pair, Run) else derived(m, [pair], value.place)
            made.rest = Run(source, (), value.place)
    return made


def absorb(m: Machine, made: Fields, other: Value) -> None:
    """Adds another mapping's entries to one that is still being built."""
    fields = as_fields(m, other)
    for key, entry in fields.entries.items():
        value = or_else(m.narrow(entry), made.entries.get(key, ABSENT))
        if value is not ABSENT:
            made.entries[key] = value
    made.keys.update(fields.keys)
    made.rest = made.rest or fields.rest


def put(m: Machine, made: Fields, key: Value, value: Value, place: Place) -> None:
    name = _key_name(m.narrow(key))
    if name is not None:
        made.entries[name], made.keys[name] = value, place
    elif made.rest:
        made.rest = replace(made.rest, items=(*made.rest.items, value)[:MAX_SAMPLES])
    else:
        made.rest = Run(derived(m, [key], place), (value,), place)


def merged(m: Machine, mappings: Sequence[Value], place: Place) -> Fields:
    made = m.own(Fields({}, {}, place))
    for mapping in mappings:
        absorb(m, made, mapping)
    return made


def from_arguments(m: Machine, call: Call) -> Fields:
    """What `dict` makes of the call's arguments."""
    return merged(m, [*call.args, call.keywords], call.place)


def _revised(m: Machine, owner: Value) -> Fields | None:
    """A copy of the contents, which are from now on the mapping's, for the caller to change."""
    owner = m.identity(owner)
    if isinstance(owner, Unknown):
        owner = m.adopt(owner, as_list=False)
    contents = m.view(owner)
    if not isinstance(contents, Fields):
        return None
    m.spend(len(contents.entries) // 50)
    copy = replace(contents, entries=dict(contents.entries), keys=dict(contents.keys))
    m.write(m.heap, owner, copy)
    return copy


def store(m: Machine, owner: Value, key: Value, value: Value, place: Place) -> Value:
    if contents := _revised(m, owner):
        put(m, contents, key, value, place)
        m.recorder.saw_mapping(contents)
    return NONE


def get(m: Machine, owner: Value, key: Value, default: Value | None, place: Place) -> Value:
    contents, name = m.view(owner), _key_name(key)
    if isinstance(contents, Unknown):
        return _of_unknown(m, contents, key, default, place)
    if not isinstance(contents, Fields):
        return derived(m, [contents, key], place)
    if name is None:
        return _by_unknown_key(m, contents, key, default, place)
    value = concealed(m.narrow(contents.entries.get(name, ABSENT)), name)
    if ABSENT not in leaves(value):
        return value
    if contents.rest:
        missing = _of_rest(m, contents.rest, key, default, place)
    else:
        missing = default or (opaque(m, place, name) if value is ABSENT else UNSET)
    return or_else(value, missing)


def get_named(m: Machine, owner: Value, name: str, place: Place) -> Value:
    """The entry that a template's placeholder asks for."""
    return get(m, owner, texts.literal(name, place), None, place)


def _of_unknown(
    m: Machine, mapping: Unknown, key: Value, default: Value | None, place: Place
) -> Value:
    name = _key_name(key)
    if name is not None:
        found = part_of(mapping, name, place)
    else:
        found = member_of(mapping, key.key if isinstance(key, Unknown) else id(key))
        found.traits = found.traits._replace(
            thread=mapping.traits.thread, edited=mapping.traits.edited
        )
    if isinstance(default, Window):
        found = _sliding(found, default)
    if isinstance(default, Items) and default.items and histories.are_turns(m, default.items):
        history = altered(found, lifetime=Lifetime.CALL, cause=Cause.HISTORY)
        return m.stand_in(history, Items((*default.items, Run(history, (), place)), place))
    if default is None or not string(default) or found.lifetime > Lifetime.UNKNOWN:
        return found
    return either(Condition(found, place), found, concealed(default, name or ""))


def _of_rest(m: Machine, rest: Run, key: Value, default: Value | None, place: Place) -> Value:
    source, shown = rest.source, rest.items[0] if rest.items else None
    contents = m.view(shown) if shown else None
    if isinstance(contents, Window) and _key_name(key) is None:
        return _of_unknown(m, _sliding(source, contents), key, _opening(m, contents), place)
    if isinstance(contents, Items) and (
        histories.is_history(source) or histories.are_turns(m, contents.items)
    ):
        history = altered(source, lifetime=Lifetime.CALL, cause=Cause.HISTORY)
        return _of_unknown(m, history, key, _opening(m, contents), place)
    if shown and isinstance(contents, Fields) and _key_name(key) is None:
        return shown
    return _of_unknown(m, source, key, default, place)


def _sliding(turns: Unknown, window: Window) -> Unknown:
    return with_traits(turns, edited=Edited(Edit.SLIDES, window.place))


def _opening(m: Machine, turns: Items) -> Items:
    """The system message that each conversation in a mapping of them starts with."""
    first = m.view(turns.items[0]) if turns.items else None
    is_system = isinstance(first, Fields) and string(first.get("role")) in SYSTEM_ROLES
    return Items(turns.items[:1] if is_system else (), turns.place)


def _by_unknown_key(
    m: Machine, contents: Fields, key: Value, default: Value | None, place: Place
) -> Value:
    if contents.rest and not contents.entries:
        return _of_rest(m, contents.rest, key, default, place)
    subject = key if isinstance(key, Unknown) else derived(m, [key], place)
    options = [(name, entry) for name, entry in contents.entries.items() if entry is not ABSENT]
    if not options:
        return default or opaque(m, place)
    has_others = contents.rest or len(options) > _MAX_OPTIONS
    picked = default or (opaque(m, place) if has_others else options.pop()[1])
    for name, entry in reversed(options[:_MAX_OPTIONS]):
        picked = either(Condition(subject, place, repr(name)), entry, picked)
    return m.narrow(picked)


def call(m: Machine, owner: Value, name: str, call: Call) -> Value | None:
    contents, place = m.view(owner), call.place
    if not isinstance(contents, Fields):  # A value out of sight that was first used as a list.
        return None
    key, default = call.argument(0), call.argument(1, "default")
    match name:
        case "get" if key:
            return m.each(
                texts.spread(key), lambda each: get(m, owner, each, default or NONE, place)
            )
        case "setdefault" if key:
            value = get(m, owner, key, default or NONE, place)
            store(m, owner, key, value, call.first_place or place)
            return value
        case "pop" if key:
            value = get(m, owner, key, default or NONE, place)
            if (gone := _key_name(key)) in contents.entries and (revised := _revised(m, owner)):
                del revised.entries[gone]
            return value
        case "update" | "clear":
            if revised := _revised(m, owner):
                for other in (*call.args, call.keywords):
                    absorb(m, revised, other)
                revised.entries = revised.entries if name == "update" else {}
                m.recorder.saw_mapping(revised)
            return NONE
        case "copy":
            return merged(m, [owner, *filter(None, [call.keywords.get("update")])], contents.place)
        case "keys":
            return m.new_list(lists.entries_of(m, contents, lambda key, _: key, place), place)
        case "values":
            return m.new_list(lists.entries_of(m, contents, _value, place), place)
        case "items":
            pairs = lists.entries_of(
                m, contents, lambda key, value: TupleItems((key, _value(key, value)), place), place
            )
            return m.new_list(pairs, place)
    return None


def _value(key: Value, value: Value) -> Value:
    return concealed(value, string(key) or "")


def object_method(m: Machine, owner: Value, name: str, call: Call) -> Value | None:
    """What dataclasses and Pydantic give to an object."""
    if name in _DUMPS or name == "model_copy":
        return merged(m, [owner, *filter(None, [call.keywords.get("update")])], owner.place)
    return None
