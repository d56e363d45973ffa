"""Findings as the diagnostics of one open file."""

from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types

from prefixlint.model.finding import Finding, Related, Severity
from prefixlint.project.report import Report
from prefixlint.reports.display import Mask, locate, printable, relative
from prefixlint.server.documents import Documents
from prefixlint.server.pages import Pages

_SOURCE = "prefixlint"
_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.NOTE: types.DiagnosticSeverity.Information,
}


def diagnostics_of(
    path: Path, report: Report, documents: Documents, pages: Pages
) -> Iterator[tuple[Finding, types.Diagnostic]]:
    mask = Mask(report.private)
    for finding in report.findings:
        if path in finding.paths:
            yield finding, _diagnostic(finding, path, documents, pages.uri(finding.rule), mask)


def _diagnostic(
    finding: Finding, path: Path, documents: Documents, page: str | None, mask: Mask
) -> types.Diagnostic:
    span, message, related = finding.span, mask(finding.message), list(finding.related)
    if span.source.path == path:
        shown = documents.range(span)
    else:
        there = locate(span)._replace(path=relative(span.source.path, path.parent))
        message += f" (at {there.short()})"
        related.insert(0, Related(span, finding.label or "the cause"))
        shown = _range_of_link(finding, path, documents)
    return types.Diagnostic(
        range=shown,
        message=f"{printable(message)}\nhelp: {printable(mask(finding.help))}",
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        code_description=types.CodeDescription(page) if page else None,
        source=_SOURCE,
        related_information=[
            types.DiagnosticRelatedInformation(
                documents.location(step.span), printable(mask(step.label))
            )
            for step in related
        ],
    )


def not_checked(cause: str) -> types.Diagnostic:
    """Without it, a file that could not be checked would look clean."""
    message = f"this file was not checked: {printable(cause)}"
    return types.Diagnostic(_top(), message, types.DiagnosticSeverity.Error, source=_SOURCE)


def _range_of_link(finding: Finding, path: Path, documents: Documents) -> types.Range:
    """Where this file fills or sends a prompt whose fault is in another. One line is enough."""
    requests = [layout.request for layout in (finding.layout, finding.peer) if layout]
    places = [step.span for step in finding.related]
    places += (place.span() for request in requests for place in (request.place, *request.filled))
    for span in places:
        if span.source.path == path:
            return documents.first_line(span)
    return _top()


def _top() -> types.Range:
    return types.Range(types.Position(0, 0), types.Position(0, 0))
