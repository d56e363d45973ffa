"""Finds the requests in a program's Python code. Every run sees the whole program."""

from __future__ import annotations

import os
import pickle
from pathlib import Path
from typing import Any, NamedTuple

from prefixlint.model.cut import Cut
from prefixlint.model.request import Request
from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.cache import Cache
from prefixlint.readers.files import Files
from prefixlint.readers.hints import Hints
from prefixlint.readers.python.code.program import Program, digest_of
from prefixlint.readers.python.code.usage import Usage
from prefixlint.readers.python.evaluation.world import Remark, World
from prefixlint.readers.python.exploring import Outcomes, explore
from prefixlint.readers.python.frameworks.adapters import may_hold_requests
from prefixlint.readers.python.outcomes import unpack
from prefixlint.readers.python.sites import markers
from prefixlint.readers.python.sites.defaults import SETTINGS_FILES


class Reading(NamedTuple):
    requests: list[Request]
    errors: list[UnreadableError]
    cuts: list[Cut]
    data_files: frozenset[Path]  # Those that the code reads, whatever their names.


class _Result(NamedTuple):
    code: bytes  # The digest of all the Python and settings files.
    data_files: dict[Path, bytes]
    packed: list[tuple[bytes, str, bool]]  # With the requests' `outline_of` and `superseded`.
    broken: list[Path]
    marking: frozenset[markers.Line]


class PythonReader:
    def __init__(self, files: Files, hints: Hints, cache: Cache) -> None:
        self._program = Program(files, cache)
        self._hints = hints
        self._cache = cache
        self._outcomes: Outcomes = {}
        self._result: _Result | None = None

    def source(self, path: Path) -> Source:
        return self._program.source(path)

    def usage(self) -> Usage:
        return Usage(self._program)

    def forget(self, path: Path) -> None:
        self._program.forget(path)

    def read(self, jobs: int) -> Reading:
        program = self._program
        # What an import or a template's name means depends on which files there are.
        listing = map(os.fsencode, (program.files.root, *program.files.listing))
        key = digest_of(ascii(self._hints).encode(), *listing)
        settings = (path for path in program.files.listing if path.suffix in SETTINGS_FILES)
        code = digest_of(*map(program.digest, (*program.imports.paths, *settings)))
        result = self._result or self._stored(b"result" + key)
        if not result or result.code != code or not self._unchanged(result.data_files):
            result = self._evaluate(key, code, jobs)
        self._result = result
        return self._unpacked(result)

    def _stored(self, key: bytes) -> Any:
        return next(map(pickle.loads, self._cache.get([key]).values()), None)

    def _unchanged(self, digests: dict[Path, bytes]) -> bool:
        return all(self._program.digest(path) == digest for path, digest in digests.items())

    def _evaluate(self, key: bytes, code: bytes, jobs: int) -> _Result:
        world = World(self._program, self._hints, jobs)
        earlier = self._outcomes or self._stored(b"outcomes" + key) or {}
        self._outcomes = outcomes = explore(world, earlier)
        last = {entry: outcomes[entry][-1] for entry in sorted(outcomes)}
        entered = frozenset().union(*(outcome.entered for outcome in last.values()))
        data_files = {
            each: digest
            for passes in outcomes.values()
            for outcome in passes
            for each, digest in outcome.dependencies.items()
            if isinstance(each, Path) and each.as_posix() not in world.index.facts
        }
        superseded = entered.difference(*(outcome.summarised for outcome in last.values()))
        packed = [
            (each.packed, str(entry) if entry in entered else "", entry in superseded)
            for entry, each in last.items()
            if each.packed
        ]
        broken = [Path(file) for file, facts in world.index.facts.items() if facts.broken]
        marking = markers.marking_lines(self._program, world.index.mentioning(markers.ANY_MARKER))
        result = _Result(code, data_files, packed, broken, marking)
        changed = {b"outcomes" + key: outcomes} if outcomes != earlier else {}
        stored = {b"result" + key: result, **changed}
        self._cache.put({name: pickle.dumps(value) for name, value in stored.items()})
        return result

    def _unpacked(self, result: _Result) -> Reading:
        requests, cuts = [], set()
        errors = {error.span: error for path in result.broken for error in self._errors_in(path)}
        outcomes = [(unpack(self._program, each[0]), each[1:]) for each in result.packed]
        for items, standing in sorted(outcomes, key=lambda outcome: _position(outcome[0][0])):
            for item in items:
                if isinstance(item, Request):
                    item.outline_of, item.superseded = standing
                    requests.append(item)
                elif isinstance(item, Cut):
                    cuts.add(item)
                else:
                    errors.setdefault(item.span, item)
        converses = any(request.grows for request in requests)
        for request in requests:
            request.converses = converses
        markers.note_unmarked_turns(requests, result.marking)
        in_order = sorted(cuts, key=lambda cut: (cut.span.key, cut.reason))
        return Reading(requests, list(errors.values()), in_order, frozenset(result.data_files))

    def _errors_in(self, path: Path) -> list[UnreadableError]:
        """A file that does not parse is passed over if nothing in it speaks of a model."""
        module = self._program.module(path)
        if not isinstance(module, UnreadableError):
            return module.errors
        try:
            data = self._program.files.data(path)
            return [module] if may_hold_requests(data, self._hints.wrapper_names) else []
        except UnreadableError as error:
            return [error]


def _position(item: Request | Remark) -> tuple[object, ...]:
    """Requests are compared with those ahead of them in the source."""
    span = (*item.filled, item.place)[0].span() if isinstance(item, Request) else item.span
    return span.source.path.as_posix(), span.start
