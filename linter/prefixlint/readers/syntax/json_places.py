"""Finds where a value stands in JSON text that `json` has already accepted."""

import json
from collections.abc import Iterator
from typing import TypeAlias

from prefixlint.model.patterns import regex
from prefixlint.model.source import Place, Source, Span
from prefixlint.readers.syntax.data_places import DataPlace
from prefixlint.readers.syntax.offsets import match_end

_SEPARATORS = regex(r"[\s,:]*")
_DECODER = json.JSONDecoder()

# The spans of a member's key and value. In an array the key is the value.
Member: TypeAlias = tuple[Span, Span]


class JsonPlace(DataPlace):
    """A value, by its step from its parent. Each container is scanned once, when first asked."""

    __slots__ = ("_members", "_parent", "_step")

    def __init__(self, parent: "JsonPlace | Span", step: str | int | None = None) -> None:
        self.source = parent.source
        self._parent = parent
        self._step = step
        self._members: dict[str | int, Member] | None = None

    def span(self) -> Span:
        return self._member()[1]

    def child(self, step: str | int) -> "JsonPlace":
        return JsonPlace(self, step)

    def key(self) -> Place:
        return JsonKeyPlace(self)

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
    """The members of the array or object that opens at `start`. Of equal keys, the last counts."""
    return dict(each_member(source, start))


def each_member(source: Source, start: int) -> Iterator[tuple[str | int, Member]]:
    text, index = source.text, 0
    position = match_end(_SEPARATORS, text, start + 1)
    while text[position] not in "]}":
        data, end = _DECODER.raw_decode(text, position)
        first = Span(source, position, end)
        if text[start] == "{":
            position = match_end(_SEPARATORS, text, end)
            _, end = _DECODER.raw_decode(text, position)
            yield data, (first, Span(source, position, end))
        else:
            yield index, (first, first)
        position, index = match_end(_SEPARATORS, text, end), index + 1
