"""Reads the token counts that a vendor returned."""

from collections.abc import Mapping
from typing import NamedTuple

from prefixlint.model.terms import KeyPath
from prefixlint.providers.vendors import VENDORS

# The widely borrowed names go first, since a gateway may repeat a count under the model's own.
_FIELDS = [fields for vendor in reversed(VENDORS) for fields in vendor.usage]


class Usage(NamedTuple):
    input_tokens: int  # The other two are part of it.
    cached_tokens: int
    cache_write_tokens: int | None  # None where the vendor does not report writes.


def read_usage(usage: object) -> Usage | None:
    """None where it says nothing about the cache."""
    if not isinstance(usage, dict):
        return None
    for fields in _FIELDS:
        total = _count(usage, fields.total) if fields.total in usage else None
        if total is None:
            continue
        read, written = _first(usage, fields.read), _first(usage, fields.written)
        if fields.apart and (read, written) != (None, None):
            return Usage(total + (read or 0) + (written or 0), read or 0, written or 0)
        if read is not None or fields.omits_zero:
            return Usage(total, read or 0, written)
    return None


def _first(usage: Mapping[str, object], paths: tuple[KeyPath, ...]) -> int | None:
    for path in paths:
        holder = usage.get(path[0]) if len(path) > 1 else usage
        if (count := _count(holder, path[-1])) is not None:
            return count
    return None


def _count(holder: object, key: str) -> int | None:
    value = holder.get(key) if isinstance(holder, dict) else None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if type(value) is int and 0 <= value < 2**53 else None
