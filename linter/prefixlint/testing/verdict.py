"""Judges the requests of one test, as `check` would judge a log of them."""

from collections.abc import Sequence
from pathlib import Path

from prefixlint.model.request import Request
from prefixlint.model.rule import PRIVACY, Rule
from prefixlint.model.source import Source, UnreadableError
from prefixlint.project import judging
from prefixlint.project.analysis import catalog_of
from prefixlint.project.config import LEVELS
from prefixlint.project.coverage import coverage_of
from prefixlint.project.deduplication import distinct
from prefixlint.project.report import Report
from prefixlint.project.suppressions import Suppressions
from prefixlint.project.tracing.findings import at_source, traced
from prefixlint.project.workspace import Project
from prefixlint.readers.logs.placed import read_fixture


def report_on(lines: str, folder: Path, project: Project, rules: Sequence[Rule]) -> Report:
    """The log is never written. Its place in `folder` is for the configuration's `allow`."""
    log, config = Source(folder / "<sent>.jsonl", lines), project.config
    read = list(read_fixture(log))
    groups = judging.groups_of((r for r in read if isinstance(r, Request)), catalog_of(config))
    wanted = (rule for rule in rules if config.enables(rule.name) or rule.category == PRIVACY)
    found = list(judging.apply_rules(wanted, groups))
    private = frozenset(value for finding in found for value in finding.private)
    found = [finding for finding in found if config.enables(finding.rule)]
    found += (judging.unreadable(error) for error in read if isinstance(error, UnreadableError))
    suppressions = Suppressions(config)
    findings = traced(distinct(found, suppressions), project.files, suppressions)
    layouts = [layout for group in groups for layout in group.layouts]
    return Report(at_source(findings), [log.path], layouts, coverage_of(layouts), private)


def fails(report: Report, project: Project) -> bool:
    failing = LEVELS[: LEVELS.index(project.config.fail_on) + 1]
    return any(str(finding.severity) in failing for finding in report.findings)
