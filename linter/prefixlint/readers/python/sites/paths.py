"""Splits a captured request into one for each path, so that no choice is left in any.

All combinations would be too many. The paths are picked so that every side of every choice is on
at least one of them, the side with the most content first, and so for each model.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from prefixlint.model.source import Place
from prefixlint.model.values import (
    Cause,
    Choice,
    Fields,
    Hole,
    Items,
    Literal,
    Part,
    Run,
    Text,
    Unknown,
    Value,
    string,
)
from prefixlint.providers.catalog import profile_of
from prefixlint.readers.python.evaluation.budget import MAX_CHARACTERS, MAX_PARTS
from prefixlint.readers.python.evaluation.decisions import Assumption, Decisions
from prefixlint.readers.python.evaluation.merging import is_notable
from prefixlint.readers.python.evaluation.objects import ABSENT, EitherPlace, Splice

MAX_PATHS = 12
MAX_MODELS = 16  # More than a choice can hold, so that no model is left out.
_FEW_MODELS = 3
_MAX_LOOKAHEAD = 4 * MAX_MODELS
_MAX_NESTED = 2  # Choices in one side that the lookahead goes into.
_PARTS_PER_PATH = 20 * MAX_PARTS
_HOLE_WEIGHT = 50  # What an unknown counts for, in characters.
_NOTABLE_WEIGHT = 2_000


class Path(NamedTuple):
    body: Fields
    tests: list[Assumption]  # Those that it went through, other than to pick the model.
    picked_model: bool
    default_model: bool  # It is the one for when a setting is left out.
    has_more: bool = False  # It is the last that there is room for, and others remain.


def paths_of(body: Fields, assumptions: Sequence[Assumption], limit: int) -> Iterator[list[Path]]:
    """The paths for each model in turn."""
    weights: dict[int, int] = {}
    model = body.entries.get("model")
    picks: Iterable[list[Assumption]] = [[]]
    named = list(_Splitter(weights, assumptions).walks(model, MAX_MODELS)) if model else []
    if any(string(each) for each, _ in named):
        kinds = {
            _kind_of(each) if len(named) > _FEW_MODELS else each: on for each, on in named[::-1]
        }
        picks = reversed(kinds.values())
    for for_model in picks:
        splitter = _Splitter(weights, [*for_model, *assumptions])
        if for_model and not splitter.is_possible:
            continue
        found = []
        is_default = any(not on and c.subject.cause is Cause.SETTING for c, on in for_model)
        for resolved, taken in splitter.walks(body, limit):
            assert isinstance(resolved, Fields)
            found.append(Path(resolved, taken, bool(for_model), is_default))
        found[-1] = found[-1]._replace(has_more=len(found) == limit and splitter.has_more(body))
        yield found


def _kind_of(model: Value) -> object:
    """Of many models, one stands for those that the rules treat alike."""
    known = profile_of(string(model) or "")
    options = known and (known.retentions, known.refused_retentions, known.instructions_last)
    return known and (known.vendor, known.caching, known.discounts_reads, options)


class _Splitter:
    def __init__(self, weights: dict[int, int], given: Sequence[Assumption]) -> None:
        self._weights = weights
        self._given = Decisions()
        for condition, holds in given:
            self._given.assume(condition, holds)
        # An assumption about the model may rule out the model that was picked.
        self.is_possible = all(self._given.of(condition) is holds for condition, holds in given)
        self._decided = self._given
        self._seen: set[tuple[Hashable, bool]] = set()
        self._budget = 0

    def walks(self, value: Value, limit: int) -> Iterator[tuple[Value, list[Assumption]]]:
        for attempt in range(limit):
            self._decided, self._budget = self._given.copy(), _PARTS_PER_PATH
            seen = len(self._seen)
            resolved = self._resolve(value)
            taken = self._decided.made[len(self._given.made) :]
            is_new = len(self._seen) > seen
            if is_new or not attempt:
                yield resolved, taken
            if not is_new:
                return

    def has_more(self, value: Value) -> bool:
        seen = len(self._seen)
        next(self.walks(value, 1))
        return len(self._seen) > seen

    def _side(self, choice: Choice) -> Value:
        condition = choice.condition
        if self._decided.of(condition) is None:
            heavier = self._weight(choice.then) >= self._weight(choice.otherwise)
            fresh = (side for side in (heavier, not heavier) if self._has_unseen(choice, side))
            wanted = next(fresh, heavier)
            self._seen.add((condition.key, wanted))
            self._decided.force(condition, wanted)
        return choice.then if self._decided.of(condition) else choice.otherwise

    def _has_unseen(self, choice: Choice, holds: bool) -> bool:
        """Whether this side, or a choice inside it, has a side that no path has taken yet."""
        waiting = [(choice, holds)]
        for each, way in islice(waiting, _MAX_LOOKAHEAD):
            if (each.condition.key, way) not in self._seen:
                return True
            side = each.then if way else each.otherwise
            inner = _parts_of(side) if isinstance(side, Text | Items) else (side,)
            nested = [
                part
                for part in inner
                if isinstance(part, Choice) and self._decided.of(part.condition) is None
            ]
            waiting += product(nested[:_MAX_NESTED], (True, False))
        return False

    def _weight(self, value: Value | Part) -> int:
        if isinstance(value, Literal):
            return len(value.text)
        if isinstance(value, Hole | Unknown):
            return _NOTABLE_WEIGHT if is_notable(value) else _HOLE_WEIGHT
        if id(value) not in self._weights:
            if isinstance(value, Choice):
                weight = max(self._weight(value.then), self._weight(value.otherwise))
            else:
                weight = int(value is not ABSENT) + sum(map(self._weight, _parts_of(value)))
            self._weights[id(value)] = weight
        return self._weights[id(value)]

    def _resolve(self, value: Value) -> Value:
        while isinstance(value, Choice):
            value = self._side(value)
        if isinstance(value, Text):
            return self._text(value)
        if isinstance(value, Items):
            return Items(tuple(self._members(value.items)), value.place)
        if isinstance(value, Run):
            return Run(value.source, tuple(self._members(value.items)), value.place, value.exact)
        if isinstance(value, Fields):
            entries = dict(value.entries)
            # What a finding could rest on decides first, where several entries share a test.
            for key in sorted(entries, key=lambda key: -self._weight(entries[key])):
                entries[key] = self._resolve(entries[key])
            rest = value.rest and Run(value.rest.source, (), value.rest.place)
            return Fields(
                {key: entry for key, entry in entries.items() if entry is not ABSENT},
                {key: self._written_at(place) for key, place in value.keys.items()},
                value.place,
                rest,
            )
        return value

    def _written_at(self, key: Place) -> Place:
        while isinstance(key, EitherPlace):
            key = key.otherwise if self._decided.of(key.condition) is False else key.then
        return key

    def _members(self, items: Sequence[Value]) -> Iterator[Value]:
        for item in items:
            side = self._side(item) if isinstance(item, Splice) else None
            if isinstance(side, Items):
                yield from self._members(side.items)
            else:
                yield self._resolve(item)

    def _text(self, text: Text) -> Value:
        if not any(isinstance(part, Choice) for part in text.parts):
            return text
        parts: list[Part] = []
        waiting = list(reversed(text.parts))
        while waiting and self._budget > 0:
            self._budget -= 1
            part = waiting.pop()
            if isinstance(part, Choice):
                side = self._side(part)
                assert isinstance(side, Text)
                waiting += reversed(side.parts)
            else:
                parts.append(part)
        characters = sum(len(part.text) for part in parts if isinstance(part, Literal))
        if waiting or characters > MAX_CHARACTERS:
            return Unknown(text.place)
        return Text(tuple(parts), text.place)


def _parts_of(value: Value) -> Iterable[Value | Part]:
    if isinstance(value, Text):
        return value.parts
    if isinstance(value, Items | Run):
        return (value.source, *value.items) if isinstance(value, Run) else value.items
    return value.entries.values() if isinstance(value, Fields) else ()
