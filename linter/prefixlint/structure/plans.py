"""What a request reads from the cache and writes to it, as it is or with some findings fixed."""

from collections.abc import Callable, Set
from typing import NamedTuple

from prefixlint.model.layout import Layout, Segment, Zone
from prefixlint.model.profile import Caching
from prefixlint.model.request import Site
from prefixlint.model.values import Cause, Disorder, Lifetime, Run, holes
from prefixlint.providers.boundaries import effective_markers, is_implicit, writes
from prefixlint.providers.parameters import KEY
from prefixlint.providers.pricing import write_price
from prefixlint.providers.retention import lasting_ttls
from prefixlint.providers.reuse import is_throwaway, read_back_end, shared_end, shows_every_marker

# Fixing one of these brings all stable text to the front.
_FIXED_BY_MOVING = frozenset(
    {"variable-before-stable", "uncached-instructions", "unordered-content"}
    | {"tools-unstable-order", "tool-definition-varies"}
)
# Fixing one of these lets the stable text that is already in front be read.
_FIXED_IN_PLACE = frozenset(
    {"missing-breakpoint", "breakpoint-after-variable", "explicit-without-breakpoint"}
    | {"breakpoint-unsupported-block", "breakpoint-on-instructions", "too-many-breakpoints"}
    | {"unsupported-cache-option", "volatile-cache-key"}
)
# How often these strike depends on the order of the traffic, so each is counted only once.
_WITHIN_A_CONVERSATION = frozenset({"tools-vary", "settings-drift"})
BETWEEN_REQUESTS = _WITHIN_A_CONVERSATION | {"tools-reordered", "prefix-drift", "prewarm-mismatch"}
HISTORY_REWRITTEN = "history-rewritten"
_SAID = (Cause.INPUT, Cause.PARAMETER, Cause.REPLY)
_STEADY_IN_A_PROCESS = (Disorder.SET, Disorder.FILE_SYSTEM)


class Plan(NamedTuple):
    """A boundary is the number of segments ahead of it."""

    segments: list[Segment]
    writes: list[tuple[int, float]]  # Each boundary with its price, shortest first.
    shared_end: int  # Up to here it is read from another conversation.
    session_end: int  # Up to here it is read from the turn before.
    keyed_by_session: bool  # So no conversation finds what another wrote.
    breaks_once: bool  # One later turn of each conversation reads only what is shared.
    written_twice: bool  # Another request could have shared its prefix, and does not.

    @property
    def reads_history(self) -> bool:
        return history_start(self.segments) < self.session_end


def plan_of(layout: Layout, found: Set[str], fixed: Set[str] = frozenset()) -> Plan:
    """`found` are the rules with a finding on this request, and `fixed` are some of them."""
    left = found - fixed
    moves, marks = bool(fixed & _FIXED_BY_MOVING), bool(fixed & _FIXED_IN_PLACE)
    segments = _stable_first(layout) if moves else layout.segments
    if moves:
        shared = _first(segments, lambda s: varies(s) or s.block.zone is Zone.HISTORY)
        session = _first(segments, _ends_a_turn)
    else:
        shared = _first(segments[: shared_end(layout)], is_unordered)
        session = _first(segments, lambda s: _ends_a_turn(s) or _is_lost(s))
        if (new := presumed_input(layout)) is not None:
            shared, session = min(shared, new), min(session, new)
    history = history_start(segments)
    is_edited = HISTORY_REWRITTEN in left or (
        bool(layout.request.edits) and HISTORY_REWRITTEN not in fixed
    )
    keeps_history = history < len(segments) and not is_edited
    if not moves:
        keeps_history &= not any(is_throwaway(s) or _is_lost(s) for s in segments[:history])
    if not (is_marked := moves or marks or markers_out_of_sight(layout)):
        shared, session = read_back_end(layout, shared), read_back_end(layout, session)
    if keeps_history:
        stored = history + 1 + _first(segments[history + 1 :], lambda s: not _joins_history(s))
        session = stored if is_marked else max(_written_end(layout, history, stored), session)
    key = Lifetime.CONSTANT if "volatile-cache-key" in fixed else _key_lifetime(layout)
    ends = {shared, session, len(segments) if is_implicit(layout) and not marks else 0} - {0}
    if key is Lifetime.CALL:
        shared = session = 0
    breaks_once = layout.has_history and bool(left & _WITHIN_A_CONVERSATION)
    return Plan(
        segments,
        _writes(layout, sorted(ends) if is_marked else None),
        shared,
        session,
        keyed_by_session=key is Lifetime.SESSION,
        breaks_once=breaks_once,
        written_twice=not breaks_once and bool(left & BETWEEN_REQUESTS),
    )


