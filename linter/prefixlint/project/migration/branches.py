"""Code that tests the model's name takes other branches once the name is changed.

So the project is read once more with the new name written in, and that reading counts wherever it
gives a request another shape.
"""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from prefixlint.model.finding import Finding
from prefixlint.model.layout import Layout
from prefixlint.model.source import CellLine, Span
from prefixlint.model.values import plain, string
from prefixlint.project.coverage import coverage_of
from prefixlint.project.migration.names import written_at
from prefixlint.project.report import Report
from prefixlint.providers.catalog import profile_of
from prefixlint.providers.parameters import OPTIONS, RETENTION


def renamed_texts(layouts: Iterable[Layout]) -> dict[Path, str]:
    """The files that spell out an old model, with the new one in its place. No line moves."""
    changes: defaultdict[Path, dict[Span, str]] = defaultdict(dict)
    for span, name in _renamings(layouts):
        changes[span.source.path][span] = name
    texts = {}
    for path, names in changes.items():
        source = next(iter(names)).source
        text = source.text
        for span in sorted(names, key=lambda span: -span.start):
            text = text[: span.start] + names[span] + text[span.end :]
        texts[path] = _notebook(text, source.cell_lines) if source.cell_lines else text
    return texts


def _notebook(code: str, cell_lines: Sequence[CellLine]) -> str:
    """One that reads as this code, with each line in its cell."""
    cells: list[list[str]] = [[] for _ in range(cell_lines[-1].cell)]
    for line, place in zip(code.split("\n"), cell_lines, strict=True):
        cells[place.cell - 1].append(line)
    # As a list, a source that is one empty line still counts.
    written = [{"cell_type": "code", "source": lines and ["\n".join(lines)]} for lines in cells]
    return json.dumps({"cells": written})


def _renamings(layouts: Iterable[Layout]) -> Iterator[tuple[Span, str]]:
    for request in (layout.request for layout in layouts):
        migration = request.migration
        if request.recorded or not migration or not migration.named:
            continue
        # A host's prefix stays, and so does the name of a deployment that spells no model.
        old = (string(migration.named) or "").rpartition("/")[2].rpartition(":")[2]
        new, written = migration.new.name.rpartition("/")[2], written_at(migration.named)
        if old != new and profile_of(old) and written.text.count(old) == 1:
            start = written.start + written.text.index(old)
            yield Span(written.source, start, start + len(old)), new


def with_new_branches(moved: Report, renamed: Report) -> Report:
    """What both readings share is taken from `moved`, whose places are those of the real files."""
    before, after = _shapes(moved.layouts), _shapes(renamed.layouts)
    changed = {site for site, shapes in after.items() if shapes != before.get(site)}
    if not changed:  # A request that is merely gone was stopped by a list of allowed models.
        return moved
    kept = after.keys() - changed
    layouts = [layout for layout in moved.layouts if _site(layout) in kept]
    layouts += (layout for layout in renamed.layouts if _site(layout) in changed)
    _restore_old_models(renamed.layouts, moved.layouts)
    shared: defaultdict[Hashable, list[Finding]] = defaultdict(list)
    for finding in reversed(moved.findings):
        if finding.layout is None or _site(finding.layout) in kept:
            shared[line_of(finding), finding.severity].append(finding)
    findings = [(shared[line_of(f), f.severity] or [f]).pop() for f in renamed.findings]
    return moved._replace(
        findings=findings,
        layouts=layouts,
        coverage=coverage_of(layouts),
        private=moved.private | renamed.private,
    )


def _restore_old_models(renamed: Iterable[Layout], moved: Iterable[Layout]) -> None:
    """The copy names the new model, but its requests still move from the old one."""
    migrations = filter(None, (layout.request.migration for layout in moved))
    by_name = {_line(written_at(each.named)): each for each in migrations if each.named}
    for request in (layout.request for layout in renamed):
        if own := request.migration:
            original = by_name.get(_line(written_at(own.named)), own) if own.named else own
            request.migration = original._replace(new=own.new, renamed=True)


def line_of(finding: Finding) -> Hashable:
    return finding.rule, _line(finding.span)


def _site(layout: Layout) -> Hashable:
    return _line(layout.request.place.span())


def _line(span: Span) -> Hashable:
    return span.source.path, span.first.line


def _shapes(layouts: Iterable[Layout]) -> dict[Hashable, set[Hashable]]:
    found: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
    for layout in layouts:
        body = layout.request.body
        options = repr([plain(body.get(key)) for key in (OPTIONS, RETENTION)])
        markers = tuple((marker.key, marker.holder, marker.ttl) for marker in layout.markers)
        parts = groupby((segment.block.zone, segment.block.role) for segment in layout.segments)
        found[_site(layout)].add((options, markers, tuple(part for part, _ in parts)))
    return found
