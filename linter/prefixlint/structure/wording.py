"""The sentences and the table of a map, for the terminal and the page."""

from collections.abc import Iterator

from prefixlint.model.finding import Finding
from prefixlint.model.request import Site
from prefixlint.model.values import Lifetime, string
from prefixlint.providers.retention import SECONDS
from prefixlint.reports.display import Mask, counted, locate
from prefixlint.reports.tables import against, money, percent
from prefixlint.structure.bar import parts_reused
from prefixlint.structure.maps import BETWEEN_REQUESTS, Atlas, RequestMap, loss_of
from prefixlint.structure.parts import Breakpoint, Part, State
from prefixlint.structure.reuse import Bill, least_cached

HEADINGS = (">tokens", "lifetime", "cache", "part", "source", "text")
LEGEND = {
    State.REUSED: "reused",
    State.STRANDED: "repeated, not reused",
    State.CHANGES: "changes",
    State.HISTORY: "reused within a conversation",
    State.UNKNOWN: "unknown",
}
_SITES = {Site.MESSAGES: "a message list", Site.TEMPLATE: "a template"}


def title(shown: RequestMap) -> str:
    return locate(shown.layout.request.place.span()).short()


def subtitle(shown: RequestMap, mask: Mask) -> str:
    request = shown.layout.request
    facts = [_model(shown, mask), _SITES.get(request.site) or request.api.title]
    if request.filled:
        facts.append(f"from {locate(request.filled[0].span()).short()}")
    if shown.alike > 1:
        alike = "similar requests" if request.recorded else "paths"
        facts.append(f"the worst of {shown.alike:,} {alike}")
    return ", ".join(facts)


def _model(shown: RequestMap, mask: Mask) -> str:
    model, written = shown.layout.model, string(shown.layout.request.body.get("model"))
    if model is None:
        return f"unknown model `{mask(written)}`" if written else "unknown model"
    return f"{mask(model.name)} (assumed)" if model.assumed else mask(model.name)


def row(part: Part) -> tuple[str, ...]:
    tokens = "?" if part.tokens is None else f"{part.tokens:,}"
    source = locate(part.span).short()
    return tokens, part.lifetime.name.lower(), part.state.value, part.name, source, part.text


def landmarks(shown: RequestMap) -> dict[int, str]:
    """What stands between the rows, by the number of parts ahead of it."""
    marks = {point.after: _breakpoint_label(point) for point in shown.breakpoints}
    if end := parts_reused(shown):
        marks[end] = ", ".join(filter(None, (marks.get(end), "reuse ends")))
    return marks


def _breakpoint_label(point: Breakpoint) -> str:
    kind = "implicit breakpoint" if point.implicit else "breakpoint"
    return f"{kind} ({point.ttl})" if point.ttl in SECONDS else kind


def reuse_label(shown: RequestMap) -> str:
    if parts_reused(shown):
        return "reuse ends"
    return f"nothing is reused{' across conversations' if shown.reuse.history_reused else ''}"


def share(bill: Bill | None) -> str:
    return percent(bill.share) if bill and bill.tokens else "unknown"


def shares(shown: RequestMap) -> str:
    reuse = shown.reuse
    if not reuse.tokens:
        return "Reusable: unknown, since no part outside the history has a known size."
    fixed = f", {share(reuse.fixed)} once fixed" if shown.findings else ""
    unsized = sum(part.tokens is None for part in shown.parts)
    besides = f", besides {counted(unsized, 'part')} of unknown size" if unsized else ""
    return f"Reusable: {share(reuse.today)} today{fixed}, of {reuse.tokens:,} tokens{besides}."


def costs(shown: RequestMap, calls: int) -> str | None:
    if shown.costs is None:
        return None
    uncached, today, fixed = map(_cost, shown.costs, shown.dollars or (None, None, None))
    once_fixed = f", {fixed} once fixed" if shown.findings else ""
    return (
        f"{counted(calls, 'call')}, in uncached tokens: {today} today{once_fixed}, "
        f"{uncached} with no cache."
    )


def _cost(tokens: float | None, dollars: float | None) -> str:
    if tokens is None:
        return "unknown"
    return f"{tokens:,.0f} ({money(dollars)})" if dollars else f"{tokens:,.0f}"


def remarks(shown: RequestMap, calls: int) -> Iterator[str]:
    layout, reuse, minimum = shown.layout, shown.reuse, least_cached(shown.layout)
    if shown.padding and shown.costs:
        yield (
            f"The {reuse.stable:,} stable tokens are under the minimum of {minimum:,}. Over "
            f"{counted(calls, 'call')}, padding pays from {shown.padding.break_even:,} tokens: "
            f"here it costs {against(shown.padding.cost, shown.costs.uncached)} no cache."
        )
    if reuse.today is None and reuse.tokens:
        yield f"Whether the prefix reaches {minimum:,} tokens depends on parts of unknown size."
    if reuse.history_reused is False:
        yield "The history is paid for again, not read back. The figures leave it out."
    elif reuse.history_reused:
        yield "A conversation reads its own history back. The figures leave it out."
    if between := sorted({finding.rule for finding in shown.findings} & BETWEEN_REQUESTS):
        yield (
            f"The loss from {' and '.join(between)} arises between different requests, and the "
            "figures leave it out; `replay` measures it."
        )
    if any(part.lifetime is Lifetime.UNKNOWN for part in shown.parts[: parts_reused(shown)]):
        yield "Parts of unknown lifetime are taken not to change."
    if layout.request.recorded and all(part.state is not State.CHANGES for part in shown.parts):
        yield "Nothing shows what varies, so the request is taken to be sent again as it is."
    if reuse.assumes_markers:
        yield "No marker is in sight. Unseen code is taken to put one after the stable text."
    if layout.model is None:
        yield "The model is taken to reuse any prefix of 1,024 tokens; --model gives costs."
    elif layout.model.minimum is None:
        yield f"This model's minimum is not known, and is taken to be {minimum:,}."


def finding_line(finding: Finding, mask: Mask) -> str:
    return f"{locate(finding.span).short()}: {mask(finding.message)}"


def overview(atlas: Atlas) -> str:
    mapped = f"Mapped {counted(len(atlas.maps), 'prompt')}"
    flagged = sum(bool(shown.findings) for shown in atlas.maps)
    if not flagged:
        return f"{mapped}."
    won = sum(loss_of(shown.reuse)[0] for shown in atlas.maps)
    gain = f" Over one call of each, fixes would reuse {counted(won, 'more token')}." if won else ""
    return f"{mapped}, {flagged:,} with findings.{gain}"
