"""Picks the statements of a body that bear on a goal, so that the rest costs nothing."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from prefixlint.model.patterns import regex
from prefixlint.readers.python.code.heat import Heat
from prefixlint.readers.python.code.signs import BUILDING_NAME, CHANGING_NAME, MODEL_CALL_NAME
from prefixlint.readers.python.code.steps import (
    ANY_ATTRIBUTE,
    NO_NAMES,
    YIELDED,
    Names,
    Step,
    root_of,
)

SMALL_BODY = 40  # Steps. In a larger body, an early exit rarely bears on the request.
_DECIDES_OPTIONS = regex("model|cach|support|version", re.IGNORECASE)
_ADDING = frozenset({"append", "appendleft", "insert", "add"})
_TESTS = (ast.If, ast.While)
_JUMPS = (ast.Continue, ast.Break)


class Goal(NamedTuple):
    result: bool = False
    requests: bool = False
    changed: Names = NO_NAMES  # Names whose final contents matter.
    carrying: Names = NO_NAMES  # Names that hold a prompt, to follow into calls.
    calls: Names = NO_NAMES  # Functions to reach.
    only_calls: bool = False  # Leave its other requests aside.


class Slice(NamedTuple):
    kept: set[ast.stmt]
    valued: set[ast.stmt]  # Those whose own value is used, and not only their effect.
    names: set[str]
    sending: set[ast.stmt]  # The loops around a call that looks as if it sends a request.


class MethodUse(NamedTuple):
    """The attributes that a method reads and changes, as `self.x`."""

    reads: frozenset[str]
    changes: frozenset[str]


class Body:
    def __init__(
        self, steps: Sequence[Step], method_use: Callable[[str], MethodUse | None]
    ) -> None:
        self.steps = steps
        self._method_use = method_use
        self._slices: dict[Goal, Slice] = {}
        self._inner: dict[Step, Body] = {}
        self._writers: defaultdict[str, list[Step]] = defaultdict(list)
        self._aliases: defaultdict[str, set[str]] = defaultdict(set)
        self._jumps: defaultdict[Step | None, list[Step]] = defaultdict(list)
        changed = {name for step in steps for name in (*step.changes, *step.touches)}
        self.yields = YIELDED in changed
        for step in steps:  # A loop that changes its items changes the list that it runs over.
            if isinstance(step.node, ast.For) and step.writes & changed:
                changed.add(root_of(step.node.iter))
        for step in steps:
            for name in self._written_by(step):
                self._writers[name].append(step)
            if step.writes & changed and _shares_objects(step):
                for name in step.reads:
                    self._aliases[name] |= step.writes & changed
            if type(step.node) in _JUMPS:
                self._jumps[_loop_around(step)].append(step)

    def _written_by(self, step: Step) -> Names:
        if not step.touches:
            return step.writes | step.changes if step.changes else step.writes
        # In a long body, a call is taken to change its arguments only if its name says so.
        changing = len(self.steps) <= SMALL_BODY or any(map(CHANGING_NAME.search, step.calls))
        names = step.writes | step.changes | (step.touches if changing else set())
        for name in step.reads if "self" in step.touches else ():
            if name[5:] in step.calls:
                use = self._method_use(name[5:])
                names |= use.changes if use else {ANY_ATTRIBUTE}
        return names - {"self"}

    def slice(self, goal: Goal) -> Slice:
        if goal not in self._slices:
            self._slices[goal] = self._slice(goal)
        return self._slices[goal]

    def _slice(self, goal: Goal) -> Slice:
        found = Slice(set(), set(), set(), set())
        if goal.requests:
            senders = self._senders(goal)
            self._keep(found, senders)
            for sender in (step for step in senders if step.sends):
                loop = _loop_around(sender)
                while loop:
                    found.sending.add(loop.node)
                    loop = _loop_around(loop)
        if goal.result:
            returns = [step for step in self.steps if type(step.node) is ast.Return]
            self._keep(found, returns, [YIELDED])
            found.valued.update(step.node for step in returns)
        self._keep(found, [], goal.changed)
        if found.kept:
            exits = (ast.Return, ast.Raise) if goal.result or goal.requests else (ast.Return,)
            leaving = (step.parent for step in self.steps if type(step.node) in exits)
            self._keep(found, [test for test in leaving if test and self._is_guard(test)])
        return found

    def _senders(self, goal: Goal) -> list[Step]:
        """The hot steps, and the calls that what they build is handed to."""
        small = len(self.steps) <= SMALL_BODY
        carrying, senders = set(goal.carrying), []
        warm: set[str] = set()
        for step in self.steps:
            called = bool(goal.calls) and not goal.calls.isdisjoint(
                {*step.calls, *step.reads, *_bare(step.reads)}
            )
            to_a_model = step.sends and (small or any(map(MODEL_CALL_NAME.search, step.calls)))
            warmly = to_a_model and (not warm.isdisjoint(step.hands) or self._is_warm(step))
            built = called or (
                not goal.only_calls
                and (
                    step.heat is Heat.HOT
                    or warmly
                    or (bool(step.heat) and small and isinstance(step.node, ast.Return))
                )
            )
            handed = not carrying.isdisjoint(step.hands) and not isinstance(step.node, ast.If)
            if built or (
                handed and (small or step.sends or any(map(BUILDING_NAME.search, step.calls)))
            ):
                senders.append(step)
            if (built or not carrying.isdisjoint(step.reads)) and not _gives_a_reply(step, built):
                carrying |= step.writes | step.changes
            if (step.heat or not warm.isdisjoint(step.reads)) and not step.sends:
                warm |= step.writes | step.changes
        return senders

    def _is_warm(self, step: Step) -> bool:
        """An inner function is one step, in which the heat and the send may be unrelated."""
        if step.inner and Heat.NONE < step.heat < Heat.HOT:
            if step not in self._inner:
                self._inner[step] = Body(step.inner, self._method_use)
            return self._inner[step].makes_requests
        return bool(step.heat)

    @cached_property
    def makes_requests(self) -> bool:
        return bool(self._senders(Goal(requests=True))) and not _only_hands_on_a_turn(self.steps)

    def _is_guard(self, test: Step) -> bool:
        matters = len(self.steps) <= SMALL_BODY or any("model" in name for name in test.reads)
        return matters and isinstance(test.node, ast.If)

    def _keep(self, found: Slice, steps: list[Step], names: Iterable[str] = ()) -> None:
        waiting, wanted = list(steps), list(names)
        while waiting or wanted:
            if wanted:
                name = wanted.pop()
                if name not in found.names:
                    found.names.add(name)
                    writers = self._writers.get(name, ())
                    for writer in writers:
                        found.valued.add(writer.node)
                        waiting.append(writer)
                    wanted += self._also_needed(name)
            elif (step := waiting.pop()).node not in found.kept:
                found.kept.add(step.node)
                is_test = type(step.node) in _TESTS and not step.heat
                wanted += filter(self._is_cheap, step.reads) if is_test else step.reads
                waiting += self._jumps.get(step, ())
                if step.parent:
                    waiting.append(step.parent)
                if step.heat:
                    found.valued.add(step.node)
                    wanted += step.changes

    def _is_cheap(self, name: str) -> bool:
        """What only a test reads may stay unknown, unless it is simple or may name the model."""
        writers = self._writers.get(name, ())
        if len(self.steps) <= SMALL_BODY // 2 or _DECIDES_OPTIONS.search(name):
            return True
        return name != "self" and len(writers) <= 2 and not any(step.hands for step in writers)

    def _also_needed(self, name: str) -> list[str]:
        needed = list(self._aliases.get(name, ()))
        if name == "self":
            needed += [written for written in self._writers if written.startswith("self.")]
        elif name.startswith("self."):
            use = self._method_use(name[5:])
            needed += [ANY_ATTRIBUTE, *(use.reads if use else ())]
        return needed


def _only_hands_on_a_turn(steps: Sequence[Step]) -> bool:
    """One turn is no request, until it is put in a list or given to a model."""
    if any(step.heat > Heat.FAINT for step in steps):
        return False
    turns = {name for step in steps if step.heat for name in step.writes}
    return not any(
        not _ADDING.isdisjoint(step.calls)
        or any(map(MODEL_CALL_NAME.search, step.calls))
        or any(getattr(node, "elts", None) for node in ast.walk(step.node))
        for step in steps
        if step.heat or not turns.isdisjoint(step.reads)
    )


def _gives_a_reply(step: Step, built: bool) -> bool:
    passed_through = not built and bool(step.hands)
    return step.sends or (passed_through and not any(map(BUILDING_NAME.search, step.writes)))


def _bare(names: Names) -> set[str]:
    return {name[5:] for name in names if name.startswith("self.")}


def _shares_objects(step: Step) -> bool:
    node = step.node
    if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        selects = isinstance(node.value, ast.ListComp) and isinstance(node.value.elt, ast.Name)
        return (
            selects
            or bool(root_of(node.value))
            or step.calls <= {"next", "reversed", "list", "cast"}
        )
    return isinstance(node, ast.For | ast.AsyncFor)


def _loop_around(step: Step) -> Step | None:
    outer = step.parent
    while outer and not isinstance(outer.node, ast.For | ast.AsyncFor | ast.While):
        outer = outer.parent
    return outer
