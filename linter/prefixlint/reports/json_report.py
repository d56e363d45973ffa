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


def json_report(report: Report) -> Iterator[str]:
    mask = Mask(report.private)
    findings = [_finding(finding, mask) for finding in report.findings]
    findings.sort(key=lambda finding: str(finding["path"]))
    summary = {
        "files": len(report.checked),
        "requests": len(report.coverage),
        "unknown_prompt": report.unknown_prompts,
        "unknown_model": report.unknown_models,
    }
    yield json.dumps({"version": 1, "findings": findings, "summary": summary}, indent=2)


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
    }


def location_fields(span: Span) -> dict[str, object]:
    return {key: value for key, value in locate(span)._asdict().items() if value is not None}
