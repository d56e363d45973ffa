"""Accounts for the markers that a program writes, to tell where none can be out of sight."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.patterns import regex
from prefixlint.model.request import Request, Site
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
    calls = [each for each in requests if each.site is Site.CALL]
    on_turns = [_lines(_spoken(each)) if written else set() for each in calls]
    anywhere = _lines(each.body for each in calls) if written else set()
    unexplained = written - anywhere.difference(*on_turns)
    for request, own in zip(calls, on_turns, strict=True):
        request.unmarked_turns = request.unmarked or (bool(written) and unexplained <= own)


def _spoken(request: Request) -> list[Value]:
    turns = turns_in(request.body)
    return [turn for turn in turns if string(field(turn, "role")) not in SYSTEM_ROLES]


def _lines(values: Iterable[Value]) -> set[Line]:
    spans = (place.span() for value in values for place in Contents(value).markers)
    return {(span.source.path, span.first.line) for span in spans}
