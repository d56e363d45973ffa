"""The variables, the contents of containers and the assumptions of one evaluation.

Containers never change. The heap maps each to its present contents, so module-level values can be
shared between evaluations, and a journal of writes lets a branch be undone.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from itertools import count, islice
from typing import NamedTuple, TypeVar

from prefixlint.model.source import Place
from prefixlint.model.values import Choice, Condition, Fields, Items, Run, Unknown, Value
from prefixlint.readers.python.evaluation.merging import either, either_contents, leaves, restrict
from prefixlint.readers.python.evaluation.objects import EXIT, FALSE, GOING, TRUE, UNSET, Scope

MAX_ALTERNATIVES = 16
Container = TypeVar("Container", bound=Items | Fields)
Assumption = tuple[Condition, bool]

next_key = count(1).__next__


class PathRaisesError(Exception):
    """The path that is being followed ends in `raise`."""


class Mark(NamedTuple):
    writes: int
    assumptions: int
    tick: int


class Change(NamedTuple):
    scope: Scope
    key: Hashable
    old: Value
    new: Value


Changes = dict[tuple[int, Hashable], Change]


class State:
    def __init__(self) -> None:
        self.tick = 0
        self.heap = self.new_scope()
        self.born: dict[Hashable, int] = {}
        self.adopted: dict[int, Items | Fields] = {}
        self.assumptions: list[Assumption] = []
        self._decided: dict[Hashable, bool | str] = {}
        self._journal: list[tuple[Scope, Hashable, Value | None]] = []

    def new_scope(self) -> Scope:
        scope = Scope()
        scope.tick = self.tick
        return scope

    def write(self, scope: Scope, key: Hashable, value: Value) -> None:
        self._journal.append((scope, key, scope.get(key)))
        scope[key] = value

    def own(self, container: Container) -> Container:
        """Notes a container as made now, so that undoing an earlier branch leaves it alone."""
        self.born[container] = self.tick
        return container

    def new_list(self, items: Iterable[Value], place: Place) -> Items:
        return self.own(Items(tuple(items), place))

    def identity(self, value: Value) -> Value:
        """An unknown value that has been changed in place has a container standing in for it."""
        return self.adopted.get(value.key, value) if isinstance(value, Unknown) else value

    def adopt(self, unknown: Unknown, as_list: bool) -> Value:
        members = Run(unknown, (), unknown.used or unknown.place)
        stand_in = (
            Items((members,), unknown.place) if as_list else Fields({}, {}, unknown.place, members)
        )
        self.born.setdefault(stand_in, unknown.tick)
        return self.adopted.setdefault(unknown.key, stand_in)

    def view(self, value: Value) -> Value:
        """The value as it is now, on this path."""
        value = self.identity(self.narrow(value))
        return self.heap.get(value, value)

    def narrow(self, value: Value) -> Value:
        if not isinstance(value, Choice) or not self._decided:
            return value
        holds = self.decided(value.condition)
        if holds is not None:
            return self.narrow(value.then if holds else value.otherwise)
        then, otherwise = self.narrow(value.then), self.narrow(value.otherwise)
        if then is value.then and otherwise is value.otherwise:
            return value
        return either(value.condition, then, otherwise)

    def decided(self, condition: Condition) -> bool | None:
        return decided_in(self._decided, condition)

    def assume(self, condition: Condition, holds: bool) -> None:
        if self.decided(condition) is None:
            self.assumptions.append((condition, holds))
            note_in(self._decided, condition, holds)

    def reassume(self, assumptions: list[Assumption]) -> None:
        self.assumptions, self._decided = [], {}
        for condition, holds in assumptions:
            self.assume(condition, holds)

    def mark(self) -> Mark:
        self.tick += 1
        return Mark(len(self._journal), len(self.assumptions), self.tick)

    def retract(self, mark: Mark) -> None:
        while len(self.assumptions) > mark.assumptions:
            condition, holds = self.assumptions.pop()
            del self._decided[condition.key]
            if holds and condition.equals is not None:
                del self._decided[condition.subject.key]

    def keep_writes(self, mark: Mark) -> None:
        """Makes the writes since `mark` hold on every branch."""
        del self._journal[mark.writes :]

    def undo(self, mark: Mark) -> Changes:
        """Takes back the writes since `mark` to whatever existed then, and returns them."""
        self.retract(mark)
        changes: Changes = {}
        while len(self._journal) > mark.writes:
            scope, key, old = self._journal.pop()
            on_heap = scope is self.heap
            if (self.born.get(key, 0) if on_heap else scope.tick) >= mark.tick:
                continue
            later = changes.get((id(scope), key))
            before = old or (key if on_heap and isinstance(key, Value) else UNSET)
            changes[id(scope), key] = Change(scope, key, before, later.new if later else scope[key])
            if old is None:
                del scope[key]
            else:
                scope[key] = old
        return changes

    def branch(
        self, truth: Value, then: Callable[[], Value], otherwise: Callable[[], Value]
    ) -> Value:
        """Follows both sides of a test, which is TRUE, FALSE or a choice among them."""
        truth = self.narrow(truth)
        if not isinstance(truth, Choice):
            return then() if truth is TRUE else otherwise()
        sides = [self._follow(truth, TRUE, then), self._follow(truth, FALSE, otherwise)]
        if sides[0] and sides[1]:
            (first, made), (second, unmade) = sides[0], sides[1]
            for slot, change in {**unmade, **made}.items():
                values = (side[slot].new if slot in side else change.old for side in (made, unmade))
                join = either_contents if change.scope is self.heap else either
                merged = select(truth, join, *values)
                self.write(change.scope, change.key, self._bounded(merged, change.key == EXIT))
            return self._bounded(select(truth, either, first, second))
        survivor = sides[0] or sides[1]
        if survivor is None:
            raise PathRaisesError
        self.assume_side(truth, TRUE if sides[0] else FALSE)
        for change in survivor[1].values():
            self.write(change.scope, change.key, change.new)
        return survivor[0]

    def each(self, value: Value, action: Callable[[Value], Value]) -> Value:
        """Applies an action to every alternative of a value."""
        value = self.narrow(value)
        if not isinstance(value, Choice):
            return action(value)
        return self.branch(
            test_of(value.condition),
            lambda: self.each(value.then, action),
            lambda: self.each(value.otherwise, action),
        )

    def _follow(
        self, truth: Choice, side: Value, action: Callable[[], Value]
    ) -> tuple[Value, Changes] | None:
        mark = self.mark()
        self.assume_side(truth, side)
        try:
            result = action()
        except PathRaisesError:
            self.undo(mark)
            return None
        return result, self.undo(mark)

    def assume_side(self, truth: Value, side: Value) -> None:
        while isinstance(truth, Choice):
            then, otherwise = (side in leaves(each) for each in (truth.then, truth.otherwise))
            if then == otherwise:
                return
            self.assume(truth.condition, then)
            truth = truth.then if then else truth.otherwise

    def _bounded(self, value: Value, is_exit: bool = False) -> Value:
        """Too many alternatives become one of them or an unknown, under a new test."""
        if not isinstance(value, Choice):
            return value
        options = list(islice(leaves(value), MAX_ALTERNATIVES + 1))
        if len(options) <= MAX_ALTERNATIVES:
            return value
        condition = Condition(Unknown(value.condition.place, key=next_key()), value.condition.place)
        options = list(dict.fromkeys(leaves(value)))
        if is_exit or all(option in (TRUE, FALSE) for option in options):
            options.sort(key=lambda option: option is GOING)
            return either(condition, options[0], options[-1])
        return either(condition, options[-1], Unknown(value.place, key=next_key()))


def test_of(condition: Condition) -> Choice:
    return Choice(condition, TRUE, FALSE, condition.place)


def select(
    truth: Value, join: Callable[[Condition, Value, Value], Value], then: Value, otherwise: Value
) -> Value:
    if then is otherwise or not isinstance(truth, Choice):
        return then if truth is TRUE else otherwise
    condition = truth.condition
    first, second = (
        select(side, join, restrict(then, condition, holds), restrict(otherwise, condition, holds))
        for side, holds in ((truth.then, True), (truth.otherwise, False))
    )
    return first if first is second else join(condition, first, second)


def decided_in(decided: dict[Hashable, bool | str], condition: Condition) -> bool | None:
    known = decided.get(condition.key)
    if known is None and condition.equals is not None and condition.subject.key in decided:
        return False  # It is already taken to equal something else.
    return None if known is None else bool(known)


def note_in(decided: dict[Hashable, bool | str], condition: Condition, holds: bool) -> None:
    decided[condition.key] = holds
    if holds and condition.equals is not None:
        decided[condition.subject.key] = condition.equals
