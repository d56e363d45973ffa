"""GitLab's Code Quality report."""

import json
from collections.abc import Iterator

from prefixlint.model.finding import Finding
from prefixlint.project.report import Report
from prefixlint.reports.display import Mask, printable
from prefixlint.reports.repository import Repository

_SEVERITIES = {"error": "critical", "warning": "major", "note": "info"}


def gitlab_report(report: Report) -> Iterator[str]:
    mask, repository = Mask(report.private), Repository()
    yield json.dumps([_issue(finding, mask, repository) for finding in report.findings], indent=2)


def _issue(finding: Finding, mask: Mask, repository: Repository) -> dict[str, object]:
    at = repository.locate(finding.span)
    return {
        "check_name": finding.rule,
        "description": printable(f"{mask(finding.message)}. Help: {mask(finding.help)}."),
        "severity": _SEVERITIES[str(finding.severity)],
        "fingerprint": repository.fingerprint(finding),
        "location": {"path": at.path, "lines": {"begin": at.line, "end": at.end_line}},
    }
