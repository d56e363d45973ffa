"""Maps as JSON, version 1. Whatever is unknown is null."""

import json

from prefixlint.reports.display import Mask, relative
from prefixlint.reports.json_report import location_fields
from prefixlint.structure import summary
from prefixlint.structure.atlas import Amount, Atlas, Gain, Ranked, gain_of
from prefixlint.structure.bar import parts_reused
from prefixlint.structure.maps import RequestMap
from prefixlint.structure.parts import Part
from prefixlint.structure.reuse import Reuse, least_cached

Json = dict[str, object]


def map_json(atlas: Atlas) -> str:
    problems = [
        {"path": relative(origin.path), "line": origin.line, "message": atlas.mask(cause)}
        for origin, cause, _ in atlas.problems
    ]
    unreadable = [
        {**location_fields(finding.span), "message": atlas.mask(finding.message)}
        for finding in atlas.unreadable
    ]
    before = {id(move.after): move.before for move in atlas.moves}
    survey, overall = atlas.survey, gain_of(atlas.counted)
    report = {
        "version": 1,
        "calls": atlas.assumed.calls,
        "turns": atlas.assumed.turns,
        "traffic": survey
        and {"requests": survey.requests, "matched": survey.matched, "seconds": survey.seconds},
        "totals": {"today": _amount(overall.today), "saving": _gain(overall)},
        "migration": _migration(atlas) if atlas.moves else None,
        "findings": [_ranked(row) for row in atlas.ranking],
        "requests": [_request(shown, before.get(id(shown)), atlas.mask) for shown in atlas.maps],
        "problems": [*unreadable, *problems],
    }
    return json.dumps(report, indent=2)


def _migration(atlas: Atlas) -> Json:
    costs = map(_amount, summary.moved_costs(summary.comparable(atlas)))
    return dict(zip(("before", "after", "fixed"), costs, strict=True))


def _ranked(row: Ranked) -> Json:
    return {
        "rule": row.finding.rule,
        **location_fields(row.finding.span),
        "saving": _gain(row.gain),
        "standing": row.standing.name.lower(),
    }


def _request(shown: RequestMap, before: RequestMap | None, mask: Mask) -> Json:
    layout, reuse = shown.layout, shown.reuse
    return {
        **location_fields(layout.request.place.span()),
        **_priced(shown, mask),
        "alike": shown.alike,
        "standing": shown.standing.name.lower(),
        "calls": shown.load.calls,
        "turns": round(shown.load.turns, 2),
        "segments": [_segment(part) for part in shown.parts],
        "breakpoints": [
            {**point._asdict(), "ttl": point.ttl and mask(point.ttl)} for point in shown.breakpoints
        ],
        "reuse_ends_after": parts_reused(shown),
        "minimum": least_cached(layout),
        "tokens": reuse.tokens,
        "today": _reused(reuse, reuse.today),
        "fixed": _reused(reuse, reuse.fixed),
        "history_reused": reuse.history_reused,
        "saving": _gain(gain_of([shown])),
        "before": before and _priced(before, mask),
        "break_even": shown.padding and shown.padding.break_even,
        "findings": [{"rule": f.rule, **location_fields(f.span)} for f in shown.findings],
    }


def _priced(shown: RequestMap, mask: Mask) -> Json:
    model, price = shown.layout.model, shown.price
    costs = shown.worth.costs._asdict() if model and shown.worth.costs.uncached else {}
    dollars = {} if price is None else {name: cost * price for name, cost in costs.items()}
    return {
        "model": model and mask(model.name),
        "cost": {name: round(cost, 2) for name, cost in costs.items()} or None,
        "dollars": {name: round(cost, 6) for name, cost in dollars.items()} or None,
    }


def _segment(part: Part) -> Json:
    return {
        "part": part.name,
        "tokens": part.tokens,
        "lifetime": part.lifetime.name.lower(),
        "cache": part.state.value,
        "text": part.text,
        **location_fields(part.span),
    }


def _reused(reuse: Reuse, tokens: int | None) -> Json | None:
    share = reuse.share(tokens)
    return None if share is None else {"reused_tokens": tokens, "share": round(share, 4)}


def _gain(gain: Gain) -> Json:
    return {**_amount(gain.saving), "lower_bound": gain.is_lower_bound}


def _amount(amount: Amount) -> Json:
    dollars = None if amount.unpriced else round(amount.dollars, 6)
    return {"tokens": round(amount.tokens, 2), "dollars": dollars}
