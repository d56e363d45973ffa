"""Runs the rules over requests, and gives one finding for each cause."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from prefixlint.model.finding import Finding, Related, Severity
from prefixlint.model.group import Group
from prefixlint.model.layout import TEMPLATE_FILES, WORTH_REPORTING, Layout
from prefixlint.model.request import Request, Site
from prefixlint.model.rule import UNREADABLE_FILE, UNUSED_SUPPRESSION, Rule
from prefixlint.model.source import Span, UnreadableError
from prefixlint.model.values import Lifetime, holes
from prefixlint.project.suppressions import Suppression, Suppressions
from prefixlint.providers.catalog import Catalog
from prefixlint.providers.layout import lay_out
from prefixlint.providers.parameters import STORED_CACHE
from prefixlint.providers.siblings import relate

_SOME_TEXT = 400  # Characters.
_MAX_FURTHER = 6


def groups_of(requests: Iterable[Request], catalog: Catalog) -> list[Group]:
    """All requests made by code are one group, and so are the fixtures of each folder or test."""
    layouts: defaultdict[tuple[Path | None, str], list[Layout]] = defaultdict(list)
    for request in requests:
        path = request.place.source.path
        # The recording next to this one may be of the code before a change.
        scope = (path if request.callers else path.parent) if request.recorded else None
        # A request and its caller's fuller view of it are one, and are not compared.
        layouts[scope, request.test or request.outline_of].append(
            lay_out(request, catalog.model_of(request))
        )
    return [relate(siblings) for siblings in layouts.values()]


def apply_rules(rules: Iterable[Rule], groups: Sequence[Group]) -> Iterator[Finding]:
    confirmed = _confirmed(groups)
    for rule in rules:
        for group in groups:
            if rule.check_group:
                yield from (_own(finding, rule) for finding in rule.check_group(group))
            if rule.check:
                for layout in group.layouts:
                    for finding in rule.check(layout):
                        finding.layout = layout
                        if not _is_overruled(finding, layout, confirmed):
                            yield _own(finding, rule)


def _confirmed(groups: Sequence[Group]) -> set[Hashable]:
    """Where a value that is new on every call stands, in the requests that callers show."""
    layouts = [each for group in groups for each in group.layouts]
    if not any(each.request.superseded for each in layouts):
        return set()
    segments = (s for each in layouts if not each.request.superseded for s in each.segments)
    return {s.hole.place.span().key for s in segments if s.hole and s.lifetime is Lifetime.CALL}


def _is_overruled(finding: Finding, layout: Layout, confirmed: set[Hashable]) -> bool:
    """It rests on what a parameter may be or when its object is made, and the callers show that."""
    if not layout.request.superseded or finding.span.key in confirmed:
        return False
    unknowns = (hole.value for hole in holes(layout.request.body))
    born = [related.span for related in finding.related[:1]]
    return any(each.place.span() in born for each in unknowns if each.parameters or each.epoch < 0)


def _own(finding: Finding, rule: Rule) -> Finding:
    finding.rule = rule.name
    _say_what_reuse_saves(finding, rule)
    finding.related += tuple(_other_files(finding, rule))
    finding.paths = paths_of(finding.layout) | paths_of(finding.peer)
    finding.paths.add(finding.span.source.path)
    finding.paths.update(related.span.source.path for related in finding.related)
    return finding


def _say_what_reuse_saves(finding: Finding, rule: Rule) -> None:
    """On some models it saves only time, or nothing until the model is replaced."""
    model = finding.layout and finding.layout.model
    about_reuse = finding.severity is Severity.WARNING and rule.category != "options"
    if not (finding.layout and model and about_reuse):
        return
    if model.free:
        finding.message += "; this host charges nothing, so the cost is a slower first token"
    elif finding.layout.certain_model and not model.discounts_reads:
        if model.stores_caches and finding.layout.request.body.get(STORED_CACHE):
            return
        kind = "implicit cache" if model.stores_caches else "cache"
        lacks = "gives no discount for cached tokens" if model.caches else f"has no {kind}"
        finding.severity = Severity.NOTE
        finding.message += f"; this costs nothing today, since {model.name} {lacks}"


def _other_files(finding: Finding, rule: Rule) -> Iterator[Related]:
    """A place in each further file that it rests on, so that naming that file shows it."""
    layout = finding.layout
    if layout is None or layout.request.recorded:
        return
    places = [(place, "passed on") for place in layout.request.filled]
    if layout.model and (model := layout.request.body.get("model")):
        places.append((model.place, "model named"))
    if rule.category in ("prefix", "breakpoints"):
        long = (s for s in layout.segments if s.hole is None and len(s.text) > _SOME_TEXT)
        places += ((segment.place, "fixed text") for segment in long)
    shown = {each.source.path for each in (finding.span, *(r.span for r in finding.related))}
    for place, label in places:
        if place.source.text and place.source.path not in shown:
            shown.add(place.source.path)
            yield Related(place.span(), label)


def paths_of(layout: Layout | None) -> set[Path]:
    places = (layout.request.place, *layout.request.filled) if layout else ()
    return {place.source.path for place in places}


def unreadable(error: UnreadableError) -> Finding:
    return Finding(
        Severity.ERROR,
        f"this was not checked: {error.cause}",
        error.span,
        "correct the file, or list it under `exclude` in the configuration",
        rule=UNREADABLE_FILE,
        paths={error.span.source.path},
    )


def unused(suppression: Suppression) -> Finding:
    what = f"of `{suppression.rule}` " if suppression.rule else ""
    return Finding(
        Severity.NOTE,
        f"this suppression {what}silences no finding, and would hide a future one",
        suppression.span,
        "remove it, or correct the rule's name",
        rule=UNUSED_SUPPRESSION,
        cause=f"{suppression.span.key}{suppression.rule}",
        paths={suppression.span.source.path},
    )


def distinct(findings: Iterable[Finding], suppressions: Suppressions) -> list[Finding]:
    """The best-informed finding of each cause and origin that is not suppressed."""
    kept = []
    for same in (each for variants in _by_cause(findings) for each in _by_origin(variants)):
        # Each is asked, so that every suppression of this cause counts as used.
        covered = [suppressions.covers(finding) for finding in same]
        if any(covered):
            continue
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
        for name in filter(None, (finding.span.key, finding.subject)) if in_code else ():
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
        layout is None or layout.model is None,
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
