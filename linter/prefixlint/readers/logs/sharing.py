"""Logged requests repeat their messages and tools, so each is turned into values only once."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson

from prefixlint.model.source import Place
from prefixlint.model.values import Fields, Items, Literal, Text, Value
from prefixlint.providers.layout import Repeated
from prefixlint.readers.logs.nodes import Json
from prefixlint.readers.syntax.data_places import Nowhere
from prefixlint.readers.syntax.json_values import MAX_DEPTH, to_value

_NOWHERE = Nowhere(Path())
_SHARED_BYTES = 12_000_000
_BYTES_PER_MEMBER = 1000
_LONGEST_WORD = 20


class _KeyPlaces(dict[str, Place]):
    def __missing__(self, key: str) -> Place:
        return _NOWHERE


_KEYS = _KeyPlaces()


class SharedValues:
    def __init__(self) -> None:
        self._known: dict[bytes, Value] = {}
        self._size = 0

    def body(self, data: Json) -> Fields:
        if self._size > _SHARED_BYTES:
            self._known, self._size = {}, 0
        entries = {
            key: self._members(value) if type(value) is list else _value(value, 1)
            for key, value in data.items()
        }
        return Fields(entries, dict.fromkeys(entries, _NOWHERE), _NOWHERE)

    def _members(self, data: list[Any]) -> Items:
        known, members = self._known, []
        for member in data:
            try:
                spelling = orjson.dumps(member)
            except TypeError:  # A lone surrogate, or a number that is too long.
                members.append(_value(member, 2))
                continue
            if (value := known.get(spelling)) is None:
                value = known[spelling] = _member(member)
                self._size += len(spelling) + _BYTES_PER_MEMBER
            members.append(value)
        return Items(tuple(members), _NOWHERE)


def _member(data: object) -> Value:
    if not isinstance(data, dict):
        return _value(data, 2)
    return Repeated({key: _value(value, 3) for key, value in data.items()}, _KEYS, _NOWHERE)


def _value(data: object, depth: int) -> Value:
    """As `to_value`, without the work for places."""
    if type(data) is str:
        return _word(data) if len(data) <= _LONGEST_WORD else _text(data)
    if type(data) is dict and depth < MAX_DEPTH:
        return Fields(
            {key: _value(value, depth + 1) for key, value in data.items()}, _KEYS, _NOWHERE
        )
    if type(data) is list and depth < MAX_DEPTH:
        return Items(tuple([_value(member, depth + 1) for member in data]), _NOWHERE)
    return to_value(data, _NOWHERE, depth)


def _text(data: str) -> Text:
    return Text((Literal(data, _NOWHERE),), _NOWHERE)


_word = lru_cache(maxsize=256)(_text)  # Roles and types.
