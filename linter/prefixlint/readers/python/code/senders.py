"""What evaluation has shown of a function that makes requests: where its inputs end up."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

GLOBAL = "global "  # How an input begins that is a list of turns in a module.


class Role(IntEnum):
    """An input that has several has the highest."""

    QUESTION = 0  # The end of the newest turn, which may change at no cost.
    OTHER = 1
    SYSTEM = 2
    TOOLS = 3
    TURNS = 4


class Sender(NamedTuple):
    roles: tuple[tuple[str, Role], ...] = ()  # Of its parameters and, as `self.x`, attributes.
    sends: bool = False  # Otherwise it only builds a prompt.
    heavy: bool = False  # Following it takes many steps.
    distance: int = 0  # How many callees lie between it and the one that builds the request.
    tags: tuple[str, ...] = ()  # What has to be worked out for its requests.

    def including(self, other: Sender) -> Sender:
        roles = dict(sorted([*self.roles, *other.roles]))
        sends, heavy = self.sends or other.sends, self.heavy or other.heavy
        distance, tags = min(self.distance, other.distance), sorted({*self.tags, *other.tags})
        return Sender(tuple(roles.items()), sends, heavy, distance, tuple(tags))
