"""Puts off costly work until its value is seen to reach a request, and then evaluates again.

A long call, or the search for what callers give, first yields an unknown with a tag among its
`inputs`. Tags pass on to whatever is made of it. Those that arrive in a request are worked out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from prefixlint.model.source import Place
from prefixlint.model.values import Unknown, Value
from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.evaluation.budget import (
    BODY_STEPS,
    CALL_STEPS,
    GRACE_STEPS,
    MAX_PASSES,
    SENDING_STEPS,
    WANTED_STEPS,
)
from prefixlint.readers.python.evaluation.merging import map_leaves

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

T = TypeVar("T")
GIVEN = "@given "  # How the tag begins of what other functions give or store.


def tag_of(place: Place, name: str = "") -> str:
    span = place.span()
    return f"@{span.source.path}:{span.start}-{span.end}:{name}"


def is_tag(name: str) -> bool:
    return name.startswith("@")


def tagged(value: Value, tags: Iterable[str]) -> Value:
    added = frozenset(tags)

    def tag(leaf: Value) -> Value:
        return replace(leaf, inputs=leaf.inputs | added) if type(leaf) is Unknown else leaf

    return map_leaves(value, tag) if added else value


def untagged(unknown: Unknown) -> Unknown:
    return replace(unknown, inputs=frozenset(each for each in unknown.inputs if not is_tag(each)))


def evaluated(
    start: Callable[[], Machine], run: Callable[[Machine], tuple[Callable[[], T], set[str]]]
) -> list[T]:
    """The result of the last pass and, if more work has crowded its calls out, of an earlier one.

    `run` says how to make its result, and which inputs that depends on.
    """
    wanted: set[str] = set()
    too_long: set[Function] = set()
    sent_with: set[str] | None = None  # What was wanted on the last pass that showed a call.
    results: list[T] = []
    spent, passes = 0, MAX_PASSES
    while True:
        with start() as m:
            m.wanted, m.too_long = set(wanted), too_long
            result, inputs = run(m)
            spent, passes = spent + m.all_steps, passes - 1
            if m.recorder.shows_a_call:
                sent_with = wanted
            elif sent_with is not None:
                results.append(result())
                wanted, sent_with, passes = sent_with, None, 1
                continue
            goes_on = passes > 0 and spent < 2 * SENDING_STEPS
            arrived = sorted(inputs & m.postponed.keys() - m.wanted) if goes_on else []
            worthwhile = [tag for tag in arrived if m.postponed[tag]()]
            if not worthwhile:
                return [*results, result()]
            wanted = m.wanted.union(worthwhile)


@contextmanager
def thoroughly(m: Machine) -> Iterator[None]:
    """What is wanted has a budget of its own, and is not charged to the calls around it."""
    outer, start = (m.thorough, m.call_limit, m.step_limit), m.steps
    has_room = m.all_steps < WANTED_STEPS
    m.thorough, m.call_limit = True, max(m.call_limit, start + CALL_STEPS * has_room)
    m.step_limit = max(m.step_limit, start + (CALL_STEPS + 2 * BODY_STEPS) * has_room)
    try:
        yield
    finally:
        m.thorough, m.call_limit, m.step_limit = outer
        if has_room:
            m.wanted_steps += m.steps - start
            m.steps = start
        if m.all_steps >= WANTED_STEPS and m.thorough:  # What is left goes to finishing the body.
            m.call_limit = min(m.call_limit, m.steps - GRACE_STEPS // 2)


def postpone(m: Machine, tag: str) -> None:
    m.postponed[tag] = lambda: True
