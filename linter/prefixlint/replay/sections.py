"""The tables and sentences that the terminal and the page have in common."""

from collections.abc import Iterable, Iterator

from prefixlint.providers.invalidation import REQUESTS_A_MINUTE_PER_KEY
from prefixlint.providers.usage import Usage
from prefixlint.replay.notices import Notice
from prefixlint.replay.simulation import Ending, Result
from prefixlint.replay.summary import Cause
from prefixlint.replay.totals import Stream, Totals
from prefixlint.replay.wording import Shown, masked_name, place
from prefixlint.reports.display import Mask, counted
from prefixlint.reports.tables import Table, against, money, percent

_PREDICTED = ("request", "model", ">input", ">read", ">written")
_RECORDED = (">recorded input", ">read", ">written")


def request_table(requests: list[tuple[Result, Shown | None]]) -> Table:
    recorded = any(result.recorded for result, _ in requests)
    rows = [[*_figures(result, recorded), _outcome(result, miss)] for result, miss in requests]
    return Table((*_PREDICTED, *(_RECORDED if recorded else ()), "outcome"), rows)


def disagreement_table(results: list[Result]) -> Table:
    return Table((*_PREDICTED, *_RECORDED), [_figures(result, True) for result in results])


def _figures(result: Result, recorded: bool) -> list[str]:
    beside = _counts(result.recorded) if recorded else []
    return [place(result.origin), masked_name(result.model), *_counts(result.predicted), *beside]


def _counts(usage: Usage | None) -> list[str]:
    return ["-" if count is None else f"{count:,}" for count in usage or (None, None, None)]


def _outcome(result: Result, miss: Shown | None) -> str:
    if miss:
        return miss_title(miss)
    if result.prewarm:
        return "prewarm"
    return "hit" if result.predicted.cached_tokens else "new"


def miss_title(miss: Shown) -> str:
    return f"{miss.reason} at {miss.path}" if miss.path else miss.reason


def cause_size(cause: Cause) -> str:
    lost = f", {cause.lost_tokens:,} tokens sent before and not read" if cause.lost_tokens else ""
    return f"{counted(cause.count, 'request')}{lost}"


def cause_example(cause: Cause) -> str:
    miss = cause.example
    compared = f" against {place(miss.compared_with)}" if miss.compared_with else ""
    at = "" if miss.offset is None else f", character {miss.offset + 1:,}"
    return f"{place(cause.first)}{compared}{at}: {miss.detail}"


def stream_table(streams: list[Stream]) -> Table:
    priced = any(stream.totals.dollars is not None for stream in streams)
    headings = ["model", "key", ">requests", ">hit rate", ">input", ">read", ">written"]
    headings += [">never read", ">cost", ">no cache"]
    rows = []
    for stream in streams:
        totals = stream.totals
        sums = (totals.input_tokens, totals.cached_tokens, totals.cache_write_tokens)
        costs = (totals.unread_write_tokens, totals.cost, totals.uncached_cost)
        dollars = (totals.dollars, totals.uncached_dollars) if priced else ()
        rows.append(
            [
                masked_name(stream.name),
                masked_name(stream.key or "-"),
                f"{totals.requests:,}",
                percent(totals.hit_rate),
                *(f"{figure:,.0f}" for figure in (*sums, *costs)),
                *("-" if figure is None else money(figure) for figure in dollars),
            ]
        )
    return Table((*headings, *((">dollars", ">no cache") if priced else ())), rows)


def verdicts(ending: Ending) -> Iterator[str]:
    totals = ending.totals
    yield (
        f"{counted(totals.requests, 'request')}, hit rate {percent(totals.hit_rate)}. Input costs "
        f"{_cost(totals.cost, totals.dollars)}, {against(totals.cost, totals.uncached_cost)} "
        f"{_cost(totals.uncached_cost, totals.uncached_dollars)} with no cache."
    )
    if ending.as_logged:
        yield _migration(totals, ending.as_logged)


def _migration(totals: Totals, before: Totals) -> str:
    was = f"As logged: hit rate {percent(before.hit_rate)}, {_cost(before.cost, before.dollars)}."
    if totals.dollars is not None and before.dollars is not None:
        return f"{was} The new model costs {against(totals.dollars, before.dollars)} that."
    change = against(totals.cost, before.cost)
    return f"{was} At the same price for a token, the new model costs {change} that."


def _cost(equivalents: float, dollars: float | None) -> str:
    worth = f"{equivalents:,.0f} tokens' worth"
    return worth if dollars is None else f"{worth} ({money(dollars)})"


def warnings(ending: Ending, most: int | None) -> Iterator[str]:
    hot = [
        f"key `{masked_name(stream.key or '')}` on {masked_name(stream.name)} reaches "
        f"{stream.peak_per_minute:,} requests a minute; above about {REQUESTS_A_MINUTE_PER_KEY}, "
        "some overflow to other machines and miss, which the prediction leaves out"
        for stream in ending.hot_keys
    ]
    prewarms = [
        f"nothing read the prewarm at {place(origin)} ({tokens:,} tokens)"
        for origin, tokens in ending.unread_prewarms.items()
    ]
    for listed, noun in ((hot, "busy key"), (prewarms, "unread prewarm")):
        yield from listed[:most]
        if most and len(listed) > most:
            yield f"and {counted(len(listed) - most, f'more {noun}')}"


def notices(ending: Ending) -> Iterable[str]:
    return (
        f"{counted(tally.count, 'line' if notice is Notice.NO_REQUEST else 'request')} "
        f"{notice.value} (first at {place(tally.first)})"
        for notice, tally in ending.notices.items()
    )


def problems(ending: Ending) -> Iterable[str]:
    return (f"{place(origin)}: {Mask()(cause)}" for origin, cause in ending.problems)
