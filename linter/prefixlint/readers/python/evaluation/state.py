"""The variables, the contents of containers and the assumptions of one evaluation.

Containers never change. The heap maps each to its present contents, so module-level values can be
shared between evaluations, and a journal of writes lets a branch be undone.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from prefixlint.model.source import Place
from prefixlint.model.values import (
    Choice,
    Condition,
    Fields,
    Items,
    Run,
    Unknown,
    Value,
)
from prefixlint.readers.python.evaluation.budget import (
    BODY_STEPS,
    MAX_ALTERNATIVES,
    PLAIN_CALL_STEPS,
    SIDE_STEPS,
    OutOfStepsError,
)
from prefixlint.readers.python.evaluation.decisions import Assumption, Decisions, as_condition
from prefixlint.readers.python.evaluation.merging import (
    drops_members,
    either,
    either_contents,
    is_notable,
    leaves,
    map_leaves,
    most_notable,
)
from prefixlint.readers.python.evaluation.objects import (
    EXIT,
    FALSE,
    GOING,
    TRUE,
    UNSET,
    Frame,
    Scope,
)

_MAX_EXITS = 4  # Alternatives for how a body was left.
Container = TypeVar("Container", bound=Items | Fields)

Action = Callable[[], Value]


class PathRaisesError(Exception):
    """The path that is being followed ends in `raise`."""


class ReachedError(Exception):
    """The statement that the goal names is next."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame


@dataclass(slots=True)
class Mark:
    writes: int
    assumptions: int
    epoch: int


@dataclass(slots=True)
class Change:
    scope: Scope
    key: Hashable
    old: Value
    new: Value


Changes = dict[tuple[int, Hashable], Change]


