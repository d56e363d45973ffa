"""Parsed data with its place, for walking through formats whose shape is never certain."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from prefixlint.model.source import Source, Span
from prefixlint.readers.syntax.data_places import Coarse, DataPlace, Embedded, Nowhere
from prefixlint.readers.syntax.json_places import JsonPlace

Json = dict[str, Any]


def mapping(data: object) -> Json:
    return data if isinstance(data, dict) else {}


def listing(data: object) -> list[Any]:
    return data if isinstance(data, list) else []


def text(data: object) -> str:
    return data if isinstance(data, str) else ""


def opens_json(data: object) -> bool:
    return isinstance(data, str) and data[:64].lstrip().startswith(("{", "["))


def decoded(data: object) -> Any:
    """The object or array that a string holds. Anything else stays as it is."""
    if not isinstance(data, str) or not opens_json(data):
        return data
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return data


class Node(NamedTuple):
    data: Any
    place: DataPlace

    def at(self, *keys: str) -> Node:
        """Where a key is missing, the data is None and the place that of the last holder."""
        data, place = self
        for key in keys:
            if not isinstance(data, dict) or key not in data:
                return Node(None, place)
            data, place = data[key], place.child(key)
        return Node(data, place)

    def first(self, *keys: str) -> Node:
        """The first of these entries that has a value."""
        entries = mapping(self.data)
        return self.at(next((key for key in keys if entries.get(key) is not None), keys[0]))

    def members(self) -> Iterator[Node]:
        for index, member in enumerate(listing(self.data)):
            yield Node(member, self.place.child(index))

    def decoded(self) -> Node:
        data = decoded(self.data)
        if data is self.data or isinstance(self.place, Nowhere):
            return Node(data, self.place)
        written: str = self.data
        start, end = len(written) - len(written.lstrip()), len(written.rstrip())
        inner = JsonPlace(Span(Source(self.place.source.path, written), start, end))
        return Node(data, Embedded(self.place.of_text(written), inner))

    def rebuilt(self, data: object) -> Node:
        """Data that was made from this, and has no finer places."""
        return Node(data, self.place if isinstance(self.place, Coarse) else Coarse(self.place))
