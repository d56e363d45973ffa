"""SARIF 2.1.0, with what GitHub code scanning requires."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from urllib.parse import quote

from prefixlint.model.finding import Finding
from prefixlint.model.rule import Rule
from prefixlint.model.source import Span
from prefixlint.project.report import Report
from prefixlint.reports.display import Mask, printable
from prefixlint.reports.repository import Repository
from prefixlint.reports.rule_pages import rule_page

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_PROBLEM_SEVERITIES = {"error": "error", "warning": "warning", "note": "recommendation"}


def sarif_report(report: Report, rules: Sequence[Rule]) -> Iterator[str]:
    mask, repository = Mask(report.private), Repository()
    indexes = {rule.name: index for index, rule in enumerate(rules)}
    driver = {
        "name": "prefixlint",
        "version": version("prefixlint"),
        "rules": [_rule(rule) for rule in rules],
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [_result(f, indexes[f.rule], mask, repository) for f in report.findings],
    }
    yield json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(rule: Rule) -> dict[str, object]:
    page = rule_page(rule)
    finds = rule.page.partition("## What it finds")[2].strip().partition("\n\n")[0]
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": " ".join(f"{rule.summary} {finds}".split())},
        "help": {"text": page, "markdown": page},
        "defaultConfiguration": {"level": str(rule.level)},
        "properties": {
            "tags": [rule.category],
            "problem.severity": _PROBLEM_SEVERITIES[str(rule.level)],
        },
    }


def _result(finding: Finding, index: int, mask: Mask, repository: Repository) -> dict[str, object]:
    def shown(text: str) -> str:
        # In a message, brackets make a link and braces a placeholder.
        escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", printable(mask(text)))
        return escaped.replace("{", "{{").replace("}", "}}")

    related = list(enumerate(finding.related, 1))
    lines = [f"{shown(finding.message)}.", f"Help: {shown(finding.help)}."]
    if related:  # GitHub shows only the related places that the message links to.
        lines.append(f"See: {', '.join(f'[{shown(r.label)}]({n})' for n, r in related)}.")
    return {
        "ruleId": finding.rule,
        "ruleIndex": index,
        "level": str(finding.severity),
        "message": {"text": "\n".join(lines)},
        "locations": [_location(finding.span, repository)],
        "relatedLocations": [
            {"id": n, **_location(r.span, repository), "message": {"text": shown(r.label)}}
            for n, r in related
        ],
        # GitHub reads no other key. Without it, the upload hashes the line, personal value and all.
        "partialFingerprints": {"primaryLocationLineHash": repository.fingerprint(finding)},
    }


def _location(span: Span, repository: Repository) -> dict[str, object]:
    at = repository.locate(span)
    region = {"startLine": at.line, "endLine": at.end_line}
    if at.cell is None:
        region |= {"startColumn": at.column, "endColumn": at.end_column}
    artifact = {"uri": quote(os.fsencode(at.path)), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}
