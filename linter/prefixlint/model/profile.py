"""What is known about how one model caches."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

DEFAULT_MINIMUM = 1024


class Vendor(Enum):
    OPENAI = "OpenAI"
    ANTHROPIC = "Anthropic"


class Caching(Enum):
    PREFIX = "the longest common prefix"
    BREAKPOINTS = "prefixes written at implicit and explicit breakpoints"
    MARKERS = "prefixes written at markers"


@dataclass(frozen=True, slots=True)
class Profile:
    """Prices are multiples of the price of an uncached input token."""

    name: str
    vendor: Vendor
    version: tuple[int, int]
    caching: Caching
    minimum: int | None
    read_price: float
    write_prices: Mapping[str, float]  # By ttl, with the default first.
    step: int = 1
    instructions_last: bool = False
    updates_effort: bool = False  # It takes `configuration_update` items.
    retentions: frozenset[str] = frozenset()  # The retention values that it is listed for.
    refused_retentions: frozenset[str] = frozenset()
    caches: bool = True
    takes_key: bool = False
    tool_preamble: int = 0  # The tokens that the vendor puts ahead of any tools.
    provisioned: bool = False  # Paid by the hour.
    refuses_markers: bool = False  # Although its family takes them.
    assumed: bool = False

    @property
    def default_ttl(self) -> str:
        return next(iter(self.write_prices))

    @property
    def write_price(self) -> float:
        return self.write_prices[self.default_ttl]

    @property
    def bills_writes(self) -> bool:
        return any(price > 1 for price in self.write_prices.values())

    @property
    def discounts_reads(self) -> bool:
        return self.caches and self.read_price < 1


class Deployment(NamedTuple):
    model: str
    provisioned: bool = False
