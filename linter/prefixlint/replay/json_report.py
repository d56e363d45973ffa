"""A replay as JSON, version 1. Each request is printed as soon as it is through."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict

from prefixlint.replay.logs import Origin
from prefixlint.replay.misses import Miss
from prefixlint.replay.simulation import Ending, Result
from prefixlint.replay.totals import Stream, Totals
from prefixlint.replay.wording import file_name, masked_name, show_miss
from prefixlint.reports.display import Mask

Json = dict[str, object]


def replay_json(results: Iterable[Result], finish: Callable[[], Ending]) -> Iterator[str]:
    yield '{"version": 1, "requests": ['
    pending = ""
    for result in results:
        if pending:
            yield f"{pending},"
        pending = f"  {json.dumps(_request(result))}"
    yield f"{pending}\n]," if pending else "],"
    ending = finish()
    yield f'"totals": {json.dumps(_totals(ending.totals))},'
    yield f'"as_logged": {json.dumps(ending.as_logged and _totals(ending.as_logged))},'
    yield json.dumps(_lists(ending), indent=2).removeprefix("{\n")


def _request(result: Result) -> Json:
    recorded = result.recorded
    return {
        **_origin(result.origin),
        "model": masked_name(result.model),
        "key": result.key and masked_name(result.key),
        "prewarm": result.prewarm,
        **result.predicted._asdict(),
        "cache_write_tokens_by_ttl": result.written_by_ttl,
        "cost": round(result.cost, 2),
        "miss": result.miss and _miss(result.miss),
        "recorded": recorded and {**recorded._asdict(), "agrees": not result.disagrees},
    }


def _miss(miss: Miss) -> Json:
    shown = show_miss(miss)
    return {
        **shown._asdict(),
        "compared_with": shown.compared_with and _origin(shown.compared_with),
    }


def _origin(origin: Origin) -> Json:
    return {"file": file_name(origin.path), "line": origin.line}


def _totals(totals: Totals) -> Json:
    figures = {**asdict(totals), "cost": round(totals.cost, 2), "hit_rate": totals.hit_rate}
    return {name: round(value, 6) if value else value for name, value in figures.items()}


def _names(stream: Stream) -> Json:
    return {"model": masked_name(stream.name), "key": stream.key and masked_name(stream.key)}


def _lists(ending: Ending) -> Json:
    return {
        "groups": [{**_names(stream), **_totals(stream.totals)} for stream in ending.streams],
        "hot_keys": [
            {**_names(stream), "peak_per_minute": stream.peak_per_minute}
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
            {**_origin(origin), "message": Mask()(cause)} for origin, cause in ending.problems
        ],
    }
