"""Which fixes a finding has."""

from prefixlint.fixes.fix import Edit, Fix
from prefixlint.model.finding import Finding
from prefixlint.project.report import Report


def fixes_for(finding: Finding, report: Report) -> list[Fix]:
    span = finding.span
    if finding.rule == "invalid-cache-option" and span.text == '"in-memory"':
        return [Fix("Spell it `in_memory`", True, (Edit(span, '"in_memory"'),))]
    return []
