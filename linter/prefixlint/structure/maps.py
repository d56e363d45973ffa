"""One map for each prompt of a report."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from prefixlint.model.finding import Finding
from prefixlint.model.layout import Layout
from prefixlint.model.patterns import regex
from prefixlint.model.rule import UNREADABLE_FILE
from prefixlint.model.source import Span
from prefixlint.model.values import holes, string
from prefixlint.project.report import Report
from prefixlint.providers.parameters import KEY
from prefixlint.providers.pricing import Prices, break_even, repeated_cost
from prefixlint.providers.reuse import WORTH_REPORTING
from prefixlint.reports.display import Mask
from prefixlint.structure.parts import Breakpoint, Part, parts_of
from prefixlint.structure.reuse import Reuse, least_cached, reuse_of

# What these lose depends on how the traffic alternates, which no single request shows.
BETWEEN_REQUESTS = frozenset(
    {"tools-reordered", "tools-vary", "prefix-drift", "settings-drift", "prewarm-mismatch"}
)
_SENTENCE = regex(r"(?<=[.!?。\n])[^.!?。\n]+(?=[.!?。\n])")


class Costs(NamedTuple):
    """Of the text in sight, over all the calls."""

    uncached: float
    today: float | None
    fixed: float | None


class Padding(NamedTuple):
    break_even: int  # The prefix length from which padding to the minimum pays.
    cost: float


class RequestMap(NamedTuple):
    layout: Layout
    alike: int  # Paths through the code, or fixtures, that this one stands for, itself included.
    parts: list[Part]
    breakpoints: list[Breakpoint]
    reuse: Reuse
    findings: list[Finding]
    costs: Costs | None  # In uncached-token equivalents. None without a model.
    dollars: Costs | None
    padding: Padding | None


class Atlas(NamedTuple):
    maps: list[RequestMap]  # Largest loss first.
    calls: int
    unreadable: list[Finding]
    mask: Mask


def atlas_of(report: Report, calls: int, prices: Prices) -> Atlas:
    mask = Mask(report.private)
    prompts: defaultdict[Hashable, list[Layout]] = defaultdict(list)
    for layout in report.layouts:
        prompts[_prompt_of(layout)].append(layout)
    index = _Findings(report.findings)
    maps = []
    for layouts in prompts.values():
        findings = index.about(layouts)
        rules = {finding.rule for finding in findings}
        reuses = ((layout, reuse_of(layout, rules)) for layout in layouts)
        layout, reuse = max(reuses, key=lambda pair: loss_of(pair[1]))
        costs, padding = _costs(layout, reuse, calls), _padding(layout, reuse, calls)
        maps.append(
            RequestMap(
                layout,
                len(layouts),
                *parts_of(layout, reuse, mask, report.excerpts),
                reuse,
                findings,
                costs,
                _in_dollars(layout, costs, prices),
                padding,
            )
        )
    maps.sort(key=lambda shown: shown.layout.request.place.span().key)
    maps.sort(key=_importance, reverse=True)
    unreadable = [finding for finding in report.findings if finding.rule == UNREADABLE_FILE]
    return Atlas(maps, calls, unreadable, mask)


def loss_of(reuse: Reuse) -> tuple[int, bool]:
    """The tokens that a fix would win on each call, and whether a history is lost besides."""
    today, fixed = reuse.today, reuse.fixed
    won = fixed.reused - today.reused if today and fixed else 0
    return won, reuse.history_reused is False


def _importance(shown: RequestMap) -> tuple[int, ...]:
    tokens, loses_history = loss_of(shown.reuse)
    stranded = (f.stranded_tokens or 0 for f in shown.findings if f.rule in BETWEEN_REQUESTS)
    # A lost history has no known size, but it matters more than a few words do.
    at_stake = max(tokens, *stranded, WORTH_REPORTING * loses_history)
    return at_stake, max((finding.severity for finding in shown.findings), default=0)


def _prompt_of(layout: Layout) -> Hashable:
    """Equal for the paths of one call, or a folder's fixtures, that send one main text alike."""
    request = layout.request
    fixed = [segment for segment in layout.segments if segment.hole is None]
    main = max(fixed, key=lambda segment: len(segment.text), default=None)
    model = string(request.body.get("model"))
    if not request.recorded:
        return request.place.span(), model, main and main.text
    # Siblings cut a shared text at slightly different places, but not its inner sentences.
    text = main and max(_SENTENCE.findall(main.text), key=len, default=main.text)
    reuse = reuse_of(layout, ())
    outcome = reuse.today and reuse.today.reused // WORTH_REPORTING, reuse.history_reused
    shape = request.api, len(layout.tools), bool(layout.markers), layout.explicit, layout.prewarms
    return request.place.source.path.parent, model, text, main and main.block.role, shape, outcome


class _Findings:
    """A cause is reported once, with one of its requests. The others hold its place too."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._order = {finding: number for number, finding in enumerate(findings)}
        self._by_subject: defaultdict[Layout | Span, list[Finding]] = defaultdict(list)
        for finding in findings:
            self._by_subject[finding.span].append(finding)
            for layout in filter(None, (finding.layout, finding.peer)):
                self._by_subject[layout].append(finding)

    def about(self, layouts: Sequence[Layout]) -> list[Finding]:
        subjects = {subject for layout in layouts for subject in _subjects(layout)}
        found = {finding for subject in subjects for finding in self._by_subject.get(subject, ())}
        return sorted(found, key=self._order.__getitem__)


def _subjects(layout: Layout) -> Iterator[Layout | Span]:
    yield layout
    if layout.request.recorded:
        return
    body = layout.request.body
    yield from (place.span() for place in body.keys.values())
    yield from (marker.place.span() for marker in layout.markers)
    in_text = (segment.hole for segment in layout.segments if segment.hole)
    for hole in (*in_text, *holes(body.get(KEY))):
        traits = hole.value.traits
        unordered = traits.unordered and (traits.unordered.iterated or traits.unordered.born)
        places = (hole.place, unordered, traits.edited and traits.edited.place)
        yield from (place.span() for place in places if place)


def _costs(layout: Layout, reuse: Reuse, calls: int) -> Costs | None:
    model = layout.model
    if model is None or not reuse.tokens:
        return None
    today, fixed = (
        bill.cost(model, calls) if bill else None for bill in (reuse.today, reuse.fixed)
    )
    return Costs(reuse.tokens * calls, today, fixed)


def _in_dollars(layout: Layout, costs: Costs | None, prices: Prices) -> Costs | None:
    if layout.model is None or costs is None:
        return None
    each = prices.dollars(1, string(layout.request.body.get("model")) or "", layout.model)
    if each is None:
        return None
    uncached, today, fixed = costs
    return Costs(uncached * each, today and today * each, fixed and fixed * each)


def _padding(layout: Layout, reuse: Reuse, calls: int) -> Padding | None:
    model = layout.model
    if model is None or model.minimum is None or not reuse.short:
        return None
    least = least_cached(layout)
    cost = repeated_cost(model, least, calls) + (reuse.tokens - reuse.stable) * calls
    return Padding(break_even(model, least, calls), cost)
