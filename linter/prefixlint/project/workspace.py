"""The way in: paths go to their projects, and the projects' reports become one."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from prefixlint.model.source import UnreadableError
from prefixlint.project.config import Config, ConfigError, known_model, load_config, one_of
from prefixlint.project.discovery import absolute, is_root, matcher, walk
from prefixlint.project.linking import is_repository, linked_with, outermost_root
from prefixlint.project.report import Report
from prefixlint.readers.files import Files
from prefixlint.readers.screening import (
    Kind,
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
    no_cache: bool = False


class Project:
    def __init__(self, root: Path, config: Config) -> None:
        self.root = root
        self.config = config
        self.nested: list[Path] = []
        self.files = Files(root, lambda: walk(root, root, config, self.nested))

    def may_matter(self, path: Path) -> bool:
        """Any code may lie on a value's way, and code may read any file as a prompt."""
        if any(kind_of(each) is Kind.PYTHON for each in (path, *self.files.listing)):
            return True
        try:
            return may_send_requests(self.files.data(path))
        except UnreadableError:
            return True


class Workspace:
    """Make a new one when a configuration changes, or files are added or removed."""

    def __init__(self, rulebook: Rulebook, overrides: Overrides | None = None) -> None:
        self._rulebook = rulebook
        self._overrides = overrides or Overrides()
        self._projects: dict[Path, Project] = {}
        self._buffers: dict[Path, str | bytes] = {}
        self._asked: dict[Project, None] = {}
        self._programs: dict[Project, list[Project]] = {}
        self._analyses: dict[Project, Analysis] = {}
        for name in (*self._overrides.select, *self._overrides.ignore):
            one_of(name, rulebook.names, "rule")

    @property
    def projects(self) -> list[Project]:
        """Those that have been asked about so far."""
        return list(self._asked)

    def project_of(self, path: Path) -> Project:
        path = absolute(path)
        folder = path if path.is_dir() else path.parent
        unmarked = Path.cwd() if folder.is_relative_to(Path.cwd()) else _above_packages(folder)
        project = self._project_at(next(filter(is_root, (folder, *folder.parents)), unmarked))
        self._asked[project] = None
        return project

    def _project_at(self, root: Path) -> Project:
        if root not in self._projects:
            self._projects[root] = Project(root, self._configure(root))
        return self._projects[root]

    def program_of(self, project: Project) -> list[Project]:
        """The projects whose code is read together with this one's."""
        if project not in self._programs:
            members, roots = [], [outermost_root(project.root)]
            for root in roots:
                with suppress(ConfigError):  # It is reported when that project is checked.
                    member = self._project_at(root)
                    members += [member] if member.files.listing else []
                    roots += (each for each in member.nested if not is_repository(each))
            has_others = project in members and len(members) > 1
            linked = linked_with(project, members) if has_others else [project]
            self._programs |= dict.fromkeys(linked, linked)
        return self._programs[project]

    def update(self, path: Path, text: str | bytes | None = None) -> None:
        """Takes a file's unsaved text or, without one, notes that it has changed on disk."""
        path = absolute(path)
        self.project_of(path).files.set_buffer(path, text)
        self._buffers.pop(path, None)
        self._buffers |= {} if text is None else {path: text}
        for analysis in self._analyses.values():
            analysis.update(path, text)
        if len(self._projects) > 1:  # An import between them may have come or gone.
            before, self._programs = self._programs, {}
            if any(self.program_of(each) != linked for each, linked in before.items()):
                self._analyses.clear()

    def check(self, paths: Iterable[Path], force_exclude: bool = False, jobs: int = 1) -> Report:
        """`jobs` is the number of processes, and 0 leaves that to the size of the project."""
        targets: defaultdict[Project, set[Path]] = defaultdict(set)
        whole: set[Project] = set()
        waiting = list(paths)
        for given in waiting:
            path = absolute(given)
            if not path.is_dir() and not path.is_file() and path not in self._buffers:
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
        for project, named in targets.items():
            if project.files.include(named):
                self._analyses.clear()
        reports = list(self._reports(targets, whole, jobs))
        findings = [finding for report in reports for finding in report.findings]
        return Report(
            sorted(findings, key=lambda finding: finding.span.source.path.as_posix()),
            sorted(path for named in targets.values() for path in named),
            [layout for report in reports for layout in report.layouts],
            [site for report in reports for site in report.coverage],
            frozenset().union(*(report.private for report in reports)),
            [cut for report in reports for cut in report.cuts],
        )

    def _reports(
        self, targets: Mapping[Project, set[Path]], whole: Collection[Project], jobs: int
    ) -> Iterator[Report]:
        """A finding belongs to the project that it points into, whichever file is named."""
        asked = (p for p in targets if p in whole or any(map(p.may_matter, targets[p])))
        involved = {each for project in asked for each in self.program_of(project)}
        for project in sorted(involved, key=lambda project: project.root):
            self._asked[project] = None
            linked = [each for each in self.program_of(project) if each is not project]
            elsewhere = {path for each in linked for path in targets.get(each, ())}
            analysis = self._analyses.get(project) or self._analyse(project, linked)
            yield analysis.check(targets.get(project, ()), project in whole, jobs, elsewhere)

    def _analyse(self, project: Project, linked: Sequence[Project]) -> Analysis:
        from prefixlint.project.analysis import Analysis
        from prefixlint.readers.cache import Cache

        code = project.files
        if linked:
            members = [project, *linked]
            root = Path(os.path.commonpath([each.root for each in members]))
            code = Files(root, lambda: (path for each in members for path in each.files.listing))
            for path, text in self._buffers.items():
                code.set_buffer(path, text)
        checked = [outermost_root(each.root) for each in self._projects.values()]
        cache = Cache(() if self._overrides.no_cache else checked)
        analysis = Analysis(project.files, code, project.config, self._rulebook.load(), cache)
        return self._analyses.setdefault(project, analysis)

    def _configure(self, root: Path) -> Config:
        config = load_config(root, self._rulebook.names)
        select, ignore, model, target = self._overrides[:4]
        kept_ignores = (rule for rule in config.ignore if rule not in select)
        return config._replace(
            select=tuple(select) or config.select,
            ignore=(*kept_ignores, *ignore),
            model=known_model(model, config.deployments) if model else config.model,
            migrate_to=known_model(target, config.deployments) if target else None,
        )


def _above_packages(folder: Path) -> Path:
    return next((f for f in (folder, *folder.parents) if not (f / "__init__.py").exists()), folder)
