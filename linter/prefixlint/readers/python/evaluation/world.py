"""What all evaluations of a project share: results that depend only on its files."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

from prefixlint.model.source import UnreadableError
from prefixlint.readers.files import Files
from prefixlint.readers.hints import Hints
from prefixlint.readers.python.code.index import Index
from prefixlint.readers.python.code.modules import Module

T = TypeVar("T")
_MAX_NESTING = 100


class World:
    def __init__(self, files: Files, hints: Hints) -> None:
        self.files = files
        self.hints = hints
        self.index = Index(files)
        self.errors: dict[Path, UnreadableError] = {}
        self._known: dict[Hashable, tuple[Any, set[Path]]] = {}
        self._working: dict[Hashable, None] = {}
        self._read: set[Path] = set()  # By what is being worked out.
        self._circular: set[Hashable] = set()

    def remember(self, key: Hashable, compute: Callable[[], T], circular: T) -> T:
        """Everything on a cycle gets `circular`, so that no result depends on who asked first."""
        if key not in self._known:
            if key in self._working or len(self._working) > _MAX_NESTING:
                keys = list(self._working)
                self._circular.update(keys[keys.index(key) :] if key in self._working else ())
                return circular
            self._work_out(key, compute, circular)
        known: T
        known, read = self._known[key]
        self._read |= read
        return known

    def _work_out(self, key: Hashable, compute: Callable[[], object], circular: object) -> None:
        outer, read = self._read, set[Path]()
        self._read = read
        self._working[key] = None
        try:
            result = compute()
        finally:
            del self._working[key]
            self._read = outer
        self._known[key] = (circular if key in self._circular else result), read
        self._circular.discard(key)

    def files_behind(self, key: Hashable) -> set[Path]:
        return self._known[key][1]

    def depend(self, *paths: Path) -> None:
        self._read.update(paths)

    def forget(self, path: Path) -> None:
        self.index.forget(path)
        self.errors.pop(path, None)
        self._known = {key: known for key, known in self._known.items() if path not in known[1]}

    def module(self, path: Path) -> Module | None:
        self.depend(path)
        module = self.index.module(path)
        if isinstance(module, UnreadableError):
            self.errors[path] = module
            return None
        return module
