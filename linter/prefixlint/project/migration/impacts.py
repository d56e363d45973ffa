"""Tells the findings that a move brings from those that are there today."""

from collections.abc import Hashable, Iterator

from prefixlint.model.finding import Finding, Impact, Severity
from prefixlint.model.rule import UNUSED_SUPPRESSION
from prefixlint.project.migration.branches import line_of
from prefixlint.project.migration.intent import explain
from prefixlint.project.report import Report


def with_impacts(moved: Report, today: Report) -> Report:
    levels: dict[Hashable, Severity] = {}
    for finding in sorted(today.findings, key=lambda finding: finding.severity):
        levels.update(dict.fromkeys([*_keys(finding), line_of(finding)], finding.severity))
    findings = []
    for finding in moved.findings:
        if any(finding.severity <= levels.get(key, 0) for key in _keys(finding)):
            finding.impact = Impact.EXISTING
        elif finding.rule == UNUSED_SUPPRESSION:  # It is needed until the move is made.
            continue
        else:
            is_error = finding.severity is Severity.ERROR
            finding.impact = Impact.REFUSED if is_error else Impact.COSTLIER
            explain(finding)
        findings.append(finding)
    return moved._replace(findings=findings, private=moved.private | today.private)


def _keys(finding: Finding) -> Iterator[Hashable]:
    """What a finding has in common with itself under another model."""
    migration = finding.layout and finding.layout.request.migration
    yield line_of(finding) if migration and migration.renamed else (finding.rule, finding.span)
    if finding.cause:
        yield finding.rule, finding.cause
