"""Marks the parts of a fixture that change from one request to the next."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from prefixlint.model.layout import Layout, Segment
from prefixlint.model.values import Cause, Hole, Lifetime, Unknown
from prefixlint.providers.rendering import DEFINITION_ZONES

_NEAR_THE_TOP = 600
_BETWEEN = r"""(?:\s*\(\w+\))?(?: is|\s*[:=>]| é)?[\s"'*`]*"""
_DATE = (
    r"(?:[a-z]+,? )?(?:\d{4}[-/]\d\d[-/]\d\d|\d\d?/\d\d?/\d{4}"
    r"|[a-z]{3,9}\.? \d\d?,? \d{4}|\d\d? [a-z]{3,9} \d{4})"
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?"
_MOMENT = rf"{_DATE}(?:t|,? (?:at )?){_TIME}|{_TIME}|1\d{{9}}(?:\d{{3}})?\b"
_TO_THE_SECOND = r"\d{4}-\d\d-\d\d[t ]\d\d:\d\d:\d\d(?:\.\d+)?(?:z|[+-]\d\d:?\d\d)?"
_NOW = (
    r"(?:current|local|server|request|system)[ _-]?"
    r"(?:date(?: and | ?& ?|[ /_])?time|time(?:stamp)?|date)"
    r"|timestamp|date[ /_]?time|generated|(?:generated|sent|requested)[ _](?:at|on)"
    r"|today(?:'s date)?|now|it is|(?<![a-z] )(?:time|date)"
    r"|agora|hoje|(?:data e hora|hora|data)(?: atual)?"
)
_TODAY = r"today(?:'s date)?|current[ _]date|hoje"
_ID = r"(?=[\w-]*\d)[\w-]{8,}"
_UUID = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
_REQUEST_LABEL = r"(?:request|req|trace|correlation|run|span)[ _-]?id|trace|nonce|uuid"
_SESSION_LABEL = r"(?:session|conversation|thread)(?:[ _-]?id)?"
_PER_CALL_NAME = (
    r"(?:(?:user|current|customer|retrieved)_?)?"
    r"(?:question|query|input|message|request|context|time|timestamp|datetime)"
    r"|now|(?:request|trace)_?id"
)
_PLACEHOLDER = rf"\{{\{{ *(?:{_PER_CALL_NAME}) *\}}\}}|\$?\{{(?:{_PER_CALL_NAME})\}}"
_SIGNS = (
    (Cause.CLOCK, Lifetime.CALL, rf"\b(?:{_NOW}){_BETWEEN}({_MOMENT})"),
    (Cause.CLOCK, Lifetime.CALL, rf"\A\W{{0,3}}({_TO_THE_SECOND})"),
    (Cause.DATE, Lifetime.DAY, rf"\b(?:{_TODAY}){_BETWEEN}({_DATE})"),
    (Cause.UUID, Lifetime.CALL, rf"\b(?:{_REQUEST_LABEL}){_BETWEEN}({_ID})"),
    (Cause.UUID, Lifetime.CALL, rf"\A\W{{0,3}}({_UUID})"),
    (Cause.IDENTITY, Lifetime.SESSION, rf"\b{_SESSION_LABEL}{_BETWEEN}({_ID})"),
    (Cause.PLACEHOLDER, Lifetime.CALL, rf"({_PLACEHOLDER})"),
)
_EXAMPLE = r"example|exemplo|e\.g\.|for instance|such as|sample|format"


class Change(NamedTuple):
    """A slice of one segment's text."""

    start: int
    end: int
    lifetime: Lifetime = Lifetime.CALL
    cause: Cause = Cause.OBSERVED


def labelled_changes(layout: Layout) -> dict[Segment, list[Change]]:
    """Timestamps, ids and placeholders that announce themselves near the top of the prompt."""
    found: dict[Segment, list[Change]] = {}
    seen = 0
    for segment in layout.segments:
        if segment.block.role == "assistant" or seen > _NEAR_THE_TOP:
            break
        if segment.block.zone not in DEFINITION_ZONES and segment.hole is None:
            found[segment] = _signs(segment.text[: _NEAR_THE_TOP - seen + 60])
            seen += len(segment.text)
    return found


@lru_cache(maxsize=1024)
def _signs(opening: str) -> list[Change]:
    text = opening.lower()
    if len(text) != len(opening) or not re.search(r"\d\d|\{", text):
        return []
    example = re.search(_EXAMPLE, text)
    fixed_from = example.start() if example else len(text)
    return [
        Change(*found.span(1), lifetime, cause)
        for cause, lifetime, pattern in _SIGNS
        for found in re.finditer(pattern, text)
        if found.start() < fixed_from
    ]


def mark_changes(layout: Layout, changes: Mapping[Segment, Sequence[Change]]) -> None:
    """Splits the layout's segments, so that each change is a hole with its text as the sample."""
    if not any(changes.values()):
        return
    segments: list[Segment] = []
    ends = [0]
    for segment in layout.segments:
        found = changes.get(segment)
        segments += _split(segment, found) if found and segment.hole is None else [segment]
        ends.append(len(segments))
    layout.segments = segments
    for marker in layout.markers:
        marker.end = ends[marker.end]


def _split(segment: Segment, changes: Sequence[Change]) -> Iterator[Segment]:
    def piece(start: int, end: int) -> Segment:
        return Segment(segment.block, segment.text[start:end], segment.place.within(start, end))

    done = 0
    for change in sorted(changes, key=lambda c: (c.start, -c.lifetime, c.cause is Cause.OBSERVED)):
        start = max(change.start, done)
        if start >= change.end:
            continue
        if start > done:
            yield piece(done, start)
        changed = piece(start, change.end)
        value = Unknown(changed.place, change.lifetime, change.cause)
        changed.hole = Hole(value, changed.place, sample=changed.text)
        yield changed
        done = change.end
    if done < len(segment.text):
        yield piece(done, len(segment.text))
