"""Changes a list of turns as a framework does on the way to the API."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from prefixlint.model.values import Choice, Fields, Items, Run, Value, string, text_of
from prefixlint.readers.python.sites.freezing import freeze

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

RESPONSES_TYPES = {"text": "input_text", "image_url": "input_image", "file": "input_file"}
CHAT_TYPES = {responses: chat for chat, responses in RESPONSES_TYPES.items()}


def converted(
    m: Machine,
    turns: Value,
    message: Callable[[Fields], Fields] = lambda message: message,
    block: Callable[[Fields, str | None], Fields] = lambda block, role: block,
) -> Value:
    """A copy with `message` applied to each message, and `block` to each block and its role."""

    def convert(turn: Fields) -> Fields:
        role, content = string(turn.get("role")), turn.get("content")
        if content:
            blocks = _each_mapping(content, lambda each: block(each, role), {})
            turn = replace(turn, entries={**turn.entries, "content": blocks})
        return message(turn)

    containers: set[Value] = set()
    copy = m.own(Items((), turns.place))
    result = _each_mapping(freeze(m, turns, containers), convert, {})
    if isinstance(result, Items):
        copy.items = result.items
        result = copy
    if not m.recorder.unfollowed.isdisjoint(containers):
        m.recorder.lose(result)  # What may have changed out of sight has done so in the copy too.
    return result


def _each_mapping(
    value: Value, change: Callable[[Fields], Fields], done: dict[Value, Value]
) -> Value:
    if value not in done:  # Branches share their parts.
        result = value
        if isinstance(value, Fields):
            result = change(value)
        elif isinstance(value, Items | Run):
            items = tuple(_each_mapping(item, change, done) for item in value.items)
            result = replace(value, items=items)
        elif isinstance(value, Choice):
            then = _each_mapping(value.then, change, done)
            otherwise = _each_mapping(value.otherwise, change, done)
            result = replace(value, then=then, otherwise=otherwise)
        done[value] = result
    return done[value]


def unmarked(m: Machine, holder: Fields, keys: Collection[str]) -> Fields:
    """Without the markers that the framework drops. They are not sought in the request either."""
    m.recorder.markers.difference_update(holder.keys[key] for key in keys if key in holder.keys)
    return replace(
        holder,
        entries={key: entry for key, entry in holder.entries.items() if key not in keys},
        keys={key: place for key, place in holder.keys.items() if key not in keys},
    )


def retyped(block: Fields, types: Mapping[str, str]) -> Fields:
    kind = block.get("type")
    new = types.get(string(kind) or "")
    if kind is None or new is None:
        return block
    return replace(block, entries={**block.entries, "type": text_of(new, kind.place)})
