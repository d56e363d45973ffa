"""Requests that may share a cache, and how they differ."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from prefixlint.model.layout import Layout
from prefixlint.model.source import Place
from prefixlint.model.values import string


class Difference(Enum):
    VALUE = "one text stands in the place of another"
    SLIP = "whitespace, a tag or a section is in only one of them"
    DROPPED_TURNS = "the oldest turns are gone"
    EDITED_TURN = "an earlier turn reads differently"


class Side(NamedTuple):
    """What one request has where two part."""

    text: str
    place: Place


class Divergence(NamedTuple):
    kind: Difference
    earlier: Side
    later: Side
    shared_after: int  # Tokens that both have past the difference.


class Pair(NamedTuple):
    """A request with the earlier one that it has most in common with."""

    earlier: Layout
    later: Layout
    shared_before: int  # Tokens ahead of the first difference, without the tools.
    divergence: Divergence | None  # None where one only extends the other.
    continues: bool  # The later one is a further step of the same conversation.
    anchor: str  # Names the text that they share.

    @property
    def same_model(self) -> bool:
        return model_name(self.earlier) == model_name(self.later)


class Group(NamedTuple):
    """A project's Python requests, or the fixtures of one folder or test."""

    layouts: Sequence[Layout]
    pairs: Sequence[Pair]


def model_name(layout: Layout) -> str | None:
    return string(layout.request.body.get("model")) or (layout.model.name if layout.model else None)
