"""How much of a request the next one reads, as it is written and once its findings are fixed.

The calls that are compared come from different conversations, so a history is left out of the
figures. Whether a conversation reads its own history back is judged apart.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from prefixlint.model.layout import Layout, Segment, Zone
from prefixlint.model.profile import Caching, Profile
from prefixlint.model.values import Lifetime, Run, holes
from prefixlint.providers.boundaries import effective_markers, is_implicit, writes
from prefixlint.providers.parameters import KEY
from prefixlint.providers.pricing import write_price
from prefixlint.providers.retention import lasting_ttls
from prefixlint.providers.reuse import (
    is_throwaway,
    read_back_end,
    shared_end,
    shows_every_marker,
)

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
_LOSE_THE_HISTORY = frozenset({"history-rewritten", "tools-vary", "settings-drift"})


class Bill(NamedTuple):
    """What one call sends, in tokens."""

    tokens: int
    reused: int
    first_surcharge: float = 0  # For writing what later calls read.
    repeated_surcharge: float = 0  # For writing what no call reads.

    @property
    def share(self) -> float:
        return self.reused / self.tokens if self.tokens else 0.0

    def cost(self, model: Profile, calls: int) -> float:
        saved = (calls - 1) * self.reused * (1 - model.read_price)
        return calls * (self.tokens + self.repeated_surcharge) + self.first_surcharge - saved


class Reuse(NamedTuple):
    end: int  # The boundary where reuse ends.
    tokens: int  # In sight, without the history.
    stable: int
    today: Bill | None  # None where it depends on a size that is not in sight.
    fixed: Bill | None
    short: bool  # All of its stable text is known, and under the minimum.
    history_reused: bool | None  # None without a history.
    assumes_markers: bool


def reuse_of(layout: Layout, rules: Collection[str]) -> Reuse:
    """`rules` are those with a finding on this request."""
    segments = layout.segments
    same_end = _same_end(layout)
    assumes_markers = _markers_out_of_sight(layout)
    end = same_end if assumes_markers else read_back_end(layout, same_end)
    if _has_key_per_call(layout):
        end = 0
    tokens = _size(segments)
    stable = [s for s in _ahead_of_history(layout) if not _varies(s)]
    reused = _cached(layout, segments[:end])
    today = None if reused is None else _bill(layout, tokens, reused, end)
    fixed = today
    if not (_FIXED_BY_MOVING | _FIXED_IN_PLACE).isdisjoint(rules):
        stays_in_place = _FIXED_BY_MOVING.isdisjoint(rules)
        best = _cached(layout, segments[:same_end] if stays_in_place else stable)
        fixed = None if best is None else _best_bill(layout, tokens, best, today)
    history_reused = None
    if layout.has_history:
        intact = _LOSE_THE_HISTORY.isdisjoint(rules)
        history_reused = intact and _reads_history(layout, assumes_markers)
    is_short = 0 < _size(stable) < least_cached(layout) and all(map(is_sized, stable))
    return Reuse(
        end if reused != 0 else 0,
        tokens,
        _size(stable),
        today,
        fixed,
        short=is_short and not history_reused,
        history_reused=history_reused,
        assumes_markers=assumes_markers,
    )


def least_cached(layout: Layout) -> int:
    """The minimum, or the model's first step where that is larger."""
    return max(layout.minimum, layout.model.step if layout.model else 0)


def is_unordered(segment: Segment) -> bool:
    return segment.hole is not None and segment.hole.value.traits.unordered is not None


def is_sized(segment: Segment) -> bool:
    """A list whose members are all spelled out has a hole for its order, which takes no room."""
    run, hole = segment.block.value, segment.hole
    only_order = isinstance(run, Run) and run.exact and hole and hole.value is run.source
    return segment.sized or bool(only_order)


def tokens_of(segment: Segment) -> int:
    return segment.tokens if segment.sized else 0


def _varies(segment: Segment) -> bool:
    """An order can be fixed, so it does not count."""
    return segment.lifetime >= Lifetime.SESSION and not is_unordered(segment)


def _size(segments: Iterable[Segment]) -> int:
    return sum(tokens_of(s) for s in segments if s.block.zone is not Zone.HISTORY)


def _same_end(layout: Layout) -> int:
    end = shared_end(layout)
    return next((n for n, s in enumerate(layout.segments[:end]) if is_unordered(s)), end)


def _ahead_of_history(layout: Layout) -> list[Segment]:
    """With uncached `instructions`, which can move there."""
    zones = [segment.block.zone for segment in layout.segments]
    start = zones.index(Zone.HISTORY) if layout.has_history else len(zones)
    return [s for n, s in enumerate(layout.segments) if n < start or not s.block.cacheable]


def _has_key_per_call(layout: Layout) -> bool:
    key = layout.request.body.get(KEY)
    return any(hole.value.lifetime is Lifetime.CALL for hole in holes(key))


def _markers_out_of_sight(layout: Layout) -> bool:
    needs_them = layout.caching is Caching.MARKERS or layout.explicit
    return needs_them and not layout.markers and not shows_every_marker(layout)


def _cached(layout: Layout, prefix: list[Segment]) -> int | None:
    size = _size(prefix)
    step = layout.model.step if layout.model else 1
    if (stepped := size - size % step) >= layout.minimum:
        return stepped
    return 0 if all(map(is_sized, prefix)) else None


def _bill(layout: Layout, tokens: int, reused: int, end: int) -> Bill:
    model = layout.model
    if model is None or model.caching is Caching.PREFIX:
        return Bill(tokens, reused)
    points = writes(layout)
    first = repeated = done = 0.0
    for point, ttl in zip(points, lasting_ttls(model, [p.ttl for p in points]), strict=True):
        if (size := _size(layout.segments[: point.end])) >= layout.minimum:
            surcharge = (size - done) * (write_price(model, ttl) - 1)
            if point.end <= end:
                first += surcharge
            else:
                repeated += surcharge
            done = size
    unmarked = max(reused - done, 0) * (write_price(model, model.default_ttl) - 1)
    return Bill(tokens, reused, first + unmarked, repeated)


def _best_bill(layout: Layout, tokens: int, reused: int, today: Bill | None) -> Bill:
    """One breakpoint ends the stable text, and nothing after it is written."""
    if today and reused <= today.reused:
        return today._replace(repeated_surcharge=0) if reused else today
    model = layout.model
    if model is None:
        return Bill(tokens, reused)
    ttls = lasting_ttls(model, [write.ttl for write in writes(layout)] or [None])
    return Bill(tokens, reused, reused * (write_price(model, ttls[0]) - 1))


def _reads_history(layout: Layout, assumes_markers: bool) -> bool:
    segments = layout.segments
    start = next(n for n, segment in enumerate(segments) if segment.block.zone is Zone.HISTORY)
    voided = any(is_throwaway(s) or is_unordered(s) for s in segments[:start])
    if layout.request.edits or voided or _has_key_per_call(layout):
        return False
    if layout.caching in (None, Caching.PREFIX) or assumes_markers:
        return True
    return is_implicit(layout) or any(marker.end > start for marker in effective_markers(layout))
