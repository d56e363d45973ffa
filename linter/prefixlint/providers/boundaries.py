"""Where a request writes to the cache and where it looks for earlier writes.

A boundary is an index into the layout's segments: the number of them that lie ahead of it.
"""

from typing import NamedTuple

from prefixlint.model.layout import Block, Holder, Layout, Marker, Zone
from prefixlint.model.profile import Caching
from prefixlint.model.values import field, string
from prefixlint.providers.parameters import OPTIONS
from prefixlint.providers.rendering import DEFINITION_ZONES

WRITE_SLOTS = 4
FIRST_MARKERS_READ = 2
LATEST_MARKERS_READ = 50
MESSAGE_ENDS_READ = 20
LOOKBACK_BLOCKS = 20
_COUNTED_BY_THE_RUN = ("tool_use", "tool_result")


class Write(NamedTuple):
    end: int
    ttl: str | None
    marker: Marker | None  # None for an implicit breakpoint.


def opening_end(layout: Layout) -> int | None:
    """The end of the system text that opens the request, `instructions` included."""
    end = None
    for index, segment in enumerate(layout.segments, 1):
        if segment.block.is_system and segment.block.cacheable:
            end = index
        elif segment.block.zone not in DEFINITION_ZONES:
            break
    return end


def _latest_message_ends(layout: Layout, most: int) -> list[int]:
    """Of user messages and of runs of tool results, the last one first."""
    ends: list[int] = []
    end, following = len(layout.segments), None
    for segment in reversed(layout.segments):
        block = segment.block
        if block.role == "tool":
            if following is None or following.role != "tool":
                ends.append(end)
        elif (block.role == "user" or (not block.role and block.zone is Zone.HISTORY)) and (
            following is None or following.turn != block.turn
        ):
            ends.append(end)
        if len(ends) == most:
            break
        end, following = end - 1, block
    return ends


def is_implicit(layout: Layout) -> bool:
    """Whether the model sets breakpoints of its own."""
    return layout.caching is Caching.BREAKPOINTS and not layout.explicit


def marker_slots(layout: Layout) -> int:
    """How many markers one request can write. An implicit breakpoint takes a slot."""
    return WRITE_SLOTS - is_implicit(layout)


def effective_markers(layout: Layout) -> list[Marker]:
    """The breakpoints, less a top-level marker that lands on a block which already has one."""
    if not layout.markers or (layout.model and layout.model.refuses_markers):
        return []
    marked = {marker.end for marker in layout.breakpoints if marker.holder is not Holder.ROOT}
    return [m for m in layout.breakpoints if m.holder is not Holder.ROOT or m.end not in marked]


def writes(layout: Layout) -> list[Write]:
    """The prefixes that a model with breakpoints or markers stores, shortest first."""
    markers = effective_markers(layout)[-marker_slots(layout) :] if layout.markers else []
    points = {marker.end: Write(marker.end, marker.ttl, marker) for marker in markers}
    if is_implicit(layout):
        ttl = string(field(layout.request.body, OPTIONS, "ttl")) or "30m"
        # Recordings show that the opening system text is read back, although the guide says not.
        for end in (opening_end(layout), *_latest_message_ends(layout, 1)):
            if end:
                points.setdefault(end, Write(end, ttl, None))
    return [points[end] for end in sorted(points)]


def lookups(layout: Layout) -> list[int]:
    """The prefixes that a model with breakpoints or markers looks for, shortest first."""
    marked = [marker.end for marker in effective_markers(layout)]
    if layout.caching is Caching.MARKERS:
        groups = _block_ends(layout) if marked else []
        return sorted(
            {
                end
                for marker in marked
                for group in [each for each in groups if each[0] <= marker][-LOOKBACK_BLOCKS:]
                for end in group
                if end <= marker
            }
        )
    points = {*marked[:FIRST_MARKERS_READ], *marked[-LATEST_MARKERS_READ:]}
    if not layout.explicit:
        points.update(_latest_message_ends(layout, MESSAGE_ENDS_READ + 1))
        points.update(filter(None, [opening_end(layout)]))
    return sorted(points)


def _block_ends(layout: Layout) -> list[list[int]]:
    """The ends of blocks, in the groups that count as one when a marker looks back."""
    groups: list[list[int]] = []
    by_the_run = _COUNTED_BY_THE_RUN if layout.model and layout.model.tool_runs else ()
    last: Block | None = None
    run = None
    for end, segment in enumerate(layout.segments, 1):
        block = segment.block
        if block is last:
            groups[-1][-1] = end
            continue
        kind = "tool_result" if block.role == "tool" else block.type
        if kind == run:
            groups[-1].append(end)
        else:
            groups.append([end])
        last, run = block, kind if kind in by_the_run else None
    return groups
