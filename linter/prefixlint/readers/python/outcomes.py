"""Follows one entry, and keeps what it shows until a file that it read changes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from prefixlint.model.source import Span, UnreadableError
from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.code.slicing import Goal
from prefixlint.readers.python.evaluation import entries
from prefixlint.readers.python.evaluation.budget import OutOfStepsError
from prefixlint.readers.python.evaluation.machine import Machine
from prefixlint.readers.python.evaluation.objects import Instance, Phase
from prefixlint.readers.python.evaluation.state import PathRaisesError
from prefixlint.readers.python.evaluation.world import World
from prefixlint.readers.python.sites.requests import Sending, sendings_of
from prefixlint.readers.python.stack import with_deep_stack

FunctionKey = tuple[str, int, str]


def key_of(function: Function) -> FunctionKey:
    return function.module.path.as_posix(), function.node.lineno, function.name


class Entry(NamedTuple):
    """A function to follow from its top, with unknown arguments."""

    function: Function
    chain: tuple[Function, ...] = ()  # The functions on the way down to a site, that one first.
    then: bool = False  # It only makes the object, and the last of the chain is called on that.

    @property
    def key(self) -> tuple[FunctionKey, tuple[FunctionKey, ...], bool]:
        return key_of(self.function), tuple(map(key_of, self.chain)), self.then


class Outcome(NamedTuple):
    sendings: Sequence[Sending] = ()
    entered: frozenset[FunctionKey] = frozenset()
    steps: int = 0
    error: UnreadableError | None = None


def outcome_of(world: World, entry: Entry) -> Outcome:
    def follow() -> Outcome:
        with Machine(world, entry.function.module) as m:
            return with_deep_stack(lambda: _follow(m, entry))

    return world.remember(entry.key, follow, Outcome())


def files_read(world: World, entry: Entry) -> set[Path]:
    return world.files_behind(entry.key)


def _follow(m: Machine, entry: Entry) -> Outcome:
    world, function = m.world, entry.function
    world.depend(*(each.module.path for each in entry.chain))
    on_the_way = (name for each in entry.chain for name in (each.name, called_as(each)))
    m.follow = frozenset({*world.hints.wrapper_names, *on_the_way})
    m.only_follows = bool(entry.chain)
    path, line, name = key_of(function)
    try:
        with suppress(PathRaisesError):
            _run(m, entry)
        m.recorder.finish()
        return Outcome(sendings_of(m, f"{path}:{line}"), frozenset(map(key_of, m.entered)), m.steps)
    except (OutOfStepsError, RecursionError):
        cause = f"`{name}` is too complex to follow"
    except Exception as error:
        if os.environ.get("PREFIXLINT_DEBUG"):
            raise
        # A fault of ours in one function must not cost the findings in all the others.
        cause = f"following `{name}` ended in an internal error ({type(error).__name__})"
    start = entries.place_of(function).span().start
    return Outcome(error=UnreadableError(cause, Span(function.module.source, start, start + 1)))


def _run(m: Machine, entry: Entry) -> None:
    method = entry.chain[-1] if entry.then else None
    made = frozenset({method.owner.name}) if method and method.owner else frozenset()
    entries.enter(
        m, entry.function, Goal(requests=True, calls=m.follow | made, only_calls=m.only_follows)
    )
    instances = [
        each
        for each in m.born
        if isinstance(each, Instance)
        and method
        and each.cls is method.owner
        and each.arguments
        and each.wanted is None
    ]
    for instance in list({each.place.span(): each for each in reversed(instances)}.values())[:4]:
        assert method is not None
        instance.phase = Phase.CONSTRUCTION
        m.mark()
        m.imported_until = min(m.imported_until, instance.epoch)
        with suppress(PathRaisesError):
            entries.enter(m, method, Goal(requests=True, calls=m.follow), instance)
        m.entered.update(entry.chain[-1:])


def called_as(function: Function) -> str:
    return function.owner.name if function.owner and function.name == "__init__" else function.name
