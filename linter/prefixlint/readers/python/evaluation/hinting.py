"""Applies the `lifetimes` of the configuration."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar

from prefixlint.model.source import Place
from prefixlint.model.values import Lifetime, Traits, Unknown
from prefixlint.readers.python.evaluation.objects import next_key

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

T = TypeVar("T")


def configured(table: Mapping[str, T], qualified: str) -> T | None:
    """A configured name may leave out leading packages, or the module that a package re-exports."""
    if not table:
        return None
    parts = qualified.replace("()", "").split(".")
    for name, entry in table.items():
        wanted = name.split(".")
        remaining = iter(parts)
        if wanted[-1] == parts[-1] and all(part in remaining for part in wanted):
            return entry
    return None


def declared(m: Machine, qualified: str, place: Place) -> Unknown | None:
    lifetime = configured(m.world.hints.lifetimes, qualified)
    if lifetime is None:
        return None
    name = qualified.rpartition(".")[2]
    return Unknown(
        place,
        Lifetime[lifetime.upper()],
        name=name,
        traits=Traits(declared=True),
        key=next_key(),
        epoch=m.epoch,
    )
