"""The terms in which a vendor's folder describes its markers, settings and token counts."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from prefixlint.model.source import Place
from prefixlint.model.values import Fields

Schema: TypeAlias = Mapping[str, Any]
KeyPath: TypeAlias = tuple[str, ...]


class Declared:
    """There is one of each. Its module holds it as `symbol`, so it is unpickled as itself."""

    symbol: str

    def __reduce__(self) -> str | tuple[Any, ...]:
        return self.symbol

    def __repr__(self) -> str:
        return self.symbol


class Zone(Enum):
    TOOLS = "tool"
    SCHEMA = "output schema"
    INSTRUCTIONS = "instructions"  # System text that has a field of its own.
    MESSAGE = "message"
    HISTORY = "history"  # Earlier turns that the source does not spell out.
    UNSEEN = "unknown messages"


class Marking(Declared):
    """One kind of marker."""

    key: str
    plain: Mapping[str, str]  # The least that it holds.
    schema: Schema
    short_ttl: str
    long_ttl: str
    strict = False  # Too many of them, or a long ttl after a short one, get a 400.
    standalone = False  # It is a list member of its own, and covers what precedes it.
    on_root = False  # At the top level of a request, it marks the last block.

    def default_ttl(self, body: Fields) -> str | None:
        return self.short_ttl

    def placed(self, where: str) -> str:
        """As the object of "put"."""
        return (
            f"a `{self.key}` block after {where}" if self.standalone else f"`{self.key}` on {where}"
        )


class Setting(NamedTuple):
    """A field that the cache depends on. `reason` is what `replay` calls a change of it."""

    label: str
    reason: str
    paths: tuple[KeyPath, ...]
    routing: bool = False  # It picks the cache, so it may differ between threads.
    voids: Zone = Zone.TOOLS  # The first part of the prompt that a change of it loses.
    defaults: tuple[str, ...] = ()  # As JSON, the values that mean the same as leaving it out.


class BlockSetting(NamedTuple):
    """Blocks whose mere presence the cache depends on, if `switch` is on in them."""

    label: str
    type: str
    voids: Zone
    switch: KeyPath = ()


class UsageFields(NamedTuple):
    """Where a reply's usage holds its counts. Of several paths, the first that is there counts."""

    total: str
    read: tuple[KeyPath, ...]
    written: tuple[KeyPath, ...] = ()
    apart: bool = False  # The total leaves out the other two.
    omits_zero: bool = False  # No count of reads means that nothing was read.


class Refusal(NamedTuple):
    """Something in a request that its model or host does not take."""

    place: Place
    message: str
    advice: str
    certain: bool = True
