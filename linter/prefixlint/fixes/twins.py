"""Fixtures whose `instructions` begin alike, which have one finding among them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from prefixlint.fixes.scope import Scope
from prefixlint.model.layout import Layout, Zone
from prefixlint.model.tokens import estimate_tokens
from prefixlint.model.values import string
from prefixlint.providers.reuse import WORTH_REPORTING
from prefixlint.providers.samples import Change, mark_changes
from prefixlint.providers.transcript import common_start

_OPENING = 80  # Characters.


def twins_of(layout: Layout, scope: Scope) -> list[Layout]:
    """The fixture and its twins, with the end in which they differ marked as per-call text."""
    others = scope.once(_by_opening).get(_opening(layout), [])
    twins = [layout, *(other for other in others if other is not layout)]
    texts = Counter(map(_instructions, twins))
    shared = common_start(texts)
    if len(texts) == 1 or estimate_tokens(shared) < WORTH_REPORTING:
        return twins

    def is_stable(text: str) -> bool:
        """Long text that recurs is another prompt, and no value."""
        return texts[text] > 1 and estimate_tokens(text[len(shared) :]) >= WORTH_REPORTING

    return [twin if is_stable(_instructions(twin)) else _varying(twin, shared) for twin in twins]


def _instructions(layout: Layout) -> str:
    return string(layout.request.body.get("instructions")) or ""


def _opening(layout: Layout) -> tuple[Path, str]:
    return layout.request.place.source.path, _instructions(layout)[:_OPENING]


def _by_opening(layouts: Sequence[Layout]) -> dict[tuple[Path, str], list[Layout]]:
    found: dict[tuple[Path, str], list[Layout]] = {}
    for layout in layouts:
        is_uncached = layout.request.recorded and layout.model and layout.model.instructions_last
        if is_uncached and estimate_tokens(_instructions(layout)) >= WORTH_REPORTING:
            found.setdefault(_opening(layout), []).append(layout)
    return found


def _varying(layout: Layout, shared: str) -> Layout:
    first = next(each for each in layout.segments if each.block.zone is Zone.INSTRUCTIONS)
    copy = replace(layout, markers=[replace(marker) for marker in layout.markers])
    mark_changes(copy, {first: [Change(len(shared), len(first.text))]})
    return copy
