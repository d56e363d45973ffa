"""Runs a function once a module has been imported, without importing it."""

from __future__ import annotations

import sys

from .failures import contained

TYPE_CHECKING = False  # Importing `typing` would slow down the start of every process.
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any


def when_imported(names: Collection[str], hook: Callable[[ModuleType], None]) -> None:
    sys.meta_path.insert(0, _Finder(names, hook))
    for name in names:
        if sys.modules.get(name):
            with contained:
                hook(sys.modules[name])


class _Finder:
    def __init__(self, names: Collection[str], hook: Callable[[ModuleType], None]) -> None:
        self._names = names
        self._hook = hook
        self._sought: set[str] = set()  # Another hook may start the search again from the top.

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self._names or name in self._sought:
            return None
        self._sought.add(name)
        try:
            finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
            spec = next(filter(None, (f.find_spec(name, path, target) for f in finders)), None)
        finally:
            self._sought.discard(name)
        if spec and hasattr(spec.loader, "exec_module"):
            spec.loader = _Loader(spec.loader, self._hook)  # type: ignore[assignment]
        return spec


class _Loader:
    def __init__(self, loader: Any, hook: Callable[[ModuleType], None]) -> None:
        self._loader = loader
        self._hook = hook

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        with contained:
            self._hook(module)
