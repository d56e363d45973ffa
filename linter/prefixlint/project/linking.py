"""Finds the projects of one repository that import each other, and so are one program."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol, TypeVar

from prefixlint.model.source import UnreadableError
from prefixlint.project.discovery import is_root
from prefixlint.readers.files import Files
from prefixlint.readers.screening import Kind, kind_of

_IMPORTED = re.compile(rb"(?m)^[ \t]*(?:from|import)[ \t]+([\w., \t]+)")
_FIRST_NAME = re.compile(rb"(?:^|,)[ \t]*(\w+)")
_TEXT = re.compile(
    rb"""(?s)#[^\n]*|("{3}|'{3})(?:[^\\]|\\.?)*?(?:\1|\Z)|(["'])(?:[^\\]|\\\r?.?)*?(?:\2|\n|\Z)"""
)


class Member(Protocol):
    root: Path
    files: Files


M = TypeVar("M", bound=Member)


def is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def outermost_root(root: Path) -> Path:
    """That of the repository or, outside any, of the outermost project around this one."""
    above = [each for each in (root, *root.parents) if each != Path.home() and is_root(each)]
    return next(filter(is_repository, above), above[-1] if above else root)


def linked_with(project: M, members: Iterable[M]) -> list[M]:
    """The project, and those that it reaches by imports in either direction."""
    offered = {each: set(_top_level_names(each)) for each in {project, *members}}
    every = set().union(*offered.values())
    imported = {each: _imported(each, every - names) for each, names in offered.items()}
    found = [project]
    for one in found:
        found += (
            other
            for other in offered
            if other not in found
            and (imported[one] & offered[other] or imported[other] & offered[one])
        )
    return sorted(found, key=lambda each: each.root)


def _code(project: Member) -> Iterator[Path]:
    return (path for path in project.files.listing if kind_of(path) is Kind.PYTHON)


def _top_level_names(project: Member) -> Iterator[bytes]:
    for path in _code(project):
        parts = path.relative_to(project.root).parts
        parts = parts[1:] if parts[0] == "src" else parts
        if parts[1:] == ("__init__.py",) or (len(parts) > 1 and "src" in path.parts[-3:-2]):
            yield os.fsencode(parts[0])


def _imported(project: Member, wanted: set[bytes]) -> set[bytes]:
    found: set[bytes] = set()
    for path in _code(project) if wanted else ():
        with suppress(UnreadableError):  # It is reported when its project is checked.
            code = project.files.data(path).removeprefix(BOM_UTF8)
            # An import in a string is a sample. Taking the strings out is slow, so it comes second.
            if names := wanted.intersection(_imports(code)) - found:
                names.intersection_update(_imports(_TEXT.sub(b"\n", code)))
                found.update(name for name in names if not _is_beside(name.decode(), path, project))
    return found


def _is_beside(name: str, importer: Path, project: Member) -> bool:
    """Whether the project has a module of its own that the import finds first."""
    holds = project.files.holds
    return any(
        holds(folder / f"{name}.py") or holds(folder / name / "__init__.py")
        for folder in importer.parents
        if not holds(folder / "__init__.py")
    )


def _imports(code: bytes) -> Iterator[bytes]:
    for names in _IMPORTED.findall(code):
        yield from _FIRST_NAME.findall(names.partition(b" import ")[0])
