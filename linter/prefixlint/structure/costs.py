"""What conversations with a request cost, in uncached tokens, and what fixing it saves."""

import math
from collections.abc import Set
from functools import cache
from itertools import accumulate
from operator import or_
from statistics import fmean
from typing import NamedTuple

from prefixlint.model.layout import Layout, Segment, Zone
from prefixlint.model.request import Site
from prefixlint.structure.plans import (
    HISTORY_REWRITTEN,
    Plan,
    history_start,
    is_sized,
    plan_of,
    tokens_of,
)
from prefixlint.structure.reuse import in_steps

USUAL_READ_PRICE = 0.1  # For a model that is not known.
_TURNS_PRICED = 100  # Of a longer conversation, so many are picked at even distances.


class Load(NamedTuple):
    """How a request is used. The defaults apply where no option and no traffic says more."""

    calls: int = 1000
    turns: float = 10
    turn_tokens: float = 100  # What each turn adds to a history: a short question and answer.
    opening_tokens: float = 0  # The history on a first turn.
    rewritten: float = 1  # Of a history with that finding, the share that is sent on such turns.
    cold_calls: int = 1  # Those that find the cache empty.


class Costs(NamedTuple):
    """Of the text in sight, over all the calls."""

    uncached: float
    today: float
    fixed: float


class Saving(NamedTuple):
    tokens: float
    is_lower_bound: bool
    if_cached: float  # Where parts of unknown size take each prefix past the minimum.


class Worth(NamedTuple):
    costs: Costs
    saving: Saving
    by_rule: dict[str, Saving]


def worth_of(layout: Layout, rules: Set[str], load: Load) -> Worth:
    """Unknown sizes count as nothing. They may still decide whether a prefix is long enough to be
    cached, so both cases are priced, and the smaller saving stands."""
    every = frozenset(rules)

    @cache
    def cost(fixed: frozenset[str], long_enough: bool) -> float:
        total = _Pricer(layout, plan_of(layout, every, fixed), load, long_enough).total()
        if HISTORY_REWRITTEN not in every - fixed:
            return total
        intact = cost(fixed | {HISTORY_REWRITTEN}, long_enough)
        return intact + load.rewritten * (total - intact)

    def gain(fixed: frozenset[str], long_enough: bool) -> float:
        """Alone, or after the others, which may hide it."""
        alone = cost(frozenset(), long_enough) - cost(fixed, long_enough)
        return max(alone, cost(every - fixed, long_enough) - cost(every, long_enough), 0)

    def saving(fixed: frozenset[str]) -> Saving:
        gains = [min(gain(fixed, case), gain(every, case)) for case in (False, True)]
        is_open = _is_open(layout, plan_of(layout, every), plan_of(layout, every, fixed))
        return Saving(min(gains), is_open and max(gains) > 0, gains[True])

    case = gain(every, True) < gain(every, False)
    today = cost(frozenset(), case)
    uncached = _Pricer(layout, plan_of(layout, every), load, case).uncached()
    costs = Costs(uncached, today, today - gain(every, case))
    return Worth(costs, saving(every), {rule: saving(frozenset({rule})) for rule in every})


def _is_open(layout: Layout, today: Plan, fixed: Plan) -> bool:
    """Whether more may be won than is in sight."""
    read = fixed.segments[: max(fixed.shared_end, fixed.session_end)]
    is_counted_once = today.breaks_once or today.written_twice
    is_partial = layout.request.site is not Site.CALL and not layout.request.recorded
    return is_counted_once or is_partial or not all(map(is_sized, read))


def _is_of_unknown_size(segment: Segment) -> bool:
    return not is_sized(segment) and segment.block.zone is not Zone.HISTORY


class _Pricer:
    def __init__(self, layout: Layout, plan: Plan, load: Load, long_enough: bool) -> None:
        self._layout = layout
        self._plan = plan
        self._load = load
        self._read_price = layout.model.read_price if layout.model else USUAL_READ_PRICE
        self._sizes = list(accumulate(map(tokens_of, plan.segments), initial=0))
        unknown = (long_enough and _is_of_unknown_size(segment) for segment in plan.segments)
        self._excused = list(accumulate(unknown, or_, initial=False))
        self._history_start = history_start(plan.segments)
        turns = min(load.turns, load.calls)
        self._conversations = load.calls / turns
        self._later_calls = load.calls - self._conversations
        count = min(math.ceil(turns - 1), _TURNS_PRICED)
        later = [turns / 2 + (n - (count - 1) / 2) * (turns - 1) / count for n in range(count)]
        self._histories = [load.opening_tokens + n * load.turn_tokens for n in later or [1]]

    def uncached(self) -> float:
        end = len(self._plan.segments)
        opening = self._conversations * self._size(end, self._load.opening_tokens)
        return opening + self._later_calls * self._size(end, fmean(self._histories))

    def total(self) -> float:
        plan, load = self._plan, self._load
        shared = 0 if plan.keyed_by_session else plan.shared_end
        cold = min(load.cold_calls + plan.written_twice, load.calls)
        cold_openings = min(cold, self._conversations)
        warm_later = self._later_calls - (cold - cold_openings)
        broken = min(self._conversations * plan.breaks_once, warm_later)
        return (
            cold_openings * self._call(0, load.opening_tokens)
            + (self._conversations - cold_openings) * self._call(shared, load.opening_tokens)
            + (cold - cold_openings) * self._later_call(0)
            + broken * self._later_call(shared)
            + (warm_later - broken) * self._later_call(max(plan.session_end, plan.shared_end))
        )

    def _later_call(self, read_end: int) -> float:
        return fmean(self._call(read_end, history) for history in self._histories)

    def _call(self, read_end: int, history: float) -> float:
        read = self._stored(read_end, max(history - self._load.turn_tokens, 0))
        if read_end > self._history_start:  # The turn before is now the history's end.
            read = min(read, self._stored(self._history_start + 1, history))
        done = read
        cost = self._size(len(self._plan.segments), history) - read * (1 - self._read_price)
        for end, price in self._plan.writes:
            if (stored := self._stored(end, history)) > done:
                cost += (stored - done) * (price - 1)
                done = stored
        return cost

    def _stored(self, end: int, history: float) -> float:
        size = self._size(end, history)
        return in_steps(self._layout, size) or (size if self._excused[end] else 0)

    def _size(self, end: int, history: float) -> float:
        return self._sizes[end] + (history if end > self._history_start else 0)
