"""Notices changes on disk by looking, because many editors do not watch files for a server."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from prefixlint.project.config import CONFIG_FILES
from prefixlint.project.discovery import walk
from prefixlint.project.workspace import Project

Stamps: TypeAlias = dict[Path, tuple[int, int, int] | None]


def stamps_of(paths: Iterable[Path]) -> Stamps:
    stamps: Stamps = {}
    for path in paths:
        try:
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_ctime_ns, status.st_size
        except OSError:
            stamps[path] = None
    return stamps


def configurations_above(path: Path) -> list[Path]:
    """Every file that would decide the project or the settings of `path`, if it existed."""
    return [folder / name for folder in path.parents for name in CONFIG_FILES]


def project_stamps(project: Project) -> Stamps:
    return stamps_of(walk(project.root, project.root, project.config, []))
