"""How much of a request a call from another conversation reads, today and once it is fixed."""

from collections.abc import Set
from typing import NamedTuple

from prefixlint.model.layout import Layout, Segment
from prefixlint.structure.plans import (
    is_sized,
    markers_out_of_sight,
    plan_of,
    stable_segments,
    tokens_of,
)


class Reuse(NamedTuple):
    end: int  # The boundary where reuse ends.
    tokens: int  # In sight, without the history.
    stable: int
    today: int | None  # None where it depends on a size that is not in sight.
    fixed: int | None
    later_end: int  # Where it ends for the later turns of a conversation.
    short: bool  # All of its stable text is known, and under the minimum.
    history_reused: bool | None  # None without a history.
    assumes_markers: bool
    keyed_by_session: bool

    @property
    def loss(self) -> tuple[int, bool]:
        """The tokens that a fix would win on a call, and whether a history is lost besides."""
        won = 0 if self.today is None or self.fixed is None else self.fixed - self.today
        return won, self.history_reused is False

    def share(self, reused: int | None) -> float | None:
        return reused / self.tokens if reused is not None and self.tokens else None


def reuse_of(layout: Layout, rules: Set[str]) -> Reuse:
    """`rules` are those with a finding on this request."""
    plan = plan_of(layout, rules)
    mended = plan_of(layout, rules, rules) if rules else plan
    today, fixed = (_cached(layout, each.segments[: each.shared_end]) for each in (plan, mended))
    stable = stable_segments(layout)
    history_reused = plan.reads_history and not plan.breaks_once if layout.has_history else None
    is_short = 0 < _size(stable) < least_cached(layout) and all(map(is_sized, stable))
    return Reuse(
        plan.shared_end if today != 0 else 0,
        _size(layout.segments),
        _size(stable),
        today,
        fixed if fixed is None or today is None else max(fixed, today),
        plan.session_end if _cached(layout, plan.segments[: plan.session_end]) else 0,
        short=is_short and not history_reused,
        history_reused=history_reused,
        assumes_markers=markers_out_of_sight(layout),
        keyed_by_session=plan.keyed_by_session,
    )


def least_cached(layout: Layout) -> int:
    """The minimum, or the model's first step where that is larger."""
    return max(layout.model_minimum, layout.model.step if layout.model else 0)


def in_steps(layout: Layout, size: float) -> float:
    """What the model stores of a prefix of this size."""
    stepped = size - size % (layout.model.step if layout.model else 1)
    return stepped if stepped >= layout.model_minimum else 0


def _size(segments: list[Segment]) -> int:
    return sum(map(tokens_of, segments))


def _cached(layout: Layout, prefix: list[Segment]) -> int | None:
    return int(in_steps(layout, _size(prefix))) or (0 if all(map(is_sized, prefix)) else None)
