"""What a project's configuration tells the Python reader."""

from collections.abc import Mapping
from typing import NamedTuple

WRAPPER_FIELDS = ("system", "messages", "user", "tools", "model", "key")


class Wrapper(NamedTuple):
    """A function that sends a request. `arguments` has each field's parameter or position."""

    api: str
    arguments: Mapping[str, str | int]


class Hints(NamedTuple):
    calls: Mapping[str, Wrapper] = {}
    lifetimes: Mapping[str, str] = {}
    assumes_model: bool = False  # The user says which model is meant where the code does not.

    @property
    def wrapper_names(self) -> list[str]:
        """As a call spells them, without their modules and classes."""
        return [name.rpartition(".")[2] for name in self.calls]
