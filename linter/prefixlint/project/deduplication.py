"""Gives one finding for each cause, however many paths and callers show it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from prefixlint.model.finding import Finding, Related, Severity
from prefixlint.model.layout import TEMPLATE_FILES, WORTH_REPORTING
from prefixlint.model.request import Site
from prefixlint.model.source import Span
from prefixlint.project.suppressions import Suppressions

_MAX_FURTHER = 6


def distinct(findings: Iterable[Finding], suppressions: Suppressions) -> list[Finding]:
    """The best-informed finding of each cause and origin that is not suppressed."""
    kept = []
    for same in (each for variants in _by_cause(findings) for each in _by_origin(variants)):
        # Each is asked, so that every suppression of this cause counts as used.
        covered = [suppressions.covers(finding) for finding in same]
        if any(covered):
            continue
        if any(finding.too_short for finding in same):
            same = [each for each in same if each.too_short or not _sight(each)]
        best = _best_of(same)
        best.related += _further_places(best, same)
        best.paths = best.paths.union(*(finding.paths for finding in same))
        kept.append(best)
    failing = {(each.rule, each.span.key): each for each in kept if each.severity > Severity.NOTE}
    return [each for each in kept if not _gives_way(each, failing)]


def _best_of(same: Sequence[Finding]) -> Finding:
    """In a template's file the first value is to blame, even where only a part is in sight."""
    best = min(same, key=_rank)
    path = best.span.source.path
    if not best.subject or path.suffix not in TEMPLATE_FILES:
        return best
    rivals = (f for f in same if f.span.source.path == path and f.severity is best.severity)
    return min(rivals, key=lambda finding: (finding.span.start, _rank(finding)))


def _further_places(best: Finding, same: Sequence[Finding]) -> tuple[Related, ...]:
    if not best.layout or best.layout.request.recorded:
        return ()
    shown = {best.span.key, *(related.span.key for related in best.related)}
    spans = {each.span.key: each.span for each in same if each.severity is best.severity}
    further = sorted(spans.keys() - shown)[:_MAX_FURTHER]
    return tuple(Related(spans[key], "the same on another path") for key in further)


def _gives_way(finding: Finding, failing: Mapping[Any, Finding]) -> bool:
    spans = (finding.span, *(related.span for related in finding.related[:1]))
    better = next(filter(None, (failing.get((finding.yields_to, s.key)) for s in spans)), None)
    if better:
        better.paths |= finding.paths
    return better is not None


def _by_cause(findings: Iterable[Finding]) -> Iterable[list[Finding]]:
    """In code, those of one rule at one place go together too, whichever path each was seen on."""
    groups: dict[Hashable, list[Finding]] = {}
    alias: dict[Hashable, Hashable] = {}

    def root(key: Hashable) -> Hashable:
        while key in alias:
            key = alias[key]
        return key

    for finding in findings:
        own = root((finding.rule, finding.cause or finding.span.key))
        groups.setdefault(own, []).append(finding)
        in_code = finding.layout and not finding.layout.request.recorded
        edit = finding.mended_at and finding.mended_at.span().key
        for name in filter(None, (finding.span.key, finding.subject, edit)) if in_code else ():
            if (other := root((finding.rule, name))) != own:
                alias[other] = own
                groups[own] += groups.pop(other, ())
    return groups.values()


def _by_origin(variants: list[Finding]) -> Iterable[list[Finding]]:
    """Values that are born in different places and reach one line are different faults."""
    best = min(variants, key=_rank)
    origins = sorted({f.origin for f in variants if f.origin}, key=lambda s: (s.start, -s.end))
    found: defaultdict[Hashable, list[Finding]] = defaultdict(list)
    for finding in variants:
        # A request that is seen only in part has the same value, under an earlier name.
        stands_alone = finding.origin and finding.span == best.span and _sight(finding) == 0
        own = finding if stands_alone and _sight(best) == 0 else best
        # A default is born inside the expression that falls back on it.
        origin = next((outer for outer in origins if _encloses(outer, own.origin)), None)
        found[origin, own.private_kind].append(finding)
    return found.values()


def _encloses(outer: Span, inner: Span | None) -> bool:
    if inner is None or inner.source.path != outer.source.path:
        return False
    return outer.start <= inner.start and inner.end <= outer.end


def _sight(finding: Finding) -> int:
    """0 for a request that is seen as it is sent."""
    request = finding.layout.request if finding.layout else None
    return 2 * list(Site).index(request.site) + bool(request.outline_of) if request else 0


def _rank(finding: Finding) -> tuple[object, ...]:
    layout = finding.layout
    return (
        -finding.severity,
        bool(layout and layout.model and layout.model.free),  # Another backend may cost money.
        layout is None or layout.model is None,
        _sight(finding) // 2,  # Its site.
        # A call without tools, beside one with them, is mostly a one-off summary.
        bool(finding.subject and layout and not layout.tools),
        _sight(finding),
        bool(finding.subject and layout and not layout.request.filled),  # No caller is seen.
        # Of the values in one prompt, the earliest strands clearly the most.
        -((finding.stranded_tokens or 0) // WORTH_REPORTING) * bool(finding.subject),
        position_of(finding),
        -(finding.stranded_tokens or 0),
        [related.span.key for related in finding.related],
        finding.message,
    )


def position_of(finding: Finding) -> tuple[object, ...]:
    span, origin = finding.span, finding.origin
    return span.source.path.as_posix(), span.start, finding.rule, origin.key if origin else ()
