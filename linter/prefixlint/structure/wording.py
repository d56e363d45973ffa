"""The sentences and the table of a map, for the terminal and the page."""

from collections.abc import Iterator

from prefixlint.model.finding import Finding
from prefixlint.model.request import Site
from prefixlint.model.values import Lifetime
from prefixlint.providers.retention import SECONDS
from prefixlint.reports.display import Mask, counted, locate, relative
from prefixlint.reports.tables import against, money, percent
from prefixlint.structure.atlas import Atlas, gain_of
from prefixlint.structure.bar import parts_reused
from prefixlint.structure.costs import USUAL_READ_PRICE
from prefixlint.structure.maps import RequestMap, Standing
from prefixlint.structure.parts import Breakpoint, Part, State
from prefixlint.structure.plans import BETWEEN_REQUESTS, HISTORY_REWRITTEN, presumed_input
from prefixlint.structure.reuse import Reuse, least_cached
from prefixlint.structure.summary import LEFT_OUT, spelled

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
    if shown.recorded_calls:
        facts.append(counted(shown.recorded_calls, "recorded call"))
    elif shown.alike > 1:
        alike = "similar requests" if request.recorded else "paths"
        facts.append(f"the worst of {shown.alike:,} {alike}")
    if shown.standing is not Standing.COUNTED:
        facts.append(LEFT_OUT[shown.standing])
    return ", ".join(facts)


def _model(shown: RequestMap, mask: Mask) -> str:
    model, written = shown.layout.model, shown.written_model
    if model is None:
        return f"unknown model `{mask(written)}`" if written else "unknown model"
    return mask(model.label)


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
    within = shown.reuse.history_reused or shown.reuse.later_end
    return f"nothing is reused{' across conversations' if within else ''}"


def share(reuse: Reuse, reused: int | None) -> str:
    figure = reuse.share(reused)
    return "unknown" if figure is None else percent(figure)


def shares(shown: RequestMap) -> str:
    reuse = shown.reuse
    if not reuse.tokens:
        return "Reusable: unknown, since no part outside the history has a known size."
    fixed = f", {share(reuse, reuse.fixed)} once fixed" if shown.findings else ""
    unsized = sum(part.tokens is None for part in shown.parts)
    besides = f", besides {counted(unsized, 'part')} of unknown size" if unsized else ""
    return (
        f"Reusable: {share(reuse, reuse.today)} today{fixed}, of {reuse.tokens:,} tokens{besides}."
    )


def costs(shown: RequestMap) -> str | None:
    load = shown.load
    if not shown.worth.costs.uncached:
        return None
    uncached, today, fixed = (_cost(tokens, shown.price) for tokens in shown.worth.costs)
    once_fixed = f", {fixed} once fixed" if shown.findings else ""
    turns = round(min(load.turns, load.calls), 1)
    in_turns = f" in conversations of {turns:,g}" if turns > 1 and shown.is_conversation else ""
    return (
        f"{counted(load.calls, 'call')}{in_turns}, in uncached tokens: {today} today{once_fixed}, "
        f"{uncached} with no cache."
    )


def _cost(tokens: float, price: float | None) -> str:
    return f"{tokens:,.0f} ({money(tokens * price)})" if price else f"{tokens:,.0f}"


def remarks(shown: RequestMap) -> Iterator[str]:
    layout, reuse, load = shown.layout, shown.reuse, shown.load
    minimum, gain = least_cached(layout), gain_of([shown])
    if shown.padding:
        yield (
            f"The {reuse.stable:,} stable tokens are under the minimum of {minimum:,}. Over "
            f"{counted(load.calls, 'call')}, padding pays from {shown.padding.break_even:,} "
            f"tokens: here it costs {against(shown.padding.cost, reuse.tokens)} no cache."
        )
    if not gain.saving.tokens and gain.if_cached.tokens:
        yield (
            f"If parts of unknown size take the prefix to {minimum:,} tokens, fixing saves at "
            f"least {spelled(gain.if_cached)}."
        )
    elif reuse.today is None and reuse.tokens:
        yield f"Whether the prefix reaches {minimum:,} tokens depends on parts of unknown size."
    if reuse.history_reused is not None:
        fate = "is paid for again, not read back"
        if reuse.history_reused:
            fate = "is read back" if reuse.later_end else "is read back, once it is long enough"
        grows = "grows" if shown.recorded_calls else "is taken to grow"
        yield f"The history {fate}. It {grows} by {load.turn_tokens:,.0f} tokens a turn."
    if HISTORY_REWRITTEN in shown.worth.by_rule and reuse.history_reused is not None:
        yield (
            f"In the traffic, {percent(load.rewritten)} of it is sent on turns that rewrite it."
            if shown.recorded_calls
            else "It is taken to be rewritten on every turn, as when a window is full."
        )
    if reuse.keyed_by_session:
        yield "The cache key is one for each user or session, so each conversation starts cold."
    if load.cold_calls > 1:
        yield f"{load.cold_calls:,} of the calls come after the cache has expired."
    if between := sorted({finding.rule for finding in shown.findings} & BETWEEN_REQUESTS):
        yield (
            f"The loss from {' and '.join(between)} depends on the order of the traffic, so it is "
            "counted at its least; `replay` measures it."
        )
    if any(part.lifetime is Lifetime.UNKNOWN for part in shown.parts[: parts_reused(shown)]):
        yield "Parts of unknown lifetime are taken not to change."
    if presumed_input(layout) is not None:
        yield "Nothing is seen to change, so the last part of unknown lifetime is taken to."
    if layout.request.recorded and all(part.state is not State.CHANGES for part in shown.parts):
        yield "Nothing shows what varies, so the request is taken to be sent again as it is."
    if reuse.assumes_markers:
        yield "No marker is in sight. Unseen code is taken to put one after the stable text."
    if layout.model is None:
        yield (
            f"The model is taken to reuse any prefix of {minimum:,} tokens, at "
            f"{USUAL_READ_PRICE} of the price; --model says which it is."
        )
    elif layout.model.minimum is None:
        yield f"This model's minimum is not known, and is taken to be {minimum:,}."


def finding_line(finding: Finding, mask: Mask) -> str:
    return f"{locate(finding.span).short()}: {mask(finding.message)}"


def failures(atlas: Atlas) -> list[str]:
    unread = [finding_line(finding, atlas.mask) for finding in atlas.unreadable]
    for origin, cause, _ in atlas.problems:
        unread.append(f"{relative(origin.path)}:{origin.line}: {atlas.mask(cause)}")
    return unread


def overview(atlas: Atlas) -> str:
    mapped = f"Mapped {counted(len(atlas.maps), 'prompt')}"
    flagged = sum(bool(shown.findings) for shown in atlas.maps)
    return f"{mapped}, {flagged:,} with findings." if flagged else f"{mapped}."
