"""Turns the value of one block into segments of text."""

import json
import zlib
from collections.abc import Iterator

from prefixlint.model.layout import Block, Segment, Zone
from prefixlint.model.values import (
    Cause,
    Fields,
    Hole,
    Items,
    Lifetime,
    Literal,
    Run,
    Text,
    Unknown,
    Value,
    holes,
    plain,
    string,
)
from prefixlint.providers.markers import MARKER_KEYS
from prefixlint.providers.parameters import STORED_CACHE

DEFINITION_ZONES = (Zone.TOOLS, Zone.SCHEMA)  # Rendered as data, ahead of all text.

# Keys that the model never sees, or that recorders rewrite.
_UNRENDERED = frozenset({*MARKER_KEYS, "id", "status", "annotations", "logprobs", "phase"})


def text_segments(block: Block, value: Value) -> list[Segment]:
    if not isinstance(value, Text):
        return data_segments(block, value)
    return [
        Segment(block, part.text, part.place)
        if isinstance(part, Literal)
        else Segment(block, part.sample or "", part.place, part)
        for part in value.parts
        if isinstance(part, Literal | Hole)
    ]


def data_segments(block: Block, value: Value) -> list[Segment]:
    """A tool, a schema or a tool call as compact JSON, with its unknowns left open."""
    segments: list[Segment] = []
    pending: list[str] = []
    for piece in (*_pieces(value, top=True), None):
        if isinstance(piece, str):
            pending.append(piece)
            continue
        if pending:
            segments.append(Segment(block, "".join(pending), value.place))
            pending = []
        if piece:
            segments.append(Segment(block, piece.sample or "", piece.place, piece))
    return segments


def media_segment(block: Block, value: Value) -> Segment:
    """An image, a file or audio. Its size is not in sight, and a digest stands for its content."""
    known = "".join(piece for piece in _pieces(value, top=True) if isinstance(piece, str))
    digest = zlib.crc32(known.encode(errors="replace"))
    fixed = Hole(Unknown(value.place, Lifetime.CONSTANT, Cause.OPAQUE, block.type), value.place)
    hole = max([fixed, *holes(value)], key=lambda hole: hole.value.lifetime)
    return Segment(block, f"[{block.type} {digest:08x}]", hole.place, hole)


def stored_segment(name: Value) -> Segment:
    """A cache that was made earlier. Whatever it holds is read, even if its name varies."""
    block = Block(Zone.UNSEEN, name, (STORED_CACHE,), type="stored cache")
    fixed = Unknown(name.place, Lifetime.CONSTANT, Cause.OPAQUE, block.type)
    return Segment(block, media_segment(block, name).text, name.place, fixed.as_hole())


def canonical(value: Value | None) -> str | None:
    """A spelling that is equal for equal values, or None if part of the value is unknown."""
    pieces = [
        piece if isinstance(piece, str) else piece.sample
        for piece in (_pieces(value, top=True) if value else ["null"])
    ]
    return None if None in pieces else "".join(filter(None, pieces))


def _pieces(value: Value, top: bool = False, in_order: bool = False) -> Iterator[str | Hole]:
    """Keys are sorted, except in a tool call's `input`, which the model sees as it is written."""
    match value:
        case Text():
            if len(value.parts) == 1 and type(only := value.parts[0]) is Literal:
                yield f'"{only.text}"'
                return
            yield '"'
            for part in value.parts:
                if isinstance(part, Literal | Hole):
                    yield part.text if isinstance(part, Literal) else part
            yield '"'
        case Fields():
            yield "{"
            shown = value.entries.keys() - _UNRENDERED if top else value.entries
            keys = shown if in_order else sorted(shown)
            for index, key in enumerate(keys):
                yield f'{"," if index else ""}"{key}":'
                yield from _pieces(
                    value.entries[key], in_order=in_order or (top and key == "input")
                )
            if value.rest:
                yield from _pieces(value.rest)
            yield "}"
        case Items():
            yield "["
            for index, item in enumerate(value.items):
                yield "," if index else ""
                yield from _pieces(item, in_order=in_order)
            yield "]"
        case Run():
            yield value.as_hole()
            for item in value.items:
                yield from _pieces(item, top)
        case Unknown():
            yield value.as_hole()
        case _:
            data = plain(value)
            yield "" if data is ... else json.dumps(data)


def tool_name(tool: Value) -> str | None:
    if not isinstance(tool, Fields):
        return None
    kind = string(tool.get("type"))
    inner = tool.get(kind or "function")
    named = inner if isinstance(inner, Fields) else tool
    for key in ("name", "server_label"):
        if key in named.entries:
            return string(named.get(key))
    return None if kind in ("function", "custom") else kind
