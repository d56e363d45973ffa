"""The project's Python files, and which one an import means."""

import sys
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from prefixlint.model.patterns import regex
from prefixlint.readers.files import Files
from prefixlint.readers.python.frameworks import adapters
from prefixlint.readers.screening import Kind, kind_of

_TEST_PATH = regex(r"(?:^|/)(?:tests?/|test_[^/]*$|conftest\.py$)|_test\.py$")


class Imports:
    def __init__(self, files: Files) -> None:
        self.files = files
        self._imports: dict[tuple[str, Path], Path | None] = {}
        self._near: dict[Path, list[Path]] = {}

    @cached_property
    def paths(self) -> list[Path]:
        return [path for path in self.files.listing if kind_of(path) is Kind.PYTHON]

    @cached_property
    def _by_stem(self) -> dict[str, Path]:
        """Each importable file or folder, by its path without the suffix."""
        found: dict[str, Path] = {}
        for path in self.paths:
            if path.suffix.lower() != ".ipynb":
                found.setdefault(path.parent.as_posix(), path.parent)
                stem = path.parent if path.stem == "__init__" else path.with_suffix("")
                found[stem.as_posix()] = path
        return found

    @cached_property
    def _bases(self) -> dict[str, list[str]]:
        """For each top-level name, the folders that it could be imported from."""
        found: defaultdict[str, list[str]] = defaultdict(list)
        for stem in self._by_stem:
            folder, _, name = stem.rpartition("/")
            if not self._is_package(folder):
                found[name].append(folder)
        return found

    def _is_package(self, folder: str) -> bool:
        return folder in self._by_stem and self._by_stem[folder].stem == "__init__"

    def name_of(self, path: Path) -> str:
        parts = list(path.with_suffix("").parts[len(self.files.root.parts) :])
        return ".".join(part for part in parts if part != "__init__").removeprefix("src.")

    def beneath(self, package: Path, name: str) -> Path | None:
        """A submodule: a file, or the folder of a namespace package."""
        folder = package.parent if package.stem == "__init__" else package
        return self._by_stem.get("/".join(filter(None, [folder.as_posix(), *name.split(".")])))

    def inside(self, package: Path) -> list[Path]:
        folder = package.parent if package.stem == "__init__" else package
        found = (path for stem, path in self._by_stem.items() if Path(stem).parent == folder)
        return [path for path in found if path.suffix]

    def resolve(self, name: str, level: int, importer: Path) -> Path | None:
        if level:
            return self.beneath(importer.parents[min(level, len(importer.parents)) - 1], name)
        if (name, importer.parent) not in self._imports:
            self._imports[name, importer.parent] = self._search(name, importer)
        return self._imports[name, importer.parent]

    def _search(self, name: str, importer: Path) -> Path | None:
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names or top in adapters.declared().libraries:
            return None
        elsewhere = [
            Path(base)
            for base in self._bases.get(top, ())
            if self._is_package(f"{base}/{top}") or base.endswith("/src")
        ]
        for base in (*self._bases_above(importer.parent), self.files.root, *elsewhere):
            found = self.beneath(base, name)
            if (
                found
                and found != importer
                and not (base == self.files.root.parent and found.is_dir())
            ):
                return found
        return None

    def _bases_above(self, start: Path) -> list[Path]:
        if start not in self._near:
            top = self.files.root.parent
            above = [each for each in (start, *start.parents) if each.is_relative_to(top)]
            self._near[start] = [each for each in above if not self._is_package(each.as_posix())]
        return self._near[start]

    def is_test(self, file: str) -> bool:
        return bool(_TEST_PATH.search(file[len(self.files.root.as_posix()) :]))