def history_start(segments: list[Segment]) -> int:
    return _first(segments, lambda segment: segment.block.zone is Zone.HISTORY)


def presumed_input(layout: Layout) -> int | None:
    """Calls must differ somewhere. Where nothing is seen to, it is the last part that may."""
    lifetimes = [segment.lifetime for segment in layout.segments]
    if layout.request.site is not Site.CALL or max(lifetimes, default=0) >= Lifetime.SESSION:
        return None
    return max((n for n, each in enumerate(lifetimes) if each is Lifetime.UNKNOWN), default=None)


def stable_segments(layout: Layout) -> list[Segment]:
    """Those that could come first: ahead of the history, or in uncached `instructions`."""
    return [segment for segment in _movable(layout) if not varies(segment)]


def markers_out_of_sight(layout: Layout) -> bool:
    needs_them = layout.caching is Caching.MARKERS or layout.explicit
    return needs_them and not layout.markers and not shows_every_marker(layout)


def is_unordered(segment: Segment) -> bool:
    return segment.hole is not None and segment.hole.value.traits.unordered is not None


def varies(segment: Segment) -> bool:
    """An order can be fixed, so it does not count."""
    return segment.lifetime >= Lifetime.SESSION and not is_unordered(segment)


def is_sized(segment: Segment) -> bool:
    """A list whose members are all spelled out has a hole for its order, which takes no room."""
    run, hole = segment.block.value, segment.hole
    only_order = isinstance(run, Run) and run.exact and hole and hole.value is run.source
    return segment.sized or bool(only_order)


def tokens_of(segment: Segment) -> int:
    """Without the history, whose size depends on the turn."""
    return segment.tokens if segment.sized and segment.block.zone is not Zone.HISTORY else 0


def _first(segments: list[Segment], test: Callable[[Segment], bool]) -> int:
    return next((n for n, segment in enumerate(segments) if test(segment)), len(segments))


def _movable(layout: Layout) -> list[Segment]:
    start = history_start(layout.segments)
    return [s for n, s in enumerate(layout.segments) if n < start or not s.block.cacheable]


def _stable_first(layout: Layout) -> list[Segment]:
    """Stable text, what lasts for a conversation, its turns, and then all the rest."""
    front = sorted((s for s in _movable(layout) if not _ends_a_turn(s)), key=varies)
    later = layout.segments[history_start(layout.segments) :]
    return list(dict.fromkeys([*front, *(s for s in later if s.block.cacheable), *layout.segments]))


def _ends_a_turn(segment: Segment) -> bool:
    """Whether the next turn has something else in its place."""
    is_new = varies(segment) and segment.lifetime is Lifetime.CALL
    return is_new or segment.block.zone is Zone.HISTORY


def _is_lost(segment: Segment) -> bool:
    """To the next turn, although its content stays the same."""
    order = segment.hole and segment.hole.value.traits.unordered
    is_reordered = bool(order) and (
        segment.lifetime is Lifetime.CALL or (order and order.kind not in _STEADY_IN_A_PROCESS)
    )
    return bool(is_reordered) or not segment.block.cacheable


def _key_lifetime(layout: Layout) -> Lifetime:
    lifetimes = (hole.value.lifetime for hole in holes(layout.request.body.get(KEY)))
    return max(lifetimes, default=Lifetime.CONSTANT)


def _joins_history(segment: Segment) -> bool:
    """Whether the next turn repeats this part of the newest one."""
    is_said = segment.hole is not None and segment.hole.value.cause in _SAID
    return segment.block.cacheable and (is_said or not is_throwaway(segment))


def _written_end(layout: Layout, history: int, limit: int) -> int:
    """How far past the start of its history, and up to `limit`, it is stored. 0 if it is not."""
    if layout.caching in (None, Caching.PREFIX) or is_implicit(layout):
        return limit
    return max((min(m.end, limit) for m in effective_markers(layout) if m.end > history), default=0)


def _writes(layout: Layout, ends: list[int] | None) -> list[tuple[int, float]]:
    """At `ends`, with the lifetime that the request asks for, or else where it writes now."""
    model = layout.model
    if model is None or model.caching is Caching.PREFIX:
        return []
    points = writes(layout)
    ttls = lasting_ttls(model, [point.ttl for point in points] or [None])
    if ends is None:
        return [(p.end, write_price(model, ttl)) for p, ttl in zip(points, ttls, strict=False)]
    return [(end, write_price(model, ttls[-1 if n else 0])) for n, end in enumerate(ends)]
