"""Remembers what was worked out from texts."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_REMEMBERED_CHARACTERS = 8_000_000
_ENTRY_OVERHEAD = 100


class TextCache(dict[str, T]):
    """Bounded by the size of the texts that it keeps alive, which `lru_cache` cannot be."""

    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute
        self._characters = 0

    def __missing__(self, text: str) -> T:
        if self._characters > _REMEMBERED_CHARACTERS:
            self.clear()
            self._characters = 0
        self._characters += len(text) + _ENTRY_OVERHEAD
        result = self[text] = self._compute(text)
        return result
