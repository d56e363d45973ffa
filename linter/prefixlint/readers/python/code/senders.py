"""What evaluation has shown of a function that makes requests: where its inputs end up."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple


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

    def including(self, other: Sender) -> Sender:
        roles = dict(sorted([*self.roles, *other.roles]))
        return Sender(tuple(roles.items()), self.sends or other.sends)
