"""Finds the requests in a project's Python code."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from pathlib import Path

from prefixlint.model.request import Request
from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.files import Files
from prefixlint.readers.hints import Hints
from prefixlint.readers.python.code.modules import Function
from prefixlint.readers.python.evaluation.world import World
from prefixlint.readers.python.exploring import Explored, explore, seeds_in
from prefixlint.readers.screening import Kind, holds_templates, kind_of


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
        if all(map(self._is_plain_json, named)):
            return []
        found = self._explore(self._world.index.paths)
        sendings = (
            sending for name in sorted(found.sendings) for sending in found.sendings[name][1]
        )
        return [
            *(request for sending in sendings for request in sending.requests),
            *found.errors.values(),
        ]

    def _is_plain_json(self, path: Path) -> bool:
        try:
            return kind_of(path) is Kind.JSON and not holds_templates(self._world.files.data(path))
        except UnreadableError:
            return True

    def _explore(self, paths: Iterable[Path]) -> Explored:
        seeds: list[Function] = []
        errors = []
        for path in paths:
            found = seeds_in(self._world, path)
            if isinstance(found, UnreadableError):
                errors.append(found)
            else:
                seeds += found
        explored = explore(self._world, seeds)
        explored.errors.update({error.span.key: error for error in errors})
        return explored
