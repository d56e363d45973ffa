"""Sums over requests."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace

from prefixlint.model.profile import Profile
from prefixlint.providers.pricing import Prices
from prefixlint.providers.usage import Usage
from prefixlint.replay.cache import Outcome
from prefixlint.replay.prompt import Prompt

_MINUTE = 60


@dataclass(slots=True)
class Rate:
    requests: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0

    def add(self, usage: Usage) -> None:
        self.requests += 1
        self.input_tokens += usage.input_tokens
        self.cached_tokens += usage.cached_tokens

    @property
    def hit_rate(self) -> float:
        return self.cached_tokens / self.input_tokens if self.input_tokens else 0.0


@dataclass(slots=True)
class Totals(Rate):
    """Costs are in uncached-token equivalents. Dollars are None unless every model has a price."""

    cache_write_tokens: int = 0
    unread_write_tokens: int = 0
    cost: float = 0
    uncached_cost: int = 0
    dollars: float | None = None
    uncached_dollars: float | None = None


@dataclass(slots=True, eq=False)
class Stream:
    """The traffic of one model under one cache key."""

    name: str
    model: Profile
    key: str | None
    totals: Totals = field(default_factory=Totals)
    peak_per_minute: int = 0
    read_at_best: int = 0  # Tokens more than the typical lifetimes give.
    _last_minute: list[float] = field(default_factory=list)

    def add(self, prompt: Prompt, outcome: Outcome, time: float | None) -> None:
        totals, written = self.totals, sum(outcome.written.values())
        totals.requests += 1
        totals.input_tokens += prompt.tokens
        totals.cached_tokens += outcome.read
        totals.cache_write_tokens += written
        totals.unread_write_tokens += written - outcome.first_read
        totals.cost += outcome.cost
        self.read_at_best += outcome.best_read - outcome.read
        # With no cache, nobody would send a prewarm.
        totals.uncached_cost += 0 if prompt.prewarm else prompt.tokens
        if time is not None:
            window = self._last_minute
            window.append(time)
            del window[: bisect_right(window, time - _MINUTE)]
            self.peak_per_minute = max(self.peak_per_minute, len(window))

    def price(self, prices: Prices) -> None:
        totals = self.totals
        totals.dollars = prices.dollars(totals.cost, self.name, self.model)
        totals.uncached_dollars = prices.dollars(totals.uncached_cost, self.name, self.model)

    def at_best(self, prices: Prices) -> "Stream":
        """The same traffic, if every entry lasted as long as it can."""
        totals = replace(
            self.totals,
            cached_tokens=self.totals.cached_tokens + self.read_at_best,
            cost=self.totals.cost - self.read_at_best * (1 - self.model.read_price),
        )
        best = replace(self, totals=totals)
        best.price(prices)
        return best


def summed(streams: Iterable[Stream]) -> Totals:
    parts = [stream.totals for stream in streams]
    if not parts:
        return Totals()
    columns = {f.name: [getattr(part, f.name) for part in parts] for f in fields(Totals)}
    return Totals(**{name: sum(column) for name, column in columns.items() if None not in column})
