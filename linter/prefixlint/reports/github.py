"""Workflow commands, which GitHub Actions turns into annotations."""

from collections.abc import Iterator

from prefixlint.project.report import Report
from prefixlint.reports.display import Mask, printable
from prefixlint.reports.repository import Repository
from prefixlint.reports.text import summary

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def github_annotations(report: Report) -> Iterator[str]:
    mask, repository = Mask(report.private), Repository()
    for finding in report.findings:
        at = repository.locate(finding.span)
        properties = {
            "title": f"prefixlint ({finding.rule})",
            "file": at.path,
            "line": at.line,
            "endLine": at.end_line,
        }
        if at.line == at.end_line and at.cell is None:  # GitHub takes columns on one line only.
            properties |= {"col": at.column, "endColumn": at.end_column}
        # The job's log shows the message alone, so it starts with the place.
        lines = [f"{at.path}:{at.line}: {mask(finding.message)}"]
        for related in finding.related:
            there = repository.locate(related.span)
            lines.append(f"{mask(related.label)} at {there.path}:{there.line}")
        lines.append(f"help: {mask(finding.help)}")
        listed = ",".join(
            f"{name}={printable(str(value).translate(_IN_PROPERTY))}"
            for name, value in properties.items()
        )
        message = "\n".join(map(printable, lines)).translate(_IN_MESSAGE)
        yield f"::{_COMMANDS[str(finding.severity)]} {listed}::{message}"
    yield summary(report)
