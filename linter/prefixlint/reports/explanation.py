"""What is known of the requests that pass through one line. It quotes no text of a prompt."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

from prefixlint.model.layout import Layout, Segment, Zone, stable_tokens
from prefixlint.model.request import Site
from prefixlint.model.rule import UNREADABLE_FILE
from prefixlint.model.source import Place, Span
from prefixlint.model.values import Cause, Hole, Lifetime, Unknown, holes
from prefixlint.project.report import Report
from prefixlint.providers.parameters import KEY
from prefixlint.reports.display import Mask, counted, locate, printable

_SEEN = {
    Site.CALL: "Sent",
    Site.MESSAGES: "Assembled, and not seen to be sent,",
    Site.TEMPLATE: "Filled, and not seen to be sent,",
}
_LIFETIMES = {
    Lifetime.CONSTANT: "never changes",
    Lifetime.PROCESS: "is fixed while the process runs",
    Lifetime.UNKNOWN: "is unknown",
    Lifetime.DAY: "changes every day",
    Lifetime.SESSION: "changes for every session",
    Lifetime.CALL: "changes on every call",
}


def explanation(report: Report, path: Path, line: int) -> Iterator[str]:
    def is_here(place: Place) -> bool:
        if place.source.path != path or not place.source.text:
            return False
        return place.span().first.line <= line <= place.span().last.line

    stops, mask = {cut.span: cut.reason for cut in report.cuts}, Mask(report.private)
    layouts = [each for each in report.layouts if any(map(is_here, _places_of(each)))]
    calls = (each for each in layouts if each.request.site is Site.CALL)
    sent = {span for each in calls for span in _spans_of(each)}
    layouts = [e for e in layouts if e.request.site is Site.CALL or not _spans_of(e) <= sent]
    described = dict.fromkeys(tuple(_request(layout, stops)) for layout in layouts)
    lines = [each for request in described for each in (*request, "")]
    if not lines:
        lines.append("No request is seen to pass through this line.")
    lines += (f"Cut short: {cut.reason}." for cut in report.cuts if is_here(cut.span))
    for finding in report.findings:
        is_unread = finding.rule == UNREADABLE_FILE and finding.span.source.path == path
        if is_unread or any(map(is_here, (finding.span, *(e.span for e in finding.related)))):
            heading = f"{locate(finding.span).short()}: {finding.severity}[{finding.rule}]"
            lines.append(f"{heading}: {finding.message}")
    yield from (printable(mask(each)) for each in lines)


def _spans_of(layout: Layout) -> set[Span]:
    return {segment.place.span() for segment in layout.segments}


def _at(place: Place) -> str:
    return locate(place.span()).short()


def _request(layout: Layout, stops: Mapping[Span, str]) -> Iterator[str]:
    request = layout.request
    to = f" to {request.api.title}" if request.site is Site.CALL else ""
    way = f", reached from {' > '.join(map(_at, request.filled))}" if request.filled else ""
    yield f"{_SEEN[request.site]} at {_at(request.place)}{to}{way}"
    yield f"  model: {layout.model.label if layout.model else 'unknown'}"
    for hole in holes(request.body.get("model")):
        yield f"    {_stop(hole.value, stops)}"
    if in_key := list(holes(request.body.get(KEY))):
        yield "  cache key:"
        yield from (line for hole in in_key for line in _value(layout, hole, stops))
    for part, segments in groupby(layout.segments, _part_of):
        yield f"  {part}:"
        for is_fixed, stretch in groupby(segments, lambda segment: segment.hole is None):
            same = list(stretch)
            if is_fixed:
                size = counted(stable_tokens(same), "token")
                yield f"    {size} of fixed text, from {_at(same[0].place)}"
            for hole in filter(None, (segment.hole for segment in same)):
                yield from _value(layout, hole, stops)
    yield from (f"  marker: `{each.key}` at {_at(each.place)}" for each in layout.markers)


def _part_of(segment: Segment) -> str:
    block = segment.block
    return block.role if block.role and block.zone is not Zone.HISTORY else block.zone.value


def _value(layout: Layout, hole: Hole, stops: Mapping[Span, str]) -> Iterator[str]:
    value = hole.value
    named = f"`{hole.name}`" if hole.name else value.cause.value
    how_often = "grows" if value.cause is Cause.HISTORY else _LIFETIMES[value.lifetime]
    unordered = value.traits.unordered
    order = f", and takes its order from {unordered.kind.value}" if unordered else ""
    yield f"    {named} {how_often}{order}"
    if value.lifetime is Lifetime.UNKNOWN:
        yield f"      {_stop(value, stops)}"
        return
    helpers = layout.request.helpers.get(value.place, ())
    steps = [
        f"born as {value.cause.value} at {_at(value.place)}",
        *(f"handed on at {_at(place)}" for place in helpers),
        f"enters the prompt at {_at(hole.place)}",
    ]
    yield f"      {', '.join(steps)}"


def _stop(value: Unknown, stops: Mapping[Span, str]) -> str:
    if value.cause is Cause.SETTING:
        why = "it is a setting that may be given from outside"
    elif value.inputs:
        why = "it depends on an argument, and no caller in sight tells more"
    else:
        why = "it comes from code or data that is not in sight, or that shows no sign of change"
    return f"the trace stops at {_at(value.place)}: {stops.get(value.place.span(), why)}"


def _places_of(layout: Layout) -> Iterator[Place]:
    """Where its text, its values and its fields are written, and the calls that lead to it."""
    request = layout.request
    yield from (request.place, *request.filled)
    if request.recorded:
        return
    yield from (*request.body.keys.values(), *(e.place for e in request.body.entries.values()))
    yield from (*(marker.place for marker in layout.markers), *(e.place for e in request.edits))
    yield from (switch.place for switch in request.switches.values())
    yield from (segment.place for segment in layout.segments)
    for hole in holes(request.body):
        yield from filter(None, (hole.value.place, hole.filled, hole.outer))
        yield from request.helpers.get(hole.value.place, ())
