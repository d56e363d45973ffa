"""Accounts for the markers that a program writes, to tell where none can be out of sight."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.patterns import regex
from prefixlint.model.request import Request
from prefixlint.model.values import Value, field, string
from prefixlint.providers.markers import MARKER_KEYS
from prefixlint.readers.python.code.program import Program
from prefixlint.readers.python.sites.contents import Contents
from prefixlint.readers.python.sites.edits import turns_in

Line = tuple[Path, int]

ANY_MARKER = (  # As a key or a keyword. A comment may well say that none is used.
    rf"""(?:{"|".join(MARKER_KEYS)})\w*(?:["'(]| ?=)"""
    "|(?i:cachingmiddleware|cache_?point|_cache_instructions)"
)
_IN_CODE = regex(rf"(?m)^[^#`\n]*?(?:{ANY_MARKER})")


def marking_lines(program: Program, paths: Iterable[Path]) -> frozenset[Line]:
    sources = (
        program.source(path) for path in paths if not program.imports.is_test(path.as_posix())
    )
    return frozenset(
        (source.path, source.text.count("\n", 0, found.end()) + 1)
        for source in sources
        for found in _IN_CODE.finditer(source.text)
    )


def note_unmarked_turns(requests: Sequence[Request], written: frozenset[Line]) -> None:
    """Takes `unmarked_turns` back where some marker is neither in sight nor on an opening."""
    sent = [each for each in requests if each.unmarked_turns and not each.unmarked]
    on_openings = [_lines(_opening(each)) for each in sent]
    in_sight = [_lines([each.body]) for each in sent]
    further_on = (every - opening for every, opening in zip(in_sight, on_openings, strict=True))
    unexplained = written - set().union(*on_openings).difference(*further_on)
    for request, own in zip(sent, in_sight, strict=True):
        request.unmarked_turns = bool(written) and unexplained <= own


def _opening(request: Request) -> list[Value]:
    body = request.body
    system = (turn for turn in turns_in(body) if string(field(turn, "role")) in SYSTEM_ROLES)
    return [*system, *filter(None, map(body.get, ("tools", request.api.system_key or "")))]


def _lines(values: Iterable[Value]) -> set[Line]:
    spans = (place.span() for value in values for place in Contents(value).markers)
    return {(span.source.path, span.first.line) for span in spans}
