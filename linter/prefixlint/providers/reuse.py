"""How far the cache carries from one request to the next."""

from itertools import takewhile

from prefixlint.model.layout import WORTH_REPORTING as WORTH_REPORTING
from prefixlint.model.layout import Layout, Marker, Segment, Zone, stable_tokens
from prefixlint.model.profile import Caching
from prefixlint.model.request import Site
from prefixlint.model.values import GENERATED, Cause, Fields, Lifetime, Run, Unknown
from prefixlint.providers.boundaries import effective_markers, lookups, opening_end, writes
from prefixlint.providers.rendering import DEFINITION_ZONES


def changes(segment: Segment) -> bool:
    """Whether it differs between calls or between sessions. A history only grows."""
    block = segment.block
    return (
        segment.lifetime >= Lifetime.SESSION and block.cacheable and block.zone is not Zone.HISTORY
    )


def is_throwaway(segment: Segment) -> bool:
    """Whether it is new on every call, and no later request repeats it."""
    hole = segment.hole
    if hole is None or hole.value.lifetime is not Lifetime.CALL:
        return False
    return changes(segment) and not hole.value.traits.kept


def shared_end(layout: Layout) -> int:
    """The boundary up to which unrelated calls are the same, as far as is known."""
    for index, segment in enumerate(layout.segments):
        if changes(segment) or segment.block.zone is Zone.HISTORY or not segment.block.cacheable:
            return index
    return len(layout.segments)


def stable_end(layout: Layout) -> int:
    """Like `shared_end`, but where nothing is seen to vary, only the opening system text counts."""
    end = shared_end(layout)
    return end if end < len(layout.segments) else opening_end(layout) or 0


def read_back_end(layout: Layout, limit: int) -> int:
    """The last boundary up to `limit` that one call writes and the next one looks for."""
    if layout.caching in (None, Caching.PREFIX):
        return limit
    usable = {write.end for write in writes(layout)} & set(lookups(layout))
    return max((end for end in usable if end <= limit), default=0)


def ahead_of_history(layout: Layout) -> list[Segment]:
    """All the segments, where it has no history."""
    return list(takewhile(lambda each: each.block.zone is not Zone.HISTORY, layout.segments))


def history_precedes(layout: Layout, index: int) -> bool:
    return any(segment.block.zone is Zone.HISTORY for segment in layout.segments[:index])


def history_follows(layout: Layout, index: int) -> bool:
    return any(segment.block.zone is Zone.HISTORY for segment in layout.segments[index + 1 :])


def stranded_segments(layout: Layout, index: int) -> list[Segment]:
    """What would be shared if this segment did not change."""
    following = layout.segments[index + 1 :]
    if layout.segments[index].lifetime is not Lifetime.CALL:
        # What follows the history is not lost to a value that outlasts the conversation.
        turns = [i for i, segment in enumerate(following) if segment.block.zone is Zone.HISTORY]
        following = following[: turns[0]] if turns else following
    return following


def stranded_after(layout: Layout, index: int) -> int:
    return stable_tokens(stranded_segments(layout, index))


def shows_every_marker(layout: Layout) -> bool:
    """False where a marker might sit in something that is out of sight."""
    request = layout.request
    is_a_loop = layout.has_history and (bool(layout.tools) or request.grows)
    if request.unmarked_turns and is_a_loop and request.delivers_markers:
        return True
    if request.site is not Site.CALL or not request.whole or request.body.rest:
        return False
    return not any(map(_may_hide_marker, layout.segments))


def _may_hide_marker(segment: Segment) -> bool:
    block = segment.block
    if block.zone in DEFINITION_ZONES:
        return False
    match block.value:
        case Run(items=samples):
            return not any(isinstance(sample, Fields) for sample in samples)
        case Fields(rest=rest):
            return rest is not None
        case Unknown(name=name):
            return block.is_system and not name.endswith("text")
    return False


def wasted_marker(layout: Layout) -> tuple[Marker, int] | None:
    """The first marker that follows throwaway content, with the index of that content."""
    throwaways = [index for index, segment in enumerate(layout.segments) if is_throwaway(segment)]
    markers = effective_markers(layout)
    if not throwaways or not markers:
        return None
    first = throwaways[0]
    marker = next((marker for marker in markers if marker.end > first), None)
    if marker is None or history_follows(layout, first):
        return None
    if stable_tokens(layout.segments[first : marker.end]) >= WORTH_REPORTING:
        return None  # The value is what has to move.
    holes = [segment.hole for segment in layout.segments[first : marker.end] if segment.hole]
    certain = any(h.value.cause in GENERATED and h.value.lifetime is Lifetime.CALL for h in holes)
    after = [s.hole.value for s in layout.segments[marker.end :] if s.hole and is_throwaway(s)]
    fetched_for_question = any(
        hole.value.cause is Cause.LOOKUP and hole.value.inputs & question.inputs
        for hole in holes
        for question in after
        if question.inputs == {question.name}
    )
    reused_document = bool(after) and not fetched_for_question
    first_turn = layout.request.recorded and markers[0] is not marker
    return (marker, first) if certain or not (reused_document or first_turn) else None
