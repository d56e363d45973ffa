"""Copies a value as it is now, into the plain values that a request is made of."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from prefixlint.model.values import (
    Choice,
    Const,
    Fields,
    Hole,
    Items,
    Part,
    Run,
    Text,
    Unknown,
    Value,
    string,
    text_of,
)
from prefixlint.providers.markers import MARKER_KEYS
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.objects import (
    Definition,
    External,
    Instance,
    SetItems,
    Splice,
    Window,
)
from prefixlint.readers.python.evaluation.unknowns import altered, derived, member_of, opaque
from prefixlint.readers.python.library import lists

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_MAX_DEPTH = 40
_MAX_VALUES = 20_000
_VALUES_PER_STEP = 4
_MANY_PARTS = 40  # The choices of a text with so many are not remapped.
_TEXT_DEPTH = 4  # What a text counts for against the depth.


def freeze(m: Machine, value: Value, visited: set[Value] | None = None) -> Value:
    remaining = _MAX_VALUES
    done: dict[Value, Value] = {}  # Branches share their parts.

    def frozen(each: Value, depth: int) -> Value:
        if isinstance(each, Text | Const):
            return each
        if each not in done:
            done[each] = copy(each, depth)
        return done[each]

    def copy(each: Value, depth: int) -> Value:
        nonlocal remaining
        remaining -= 1
        if isinstance(each, Splice):
            then, otherwise = (
                Items(tuple(frozen(item, depth) for item in lists.contents_of(m, side)), each.place)
                for side in (each.then, each.otherwise)
            )
            return Splice(each.condition, then, otherwise, each.place)
        if depth > _MAX_DEPTH or remaining < 0:
            return opaque(m, each.place)
        if isinstance(each, Choice):
            holds = m.decisions.of(each.condition)
            if holds is not None:
                return frozen(each.then if holds else each.otherwise, depth)
            one, other = frozen(each.then, depth + 1), frozen(each.otherwise, depth + 1)
            return replace(each, then=one, otherwise=other)
        if isinstance(each, Run):
            return replace(each, items=tuple(frozen(item, depth + 1) for item in each.items))
        if visited is not None:
            visited.add(m.identity(each))
        contents = _message(m, each) if isinstance(each, Instance) else m.view(each)
        if isinstance(contents, Items):
            is_set = isinstance(contents, SetItems)
            items = lists.members(m, each, each.place) if is_set else contents.items
            kind = Window if isinstance(contents, Window) else Items
            return kind(tuple(frozen(item, depth + 1) for item in items), contents.place)
        if isinstance(contents, Fields):
            # A marker on a turn's last block is not inside a result that has the same content.
            is_result = string(contents.get("type")) == "tool_result"
            entries = {
                key: entry if is_result and type(entry) is Unknown else frozen(entry, depth + 1)
                for key, entry in contents.entries.items()
            }
            rest = contents.rest and frozen(contents.rest, depth + 1)
            return Fields(
                entries, contents.keys, contents.place, rest if isinstance(rest, Run) else None
            )
        if isinstance(contents, Definition):  # A class that serves as a schema.
            return Fields({"name": text_of(contents.cls.name, each.place)}, {}, each.place)
        if isinstance(contents, Unknown) and (newest := _marked_last_turn(m, contents)):
            history = Run(contents, (frozen(newest, depth + 1),), contents.used or contents.place)
            return Items((history,), contents.place)
        if isinstance(contents, External):
            return altered(contents)
        return contents if isinstance(contents, Unknown) else opaque(m, each.place)

    result = frozen(value, 0)
    m.steps += len(done) // _VALUES_PER_STEP
    return result


def _marked_last_turn(m: Machine, history: Unknown) -> Fields | None:
    """The newest turn of a history out of sight, if a marker has been put on it."""
    if not m.adopted or not histories.is_history(history):
        return None
    newest = m.view(member_of(history, -1))
    if isinstance(newest, Fields) and not newest.entries.keys().isdisjoint(MARKER_KEYS):
        return newest
    return None


def _message(m: Machine, instance: Instance) -> Value:
    if not histories.is_message(m, instance):
        made_of = derived(m, [instance], instance.place)  # Which of that it shows is unknown.
        return Unknown(instance.place, key=made_of.key, inputs=made_of.inputs)
    given = instance.arguments.keywords.entries if instance.arguments else {}
    held = (name for name in ("content", "text") if name in given or name in instance.cls.fields)
    text = next(held, "content")
    role, content = (m.attribute(instance, name, instance.place) for name in ("role", text))
    return Fields({"role": role, "content": content}, {}, instance.place)


def remap(value: Value, change: Callable[[Unknown], Unknown], depth: int = 0) -> Value:
    """A frozen value with each of its unknowns changed."""
    match value:
        case Unknown():
            return change(value)
        case Text():
            inner = depth + (_TEXT_DEPTH if len(value.parts) < _MANY_PARTS else _MAX_DEPTH + 1)
            parts = (_part(part, change, inner) for part in value.parts)
            return type(value)(tuple(parts), value.place)
        case Choice():
            return _choice(value, change, depth)
        case Run():
            return replace(value, source=change(value.source))
        case Items():
            return Items(tuple(remap(item, change, depth + 1) for item in value.items), value.place)
        case Fields():
            entries = {key: remap(entry, change, depth + 1) for key, entry in value.entries.items()}
            return replace(value, entries=entries)
    return value


def _part(part: Part, change: Callable[[Unknown], Unknown], depth: int) -> Part:
    if isinstance(part, Hole):
        return replace(part, value=change(part.value))
    return _choice(part, change, depth) if isinstance(part, Choice) else part


def _choice(choice: Choice, change: Callable[[Unknown], Unknown], depth: int) -> Choice:
    if depth > _MAX_DEPTH:
        return choice
    return replace(
        choice,
        condition=replace(choice.condition, subject=change(choice.condition.subject)),
        then=remap(choice.then, change, depth + 1),
        otherwise=remap(choice.otherwise, change, depth + 1),
    )
