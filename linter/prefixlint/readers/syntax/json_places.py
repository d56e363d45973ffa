"""Finds where a value stands in JSON text that `json` has already accepted."""

import json
import re
from typing import TypeAlias

from prefixlint.model.source import Place, Source, Span

_SEPARATORS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()

# The spans of a member's key and value. In an array the key is the value.
Member: TypeAlias = tuple[Span, Span]


class JsonPlace(Place):
    """A value, by its step from its parent. Each container is scanned once, when first asked."""

    __slots__ = ("_members", "_parent", "_step")

    def __init__(self, parent: "JsonPlace | Span", step: str | int | None = None) -> None:
        self.source = parent.source
        self._parent = parent
        self._step = step
        self._members: dict[str | int, Member] | None = None

    def span(self) -> Span:
        return self._member()[1]

    def key_span(self) -> Span:
        return self._member()[0]

    def _member(self) -> Member:
        parent = self._parent
        if isinstance(parent, Span):
            return parent, parent
        if parent._members is None:
            parent._members = members_at(self.source, parent.span().start)
        assert self._step is not None
        return parent._members[self._step]


class JsonKeyPlace(Place):
    __slots__ = ("_value",)

    def __init__(self, value: JsonPlace) -> None:
        self.source = value.source
        self._value = value

    def span(self) -> Span:
        return self._value.key_span()


def members_at(source: Source, start: int) -> dict[str | int, Member]:
    """The members of the array or object that opens at `start`."""
    text = source.text
    members: dict[str | int, Member] = {}
    position = _skip(text, start + 1)
    while text[position] not in "]}":
        data, end = _DECODER.raw_decode(text, position)
        first = Span(source, position, end)
        if text[start] == "{":
            position = _skip(text, end)
            _, end = _DECODER.raw_decode(text, position)
            members[data] = first, Span(source, position, end)
        else:
            members[len(members)] = first, first
        position = _skip(text, end)
    return members


def _skip(text: str, position: int) -> int:
    separators = _SEPARATORS.match(text, position)
    return separators.end() if separators else position
