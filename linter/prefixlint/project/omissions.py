"""Says what a run could not look at, which its summary alone would pass off as clean."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from prefixlint.project.discovery import THIRD_PARTY, absolute, matcher
from prefixlint.project.report import Report
from prefixlint.project.workspace import Workspace
from prefixlint.readers.compressed import suffix_of
from prefixlint.readers.files import is_file_under
from prefixlint.readers.logs import NO_REQUEST
from prefixlint.readers.screening import Kind, kind_of

_CODE = (Kind.PYTHON, Kind.JSON)
_LOG_SUFFIXES = (".jsonl", ".ndjson", ".har", ".log", ".csv")


def why_nothing(report: Report, named: Sequence[Path], workspace: Workspace) -> Iterator[str]:
    """One line for each path. A folder's README or configuration does not count as code."""
    if report.coverage or any(kind_of(path) in _CODE for path in report.checked):
        return
    for given in named:
        path = absolute(given)
        if path.is_dir():
            yield f"Nothing was checked in {given}: {_in_folder(path, workspace)}."
        elif not report.checked:
            yield f"Nothing was checked: {given} is listed under `exclude`."


def not_logged(report: Report, named: Sequence[Path]) -> Iterator[tuple[Path, str]]:
    """What each log leaves out. One that was named and gave nothing may be in another format."""
    lacking: dict[Path, dict[str, None]] = {}
    for layout in report.layouts:
        parts = lacking.setdefault(layout.request.place.source.path, {})
        parts.update(dict.fromkeys(layout.request.unlogged))
    for path, parts in lacking.items():
        if parts:
            yield path, f"this log leaves out {'; '.join(parts)}. What rests on that is not judged"
    judged = {*lacking, *(finding.span.source.path for finding in report.findings)}
    for path in map(absolute, named):
        if suffix_of(path) in _LOG_SUFFIXES and path in report.checked and path not in judged:
            yield path, NO_REQUEST


def _in_folder(folder: Path, workspace: Workspace) -> str:
    sample = next(_code_under(folder), None)
    if sample is None:
        return "it holds no Python, notebook or JSON file"
    shown = sample.relative_to(folder).as_posix()
    return f"its files are left out; {shown}, for one, {_why_left_out(sample, folder, workspace)}"


def _code_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        # The project's own code makes a better example than a hidden folder's.
        folders[:] = sorted(set(folders) - {".git"}, key=lambda name: (name[0] == ".", name))
        paths = (Path(parent, name) for name in sorted(names))
        yield from (path for path in paths if kind_of(path) in _CODE)


def _why_left_out(file: Path, folder: Path, workspace: Workspace) -> str:
    project = workspace.project_of(folder)
    between = [above for above in file.parents if folder in above.parents]
    if matcher(project.config.exclude, project.config.folder)(file):
        return "is listed under `exclude`"
    if any(above.name in THIRD_PARTY or (above / "pyvenv.cfg").exists() for above in between):
        return "is third-party code"
    if any(path.name.startswith(".") for path in (file, *between)):
        return "is hidden"
    if not is_file_under(file, project.root):
        return "is a link that leads out of the project"
    return "is ignored by a .gitignore or .ignore file"
