"""A replay as JSON, version 1."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from prefixlint.readers.logs.streaming import Origin
from prefixlint.replay.report import Replay
from prefixlint.replay.results import Result
from prefixlint.replay.summary import Cause
from prefixlint.replay.timeline import Fall, Period
from prefixlint.replay.totals import Rate, Stream, Totals
from prefixlint.replay.wording import Shown, Wording, file_name, masked_name, show_miss
from prefixlint.reports.display import Mask, locate

Json = dict[str, object]

_PERIODS = 120


def request_lines(results: Iterable[Result], wording: Wording) -> Iterator[str]:
    for number, result in enumerate(results):
        yield f"{',' if number else ''}\n  {json.dumps(_request(result, wording))}"


def replay_json(requests: Iterable[str], replay: Replay) -> Iterator[str]:
    """`requests` is the text of `request_lines`, which may be too long to hold in memory."""
    yield '{"version": 1, "requests": ['
    yield from requests
    yield "\n],\n"
    ending = replay.ending
    for name in ("totals", "as_logged", "best_case"):
        totals = getattr(ending, name)
        yield f'"{name}": {json.dumps(totals and _totals(totals))},\n'
    yield f'"recorded": {json.dumps(_recorded(ending.recorded))},\n'
    yield json.dumps(_incident(replay) | _lists(replay), indent=2).removeprefix("{\n") + "\n"


def _request(result: Result, wording: Wording) -> Json:
    recorded, predicted = result.recorded, result.predicted
    prediction = {
        "cached_tokens": predicted.cached_tokens,
        "cache_write_tokens": predicted.cache_write_tokens,
        "cache_write_tokens_by_ttl": result.written_by_ttl,
        "best_cached_tokens": result.best_read,
        "cost": round(result.cost, 2),
    }
    agrees = not result.disagrees if result.is_predicted else None
    return {
        **_origin(result.origin),
        "time": result.time,
        "model": masked_name(result.model),
        "key": wording.key(result.key),
        "prewarm": result.prewarm,
        "input_tokens": predicted.input_tokens,
        **(prediction if result.is_predicted else dict.fromkeys(prediction)),
        "miss": result.miss and _miss(show_miss(result.miss, wording.excerpts)),
        "recorded": recorded and {**recorded._asdict(), "agrees": agrees},
    }


def _miss(shown: Shown) -> Json:
    figures = shown._asdict()
    change = figures.pop("change")
    return {
        **figures,
        "compared_with": shown.compared_with and _origin(shown.compared_with),
        "kind": change and change.kind.name.lower(),
        "was_length": change and change.was_length,
        "now_length": change and change.now_length,
    }


def _recorded(rate: Rate) -> Json | None:
    return {**asdict(rate), "hit_rate": round(rate.hit_rate, 6)} if rate.requests else None


def _incident(replay: Replay) -> Json:
    ranks = {cause.number: rank for rank, cause in enumerate(replay.causes)}
    return {
        "causes": [_cause(cause, replay.logs_in_30_days) for cause in replay.causes],
        "falls": [_fall(fall, ranks.get(fall.cause)) for fall, _ in replay.falls],
        "timeline": [_period(period) for period in replay.summary.timeline.periods(_PERIODS)],
    }


def _cause(cause: Cause, logs_in_30_days: float | None) -> Json:
    def scaled(figure: float | None, times: float | None, digits: int) -> float | None:
        return None if figure is None or times is None else round(figure * times, digits)

    at = cause.source and locate(cause.source.span)
    return {
        **_origin(cause.first),
        **_miss(cause.example),
        "requests": cause.count,
        "lost_tokens": cause.lost_tokens,
        "cost": scaled(cause.cost, 1, 2),
        "dollars": scaled(cause.dollars, 1, 6),
        "cost_in_30_days": scaled(cause.cost, logs_in_30_days, 2),
        "dollars_in_30_days": scaled(cause.dollars, logs_in_30_days, 6),
        "source": at and {"file": at.path, "line": at.line},
    }


def _period(period: Period) -> Json:
    return {name: value and round(value, 6) for name, value in period._asdict().items()}


def _fall(fall: Fall, cause: int | None) -> Json:
    recovery = fall.recovery
    return {
        **_origin(fall.origin),
        "time": fall.time,
        "rate": "recorded" if fall.is_recorded else "predicted",
        "before": round(fall.before, 6),
        "after": round(fall.after, 6),
        "cause": cause,
        "recovery": recovery and {**_origin(recovery[0]), "time": recovery[1]},
    }


def _origin(origin: Origin) -> Json:
    return {"file": file_name(origin.path), "line": origin.line}


def _totals(totals: Totals) -> Json:
    figures = {**asdict(totals), "cost": round(totals.cost, 2), "hit_rate": totals.hit_rate}
    return {name: round(value, 6) if value else value for name, value in figures.items()}


def _lists(replay: Replay) -> Json:
    def names(stream: Stream) -> Json:
        return {"model": masked_name(stream.name), "key": replay.wording.key(stream.key)}

    ending = replay.ending
    return {
        "groups": [{**names(stream), **_totals(stream.totals)} for stream in ending.streams],
        "hot_keys": [
            {**names(stream), "peak_per_minute": stream.peak_per_minute}
            for stream in ending.hot_keys
        ],
        "unread_prewarms": [
            {**_origin(origin), "input_tokens": tokens}
            for origin, tokens in ending.unread_prewarms.items()
        ],
        "notices": [
            {"kind": notice.name.lower(), "count": tally.count, **_origin(tally.first)}
            for notice, tally in ending.notices.items()
        ],
        "problems": [
            {**_origin(origin), "message": Mask()(cause)} for origin, cause, _ in ending.problems
        ],
    }
