"""A workspace whose reports are about the new model."""

from collections.abc import Iterable
from pathlib import Path

from prefixlint.project.discovery import absolute
from prefixlint.project.migration.branches import renamed_texts, with_new_branches
from prefixlint.project.migration.impacts import with_impacts
from prefixlint.project.report import Report
from prefixlint.project.workspace import Overrides, Rulebook, Workspace


class MigratingWorkspace(Workspace):
    def __init__(self, rulebook: Rulebook, overrides: Overrides) -> None:
        super().__init__(rulebook, overrides)
        self.today = Report()  # The paths of the last check, with the models that they have now.
        self._unmoved = Workspace(rulebook, overrides._replace(migrate_to=None))
        self._renamed = Workspace(rulebook, overrides)
        self._unsaved: dict[Path, str | bytes | None] = {}
        self._renamed_texts: dict[Path, str] = {}

    def update(self, path: Path, text: str | bytes | None = None) -> None:
        super().update(path, text)
        self._unmoved.update(path, text)
        self._renamed.update(path, text)
        self._unsaved[absolute(path)] = text
        self._renamed_texts.pop(absolute(path), None)

    def check(self, paths: Iterable[Path], force_exclude: bool = False, jobs: int = 1) -> Report:
        paths = list(paths)
        moved = super().check(paths, force_exclude, jobs)
        self.today = self._unmoved.check(paths, force_exclude, jobs)
        if texts := renamed_texts(moved.layouts):
            self._rename(texts)
            moved = with_new_branches(moved, self._renamed.check(paths, force_exclude, jobs))
        return with_impacts(moved, self.today)

    def _rename(self, texts: dict[Path, str]) -> None:
        for path in texts.keys() | self._renamed_texts.keys():
            if texts.get(path) != self._renamed_texts.get(path):
                self._renamed.update(path, texts.get(path, self._unsaved.get(path)))
        self._renamed_texts = texts
