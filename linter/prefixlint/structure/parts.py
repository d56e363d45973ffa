"""A layout's segments, joined into the parts that a person would name."""

from enum import Enum
from itertools import groupby
from typing import NamedTuple

from prefixlint.model.layout import Layout, Segment, Zone
from prefixlint.model.profile import Caching
from prefixlint.model.source import Span
from prefixlint.model.values import Cause, Lifetime, Value, samples_of
from prefixlint.providers.boundaries import effective_markers, writes
from prefixlint.providers.parameters import STORED_CACHE
from prefixlint.providers.rendering import tool_name
from prefixlint.reports.display import Mask, counted
from prefixlint.reports.excerpts import excerpt, masked_slice
from prefixlint.structure.plans import is_sized, is_unordered
from prefixlint.structure.reuse import Reuse

_EXCERPT = 44  # Characters.
_LONGEST_SECRET = 200


class State(Enum):
    REUSED = "reused"
    STRANDED = "not reused"
    CHANGES = "changes"
    HISTORY = "history"
    UNKNOWN = "unknown"


class Part(NamedTuple):
    name: str
    text: str  # Masked.
    span: Span
    tokens: int | None
    lifetime: Lifetime
    state: State
    end: int  # The boundary after it.


class Breakpoint(NamedTuple):
    after: int  # How many parts lie ahead of it.
    ttl: str | None
    implicit: bool


def parts_of(
    layout: Layout, reuse: Reuse, mask: Mask, excerpts: bool
) -> tuple[list[Part], list[Breakpoint]]:
    points = _breakpoints(layout)

    def identity(numbered: tuple[int, Segment]) -> object:
        index, segment = numbered
        block = segment.block
        stretch = sum(end <= index for end in (*points, reuse.end, reuse.later_end))
        if block.zone is Zone.HISTORY:
            return stretch, block.zone
        if segment.hole:
            return index
        return stretch, block.zone if block.zone is Zone.TOOLS else block

    parts = []
    masked = _Masked(layout, mask, withholds=layout.request.logged and not excerpts)
    for _, numbered in groupby(enumerate(layout.segments), identity):
        indexes, segments = zip(*numbered, strict=True)
        sized = all(map(is_sized, segments))
        first = segments[0]
        parts.append(
            Part(
                excerpt(_name(layout, segments), 0, _EXCERPT, mask),
                masked.text(segments),
                max(segments, key=lambda segment: len(segment.text)).place.span(),
                sum(segment.tokens for segment in segments) if sized else None,
                Lifetime.SESSION if first.block.zone is Zone.HISTORY else first.lifetime,
                _state(first, indexes[0], reuse),
                indexes[-1] + 1,
            )
        )
    return parts, [
        Breakpoint(sum(part.end <= end for part in parts), *points[end]) for end in sorted(points)
    ]


def _breakpoints(layout: Layout) -> dict[int, tuple[str | None, bool]]:
    if layout.caching is Caching.PREFIX:
        return {}
    points = {marker.end: (marker.ttl, False) for marker in effective_markers(layout)}
    return {write.end: (write.ttl, True) for write in writes(layout)} | points


def _name(layout: Layout, segments: tuple[Segment, ...]) -> str:
    block = segments[0].block
    if block.zone is Zone.TOOLS:
        return "tools" if segments[0].hole else counted(len(_tools(segments)), "tool")
    if block.zone is Zone.INSTRUCTIONS:
        return str(layout.request.api.written_path(block.path)[0])
    if block.path == (STORED_CACHE,):
        return "stored cache"
    if block.zone is Zone.MESSAGE:
        return "tool result" if block.role == "tool" else block.role or "message"
    return str(block.zone.value)


def _tools(segments: tuple[Segment, ...]) -> list[Value]:
    listed = (block.value for block in dict.fromkeys(segment.block for segment in segments))
    return [tool for one in listed for tool in samples_of(one)]


def _state(segment: Segment, index: int, reuse: Reuse) -> State:
    ahead_of_end = index < reuse.end
    if segment.block.zone is Zone.HISTORY:
        return State.HISTORY if reuse.history_reused else State.STRANDED
    if segment.lifetime >= Lifetime.SESSION or is_unordered(segment):
        return State.CHANGES
    if segment.lifetime is Lifetime.UNKNOWN or (ahead_of_end and reuse.today is None):
        return State.UNKNOWN
    if ahead_of_end:
        return State.REUSED
    return State.HISTORY if index < reuse.later_end else State.STRANDED


class _Masked:
    """Masks each part within its whole block, since a private value may run across parts."""

    def __init__(self, layout: Layout, mask: Mask, withholds: bool) -> None:
        self._mask = mask
        self._withholds = withholds
        self._within: dict[Segment, tuple[str, int]] = {}
        for _, same_block in groupby(layout.segments, lambda segment: segment.block):
            segments = list(same_block)
            whole, start = "".join(map(self._as_in_source, segments)), 0
            for segment in segments:
                self._within[segment] = whole, start
                start += len(segment.text)

    def _as_in_source(self, segment: Segment) -> str:
        """A literal that its own line would hide stays hidden, by whatever way it got here."""
        text = segment.text
        if self._withholds or not 0 < len(text) <= _LONGEST_SECRET or "*" in text:
            return text
        span, hidden = segment.place.span(), "*" * len(text)
        if span.end - span.start > 2 * _LONGEST_SECRET:
            return text
        in_source = masked_slice(span.source.text, span.start, span.end, self._mask)
        return hidden if text in span.text and hidden in in_source else text

    def text(self, segments: tuple[Segment, ...]) -> str:
        first = segments[0]
        if first.hole and first.hole.sample is None:
            value = first.hole.value
            name = self._short(first.hole.name or value.name)
            order = value.traits.unordered and f"ordered by {value.traits.unordered.kind.value}"
            cause = order or ("" if value.cause is Cause.OPAQUE and name else value.cause.value)
            return " ".join(filter(None, (name and f"{{{name}}}", cause)))
        if first.block.zone is Zone.TOOLS and not first.hole:
            return self._short(", ".join(tool_name(tool) or "?" for tool in _tools(segments)))
        if self._withholds:
            length = counted(sum(len(segment.text) for segment in segments), "character")
            return f"({first.hole.value.cause.value}, {length})" if first.hole else f"({length})"
        whole, start = self._within[first]
        own = "".join(segment.text for segment in segments if segment.block is first.block)
        indent = len(own) - len(own.lstrip()) if own.strip() else 0
        end = start + min(indent + _EXCERPT, len(own))
        shown = masked_slice(whole, start + indent, end, self._mask)
        return f"{shown}…" if end < start + len(own) else shown

    def _short(self, text: str) -> str:
        return excerpt(text, 0, _EXCERPT, self._mask)
