"""The tables and sentences that the terminal and the page have in common."""

from collections.abc import Iterable, Iterator

from prefixlint.providers.invalidation import REQUESTS_A_MINUTE_PER_KEY
from prefixlint.providers.usage import Usage
from prefixlint.readers.logs.streaming import Origin
from prefixlint.replay.misses import duration
from prefixlint.replay.notices import Notice
from prefixlint.replay.report import Replay
from prefixlint.replay.results import Ending, Result
from prefixlint.replay.summary import Cause
from prefixlint.replay.timeline import Fall
from prefixlint.replay.totals import Rate, Stream, Totals
from prefixlint.replay.wording import Shown, Wording, masked_name, moment, place
from prefixlint.reports.display import Mask, counted, locate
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
    ours = _counts(result.predicted)
    ours[1:] = ours[1:] if result.is_predicted else ["-", "-"]
    return [place(result.origin), masked_name(result.model), *ours, *beside]


def _counts(usage: Usage | None) -> list[str]:
    return ["-" if count is None else f"{count:,}" for count in usage or (None, None, None)]


def _outcome(result: Result, miss: Shown | None) -> str:
    if miss:
        return miss_title(miss)
    if result.prewarm:
        return "prewarm"
    if not result.is_predicted:
        return "not predicted"
    return "hit" if result.predicted.cached_tokens else "no hit" if result.losses else "new"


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


def cause_details(cause: Cause, replay: Replay) -> Iterator[str]:
    if cause.example.change:
        yield f"the difference: {cause.example.change}"
    if cause.source:
        yield f"{cause.source.verb} at {locate(cause.source.span).short()}"
    if cause.cost >= 1:
        yield f"costs {_cost(cause.cost, cause.dollars)}{_projected(cause, replay)}"


def _projected(cause: Cause, replay: Replay) -> str:
    if (times := replay.logs_in_30_days) is None:
        return ""
    dollars = None if cause.dollars is None else cause.dollars * times
    return f"; at this log's rate, {_cost(cause.cost * times, dollars)} in 30 days"


def fall_lines(fall: Fall, cause: Cause | None) -> Iterator[str]:
    rate = f"The {'recorded' if fall.is_recorded else 'predicted'} hit rate"
    back = f", and recovered at {_when(*fall.recovery)}" if fall.recovery else ""
    size = f"from {percent(fall.before)} to {percent(fall.after)}"
    yield f"{rate} fell {size} at {_when(fall.origin, fall.time)}{back}."
    if cause is None:
        yield (
            "No miss in the requests accounts for it. Look for new prompts, for what the log "
            "leaves out, and at the vendor or a gateway."
        )
        return
    what = f" ({cause.example.change})" if cause.example.change else f" ({cause.example.detail})"
    source = cause.source
    where = f", {source.verb} at {locate(source.span).short()}" if source else ""
    yield f"What changed then: {miss_title(cause.example)}{what}{where}."


def _when(origin: Origin, time: float | None) -> str:
    return place(origin) if time is None else f"{moment(time)} ({place(origin)})"


def span_of(replay: Replay, start: float | None) -> str:
    """What a chart covers."""
    if start is None:
        return f"{counted(replay.ending.replayed, 'request')} in order"
    return f"{duration(replay.summary.timeline.seconds)} from {moment(start)}"


def stream_table(streams: list[Stream], wording: Wording) -> Table:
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
                wording.key(stream.key) or "-",
                f"{totals.requests:,}",
                percent(totals.hit_rate),
                *(f"{figure:,.0f}" for figure in (*sums, *costs)),
                *("-" if figure is None else money(figure) for figure in dollars),
            ]
        )
    return Table((*headings, *((">dollars", ">no cache") if priced else ())), rows)


def verdicts(ending: Ending) -> Iterator[str]:
    totals, recorded, best = ending.totals, ending.recorded, ending.best_case
    rates = [(totals, "predicted" if recorded.requests else ""), (recorded, "recorded")]
    shown = " and ".join(_rate(rate, how, ending.replayed) for rate, how in rates if rate.requests)
    opening = f"{counted(ending.replayed, 'request')}, hit rate {shown or 'not known'}."
    if not totals.requests:
        yield opening
        return
    yield (
        f"{opening} Input costs "
        f"{_cost(totals.cost, totals.dollars)}, {against(totals.cost, totals.uncached_cost)} "
        f"{_cost(totals.uncached_cost, totals.uncached_dollars)} with no cache."
    )
    if best:
        yield (
            f"At best, if entries last as long as they can: hit rate {percent(best.hit_rate)}, "
            f"{_cost(best.cost, best.dollars)}."
        )
    if ending.as_logged and totals.requests == ending.replayed:
        yield _migration(totals, ending.as_logged)


def _rate(rate: Rate, how: str, requests: int) -> str:
    some = f"on {rate.requests:,} of them" if rate.requests < requests else ""
    return " ".join(filter(None, (percent(rate.hit_rate), how, some)))


def gate_failures(ending: Ending, minimum: float) -> Iterator[str]:
    if unknown := ending.replayed - ending.gated.requests:
        yield (
            f"the hit rate is not known for {counted(unknown, 'request')}: the log has neither "
            "what a prediction needs nor the recorded usage"
        )
    elif (rate := ending.gated.hit_rate) < minimum:
        yield f"the hit rate of {rate:.2%} is under the minimum of {minimum:.2%}"


def _migration(totals: Totals, before: Totals) -> str:
    was = f"As logged: hit rate {percent(before.hit_rate)}, {_cost(before.cost, before.dollars)}."
    if totals.dollars is not None and before.dollars is not None:
        return f"{was} The new model costs {against(totals.dollars, before.dollars)} that."
    change = against(totals.cost, before.cost)
    return f"{was} At the same price for a token, the new model costs {change} that."


def _cost(equivalents: float, dollars: float | None) -> str:
    worth = f"{equivalents:,.0f} tokens' worth"
    return worth if dollars is None else f"{worth} ({money(dollars)})"


def warnings(replay: Replay, most: int | None) -> Iterator[str]:
    ending = replay.ending
    hot = [
        f"key `{replay.wording.key(stream.key)}` on {masked_name(stream.name)} reaches "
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
    return (f"{place(origin)}: {Mask()(cause)}" for origin, cause, _ in ending.problems)
