"""How much stable text a changing value strands, and whether that is worth a reordering."""

from itertools import groupby, takewhile

from prefixlint.model.layout import Layout, Segment, stable_tokens
from prefixlint.model.profile import DEFAULT_MINIMUM
from prefixlint.model.request import Site
from prefixlint.model.values import Cause, Hole, Lifetime
from prefixlint.providers.reuse import WORTH_REPORTING, changes, is_throwaway, stranded_segments

# In tokens.
A_SENTENCE = 6
A_PARAGRAPH = 40
_WORTH_REORDERING = 512  # In a user's turn.


def passages_after(layout: Layout, index: int) -> list[list[Segment]]:
    """The stranded text that could move ahead.

    A label between two values has to stay with them, and a turn's text stays behind the question.
    """
    first = layout.segments[index].block
    reached = takewhile(
        lambda s: not is_throwaway(s) or s.block.role == first.role or s.block.is_system,
        stranded_segments(layout, index),
    )
    runs = groupby(reached, lambda segment: segment.hole is None)
    stretches = (list(run) for is_fixed, run in runs if is_fixed)
    by_text = {"".join(segment.text for segment in each): each for each in stretches}
    return [each for each in by_text.values() if stable_tokens(each) >= A_PARAGRAPH]


def _movable_after(layout: Layout, index: int) -> int:
    if layout.request.recorded:
        return stable_tokens(stranded_segments(layout, index))
    return sum(map(stable_tokens, passages_after(layout, index)))


def _is_one_template(layout: Layout, index: int) -> bool:
    """Whether the stranded text is a file or one long piece, and not parts picked for the call."""
    return any(
        each[0].place.source.path.suffix != ".py" or stable_tokens(each) >= DEFAULT_MINIMUM
        for each in passages_after(layout, index)
    )


def generated_strands_enough(layout: Layout, index: int, hole: Hole, ahead_of_system: bool) -> bool:
    """For a clock or a random value. One that an object keeps may be a stored record's."""
    value, movable = hole.value, _movable_after(layout, index)
    if value.traits.settled and layout.request.site is Site.TEMPLATE:
        return movable >= _WORTH_REORDERING
    if value.lifetime is Lifetime.SESSION and value.traits.cut and not movable:
        return False
    is_material = value.cause is not Cause.CLOCK and not layout.segments[index].block.is_system
    if is_material and layout.request.site is not Site.CALL:  # The id of what the turn is about.
        return movable >= _WORTH_REORDERING
    return ahead_of_system or movable >= WORTH_REPORTING


def is_worth_reordering(layout: Layout, index: int) -> bool:
    segment, request, movable = (
        layout.segments[index],
        layout.request,
        _movable_after(layout, index),
    )
    per_call = segment.lifetime is Lifetime.CALL
    if request.recorded or (segment.block.is_system and request.site is not Site.TEMPLATE):
        return movable >= WORTH_REPORTING
    if request.site is not Site.CALL and not _is_one_template(layout, index):
        return False
    if request.site is Site.TEMPLATE:  # Its role, and what stands ahead of it, are guesses.
        return per_call and movable >= _WORTH_REORDERING
    is_long = stable_tokens(layout.segments) >= DEFAULT_MINIMUM
    return is_long and movable >= _WORTH_REORDERING * (1 if per_call else 2)


def ahead_of_most_system_text(layout: Layout, index: int) -> bool:
    before = stable_tokens(s for s in layout.segments[:index] if s.block.is_system)
    # What is written around each member of a changing list goes wherever the list goes.
    labels = {place for s in layout.segments if s.hole and changes(s) for place in s.hole.labels}
    movable = (s for s in layout.segments[index:] if s.place not in labels)
    after = stable_tokens(s for s in movable if s.block.is_system)
    if any(is_unknown_text(layout, at) for at in range(index)):
        return after >= WORTH_REPORTING and after > before
    unknown = (is_unknown_text(layout, at) for at in range(index + 1, len(layout.segments)))
    return (after >= A_SENTENCE and after > before) or (before < A_PARAGRAPH and any(unknown))


def is_unknown_text(layout: Layout, index: int) -> bool:
    """Steady system text out of sight, which stands on lines of its own and may be long."""
    segment = layout.segments[index]
    if not segment.hole or not segment.block.is_system or segment.lifetime > Lifetime.UNKNOWN:
        return False
    beside = [s for s in layout.segments[max(index - 1, 0) : index + 2] if s.block is segment.block]
    at = beside.index(segment)
    before, after = ("".join(s.text for s in side) for side in (beside[:at], beside[at + 1 :]))
    return (before[-1:] == "\n" or not before.strip()) and after[:1] in ("", "\n")
