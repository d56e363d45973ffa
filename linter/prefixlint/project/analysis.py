"""Checks the files of one project. It keeps its work, so that a second check is quick."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from prefixlint.model.finding import Finding
from prefixlint.model.profile import Deployment
from prefixlint.model.request import Request
from prefixlint.model.rule import PRIVACY, UNREADABLE_FILE, UNUSED_SUPPRESSION, Rule
from prefixlint.model.source import Source, Span, UnreadableError
from prefixlint.project import judging
from prefixlint.project.config import Config
from prefixlint.project.coverage import coverage_of
from prefixlint.project.deduplication import distinct, position_of
from prefixlint.project.fingerprints import identify
from prefixlint.project.migration.retargeting import retargeted
from prefixlint.project.report import Report
from prefixlint.project.suppressions import Suppressions
from prefixlint.providers.catalog import Catalog
from prefixlint.readers.cache import Cache
from prefixlint.readers.files import Files
from prefixlint.readers.fixtures import fixtures_near
from prefixlint.readers.logs import FORMATS
from prefixlint.readers.python.reader import PythonReader
from prefixlint.readers.screening import Kind, kind_of, may_send_requests


def catalog_of(config: Config) -> Catalog:
    deployments = {name: Deployment(*entry) for name, entry in config.deployments.items()}
    return Catalog(deployments, config.model)


class Analysis:
    def __init__(
        self, files: Files, code: Files, config: Config, rules: Sequence[Rule], cache: Cache
    ) -> None:
        """`code` has the project's files, and those of the projects that it is linked with."""
        self._files = files
        self._code = code
        self._config = config
        self._rules = rules
        hints = config.hints._replace(assumes_model=bool(config.model))
        self._python = PythonReader(code, hints, cache)

    def update(self, path: Path, text: str | bytes | None) -> None:
        self._code.set_buffer(path, text)
        self._python.forget(path)

    def check(
        self, named: Collection[Path], whole: bool, jobs: int, elsewhere: Collection[Path]
    ) -> Report:
        """`elsewhere` has the files of linked projects that are named too."""
        code = self._python.read(jobs)
        read = [*fixtures_near(self._files, named), *code.requests, *code.errors]
        requests = [item for item in read if isinstance(item, Request)]
        if target := self._config.migrate_to:
            requests = retargeted(requests, catalog_of(self._config), target)
        groups = judging.groups_of(requests, catalog_of(self._config))
        enables = self._config.enables
        # The privacy rules always run, because they tell the reports what to mask.
        rules = [rule for rule in self._rules if enables(rule.name) or rule.category == PRIVACY]
        found = list(judging.apply_rules(rules, groups, self._python.usage()))
        private = frozenset(value for finding in found for value in finding.private)
        found = [finding for finding in found if enables(finding.rule)]
        errors = [item for item in read if isinstance(item, UnreadableError)]
        if UNREADABLE_FILE not in self._config.ignore:
            spans = (*(each.place for each in requests), *(error.span for error in errors))
            unused = set(named) - code.data_files - {span.source.path for span in spans}
            found += map(judging.unreadable, [*errors, *self._of_unknown_kind(sorted(unused))])
        suppressions = Suppressions(self._config)
        findings = distinct(found, suppressions)
        if any(finding.layout and finding.layout.request.logged for finding in findings):
            from prefixlint.project.tracing.findings import traced

            findings = traced(findings, self._files, suppressions)
        if whole and enables(UNUSED_SUPPRESSION):
            unread = {error.span.source.path for error in errors}
            findings += distinct(self._unused(suppressions, unread), suppressions)
        foreign = set(self._code.listing).difference(self._files.listing)
        findings = [each for each in findings if each.span.source.path not in foreign]
        findings.sort(key=position_of)
        identify(findings, self._files.root)
        every = (layout for group in groups for layout in group.layouts)
        layouts = [each for each in every if each.request.place.source.path not in foreign]
        cuts = [cut for cut in code.cuts if cut.span.source.path not in foreign]
        if not whole:
            wanted = {*named, *elsewhere}
            findings = [finding for finding in findings if finding.paths & wanted]
            layouts = [each for each in layouts if judging.paths_of(each) & wanted]
            cuts = [cut for cut in cuts if cut.span.source.path in wanted]
        fullest = (layout for layout in layouts if not layout.request.superseded)
        shown = (finding.layout for finding in findings if finding.layout)
        layouts = list(dict.fromkeys([*fullest, *shown]))
        return Report(findings, (), layouts, coverage_of(layouts), private, cuts)

    def _of_unknown_kind(self, named: Collection[Path]) -> Iterator[UnreadableError]:
        """A template may have any name, but then some code reads it."""
        for path in named:
            try:
                if kind_of(path):
                    continue
                if may_send_requests(self._files.data(path)):
                    cause = f"it is no Python file, no template, and none of these: {FORMATS}"
                    yield UnreadableError(cause, Span(Source(path, ""), 0, 0))
            except UnreadableError as error:
                yield error

    def _unused(self, suppressions: Suppressions, unread: Collection[Path]) -> Iterator[Finding]:
        sources: list[Source] = []
        for path in self._files.listing:
            if path in unread:  # Its findings are not known.
                continue
            with suppress(UnreadableError):  # It is reported where the file matters.
                if kind_of(path) is Kind.PYTHON and b"prefixlint:" in self._files.data(path):
                    sources.append(self._python.source(path))
        idle = {rule.name for rule in self._rules if not self._config.enables(rule.name)}
        for suppression in suppressions.unused(sources, self._config.folder == self._files.root):
            if suppression.rule not in idle and not (idle and suppression.rule is None):
                yield judging.unused(suppression)
