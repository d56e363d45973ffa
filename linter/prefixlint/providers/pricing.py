"""Arithmetic on cache prices, in uncached-token equivalents, and what those are in money."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from prefixlint.model.profile import Profile

_MILLION = 1_000_000


def repeated_cost(model: Profile, tokens: int, calls: int) -> float:
    """A prefix that is written once and read by every later call."""
    return tokens * (write_price(model, model.default_ttl) + (calls - 1) * model.read_price)


def break_even(model: Profile, minimum: int, calls: int) -> int:
    """The prefix length from which padding to the minimum pays over `calls` requests."""
    return math.floor(repeated_cost(model, minimum, calls) / calls) + 1


def write_price(model: Profile, ttl: str) -> float:
    return model.write_prices[ttl]


class Prices:
    """Dollars for a million uncached input tokens: those given, else those of genai-prices."""

    def __init__(self, by_name: Mapping[str, float] | None = None, default: float | None = None):
        self._by_name = by_name or {}
        self._default = default

    def dollars(self, equivalents: float, name: str, model: Profile | None) -> float | None:
        """`name` is the one in the request, which may be a deployment's."""
        price = self._by_name.get(name, self._by_name.get(model.name if model else name))
        price = self._default if price is None else price
        if price is None and model and not (model.provisioned or model.free):  # Not by the token.
            price = _listed_price(model.name, model.seller)
        return None if price is None else equivalents * price / _MILLION


@lru_cache(maxsize=1024)
def _listed_price(name: str, seller: str) -> float | None:
    """From the table that ships inside the package. Its updater is never started."""
    try:
        from genai_prices import Usage, calc_price
    except ImportError:
        return None
    for spelling in (name, name.rpartition("/")[2]):
        with suppress(LookupError):
            # A small request, because long ones have a tier of their own.
            found = calc_price(Usage(input_tokens=1000), spelling, provider_id=seller)
            return float(found.input_price * 1000) or None
    return None
