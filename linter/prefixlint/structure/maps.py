"""One map for each prompt of a report."""

from collections.abc import Hashable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from prefixlint.model.finding import Finding
from prefixlint.model.layout import Layout
from prefixlint.model.values import Lifetime, string
from prefixlint.providers.pricing import Prices, break_even, repeated_cost
from prefixlint.reports.display import Mask
from prefixlint.structure.costs import Load, Worth, worth_of
from prefixlint.structure.parts import Breakpoint, Part, parts_of
from prefixlint.structure.prompts import Prompt, main_segment, model_as_written, second_sightings
from prefixlint.structure.reuse import Reuse, least_cached, reuse_of
from prefixlint.structure.traffic.measures import Measures
from prefixlint.structure.traffic.survey import Survey


class Terms(NamedTuple):
    """What the options say. None leaves a figure to the traffic, or to its default."""

    prices: Prices
    calls: int | None = None
    turns: int | None = None
    turn_tokens: int | None = None

    def applied_to(self, load: Load) -> Load:
        if self.calls:
            load = load._replace(calls=self.calls, cold_calls=1)
        return load._replace(
            turns=self.turns or load.turns, turn_tokens=self.turn_tokens or load.turn_tokens
        )


class Standing(IntEnum):
    """Only the first kind is part of the totals."""

    COUNTED = 0
    SECOND_SIGHTING = 1
    NO_TRAFFIC = 2
    TEST = 3


class Padding(NamedTuple):
    break_even: int  # The prefix length from which padding to the minimum pays.
    cost: float  # Of one call on average.


class RequestMap(NamedTuple):
    layout: Layout
    alike: int  # Paths through the code, or fixtures, that this one stands for, itself included.
    parts: list[Part]
    breakpoints: list[Breakpoint]
    reuse: Reuse
    findings: list[Finding]
    load: Load
    worth: Worth
    price: float | None  # Dollars for one uncached token.
    padding: Padding | None
    standing: Standing
    recorded_calls: int
    written_model: str | None  # Before any migration, as the traffic or else the code has it.

    @property
    def is_conversation(self) -> bool:
        """Whether the number of turns bears on its cost."""
        lasting = any(part.lifetime is Lifetime.SESSION for part in self.parts)
        return lasting or self.reuse.later_end > self.reuse.end or self.reuse.keyed_by_session

    @property
    def counterpart_key(self) -> Hashable:
        """The same before and after a migration, which may be read from a renamed copy."""
        request = self.layout.request
        places = [
            (p.source.path, p.span().first.line) for p in (request.place, *request.filled[:1])
        ]
        main = main_segment(self.layout)
        return *places, self.written_model, main and main.text


def maps_of(
    prompts: Sequence[Prompt], terms: Terms, survey: Survey | None, mask: Mask, excerpts: bool
) -> Iterator[RequestMap]:
    seen_twice = second_sightings([p.layouts[0] for p in prompts if not p.in_tests])
    for prompt, seen in _with_traffic(prompts, survey):
        if prompt.in_tests:
            standing = Standing.TEST
        elif not seen.is_best if seen else prompt.layouts[0] in seen_twice:
            standing = Standing.SECOND_SIGHTING
        elif survey and not seen and not terms.calls:
            standing = Standing.NO_TRAFFIC
        else:
            standing = Standing.COUNTED
        layout = seen.layout() if seen else prompt.layouts[0]
        load = terms.applied_to(seen.load(layout) if seen else Load())
        reuse = reuse_of(layout, prompt.rules)
        name = seen.name if seen else model_as_written(layout)
        yield RequestMap(
            layout,
            len(prompt.layouts),
            *parts_of(layout, reuse, mask, excerpts),
            reuse,
            prompt.findings,
            load,
            worth_of(layout, prompt.rules, load),
            _price(layout, name, terms.prices),
            _padding(layout, reuse, load.calls),
            standing,
            seen.calls if seen else 0,
            name,
        )


def _with_traffic(
    prompts: Sequence[Prompt], survey: Survey | None
) -> Iterator[tuple[Prompt, Measures | None]]:
    for prompt in prompts:
        measured = survey.of(prompt) if survey else []
        yield from ((prompt, seen) for seen in measured) if measured else [(prompt, None)]


def _price(layout: Layout, name: str | None, prices: Prices) -> float | None:
    migration = layout.request.migration
    if migration and layout.model is migration.new:
        name = string(layout.request.body.get("model"))
    return prices.dollars(1, name or "", layout.model)


def _padding(layout: Layout, reuse: Reuse, calls: int) -> Padding | None:
    model = layout.model
    if model is None or model.minimum is None or not reuse.short:
        return None
    least = least_cached(layout)
    cost = repeated_cost(model, least, calls) / calls + reuse.tokens - reuse.stable
    return Padding(break_even(model, least, calls), cost)
