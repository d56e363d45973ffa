"""The way in: paths go to their projects, and the projects' reports become one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from prefixlint.model.source import UnreadableError
from prefixlint.project.config import Config, ConfigError, known_model, load_config, one_of
from prefixlint.project.discovery import absolute, is_root, matcher, walk
from prefixlint.project.report import Report
from prefixlint.readers.files import Files
from prefixlint.readers.screening import (
    Kind,
    holds_templates,
    is_relevant,
    kind_of,
    may_send_requests,
)

if TYPE_CHECKING:
    from prefixlint.model.rule import Rule
    from prefixlint.project.analysis import Analysis


class Rulebook(NamedTuple):
    """The rules are only loaded once there is something to check."""

    names: Collection[str]
    load: Callable[[], Sequence[Rule]]


class Overrides(NamedTuple):
    """Settings from the command line, which win over every project's configuration."""

    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    model: str | None = None
    migrate_to: str | None = None


class Project:
    def __init__(self, root: Path, config: Config, rulebook: Rulebook) -> None:
        self.root = root
        self.config = config
        self.nested: list[Path] = []
        self.files = Files(root, lambda: walk(root, root, config, self.nested))
        self._rulebook = rulebook
        self._analysis: Analysis | None = None

    def changed(self, path: Path) -> None:
        if self._analysis:
            self._analysis.forget(path)

    def check(self, paths: Collection[Path], whole: bool, jobs: int) -> Report:
        if self.files.include(paths):
            self._analysis = None
        relevant = list(paths) if whole else [path for path in paths if self.may_matter(path)]
        if not relevant:
            return Report()
        from prefixlint.project.analysis import Analysis

        self._analysis = self._analysis or Analysis(self.files, self.config, self._rulebook.load())
        return self._analysis.check(relevant, whole, jobs)

    def may_matter(self, path: Path) -> bool:
        try:
            data = self.files.data(path)
        except UnreadableError:
            return True
        kind = kind_of(path)
        if kind is None:
            return is_relevant(Kind.TEMPLATE, data) or may_send_requests(data)
        if kind is Kind.JSON and holds_templates(data):
            return True
        wrappers = map(str.encode, self.config.hints.wrapper_names)
        return is_relevant(kind, data) or any(name in data for name in wrappers)


class Workspace:
    """Make a new one when a configuration changes, or files are added or removed."""

    def __init__(self, rulebook: Rulebook, overrides: Overrides | None = None) -> None:
        self._rulebook = rulebook
        self._overrides = overrides or Overrides()
        self._projects: dict[Path, Project] = {}
        self._buffered: set[Path] = set()
        for name in (*self._overrides.select, *self._overrides.ignore):
            one_of(name, rulebook.names, "rule")

    @property
    def projects(self) -> list[Project]:
        """Those that have been asked about so far."""
        return list(self._projects.values())

    def project_of(self, path: Path) -> Project:
        path = absolute(path)
        folder = path if path.is_dir() else path.parent
        unmarked = Path.cwd() if folder.is_relative_to(Path.cwd()) else _above_packages(folder)
        root = next(filter(is_root, (folder, *folder.parents)), unmarked)
        if root not in self._projects:
            self._projects[root] = Project(root, self._configure(root), self._rulebook)
        return self._projects[root]

    def update(self, path: Path, text: str | bytes | None = None) -> None:
        """Takes a file's unsaved text or, without one, notes that it has changed on disk."""
        path = absolute(path)
        project = self.project_of(path)
        project.files.set_buffer(path, text)
        project.changed(path)
        (self._buffered.discard if text is None else self._buffered.add)(path)

    def check(self, paths: Iterable[Path], force_exclude: bool = False, jobs: int = 1) -> Report:
        """`jobs` is the number of processes, and 0 leaves that to the size of the project."""
        targets: defaultdict[Project, set[Path]] = defaultdict(set)
        whole: set[Project] = set()
        waiting = list(paths)
        for given in waiting:
            path = absolute(given)
            if not path.is_dir() and not path.is_file() and path not in self._buffered:
                raise ConfigError(f"{given}: no such file or folder")
            project = self.project_of(path)
            config = project.config
            if path == project.root:
                whole.add(project)
                targets[project].update(project.files.listing)
                waiting += sorted(set(project.nested))
            elif path.is_dir():
                nested: list[Path] = []
                targets[project].update(walk(path, project.root, config, nested))
                waiting += sorted(nested)
            elif not (force_exclude and matcher(config.exclude, config.folder)(path)):
                targets[project].add(path)
        reports = [
            project.check(targets[project], project in whole, jobs)
            for project in sorted(targets, key=lambda project: project.root)
        ]
        findings = [finding for report in reports for finding in report.findings]
        return Report(
            sorted(findings, key=lambda finding: finding.span.source.path.as_posix()),
            sorted(path for named in targets.values() for path in named),
            [layout for report in reports for layout in report.layouts],
            [site for report in reports for site in report.coverage],
            frozenset().union(*(report.private for report in reports)),
        )

    def _configure(self, root: Path) -> Config:
        config = load_config(root, self._rulebook.names)
        select, ignore, model, target = self._overrides
        kept_ignores = (rule for rule in config.ignore if rule not in select)
        return config._replace(
            select=tuple(select) or config.select,
            ignore=(*kept_ignores, *ignore),
            model=known_model(model, config.deployments) if model else config.model,
            migrate_to=known_model(target, config.deployments) if target else None,
        )


def _above_packages(folder: Path) -> Path:
    return next((f for f in (folder, *folder.parents) if not (f / "__init__.py").exists()), folder)
