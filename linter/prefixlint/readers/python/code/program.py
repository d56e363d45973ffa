"""A program's Python files, with the digest, the facts and the syntax tree of each."""

from __future__ import annotations

import os
import pickle
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.cache import Cache
from prefixlint.readers.files import Files
from prefixlint.readers.python.code.facts import FileFacts, facts_of
from prefixlint.readers.python.code.imports import Imports
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.stack import with_deep_stack

_WORTH_SHARING = 200  # Files to parse. With fewer, a second process saves under a second.
_MAX_PROCESSES = 4
_inherited: list[Program] = []  # What a forked process is given without a copy.


def digest_of(*parts: bytes) -> bytes:
    return blake2b(b"\0".join(parts), digest_size=16).digest()


class Program:
    def __init__(self, files: Files, cache: Cache) -> None:
        self.files = files
        self.imports = Imports(files)
        self._cache = cache
        self._digests: dict[Path, bytes] = {}
        self._facts: dict[Path, FileFacts] = {}
        self._modules: dict[Path, Module | UnreadableError] = {}
        self._notebooks: dict[Path, Source] = {}

    def forget(self, path: Path) -> None:
        for known in (self._digests, self._facts, self._modules, self._notebooks):
            known.pop(path, None)

    def digest(self, path: Path) -> bytes:
        """Of a file's contents or a folder's names. It is empty for what is not the project's."""
        if path in self._digests:
            return self._digests[path]
        try:
            is_listed = path in self.files.named(path.name)
            data = self.files.data(path) if is_listed or self.files.holds(path) else None
        except UnreadableError:
            return b""
        if data is None:
            return b"\0".join(map(os.fsencode, self.files.names_in(path)))
        return self._digests.setdefault(path, digest_of(data))

    def source(self, path: Path) -> Source:
        if path.suffix.lower() != ".ipynb":
            return self.files.source(path)
        from prefixlint.readers.syntax.notebook import notebook_source

        if path not in self._notebooks:
            self._notebooks[path] = notebook_source(self.files.source(path))
        return self._notebooks[path]

    def module(self, path: Path) -> Module | UnreadableError:
        if path not in self._modules:
            try:
                self._modules[path] = Module(self.source(path), self.imports.name_of(path))
            except UnreadableError as error:
                self._modules[path] = error
        return self._modules[path]

    def facts(self, jobs: int) -> dict[str, FileFacts]:
        """`jobs` is the number of processes, and 0 leaves that to the amount of work."""
        paths = self.imports.paths
        keys = {
            path: b"facts" + self.digest(path) + path.suffix.encode(errors="replace")
            for path in paths
            if path not in self._facts
        }
        stored = self._cache.get(keys.values())
        missing = [path for path, key in keys.items() if key not in stored]
        made = dict(zip(map(keys.__getitem__, missing), self._gather(missing, jobs), strict=True))
        self._cache.put(made)
        for path, key in keys.items():
            self._facts[path] = pickle.loads(stored.get(key) or made[key])
        return {path.as_posix(): self._facts[path] for path in paths}

    def _gather(self, paths: list[Path], jobs: int) -> Iterable[bytes]:
        if not jobs and len(paths) > _WORTH_SHARING:
            jobs = min((os.cpu_count() or 1) // 2, _MAX_PROCESSES)
        if min(jobs, len(paths)) < 2 or not hasattr(os, "fork"):
            return map(self._pickled_facts, paths)
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        context = multiprocessing.get_context("fork")
        with ProcessPoolExecutor(jobs, context, _begin, (self,)) as pool:
            return list(pool.map(_share, paths, chunksize=8))

    def _pickled_facts(self, path: Path) -> bytes:
        module = self.module(path)
        if isinstance(module, UnreadableError):
            return pickle.dumps(FileFacts({}, {}, {}, (), broken=True))
        facts = with_deep_stack(lambda: facts_of(module))
        if not any(function.shows_request for function in facts.functions.values()):
            self._modules.pop(path)  # Most trees are never needed again, and they are large.
            module.close()
        return pickle.dumps(facts)


def _begin(program: Program) -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _inherited.append(program)


def _share(path: Path) -> bytes:
    return _inherited[0]._pickled_facts(path)
