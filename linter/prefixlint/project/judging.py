"""Runs the rules over requests."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path

from prefixlint.model.finding import Finding, Related, Severity
from prefixlint.model.group import Group
from prefixlint.model.layout import Layout
from prefixlint.model.request import Request
from prefixlint.model.rule import UNREADABLE_FILE, UNUSED_SUPPRESSION, Rule
from prefixlint.model.source import UnreadableError
from prefixlint.model.values import Lifetime, holes
from prefixlint.project import relevance
from prefixlint.project.suppressions import Suppression
from prefixlint.providers.catalog import Catalog
from prefixlint.providers.layout import lay_out
from prefixlint.providers.siblings import relate
from prefixlint.readers.python.code.usage import Usage
from prefixlint.readers.screening import is_scaffold

_SOME_TEXT = 400  # Characters.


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


def apply_rules(
    rules: Iterable[Rule], groups: Sequence[Group], usage: Usage | None = None
) -> Iterator[Finding]:
    confirmed = _confirmed(groups)
    for rule in rules:
        for group in groups:
            if rule.check_group:
                yield from (_own(finding, rule, usage) for finding in rule.check_group(group))
            if rule.check:
                for layout in group.layouts:
                    for finding in rule.check(layout):
                        finding.layout = layout
                        if not _is_overruled(finding, layout, confirmed):
                            yield _firmer(_own(finding, rule, usage), rule, usage)


def _firmer(finding: Finding, rule: Rule, usage: Usage | None) -> Finding:
    """A value that may well be steady must not hide a clock behind it."""
    other = finding.otherwise
    if other is None or finding.severity is not Severity.NOTE:
        return finding
    other.layout = finding.layout
    return max(finding, _own(other, rule, usage), key=lambda each: each.severity)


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


def _own(finding: Finding, rule: Rule, usage: Usage | None) -> Finding:
    finding.rule = rule.name
    relevance.weigh(finding, rule, usage)
    finding.related += tuple(_other_files(finding, rule))
    finding.paths = paths_of(finding.layout) | paths_of(finding.peer)
    finding.paths.add(finding.span.source.path)
    finding.paths.update(related.span.source.path for related in finding.related)
    return finding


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
    is_template = is_scaffold(error.span)
    cause = (
        "it is a Jinja template, from which the real file is made" if is_template else error.cause
    )
    return Finding(
        Severity.NOTE if is_template else Severity.ERROR,
        f"this was not checked: {cause}",
        error.span,
        f"{'check a generated copy' if is_template else 'correct the file'}, or list it under "
        "`exclude` in the configuration",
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
