"""What a frozen value holds, over all of its paths."""

from __future__ import annotations

from prefixlint.model.source import Place
from prefixlint.model.values import (
    Choice,
    Condition,
    Fields,
    Hole,
    Items,
    Literal,
    Run,
    Text,
    Unknown,
    Value,
)
from prefixlint.providers.markers import MARKER_KEYS


class Contents:
    def __init__(self, value: Value) -> None:
        self.literals: list[Literal] = []
        self.unknowns: list[Unknown] = []
        self.conditions: list[Condition] = []
        self.markers: set[Place] = set()
        self.marker_keys: set[str] = set()
        waiting: list[Value | Literal | Hole] = [value]
        seen: set[int] = set()  # Branches share their parts, so this is no tree.
        while waiting:
            each = waiting.pop()
            if id(each) not in seen:
                seen.add(id(each))
                self._note(each, waiting)

    def _note(self, each: Value | Literal | Hole, waiting: list[Value | Literal | Hole]) -> None:
        if isinstance(each, Literal):
            self.literals.append(each)
        elif isinstance(each, Text):
            waiting += reversed(each.parts)
        elif isinstance(each, Hole):
            self.unknowns.append(each.value)
        elif isinstance(each, Unknown):
            self.unknowns.append(each)
        elif isinstance(each, Fields):
            waiting += [*each.entries.values(), *([each.rest] if each.rest else [])]
            marked = [key for key in MARKER_KEYS if key in each.keys and key in each.entries]
            self.marker_keys.update(marked)
            self.markers.update(each.keys[key] for key in marked)
        elif isinstance(each, Choice):
            self.conditions.append(each.condition)
            waiting += (each.otherwise, each.then)
        elif isinstance(each, Items):
            waiting += reversed(each.items)
        elif isinstance(each, Run):
            waiting += (*reversed(each.items), each.source)

    @property
    def characters(self) -> int:
        return sum(len(literal.text) for literal in self.literals)
