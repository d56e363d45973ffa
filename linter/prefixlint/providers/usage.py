"""Reads the token counts that a vendor returned."""

from collections.abc import Mapping
from typing import NamedTuple


class Usage(NamedTuple):
    input_tokens: int  # The other two are part of it.
    cached_tokens: int
    cache_write_tokens: int | None  # None where the vendor does not report writes.


def read_usage(usage: object) -> Usage | None:
    """None where it says nothing about the cache."""
    if not isinstance(usage, Mapping):
        return None
    total = _count(usage, "input_tokens" if "input_tokens" in usage else "prompt_tokens")
    details = usage.get("input_tokens_details") or usage.get("prompt_tokens_details")
    read = _count(usage, "cache_read_input_tokens")
    written = _count(usage, "cache_creation_input_tokens")
    if total is None:
        return None
    if (cached := _count(details, "cached_tokens")) is not None:
        # A gateway to Anthropic reports the writes under Anthropic's name.
        own_writes = _count(details, "cache_write_tokens")
        return Usage(total, cached, written if own_writes is None else own_writes)
    if read is None and written is None:
        return None
    # Anthropic leaves reads and writes out of `input_tokens`.
    apart = (read or 0) + (written or 0) if "input_tokens" in usage else 0
    return Usage(total + apart, read or 0, written or 0)


def _count(holder: object, key: str) -> int | None:
    value = holder.get(key) if isinstance(holder, Mapping) else None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if type(value) is int and 0 <= value < 2**53 else None
