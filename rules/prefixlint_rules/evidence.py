"""Tells what a request shows from what it only suggests. The latter is a note at most."""

from prefixlint.model.layout import Layout, Segment, stable_tokens
from prefixlint.model.request import Site
from prefixlint.model.values import GENERATED, Cause, Edit, Lifetime, Unknown, plain
from prefixlint.providers.reuse import ahead_of_history
from prefixlint.providers.threads import thread_of
from prefixlint_rules.stranding import A_PARAGRAPH

_A_TURN = 120  # Tokens, on average over questions and answers.
FEW_INPUTS = 2  # What is made of more may be made of any one of them.
_GIVEN = (Cause.INPUT, Cause.PARAMETER)


def is_traced(layout: Layout, segment: Segment, value: Unknown) -> bool:
    """Whether the value itself is seen to change, and not just something that it was made with."""
    is_system = segment.block.is_system
    if value.traits.declared or layout.request.recorded:
        return True
    if segment.block.role == "assistant" or _is_in_a_summary(layout, segment):
        return False
    if value.cause in GENERATED:
        return True
    if value.traits.about_model:  # A setting, or a summary that the model made once.
        return is_system and value.cause is Cause.LOOKUP
    if not is_system and value.cause is Cause.LOOKUP and layout.has_history:
        return bool(value.parameters) or _is_also_said(layout, value)  # It may be a summary.
    if is_system and value.cause is Cause.COUNTER:
        return len(value.parameters) <= FEW_INPUTS
    if is_system and value.cause in _GIVEN:
        is_of_the_call = 0 < len(value.parameters) <= FEW_INPUTS or _is_also_said(layout, value)
        return is_of_the_call and not value.traits.partial
    return True


def _is_in_a_summary(layout: Layout, segment: Segment) -> bool:
    """A short message that holds a reply, ahead of a history, is remade only at a compaction."""
    beside = [each for each in layout.segments if each.block is segment.block]
    has_reply = any(each.hole and each.hole.value.cause is Cause.REPLY for each in beside)
    return has_reply and layout.has_history and stable_tokens(beside) < A_PARAGRAPH


def _is_also_said(layout: Layout, value: Unknown) -> bool:
    """Input that is no turn of the conversation may be typed once, as a setting is."""
    spoken = (s.hole.value for s in layout.segments if s.hole and not s.block.is_system)
    is_said = value.traits.kept or any(each.place == value.place for each in spoken)
    return not value.parameters and (is_said or not layout.has_history)


def lasts_a_run(layout: Layout, value: Unknown) -> bool:
    """Whether nothing shows that one run of the program sends it in two forms."""
    if value.cause in (*GENERATED, Cause.LOOP_ITEM, Cause.TOOL_TEXT):
        return False
    return value.lifetime is Lifetime.SESSION or not (layout.has_history or layout.request.in_loop)


def narrowest_window(layout: Layout) -> int:
    """In turns. It is 0 where no window has a known size."""
    windows = (edit for edit in layout.request.edits if edit.kind is Edit.SLIDES)
    return min((each.size for each in windows if each.size), default=0)


def stays_short(layout: Layout) -> bool:
    """Whether a conversation without tools is bounded below the minimum."""
    request = layout.request
    if layout.tools or request.site is not Site.CALL or request.recorded:
        return False
    size = narrowest_window(layout)
    return size > 0 and stable_tokens(layout.segments) + size * _A_TURN < layout.minimum


def has_short_replies(layout: Layout) -> bool:
    limit = plain(layout.request.body.get("max_tokens"))
    return isinstance(limit, int) and limit < _A_TURN and not layout.tools


def converses(layout: Layout) -> bool:
    """Whether its history is seen to grow, or a new turn to follow it."""
    behind = layout.segments[len(ahead_of_history(layout)) :]
    return bool(thread_of(layout)) or any(each.block.role == "user" for each in behind)
