"""Names what a finding leaves unshown, where that often made it false in whole applications.

Each function gives the words that end the note's message, or none if there is no such gap.
"""

from functools import partial

from prefixlint.model.layout import Layout, Segment, stable_tokens
from prefixlint.model.patterns import regex
from prefixlint.model.profile import DEFAULT_MINIMUM, Caching
from prefixlint.model.request import Site
from prefixlint.model.values import GENERATED, Cause, Edit, Edited, Lifetime, Unknown
from prefixlint.providers.reuse import (
    WORTH_REPORTING,
    ahead_of_history,
    history_follows,
    history_precedes,
    is_throwaway,
    stranded_after,
)
from prefixlint_rules.evidence import FEW_INPUTS, converses, narrowest_window
from prefixlint_rules.stranding import A_PARAGRAPH, A_SENTENCE, is_unknown_text, passages_after

STEADY_TEST = "the test that picks it is not shown to change within a conversation"
STEADY_VALUE = "a value of this kind often stays the same"
_LITTLE_GAINED = "so few turns are seldom worth a cache"
_NOT_SENT = "these turns are not shown to be sent as a conversation"
_FEW_TURNS = 6
_SENTENCE_END = regex(r"[.!?。]\s")


def doubt_of_value(layout: Layout, index: int, value: Unknown) -> str:
    if value.traits.declared:
        return ""
    if value.cause is Cause.TOOL_TEXT:
        return "the prompt is not shown to be made again after the tool has run"
    if value.traits.polled and (value.traits.pace or not layout.request.in_loop):
        return "the command is not shown to run again within a session"
    if _is_often_steady(layout, index, value):
        return STEADY_VALUE
    is_a_notice = layout.segments[index].block.is_system and history_precedes(layout, index)
    if value.traits.kept and is_a_notice:
        return "it is stored among the turns, and may be made only once"
    if _strands_only_labels(layout, index, value):
        return "little fixed text follows it in one piece"
    if (
        value.lifetime is Lifetime.SESSION
        and value.cause in GENERATED
        and _has_an_opening(layout, index)
    ):
        return "one session reuses it, and a second may not follow in time"
    if value.cause in GENERATED and _is_in_a_short_prompt(layout, index, value):
        return "so little text is in sight that it may not reach the minimum anyway"
    if stranded_after(layout, index) >= WORTH_REPORTING:
        return ""
    if value.lifetime is Lifetime.SESSION and layout.request.site is Site.TEMPLATE:
        return "little is lost, and only once a session"
    return _LITTLE_GAINED if 0 < narrowest_window(layout) <= _FEW_TURNS else ""


def _is_often_steady(layout: Layout, index: int, value: Unknown) -> bool:
    """Whether values of its kind, in its place, mostly stay the same or strand too little."""
    cause, segment = value.cause, layout.segments[index]
    if cause is Cause.CLOCK and not value.traits.indirect:
        return False
    if cause in GENERATED and value.traits.indirect:
        is_a_time = cause is Cause.CLOCK and len(value.parameters) <= FEW_INPUTS
        if not (is_a_time and layout.has_history):
            return True
    if not segment.block.is_system:
        if cause is Cause.LOOP_ITEM or (cause is Cause.LOOKUP and history_follows(layout, index)):
            return False
        passages = passages_after(layout, index)
        in_files = (each for each in passages if each[0].place.source.path.suffix != ".py")
        is_a_file = sum(map(stable_tokens, in_files)) >= DEFAULT_MINIMUM - WORTH_REPORTING
        return cause is Cause.LOOKUP or not is_a_file
    if cause is Cause.PARAMETER:
        return not value.traits.kept
    if cause is Cause.INPUT:
        return _is_beside_the_question(layout, value)
    return cause not in (*GENERATED, Cause.LOOKUP)


def _is_beside_the_question(layout: Layout, value: Unknown) -> bool:
    """An excerpt of input is mostly a summary's, and what no turn comes from is an option."""
    if value.traits.cut:
        return True
    turns = (s.hole.value for s in layout.segments if s.hole and not s.block.is_system)
    is_said = any(each.parameters & value.parameters or each.place == value.place for each in turns)
    is_apart = "." in value.name or not value.parameters
    return is_apart and not (is_said or value.traits.kept or layout.markers)


