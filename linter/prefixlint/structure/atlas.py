"""The maps of a project, with its findings ranked by what fixing them saves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from prefixlint.model.finding import Finding
from prefixlint.model.rule import UNREADABLE_FILE
from prefixlint.project.report import Report
from prefixlint.readers.logs.streaming import Problem
from prefixlint.reports.display import Mask
from prefixlint.structure.costs import Load
from prefixlint.structure.maps import RequestMap, Standing, Terms, maps_of
from prefixlint.structure.prompts import Prompt, prompts_of
from prefixlint.structure.traffic.survey import Survey


class Amount(NamedTuple):
    tokens: float = 0  # In uncached-token equivalents.
    dollars: float = 0  # For those that have a price.
    unpriced: float = 0

    def scaled(self, factor: float) -> Amount:
        return Amount(*(figure * factor for figure in self))


def amount(tokens: float, shown: RequestMap) -> Amount:
    if shown.price is None:
        return Amount(tokens, unpriced=tokens)
    return Amount(tokens, tokens * shown.price)


def total(amounts: Iterable[Amount]) -> Amount:
    return Amount(*map(sum, zip(*amounts, strict=True)))


class Gain(NamedTuple):
    """What fixing a finding, or all of them, saves on some requests."""

    saving: Amount
    is_lower_bound: bool
    if_cached: Amount
    today: Amount  # What those requests cost.


class Ranked(NamedTuple):
    finding: Finding
    gain: Gain
    maps: list[RequestMap]  # Those of the best standing, of all that it bears on.

    @property
    def standing(self) -> Standing:
        return self.maps[0].standing


class Move(NamedTuple):
    before: RequestMap | None  # None where only the new model's name leads to this request.
    after: RequestMap


class Atlas(NamedTuple):
    maps: list[RequestMap]  # Largest saving first, and tests last.
    ranking: list[Ranked]
    terms: Terms
    survey: Survey | None
    unreadable: list[Finding]
    mask: Mask
    moves: Sequence[Move] = ()
    problems: Sequence[Problem] = ()  # Of the traffic.

    @property
    def counted(self) -> list[RequestMap]:
        return [shown for shown in self.maps if shown.standing is Standing.COUNTED]

    @property
    def assumed(self) -> Load:
        return self.terms.applied_to(Load())


def atlas_of(
    report: Report,
    terms: Terms,
    prompts: Sequence[Prompt] | None = None,
    survey: Survey | None = None,
) -> Atlas:
    """A survey comes with the prompts that it measured."""
    mask = Mask(report.private)
    prompts = prompts_of(report) if prompts is None else prompts
    maps = list(maps_of(prompts, terms, survey, mask, report.excerpts))
    # Tokens without a price are ranked as if they had the project's usual one.
    usual = median([shown.price for shown in maps if shown.price] or [1])

    def order(gain: Gain, standing: Standing, findings: Sequence[Finding]) -> tuple[float, ...]:
        values = (each.dollars + each.unpriced * usual for each in (gain.saving, gain.if_cached))
        level = max((finding.severity for finding in findings), default=0)
        return standing, *(-value for value in values), -gain.saving.tokens, -level

    maps.sort(key=lambda shown: shown.layout.request.place.span().key)
    maps.sort(key=lambda shown: order(gain_of([shown]), shown.standing, shown.findings))
    ranking = _unranked(report.findings, maps)
    ranking.sort(key=lambda row: order(row.gain, row.standing, [row.finding]))
    unreadable = [finding for finding in report.findings if finding.rule == UNREADABLE_FILE]
    return Atlas(maps, ranking, terms, survey, unreadable, mask)


def gain_of(maps: Sequence[RequestMap], rule: str | None = None) -> Gain:
    savings = [(s.worth.by_rule[rule] if rule else s.worth.saving, s) for s in maps]
    return Gain(
        total(amount(saving.tokens, shown) for saving, shown in savings),
        any(saving.is_lower_bound for saving, _ in savings),
        total(amount(saving.if_cached, shown) for saving, shown in savings),
        total(amount(shown.worth.costs.today, shown) for shown in maps),
    )


def compared(before: Atlas, after: Atlas) -> Atlas:
    """The atlas of a migration, where each request that moves has its map of today beside it."""
    today = {shown.counterpart_key: shown for shown in before.maps}
    moves = [
        Move(today.get(shown.counterpart_key), shown)
        for shown in after.maps
        if (migration := shown.layout.request.migration) and shown.layout.model is migration.new
    ]
    return after._replace(moves=moves)


def _unranked(findings: Sequence[Finding], maps: Sequence[RequestMap]) -> list[Ranked]:
    """`maps` come in the order of their standing."""
    bearing: defaultdict[Finding, list[RequestMap]] = defaultdict(list)
    for shown in maps:
        for finding in (f for f in shown.findings if f.rule in shown.worth.by_rule):
            if not bearing[finding] or bearing[finding][0].standing is shown.standing:
                bearing[finding].append(shown)
    return [Ranked(f, gain_of(bearing[f], f.rule), bearing[f]) for f in findings if f in bearing]
