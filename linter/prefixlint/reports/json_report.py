"""The JSON report, version 1."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from prefixlint.project.fingerprints import fingerprint_of
from prefixlint.reports.display import Mask, locate

if TYPE_CHECKING:
    from prefixlint.model.finding import Finding
    from prefixlint.model.source import Span
    from prefixlint.project.report import Report
    from prefixlint.reports.migration import Move


def json_report(report: Report, move: Move | None = None) -> Iterator[str]:
    mask = Mask(report.private)
    findings = [_finding(finding, mask) for finding in report.findings]
    findings.sort(key=lambda finding: str(finding["path"]))
    summary = {
        "files": len(report.checked),
        "requests": len(report.coverage),
        "unknown_prompt": report.unknown_prompts,
        "unknown_model": report.unknown_models,
        "cut_short": len(report.cuts),
    }
    document: dict[str, object] = {"version": 1, "findings": findings, "summary": summary}
    if move:
        names = [
            {**location_fields(naming.span), "name": naming.name and mask(naming.name)}
            for naming in move.namings
        ]
        document["migration"] = {"to": move.target, **move.reach(report)._asdict(), "names": names}
    yield json.dumps(document, indent=2)


def _finding(finding: Finding, mask: Mask) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "severity": str(finding.severity),
        "message": mask(finding.message),
        "help": mask(finding.help),
        **location_fields(finding.span),
        "related": [{**location_fields(r.span), "label": mask(r.label)} for r in finding.related],
        "stranded_tokens": finding.stranded_tokens,
        "fingerprint": fingerprint_of(finding),
        **({"impact": finding.impact.value} if finding.impact else {}),
    }


def location_fields(span: Span) -> dict[str, object]:
    return {key: value for key, value in locate(span)._asdict().items() if value is not None}
