"""Cuts a request into its definitions and messages, and finds fixed text in a recorded one."""

from itertools import groupby
from typing import NamedTuple

from prefixlint.model.layout import Layout, Segment, Zone
from prefixlint.providers.rendering import DEFINITION_ZONES

DEFINITIONS, SYSTEM, ASSISTANT = "definitions", "system", "assistant"
OPEN = "open"  # Any number of messages that the code does not spell out.
_LONGEST_PROBE = 120  # Characters.


class Unit(NamedTuple):
    kind: str  # One of the above, or a role.
    segments: list[Segment]

    @property
    def text(self) -> str:
        return "".join([segment.text for segment in self.segments])


def units_of(layout: Layout) -> list[Unit]:
    """With `instructions` ahead of the messages, wherever the model puts them."""
    segments = sorted(layout.segments, key=lambda segment: segment.block.turn >= 0)
    grouped = groupby(segments, lambda segment: (_kind(segment), segment.block.turn))
    return [Unit(kind, list(members)) for (kind, _), members in grouped]


def _kind(segment: Segment) -> str:
    block = segment.block
    if block.zone in DEFINITION_ZONES:
        return DEFINITIONS
    if block.zone in (Zone.HISTORY, Zone.UNSEEN):
        return OPEN
    return SYSTEM if block.is_system else block.role


def probe_of(text: str) -> str:
    """A stretch that survives a framework's trimming, and small edits since the recording."""
    return max(map(str.strip, text.split("\n")), key=len)[:_LONGEST_PROBE]
