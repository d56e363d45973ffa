"""Records what each test sends, and fails the test for the findings."""

from collections.abc import Generator

import click
import pytest

from prefixlint.cli.shared import rulebook
from prefixlint.project.config import ConfigError, one_of
from prefixlint.project.workspace import Workspace
from prefixlint.record import recorder
from prefixlint.record.exchanges import finish_all
from prefixlint.reports.display import counted
from prefixlint.reports.excerpts import with_excerpts
from prefixlint.reports.text import full_text
from prefixlint.testing.verdict import fails, report_on

_COUNT = "prefixlint_requests"  # On a test's report, which xdist carries to the main process.


class Watcher:
    def __init__(self, config: pytest.Config) -> None:
        self._excerpts = config.getoption("prefixlint_excerpts")
        self._rulebook = rulebook()
        self._workspace = Workspace(self._rulebook)
        self._lines: list[str] = []
        self._counts: list[int] = []
        self._judged = 0
        try:
            self._workspace.project_of(config.rootpath)
        except ConfigError as error:
            raise pytest.UsageError(f"prefixlint: {error}") from error
        recorder.record(self._lines.append, str(config.rootpath))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self) -> None:
        finish_all()
        self._lines.clear()
        self._judged = 0

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, object]:
        outcome = yield
        finish_all()
        try:
            complaint = self._complaint(item) if self._lines else ""
        except ConfigError as error:
            complaint = f"prefixlint: {error}"
        if complaint:
            pytest.fail(complaint, pytrace=False)
        return outcome

    def _complaint(self, item: pytest.Item) -> str:
        marks = list(item.iter_markers("prefixlint_ignore"))
        if any(not mark.args for mark in marks):
            return ""
        ignored = {one_of(rule, self._rulebook.names, "rule") for m in marks for rule in m.args}
        rules = [rule for rule in self._rulebook.load() if rule.name not in ignored]
        project = self._workspace.project_of(item.path)
        self._judged = len(self._lines)
        report = report_on("".join(self._lines), item.path.parent, project, rules)
        if not fails(report, project):
            return ""
        text = "\n".join(full_text(with_excerpts(report) if self._excerpts else report))
        return click.unstyle(text).replace(" --excerpts ", " --prefixlint-excerpts ")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.when == "call":
            setattr(report, _COUNT, self._judged)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if count := getattr(report, _COUNT, 0):
            self._counts.append(count)

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if self._counts:
            requests, tests = sum(self._counts), len(self._counts)
            line = f"prefixlint judged {counted(requests, 'request')} of {counted(tests, 'test')}."
        else:
            line = (
                "prefixlint judged nothing: no request reached an HTTP client. Where tests mock "
                "the SDK itself, use prefixlint.testing.assert_reused."
            )
        terminalreporter.write_line(line)
