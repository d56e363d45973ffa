"""Counts what was, and was not, understood."""

from collections import defaultdict
from collections.abc import Iterable

from prefixlint.model.layout import Layout
from prefixlint.model.source import Span
from prefixlint.model.values import string
from prefixlint.project.report import Coverage
from prefixlint.providers.rendering import DEFINITION_ZONES


def coverage_of(layouts: Iterable[Layout]) -> list[Coverage]:
    by_site: defaultdict[Span, list[Layout]] = defaultdict(list)
    for layout in layouts:
        by_site[layout.request.place.span()].append(layout)
    return [_cover(span, by_site[span]) for span in sorted(by_site, key=lambda span: span.key)]


def _cover(span: Span, paths: list[Layout]) -> Coverage:
    names = (string(layout.request.body.get("model")) for layout in paths)
    return Coverage(
        span,
        knows_prompt=any(map(_shows_prompt, paths)),
        knows_model=any(layout.model for layout in paths),
        model_name=next(filter(None, names), None),
    )


def _shows_prompt(layout: Layout) -> bool:
    return any(s.text for s in layout.segments if s.block.zone not in DEFINITION_ZONES)