class State:
    def __init__(self) -> None:
        self.epoch = 0
        self.heap = self.new_scope()
        self.born: dict[Hashable, int] = {}
        self.adopted: dict[int, Items | Fields] = {}
        self.decisions = Decisions()
        self.steps = 0
        self.wanted_steps = 0  # Those that no limit on `steps` counts.
        self.step_limit = SIDE_STEPS + BODY_STEPS
        self._journal: list[tuple[Scope, Hashable, Value | None]] = []

    def new_scope(self) -> Scope:
        scope = Scope()
        scope.epoch = self.epoch
        return scope

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > self.step_limit:
            raise OutOfStepsError

    @property
    def all_steps(self) -> int:
        return self.steps + self.wanted_steps

    def room(self, steps: int) -> int:
        """A limit for part of the work. What is only tried in passing fails as a whole."""
        left = self.step_limit - self.steps
        return self.steps + min(steps, left if left <= PLAIN_CALL_STEPS else left * 7 // 8)

    def write(self, scope: Scope, key: Hashable, value: Value) -> None:
        self._journal.append((scope, key, scope.get(key)))
        scope[key] = value

    def own(self, container: Container) -> Container:
        """Notes a container as made now, so that undoing an earlier branch leaves it alone."""
        self.born[container] = self.epoch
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
        return self.stand_in(unknown, stand_in)

    def stand_in(self, unknown: Unknown, container: Items | Fields) -> Value:
        """The one container for a value out of sight, which is as old as that value."""
        self.born.setdefault(container, unknown.epoch)
        return self.adopted.setdefault(unknown.key, container)

    def view(self, value: Value) -> Value:
        """The value as it is now, on this path."""
        if type(value) is Choice:
            value = self.narrow(value)
        if self.adopted:
            value = self.identity(value)
        return self.heap.get(value, value)

    def narrow(self, value: Value) -> Value:
        while type(value) is Choice and (holds := self.decisions.of(value.condition)) is not None:
            value = value.then if holds else value.otherwise
        return value

    @property
    def assumptions(self) -> list[Assumption]:
        return self.decisions.made

    def retract(self, mark: Mark) -> None:
        self.decisions.retract(mark.assumptions)

    def mark(self) -> Mark:
        self.epoch += 1
        return Mark(len(self._journal), len(self.decisions.made), self.epoch)

    def keep_writes(self, mark: Mark) -> None:
        """Makes the writes since `mark` hold on every branch."""
        del self._journal[mark.writes :]

    def undo(self, mark: Mark) -> Changes:
        """Takes back the writes since `mark` to whatever existed then, and returns them."""
        self.decisions.retract(mark.assumptions)
        changes: Changes = {}
        journal, heap = self._journal, self.heap
        while len(journal) > mark.writes:
            scope, key, old = journal.pop()
            if (self.born.get(key, 0) if scope is heap else scope.epoch) >= mark.epoch:
                continue
            before = old or (key if scope is heap and isinstance(key, Value) else UNSET)
            slot = id(scope), key
            if slot in changes:
                changes[slot].old = before
            else:
                changes[slot] = Change(scope, key, before, scope[key])
            if old is None:
                del scope[key]
            else:
                scope[key] = old
        return changes

    def branch(self, truth: Value, then: Action, otherwise: Action) -> Value:
        """Follows both sides of a test, which is TRUE, FALSE or a choice among them."""
        truth = self.narrow(truth)
        if not isinstance(truth, Choice):
            return then() if truth is TRUE else otherwise()
        condition, holds = as_condition(truth)
        if not holds:
            then, otherwise = otherwise, then
        return self._fork(condition, then, otherwise)

    def _fork(self, condition: Condition, then: Action, otherwise: Action) -> Value:
        known = self.decisions.of(condition)
        if known is not None:
            return then() if known else otherwise()
        first = self._follow(condition, True, then)
        second = self._follow(condition, False, otherwise)
        if first and second:
            made, unmade = first[1], second[1]
            self.spend(2 + len(made) + len(unmade))
            if made or unmade:
                self._merge(condition, made, unmade)
            return self._bounded(either(condition, first[0], second[0]))
        survivor = first or second
        if survivor is None:
            raise PathRaisesError
        self.decisions.assume(condition, first is not None)
        for change in survivor[1].values():
            self.write(change.scope, change.key, change.new)
        return survivor[0]

    def _merge(self, condition: Condition, made: Changes, unmade: Changes) -> None:
        for slot, change in (unmade | made).items():
            one = made[slot].new if slot in made else change.old
            other = unmade[slot].new if slot in unmade else change.old
            if change.scope is self.heap:
                merged = either_contents(condition, one, other)
                if drops_members(merged, one, other):
                    self.cut(merged.place, "this list has too many branches, and some are left out")
            else:
                merged = self._bounded(either(condition, one, other), change.key == EXIT)
            self.write(change.scope, change.key, merged)

    def each(self, value: Value, action: Callable[[Value], Value]) -> Value:
        """Applies an action to every alternative of a value."""
        if not isinstance(value, Choice):
            return action(value)
        return self._fork(
            value.condition,
            lambda: self.each(value.then, action),
            lambda: self.each(value.otherwise, action),
        )

    def joined(self, condition: Condition, then: Value, otherwise: Value) -> Value:
        """The outcome of a branch whose sides change nothing, and so need no journal."""
        self.steps += 2
        return self._bounded(either(condition, then, otherwise))

    def cut(self, place: Place, reason: str) -> None:
        raise NotImplementedError

    def _bounded(self, value: Value, is_exit: bool = False) -> Value:
        if value.width <= (_MAX_EXITS if is_exit else MAX_ALTERNATIVES):
            return value
        distinct = list(dict.fromkeys(leaves(value)))
        if len(distinct) > 2 and not is_exit:
            fewer = most_notable(value)
            if any(is_notable(each) for each in set(distinct) - set(leaves(fewer))):
                self.cut(value.place, "this value has too many alternatives, and some are left out")
            return fewer
        chosen = GOING if GOING in distinct else distinct[0]
        truth = map_leaves(value, lambda leaf: TRUE if leaf is chosen else FALSE)
        assert isinstance(truth, Choice)
        condition, holds = as_condition(truth)
        other = next(option for option in distinct if option is not chosen)
        return either(condition, *((chosen, other) if holds else (other, chosen)))

    def _follow(
        self, condition: Condition, holds: bool, action: Action
    ) -> tuple[Value, Changes] | None:
        mark = self.mark()
        self.decisions.assume_open(condition, holds)
        try:
            result = action()
        except PathRaisesError:
            self.undo(mark)
            return None
        return result, self.undo(mark)