def _has_an_opening(layout: Layout, index: int) -> bool:
    """A value at the very top of its text leaves sessions nothing to share, and stays a warning."""
    return stable_tokens(_ahead_in_its_block(layout, index)) >= A_PARAGRAPH


def _ahead_in_its_block(layout: Layout, index: int) -> list[Segment]:
    block = layout.segments[index].block
    return [each for each in layout.segments[:index] if each.block is block]


def _is_in_a_short_prompt(layout: Layout, index: int, value: Unknown) -> bool:
    """A value in the first sentence stays a warning: it voids whatever the prompt grows into."""
    opening = "".join(each.text for each in _ahead_in_its_block(layout, index))
    if not _SENTENCE_END.search(opening.lstrip()):
        return False
    if value.lifetime is Lifetime.SESSION:
        return stranded_after(layout, index) < WORTH_REPORTING
    may_be_long = (
        layout.has_history
        or layout.tools
        or any(map(partial(is_unknown_text, layout), range(index, len(layout.segments))))
    )
    return not may_be_long and stable_tokens(layout.segments) < DEFAULT_MINIMUM


def _strands_only_labels(layout: Layout, index: int, value: Unknown) -> bool:
    """For a time in a user's turn, or in a stored record, as in a report of many figures."""
    is_stored = value.lifetime is Lifetime.SESSION and (
        value.traits.settled or value.traits.indirect
    )
    if value.cause not in GENERATED or history_follows(layout, index):
        return False
    if layout.segments[index].block.is_system and not is_stored:
        return False
    longest = max(map(stable_tokens, passages_after(layout, index)), default=0)
    return longest < WORTH_REPORTING * (1 + is_stored)


def doubt_of_edit(layout: Layout, edit: Edited) -> str:
    if edit.kind is Edit.RESTATED:
        return "only the last exchange is lost, which often costs less than storing the extra text"
    if edit.kind is not Edit.SLIDES:
        is_piled = edit.kind is Edit.PILES_UP and (layout.request.whole or layout.request.unmarked)
        return "" if is_piled else "the turn is not shown to be sent in both forms"
    if 0 < edit.size <= _FEW_TURNS:
        return _LITTLE_GAINED
    ahead = ahead_of_history(layout)
    turns = (each for each in ahead if each.block.role and not each.block.is_system)
    if layout.has_history and any(map(is_throwaway, turns)):
        return "a turn ahead of the history changes too, so trimming alone gains nothing"
    return "" if edit.spares_head or _opens_a_conversation(layout, ahead) else _NOT_SENT


def _opens_a_conversation(layout: Layout, ahead: list[Segment]) -> bool:
    """An application's own chat has a prompt or tools. A bare list is often a spare adapter's."""
    # A window that spares the head of its list does so for a system message.
    following = layout.segments[len(ahead) + 1 : len(ahead) + 2]
    spares_head = any(s.hole and s.hole.value.traits.edited for s in following)
    has_text = stable_tokens(ahead) >= A_SENTENCE or any(each.block.is_system for each in ahead)
    return spares_head or (has_text and layout.has_history) or bool(layout.tools)


def doubt_of_history(layout: Layout) -> str:
    request = layout.request
    if not layout.tools and (
        request.superseded or not converses(layout) or _asks_a_fixed_question(layout)
    ):
        return "its callers are not shown to send a conversation"
    if not request.unmarked_turns and not (layout.tools and (layout.markers or request.marked_by)):
        return "the program places markers elsewhere, and may do so for this request"
    return doubt_of_host(layout)


def _asks_a_fixed_question(layout: Layout) -> bool:
    """As a request for a summary does, which is sent once."""
    last = layout.segments[-1].block
    return last.role == "user" and not any(s.hole for s in layout.segments if s.block is last)


def doubt_of_host(layout: Layout) -> str:
    request = layout.request
    is_relayed = not request.delivers_markers and not request.marked_by
    if is_relayed and layout.caching is Caching.MARKERS:
        return "this host is not known to serve the model, or to pass a marker on"
    return ""
