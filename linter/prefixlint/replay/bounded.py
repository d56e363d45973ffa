"""A mapping that forgets its oldest entries, so that a long log fits in memory."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Kept = TypeVar("Kept")


class Bounded(Generic[Key, Kept]):
    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._entries: OrderedDict[Key, tuple[Kept, int]] = OrderedDict()

    def get(self, key: Key) -> Kept | None:
        entry = self._entries.get(key)
        return entry[0] if entry else None

    def put(self, key: Key, value: Kept, size: int = 1) -> None:
        if replaced := self._entries.pop(key, None):
            self._room += replaced[1]
        self._entries[key] = value, size
        self._room -= size
        while self._room < 0 and len(self._entries) > 1:
            self._room += self._entries.popitem(last=False)[1][1]
