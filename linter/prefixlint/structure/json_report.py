"""Maps as JSON, version 1. Whatever is unknown is null."""

import json

from prefixlint.reports.display import Mask
from prefixlint.reports.json_report import location_fields
from prefixlint.structure.bar import parts_reused
from prefixlint.structure.maps import Atlas, Costs, RequestMap
from prefixlint.structure.parts import Part
from prefixlint.structure.reuse import Bill, least_cached

Json = dict[str, object]


def map_json(atlas: Atlas) -> str:
    requests = [_request(shown, atlas.mask) for shown in atlas.maps]
    problems = [
        {**location_fields(finding.span), "message": atlas.mask(finding.message)}
        for finding in atlas.unreadable
    ]
    report = {"version": 1, "calls": atlas.calls, "requests": requests, "problems": problems}
    return json.dumps(report, indent=2)


def _request(shown: RequestMap, mask: Mask) -> Json:
    layout, reuse = shown.layout, shown.reuse
    return {
        **location_fields(layout.request.place.span()),
        "model": layout.model and mask(layout.model.name),
        "alike": shown.alike,
        "segments": [_segment(part) for part in shown.parts],
        "breakpoints": [
            {**point._asdict(), "ttl": point.ttl and mask(point.ttl)} for point in shown.breakpoints
        ],
        "reuse_ends_after": parts_reused(shown),
        "minimum": least_cached(layout),
        "tokens": reuse.tokens,
        "today": _bill(reuse.today),
        "fixed": _bill(reuse.fixed),
        "history_reused": reuse.history_reused,
        "cost": _costs(shown.costs, 2),
        "dollars": _costs(shown.dollars, 6),
        "break_even": shown.padding and shown.padding.break_even,
        "findings": [{"rule": f.rule, **location_fields(f.span)} for f in shown.findings],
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


def _bill(bill: Bill | None) -> Json | None:
    if bill is None or not bill.tokens:
        return None
    return {"reused_tokens": bill.reused, "share": round(bill.share, 4)}


def _costs(costs: Costs | None, digits: int) -> Json | None:
    if costs is None:
        return None
    return {name: cost and round(cost, digits) for name, cost in costs._asdict().items()}
