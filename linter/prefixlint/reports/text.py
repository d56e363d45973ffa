"""Findings for a terminal: in full, or one to a line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from click import style

from prefixlint.reports.display import Mask, counted, locate, printable

if TYPE_CHECKING:
    from pathlib import Path

    from prefixlint.model.finding import Finding
    from prefixlint.project.report import Coverage, Report
    from prefixlint.reports.migration import Move

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_EXCERPT_WIDTH = 100
_LEAD = 30
_MASKED_AROUND = 2000


def full_text(report: Report, move: Move | None = None) -> Iterator[str]:
    mask, withheld = Mask(report.private), _withheld(report)
    for heading, finding in _listed(report, move):
        if heading:
            yield from (heading, "")
        location = locate(finding.span)
        gutter = " " * len(str(location.line))
        yield _headline(finding, mask)
        yield f"{gutter}--> {location}"
        if finding.span.source.text and finding.span.source.path not in withheld:
            line, carets = _excerpt(finding, mask)
            label = f"{carets} {printable(mask(finding.label))}".rstrip()
            yield f"{gutter} |"
            yield f"{location.line} | {line}"
            yield f"{gutter} | {style(label, fg=_COLOURS[str(finding.severity)])}"
            yield f"{gutter} |"
        if finding.related:
            places = (f"{mask(r.label)} at {locate(r.span).short()}" for r in finding.related)
            yield f"{gutter} = {printable(', '.join(places))}"
        yield f"{gutter} = {style('help', bold=True)}: {printable(mask(finding.help))}"
        yield ""
    if any(finding.span.source.path in withheld for finding in report.findings):
        yield "The text of a file that may be a log is left out; --excerpts shows it, masked."
    yield from move.conclusion(report) if move else ()
    yield summary(report)


def _listed(report: Report, move: Move | None) -> Iterator[tuple[str, Finding]]:
    """Each finding, with the heading of the section that it opens."""
    for heading, findings in move.sections(report) if move else [("", report.findings)]:
        for index, finding in enumerate(findings):
            yield style(f"{heading}:", bold=True) if heading and not index else "", finding


def _withheld(report: Report) -> set[Path]:
    if not report.findings:  # A clean run is spared the imports.
        return set()
    from prefixlint.reports.excerpts import withheld_files

    return withheld_files(report)


def concise_text(report: Report, move: Move | None = None) -> Iterator[str]:
    mask = Mask(report.private)
    for heading, finding in _listed(report, move):
        if heading:
            yield heading
        yield f"{locate(finding.span)}: {_headline(finding, mask)}"
    yield from move.conclusion(report) if move else ()
    yield summary(report)


def summary(report: Report) -> str:
    levels = Counter(finding.severity for finding in report.findings)
    found = ", ".join(counted(levels[level], str(level)) for level in sorted(levels, reverse=True))
    gaps = {"prompt": report.unknown_prompts, "model": report.unknown_models}
    unknown = ", ".join(f"{what} unknown in {count:,}" for what, count in gaps.items() if count)
    scope = f"{counted(len(report.coverage), 'request')} in {counted(len(report.checked), 'file')}"
    cuts = f" A bound cut {counted(len(report.cuts), 'trace')} short." if report.cuts else ""
    return f"{found or 'No findings'}. Checked {scope}{f' ({unknown})' if unknown else ''}.{cuts}"


def not_understood(report: Report) -> Iterator[str]:
    mask = Mask(report.private)
    for site in report.coverage:
        for gap in _gaps_of(site):
            yield f"{locate(site.span)}: {printable(mask(gap))}"
    for cut in report.cuts:
        yield f"{locate(cut.span)}: cut short: {printable(cut.reason)}"


def _gaps_of(site: Coverage) -> Iterator[str]:
    if not site.knows_prompt:
        yield "prompt unknown: list the function that is handed the prompt under `calls`"
    if site.model_name and not site.knows_model:
        yield f"model unknown: say under `deployments` which model `{site.model_name}` is"
    elif not site.knows_model:
        yield "model unknown: set `model`, or pass --model"


def _headline(finding: Finding, mask: Mask) -> str:
    level = str(finding.severity)
    name = style(f"{level}[{finding.rule}]", fg=_COLOURS[level], bold=True)
    return f"{name}: {printable(mask(finding.message))}"


def _excerpt(finding: Finding, mask: Mask) -> tuple[str, str]:
    """The span's first line, clipped around it, and the carets to go underneath."""
    from prefixlint.reports.tables import width_of

    span = finding.span
    # The line is never copied whole: minified JSON has all its findings on one.
    line_start, next_start = span.source.line_starts[span.first.line - 1 : span.first.line + 1]
    line_end = next_start - 1
    end = min(span.end, line_end)
    left = max(span.start - _LEAD, line_start) if end - line_start > _EXCERPT_WIDTH else line_start
    right = left + _EXCERPT_WIDTH
    # Masking comes before clipping, which could leave half of a value to go unrecognised.
    margin = min(left - line_start, _MASKED_AROUND)
    around = span.source.text[left - margin : min(right + _MASKED_AROUND, line_end)]
    shown = printable(mask(around)[margin:][:_EXCERPT_WIDTH])
    opening = "…" if left > line_start else ""
    indent = width_of(opening + shown[: span.start - left])
    carets = "^" * max(width_of(shown[span.start - left : end - left]), 1)
    return f"{opening}{shown}{'…' if right < line_end else ''}", " " * indent + carets
