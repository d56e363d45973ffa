"""Finds the requests in a project's Python code."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from prefixlint.model.request import Request
from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.files import Files
from prefixlint.readers.hints import Hints
from prefixlint.readers.python.evaluation.world import World
from prefixlint.readers.python.exploring import explore, seeds_in
from prefixlint.readers.python.neighbourhood import seeds_around
from prefixlint.readers.screening import Kind, holds_templates, kind_of

_MANY_FILES = 60
_FEW_SEEDS = 200  # Up to here, a second process is not worth its import.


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
        everything = whole or world.index.is_small or len(named) > _MANY_FILES
        own = (
            world.index.paths
            if everything
            else sorted(path for path in named if kind_of(path) is Kind.PYTHON)
        )
        read = [seeds_in(world, path) for path in own]
        seeds = [seed for each in read if isinstance(each, list) for seed in each]
        seeds = list(
            dict.fromkeys(seeds if everything else [*seeds, *seeds_around(world, sorted(named))])
        )
        if jobs == 1 or (not jobs and len(seeds) < _FEW_SEEDS):
            found = explore(world, seeds)
        else:
            from prefixlint.readers.python.parallel import explore_in_parallel

            found = explore_in_parallel(world, seeds, jobs)
        found.add_errors(each for each in read if isinstance(each, UnreadableError))
        return [*found.requests, *found.errors.values()]

    def _is_plain_json(self, path: Path) -> bool:
        try:
            return kind_of(path) is Kind.JSON and not holds_templates(self._world.files.data(path))
        except UnreadableError:
            return True
