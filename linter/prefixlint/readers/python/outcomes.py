"""Follows one entry, and packs what it shows together with what that depends on."""

from __future__ import annotations

import io
import os
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from prefixlint.model.cut import Cut
from prefixlint.model.request import Request
from prefixlint.model.source import Source, Span, UnreadableError
from prefixlint.readers.python.code.definitions import Function, Symbol
from prefixlint.readers.python.code.program import Program
from prefixlint.readers.python.code.senders import Sender
from prefixlint.readers.python.evaluation import entries, following
from prefixlint.readers.python.evaluation.budget import OutOfStepsError
from prefixlint.readers.python.evaluation.demand import evaluated
from prefixlint.readers.python.evaluation.machine import Machine
from prefixlint.readers.python.evaluation.state import PathRaisesError
from prefixlint.readers.python.evaluation.world import Dependency, Question, Remark, World
from prefixlint.readers.python.sites.requests import requests_of
from prefixlint.readers.python.sites.roles import inputs_of, sender_of
from prefixlint.readers.python.stack import with_deep_stack


class Outcome(NamedTuple):
    dependencies: dict[Dependency, bytes]
    sender: Sender
    entered: frozenset[Symbol]  # The functions that it was followed into, on the way to a request.
    summarised: frozenset[Symbol]  # Those that make requests, and that it only called.
    packed: bytes  # Its requests and remarks.
    onward: int  # How many of the names that it calls were known to lead to a request.

    def holds_in(self, world: World) -> bool:
        return all(world.digest(each) == digest for each, digest in self.dependencies.items())


class _Shown(NamedTuple):
    requests: Sequence[Request] = ()
    sender: Sender = Sender()
    entered: frozenset[Symbol] = frozenset()
    summarised: frozenset[Symbol] = frozenset()


def outcome_of(world: World, entry: Symbol) -> Outcome:
    def follow() -> _Shown:
        function = world.function(entry)
        return _shown_by(world, function) if function else _Shown()

    shown, noted = with_deep_stack(lambda: world.watching(follow))
    remarks = [each for each in noted if isinstance(each, Cut | UnreadableError)]
    read = {each: world.digest(each) for each in noted if isinstance(each, Path | Question)}
    packed = _pack([*shown.requests, *remarks]) if shown.requests or remarks else b""
    onward = len(world.index.sending_calls(entry))
    return Outcome(read, shown.sender, shown.entered - {entry}, shown.summarised, packed, onward)


def _follow(m: Machine, function: Function) -> tuple[Callable[[], _Shown], set[str]]:
    try:
        with suppress(PathRaisesError):
            entries.enter(m, function, following.goal_of_entry(m, function))
        m.recorder.finish()
    except OutOfStepsError:
        m.cut(entries.place_of(function), f"the rest of `{function.name}` is past the budget")
    m.step_limit = sys.maxsize  # What it has shown so far still counts.

    def shown() -> _Shown:
        requests = requests_of(m, function)
        met = (frozenset(each.scope for each in found) for found in (m.entered, m.summarised))
        return _Shown(requests, sender_of(m, function, requests), *met)

    return shown, inputs_of(m)


def _shown_by(world: World, function: Function) -> _Shown:
    start = partial(Machine.for_entry, world, function.module)
    try:
        *fuller, shown = evaluated(start, lambda m: _follow(m, function))
        further = (request for each in fuller for request in each.requests)
        return shown._replace(requests=[*shown.requests, *further])
    except RecursionError:
        name = function.name
        world.note(Cut(entries.place_of(function).span(), f"`{name}` is nested too deeply"))
        return _Shown()
    except Exception as error:
        if os.environ.get("PREFIXLINT_DEBUG"):
            raise
        # A fault of ours in one function must not cost the findings in all the others.
        cause = f"following `{function.name}` ended in an internal error ({type(error).__name__})"
    first = entries.place_of(function).span().start
    world.note(UnreadableError(cause, Span(function.module.source, first, first + 1)))
    return _Shown()


def _pack(found: list[Request | Remark]) -> bytes:
    """A file's text is left out, and is read again from its path."""

    class Packer(pickle.Pickler):
        def persistent_id(self, value: object) -> object:
            return str(value.path) if type(value) is Source and value.text else None

    buffer = io.BytesIO()
    with_deep_stack(lambda: Packer(buffer).dump(found))
    return buffer.getvalue()


def unpack(program: Program, packed: bytes) -> list[Request | Remark]:
    sources: dict[str, Source] = {}

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, path: str) -> Source:
            return sources.get(path) or sources.setdefault(path, program.source(Path(path)))

    found: list[Request | Remark] = Unpacker(io.BytesIO(packed)).load() if packed else []
    return found
