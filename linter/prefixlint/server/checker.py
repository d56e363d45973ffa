"""Keeps one workspace in step with the editor's buffers and the disk. One thread uses it."""

import gc
import os
import traceback
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from prefixlint.project.baseline import Baselines
from prefixlint.project.config import CONFIG_FILES, ConfigError
from prefixlint.project.discovery import THIRD_PARTY
from prefixlint.project.report import Report
from prefixlint.project.workspace import Project, Rulebook, Workspace
from prefixlint.reports.failures import describe_failure, is_internal
from prefixlint.server.disk import Stamps, configurations_above, project_stamps, stamps_of

# The report on a file's project, or why the file could not be checked.
Outcome: TypeAlias = Report | str


class Checker:
    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._start_over()

    def check(
        self, buffers: Mapping[Path, str], touched: Collection[Path] = ()
    ) -> dict[Path, Outcome]:
        """Checks the open files. Any `touched` path is a reason to look at the disk again."""
        outcomes: dict[Path, Outcome] = dict.fromkeys(buffers, Report())
        ours = {p: text for p, text in buffers.items() if _is_ours(p)}
        if not self._caught_up(ours, touched):
            self._start_over()
            gc.collect()  # The old workspace is large, and full of cycles.
        by_project: defaultdict[Project, list[Path]] = defaultdict(list)
        for path, text in ours.items():
            with self._reporting_failure([path], outcomes):
                by_project[self._take(path, text)].append(path)
        for project, paths in by_project.items():
            with self._reporting_failure(paths, outcomes):
                outcomes |= dict.fromkeys(paths, self._check(project, paths))
        return outcomes

    def report_on(self, path: Path) -> Report:
        """That of one checked file, with no baseline, as `map` takes it."""
        return self.workspace.check([path], force_exclude=True) if _is_ours(path) else Report()

    def _start_over(self) -> None:
        self.workspace = Workspace(self._rulebook)
        self._buffers: dict[Path, str] = {}
        self._configurations: Stamps = {}
        self._listed: dict[Project, Stamps] = {}
        self._sound = True

    def _caught_up(self, buffers: Mapping[Path, str], touched: Collection[Path]) -> bool:
        """Tells the workspace what has changed, or says that only a new one will do."""
        if not self._sound:
            return False
        closed = self._buffers.keys() - buffers.keys()
        changed = {*touched, *closed}
        if not changed:
            return True
        if stamps_of(self._configurations) != self._configurations:
            return False
        for project, before in self._listed.items():
            try:
                now = self._listed[project] = project_stamps(project)
            except ConfigError:
                return False
            # An unsaved or ignored file is part of the project only while it is open.
            guests = (p for p in closed - now.keys() if self.workspace.project_of(p) is project)
            added_or_removed = (now.keys() ^ before.keys()) - self._buffers.keys()
            if added_or_removed or any(guests):
                return False
            changed.update(path for path in now if now[path] != before.get(path))
        for path in changed - buffers.keys():
            self._buffers.pop(path, None)
            self._watch_configuration(path)
            with suppress(ConfigError):  # No file of that project has been read.
                self.workspace.update(path)
        return True

    def _watch_configuration(self, path: Path) -> None:
        """The workspace reads a project's configuration when it first hears of one of its paths."""
        new = (each for each in configurations_above(path) if each not in self._configurations)
        self._configurations |= stamps_of(new)

    def _take(self, path: Path, text: str) -> Project:
        if path not in self._buffers:
            self._watch_configuration(path)
        if self._buffers.get(path) != text:
            self.workspace.update(path, text)
            self._buffers[path] = text
        return self.workspace.project_of(path)

    def _check(self, project: Project, paths: list[Path]) -> Report:
        # Stamps are taken before anything is read, so that no later change can be missed.
        if any(map(project.may_matter, paths)):
            for member in self.workspace.program_of(project):
                if member not in self._listed:
                    self._listed[member] = project_stamps(member)
                    self._watch_configuration(member.root / CONFIG_FILES[0])
        report = self.workspace.check(paths, force_exclude=True)
        baseline = project.config.baseline
        return Baselines(self.workspace).only_new(report, [baseline] if baseline else [])

    @contextmanager
    def _reporting_failure(
        self, paths: list[Path], outcomes: dict[Path, Outcome]
    ) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            outcomes |= dict.fromkeys(paths, describe(error))
            # An unexpected error may have left work half done.
            self._sound &= isinstance(error, ConfigError)


def _is_ours(path: Path) -> bool:
    return set(path.parts).isdisjoint(THIRD_PARTY)


def describe(error: Exception) -> str:
    if is_internal(error) and os.environ.get("PREFIXLINT_DEBUG"):
        traceback.print_exception(error)
    return describe_failure(error)
