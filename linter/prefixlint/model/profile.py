"""What is known about how one model caches."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from prefixlint.model.terms import BlockSetting, Declared, Marking, Setting, UsageFields

if TYPE_CHECKING:
    from prefixlint.model.request import Api

DEFAULT_MINIMUM = 1024


class Vendor(Declared):
    """A maker of models. Its folder in `providers` declares it."""

    name: str
    apis: tuple[Api, ...] = ()
    hosts: tuple[str, ...] = ()  # The domains where its own APIs answer.
    usage: tuple[UsageFields, ...] = ()
    # What a request in Chat's shape marks its models' prefixes with. A vendor without markers
    # shares no cache parameter with the others either, so those of a borrowed API are not judged.
    marking: Marking | None = None
    settings: tuple[Setting, ...] = ()  # What its models' caches depend on.
    block_settings: tuple[BlockSetting, ...] = ()

    def profile(self, name: str) -> Profile | None:
        """The model of this name, as the vendor itself serves it."""
        return None

    def provisioned(self, model: Profile) -> Profile:
        """The model on capacity that is paid by the hour."""
        return replace(model, provisioned=True)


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
    tool_runs: bool = False  # A run of tool calls, or of results, is one step of a lookback.
    marks_root: bool = True  # If its kind of marker can go there.
    marks_tools: bool = True
    caches: bool = True
    may_cache_unmarked: bool = False  # Although only markers are promised to.
    free: bool = False  # Its host charges nothing, so a miss costs only time.
    seller: str = ""  # Its host's id in genai-prices.
    takes_key: bool = False
    tool_preamble: int = 0  # The tokens that the vendor puts ahead of any tools.
    provisioned: bool = False  # Paid by the hour.
    refuses_markers: bool = False  # Although its family takes them.
    assumed: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} (assumed)" if self.assumed else self.name

    @property
    def default_ttl(self) -> str:
        return next(iter(self.write_prices))

    @property
    def write_price(self) -> float:
        return self.write_prices[self.default_ttl]

    @property
    def stores_caches(self) -> bool:
        return any(api.stores_cache for api in self.vendor.apis)

    @property
    def takes_retention(self) -> bool:
        return bool(self.retentions or self.refused_retentions)

    @property
    def takes_markers(self) -> bool:
        return self.caching is not Caching.PREFIX and not self.refuses_markers

    @property
    def bills_writes(self) -> bool:
        return any(price > 1 for price in self.write_prices.values())

    @property
    def discounts_reads(self) -> bool:
        return self.caches and self.read_price < 1


class Deployment(NamedTuple):
    model: str
    provisioned: bool = False
