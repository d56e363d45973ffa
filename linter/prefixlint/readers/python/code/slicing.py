"""Picks the statements of a body that bear on a goal, so that the rest costs nothing."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from prefixlint.model.patterns import regex
from prefixlint.readers.python.code.likeness import Likeness, own_name
from prefixlint.readers.python.code.signs import BUILDING_NAME, MODEL_CALL_NAME
from prefixlint.readers.python.code.steps import (
    ANY_ATTRIBUTE,
    BUILT_IN,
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
_INHERITED = frozenset({ANY_ATTRIBUTE})  # What a call through `super()` may change.
_HARMLESS = BUILT_IN - {"set"}  # Called for its effect, that is an object's method.
_JUMPS = (ast.Continue, ast.Break)


class Goal(NamedTuple):
    result: bool = False
    requests: bool = False
    changed: Names = NO_NAMES  # Names whose final contents matter.
    carrying: Names = NO_NAMES  # Names that hold a prompt, to follow into calls.
    calls: Names = NO_NAMES  # Functions to reach.
    until: Step | None = None  # A statement to reach, and not to run.


class Slice(NamedTuple):
    kept: set[ast.stmt]
    valued: set[ast.stmt]  # Those whose own value is used, and not only their effect.
    names: set[str]
    sending: set[ast.stmt]  # The loops around a call that looks as if it sends a request.
    until: ast.stmt | None


class MethodUse(NamedTuple):
    """The attributes that a method reads and changes, as `self.x`."""

    reads: tuple[str, ...]
    changes: tuple[str, ...]


class Effects(NamedTuple):
    """What the summaries say of the calls in a body, by the name that each is written with."""

    harmless: tuple[str, ...] = ()  # They change nothing that they are given.
    methods: tuple[tuple[str, MethodUse], ...] = ()  # Those of `self`.


class Body:
    def __init__(self, steps: Sequence[Step], effects: Effects) -> None:
        self.steps = steps
        self._effects = effects
        self._method_use = dict(effects.methods).get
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
        harmless = all(name in self._effects.harmless or name in _HARMLESS for name in step.calls)
        names = (
            step.writes | step.changes | (step.touches & _INHERITED if harmless else step.touches)
        )
        for name in step.reads if "self" in step.touches else ():
            if name[5:] in step.calls:
                use = self._method_use(name[5:])
                names |= set(use.changes) if use else {ANY_ATTRIBUTE}
        return names - {"self"}

    def slice(self, goal: Goal) -> Slice:
        if goal not in self._slices:
            self._slices[goal] = self._slice(goal)
        return self._slices[goal]

    def _slice(self, goal: Goal) -> Slice:
        found = Slice(set(), set(), set(), set(), goal.until.node if goal.until else None)
        if goal.requests:
            senders = self._senders(goal)
            self._keep(found, senders, goal)
            for sender in (step for step in senders if step.sends or _calls_any(step, goal.calls)):
                loop = _loop_around(sender)
                while loop:
                    found.sending.add(loop.node)
                    loop = _loop_around(loop)
        if goal.result:
            returns = [step for step in self.steps if type(step.node) is ast.Return]
            self._keep(found, returns, goal, [YIELDED])
            found.valued.update(step.node for step in returns)
        self._keep(found, [goal.until] if goal.until else [], goal, goal.changed)
        if found.kept:
            exits = (ast.Return, ast.Raise) if goal.result or goal.requests else (ast.Return,)
            leaving = (step.parent for step in self.steps if type(step.node) in exits)
            self._keep(found, [test for test in leaving if test and self._is_guard(test)], goal)
        return found

    def _senders(self, goal: Goal) -> list[Step]:
        """The steps that build or send a request, and the calls that are given what they build."""
        small = len(self.steps) <= SMALL_BODY
        carrying, senders = set(goal.carrying), []
        partial: set[str] = set()
        for step in self.steps:
            to_a_model = step.sends and (small or any(map(MODEL_CALL_NAME.search, step.calls)))
            built = (
                step.likeness >= Likeness.PROMPT
                or _calls_any(step, goal.calls)
                or (to_a_model and (not partial.isdisjoint(step.hands) or self._is_partial(step)))
                or (bool(step.likeness) and small and isinstance(step.node, ast.Return))
                or (
                    type(step.node) is ast.Return
                    and root_of(step.node.value or step.node) in carrying - goal.carrying
                )
            )
            handed = not carrying.isdisjoint(step.hands) and not isinstance(step.node, ast.If)
            if built or (
                handed and (small or step.sends or any(map(BUILDING_NAME.search, step.calls)))
            ):
                senders.append(step)
            if (built or not carrying.isdisjoint(step.reads)) and not _gives_a_reply(step, built):
                carrying |= step.writes | step.changes
            if (step.likeness or not partial.isdisjoint(step.reads)) and not step.sends:
                partial |= step.writes | step.changes
        return senders

    def _is_partial(self, step: Step) -> bool:
        """An inner function is one step, in which the text and the send may be unrelated."""
        if step.inner and Likeness.NONE < step.likeness < Likeness.PROMPT:
            if step not in self._inner:
                self._inner[step] = Body(step.inner, self._effects)
            return self._inner[step].makes_requests
        return bool(step.likeness)

    @cached_property
    def makes_requests(self) -> bool:
        return bool(self._senders(Goal(requests=True))) and not _only_hands_on_a_turn(self.steps)

    def _is_guard(self, test: Step) -> bool:
        if not isinstance(test.node, ast.If):
            return False
        on_size = isinstance(ops := getattr(test.node.test, "ops", None), list) and (
            isinstance(ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE)
        )
        on_model = any("model" in name for name in test.reads)
        return len(self.steps) <= SMALL_BODY or on_size or on_model

    def _keep(self, found: Slice, steps: list[Step], goal: Goal, names: Iterable[str] = ()) -> None:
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
                is_test = type(step.node) in _TESTS and not step.likeness
                if step.likeness is Likeness.SEND and not goal.requests and not step.inner:
                    wanted += step.reads - step.hands  # A reply is unknown, whatever was asked.
                elif step is not goal.until:
                    wanted += filter(self._is_cheap, step.reads) if is_test else step.reads
                waiting += self._jumps.get(step, ())
                if step.parent:
                    waiting.append(step.parent)
                if step.likeness:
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
    if any(step.likeness > Likeness.FAINT for step in steps):
        return False
    turns = {name for step in steps if step.likeness for name in step.writes}
    return not any(
        not _ADDING.isdisjoint(step.calls)
        or any(map(MODEL_CALL_NAME.search, step.calls))
        or any(getattr(node, "elts", None) for node in ast.walk(step.node))
        for step in steps
        if step.likeness or not turns.isdisjoint(step.reads)
    )


def _gives_a_reply(step: Step, built: bool) -> bool:
    passed_through = not built and bool(step.hands)
    return step.sends or (passed_through and not any(map(BUILDING_NAME.search, step.writes)))


def _calls_any(step: Step, names: Names) -> bool:
    """A function that is only named may be called by whatever is given it."""
    if not names:
        return False
    if step.inner:
        return any(_calls_any(inner, names) for inner in step.inner)
    return not names.isdisjoint(step.reads) or any(own_name(node) in names for node in step.nodes)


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
