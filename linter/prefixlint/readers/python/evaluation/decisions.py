"""Keeps track of which conditions are taken to hold.

A compound test becomes one condition that carries its definition, so that a branch always merges
on a single condition and still stays tied to the tests that it is made of.
"""

from __future__ import annotations

from collections.abc import Hashable
from operator import attrgetter

from prefixlint.model.values import Choice, Condition, Unknown, Value
from prefixlint.readers.python.evaluation.objects import FALSE, TRUE

Assumption = tuple[Condition, bool]
_MAX_DEPTH = 3  # Of definitions within definitions. A deeper test loses its definition.
_WEIGHT = attrgetter("positional", "subject.lifetime")


class Decisions:
    def __init__(self) -> None:
        self.made: list[Assumption] = []
        self._known: dict[Hashable, bool] = {}

    def of(self, condition: Condition) -> bool | None:
        known = self._known.get(condition.key)
        if known is not None:
            return known
        if condition.equals is not None and condition.subject.key in self._known:
            return False  # It is already taken to equal something else.
        truth = condition.definition
        if truth is None:
            return None
        while type(truth) is Choice:
            holds = self.of(truth.condition)
            if holds is None:
                return None
            truth = truth.then if holds else truth.otherwise
        return truth is TRUE

    def assume(self, condition: Condition, holds: bool) -> None:
        if self.of(condition) is None:
            self.assume_open(condition, holds)

    def assume_open(self, condition: Condition, holds: bool) -> None:
        """With a condition goes whatever its definition then leaves no choice about."""
        self.made.append((condition, holds))
        self._known[condition.key] = holds
        if holds and condition.equals is not None:
            self._known[condition.subject.key] = True
        truth, wanted = condition.definition, TRUE if holds else FALSE
        while type(truth) is Choice:
            side = self.of(truth.condition)
            if side is None:
                side = self._reaches(truth.then, wanted)
                if side == self._reaches(truth.otherwise, wanted):
                    return
                self.assume_open(truth.condition, side)
            truth = truth.then if side else truth.otherwise

    def force(self, condition: Condition, holds: bool) -> None:
        """Decides as much of a definition as it takes to give this outcome, if any way does."""
        truth, wanted = condition.definition, TRUE if holds else FALSE
        while isinstance(truth, Choice):
            if self.of(truth.condition) is None:
                self.force(truth.condition, self._reaches(truth.then, wanted))
            truth = truth.then if self.of(truth.condition) else truth.otherwise
        self.assume(condition, holds)

    def _reaches(self, truth: Value, wanted: Value) -> bool:
        if type(truth) is not Choice:
            return truth is wanted
        side = self.of(truth.condition)
        if side is not False and self._reaches(truth.then, wanted):
            return True
        return side is not True and self._reaches(truth.otherwise, wanted)

    def retract(self, count: int) -> None:
        """Keeps only the first `count` assumptions."""
        while len(self.made) > count:
            condition, holds = self.made.pop()
            del self._known[condition.key]
            if holds and condition.equals is not None:
                del self._known[condition.subject.key]

    def copy(self) -> Decisions:
        twin = Decisions()
        twin.made, twin._known = list(self.made), dict(self._known)
        return twin


def test_of(condition: Condition) -> Choice:
    return Choice(condition, TRUE, FALSE, condition.place)


def as_condition(truth: Choice) -> Assumption:
    """One condition, and the outcome of it that makes the test true."""
    if truth.width == 2:
        return truth.condition, truth.then is TRUE
    parts: list[Condition] = []
    key = hash(_spelling(truth, parts))
    leading = max(parts, key=_WEIGHT)
    depth = 1 + max([part.depth for part in parts])
    inputs = frozenset().union(*[part.subject.inputs for part in parts])
    opaque = depth > _MAX_DEPTH
    about_model = opaque and any(part.subject.traits.about_model for part in parts)
    source = leading.subject
    traits = source.traits
    if traits.about_model != about_model:
        traits = traits._replace(about_model=about_model)
    subject = Unknown(
        source.place, source.lifetime, source.cause, source.name, traits, key, source.epoch, inputs
    )
    definition, depth = (None, 0) if opaque else (truth, depth)
    return Condition(subject, leading.place, None, definition, leading.positional, depth), True


def _spelling(truth: Value, parts: list[Condition]) -> Hashable:
    """It also adds the test's conditions to `parts`."""
    if not isinstance(truth, Choice):
        return truth is TRUE
    parts.append(truth.condition)
    return truth.condition.key, _spelling(truth.then, parts), _spelling(truth.otherwise, parts)
