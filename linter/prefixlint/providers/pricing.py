"""Arithmetic on cache prices, in uncached-token equivalents."""

import math

from prefixlint.model.profile import Profile


def repeated_cost(model: Profile, tokens: int, calls: int) -> float:
    """A prefix that is written once and read by every later call."""
    return tokens * (model.write_price + (calls - 1) * model.read_price)


def break_even(model: Profile, minimum: int, calls: int) -> int:
    """The prefix length from which padding to the minimum pays over `calls` requests."""
    return math.floor(repeated_cost(model, minimum, calls) / calls) + 1
