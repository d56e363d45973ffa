"""Finds the requests in a project's Python code."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import Path

from prefixlint.model.request import Request
from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.files import Files
from prefixlint.readers.hints import Hints
from prefixlint.readers.python.evaluation.world import World
from prefixlint.readers.python.exploring import Explored, explore
from prefixlint.readers.screening import Kind, holds_templates, kind_of

_MANY_FILES = 60
_WORTH_SHARING = 5_000_000  # Bytes of Python. Below it, a second process saves under a second.
_MAX_PROCESSES = 4


class PythonReader:
    def __init__(self, files: Files, hints: Hints) -> None:
        self._world = World(files, hints)

    def source(self, path: Path) -> Source:
        return self._world.index.source(path)

    def forget(self, path: Path) -> None:
        self._world.forget(path)

    def read(
        self, named: Collection[Path], whole: bool, jobs: int
    ) -> list[Request | UnreadableError]:
        """The requests that the named files have a part in, and perhaps others."""
        world = self._world
        if not whole and all(map(self._is_plain_json, named)):
            return []
        if whole or world.index.is_small or len(named) > _MANY_FILES:
            found = self._explore_all(jobs)
        else:
            from prefixlint.readers.python.neighbourhood.seeds import seeds_around

            own = sorted(path for path in named if kind_of(path) is Kind.PYTHON)
            found = explore(world, own, seeds_around(world, sorted(named)))
        return [*found.requests, *found.errors.values()]

    def _explore_all(self, jobs: int) -> Explored:
        index = self._world.index
        index.mentions.expect(len(index.paths))
        if not jobs and index.exceeds(_WORTH_SHARING):
            # Each process repeats some work, so the default leaves half of the machine alone.
            jobs = min((os.cpu_count() or 1) // 2, _MAX_PROCESSES)
        processes = min(jobs, len(index.paths))
        if processes < 2 or not hasattr(os, "fork"):
            return explore(self._world, index.paths)
        from prefixlint.readers.python.parallel import explore_in_parallel

        return explore_in_parallel(self._world, processes)

    def _is_plain_json(self, path: Path) -> bool:
        try:
            return kind_of(path) is Kind.JSON and not holds_templates(self._world.files.data(path))
        except UnreadableError:
            return True
