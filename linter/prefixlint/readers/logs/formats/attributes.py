"""The attributes of a span, out of OTLP's typed boxes."""

from typing import Any

from prefixlint.readers.logs.nodes import Json, Node, listing, mapping, text
from prefixlint.readers.syntax.json_values import MAX_DEPTH


class Attributes:
    def __init__(self, span: Node) -> None:
        self.span = span
        # Earlier versions of the conventions put the content in an event.
        holders = (*span.at("events").members(), span)
        pairs = (pair for holder in holders for pair in holder.at("attributes").members())
        self._boxes = {text(pair.at("key").data): pair.at("value") for pair in pairs}

    def node(self, *names: str) -> Node:
        """The first of these that the span has."""
        box = next((self._boxes[name] for name in names if name in self._boxes), None)
        if box is None:
            return self.span.rebuilt(None)
        string = box.at("stringValue")
        return box.rebuilt(_unboxed(box.data)) if string.data is None else string

    def value(self, *names: str) -> Any:
        return self.node(*names).data

    def listed(self, prefix: str) -> list[Json]:
        """A list that is spelled `prefix.0.name`, with the rest of each name as a key."""
        starting = (name for name in self._boxes if name.startswith(f"{prefix}."))
        return numbered({name: self.value(name) for name in starting}, prefix)


def numbered(flat: Json, prefix: str) -> list[Json]:
    members: dict[int, Json] = {}
    for name, value in flat.items():
        index, _, rest = name.removeprefix(f"{prefix}.").partition(".")
        if name.startswith(f"{prefix}.") and index.isdecimal() and len(index) < 10:
            members.setdefault(int(index), {})[rest] = value
    return [members[index] for index in sorted(members)]


def _unboxed(box: object, depth: int = MAX_DEPTH // 2) -> object:
    kind, value = next(iter(mapping(box).items()), ("", None))
    inner = map(mapping, listing(mapping(value).get("values")) if depth else ())
    if kind == "arrayValue":
        return [_unboxed(member, depth - 1) for member in inner]
    if kind == "kvlistValue":
        return {text(pair.get("key")): _unboxed(pair.get("value"), depth - 1) for pair in inner}
    return value
