"""The vendors' caches. It holds digests only, never text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from prefixlint.model.profile import Caching
from prefixlint.providers.pricing import write_price
from prefixlint.providers.retention import LONGEST, SECONDS, can_extend, renewal
from prefixlint.readers.logs.streaming import Origin
from prefixlint.replay.prompt import Point, Prompt

_FIRST_SWEEP = 100_000  # Entries.
_EXPIRED_KEPT_FOR = 86_400  # Seconds. Until then, a miss can say how late it came.


@dataclass(slots=True, eq=False)
class _Entry:
    expires: float
    ttl: str
    unread: int = 0  # The tokens that were billed for it, until it is first read.
    inside: _Entry | None = None  # The shorter prefix that was written with it.
    prewarms: list[Origin] | None = None  # Those that no request has used yet.


class Passed(NamedTuple):
    """A longer prefix than the one read, which was stored and could not be used."""

    tokens: int
    ttl: str
    late: float | None  # Seconds since it expired. None if its ttl is too short to build on.


class Outcome(NamedTuple):
    read: int
    written: dict[str, int]  # By ttl.
    first_read: int  # Written tokens that had not been read before.
    cost: float
    passed: Passed | None
    best_read: int  # If every entry lasted as long as it can.


class Cache:
    def __init__(self) -> None:
        self._entries: dict[int, _Entry] = {}
        self._next_sweep = _FIRST_SWEEP
        self.unread_prewarms: dict[Origin, int] = {}  # With their sizes.

    def send(self, prompt: Prompt, now: float, origin: Origin) -> Outcome:
        read, found, passed = self._look_up(prompt, now)
        read = max(read, prompt.stored)
        best_read = max(read, self._best_case(prompt, now)) if passed else read
        first_read = self._read(found, prompt, now) if found else 0
        written = self._write(prompt, read, found, now)
        if prompt.prewarm:
            self.unread_prewarms[origin] = prompt.tokens
            for point in prompt.writes:
                entry = self._entries[point.digest]
                entry.prewarms = entry.prewarms or []
                entry.prewarms.append(origin)
        if len(self._entries) > self._next_sweep:
            self._sweep(now)
        model = prompt.model
        surcharge = sum(size * (write_price(model, ttl) - 1) for ttl, size in written.items())
        cost = prompt.tokens - read + read * model.read_price + surcharge
        return Outcome(read, written, first_read, cost, passed, best_read)

    def _look_up(self, prompt: Prompt, now: float) -> tuple[int, _Entry | None, Passed | None]:
        passed = None
        for point in reversed(prompt.lookups):
            entry = self._entries.get(point.digest)
            if entry is None:
                continue
            if entry.expires < now:
                passed = passed or Passed(point.tokens, entry.ttl, now - entry.expires)
            elif can_extend(prompt.model, entry.ttl, _ttl_from(prompt, point) or entry.ttl):
                return point.tokens, entry, passed
            else:
                passed = passed or Passed(point.tokens, entry.ttl, None)
        return 0, None, passed

    def _best_case(self, prompt: Prompt, now: float) -> int:
        """Such entries cost nothing to write, so each was last used when its life began."""
        for point in reversed(prompt.lookups):
            entry = self._entries.get(point.digest)
            spare = LONGEST[entry.ttl] - SECONDS[entry.ttl] if entry else 0
            if entry and spare and now <= entry.expires + spare:
                return point.tokens
        return 0

    def _read(self, entry: _Entry, prompt: Prompt, now: float) -> int:
        entry.expires = max(entry.expires, now + renewal(prompt.model, entry.ttl))
        if not prompt.prewarm:
            for origin in entry.prewarms or ():
                self.unread_prewarms.pop(origin, None)
            entry.prewarms = None
        first_read = 0
        covered: _Entry | None = entry
        while covered:
            first_read += covered.unread
            covered.unread = 0
            covered.inside, covered = None, covered.inside
        return first_read

    def _write(self, prompt: Prompt, read: int, found: _Entry | None, now: float) -> dict[str, int]:
        model = prompt.model
        billed = model.bills_writes or model.caching is Caching.MARKERS
        written: dict[str, int] = {}
        done, shorter = read, None
        for point in prompt.writes:
            if found and point.tokens <= read:
                self._keep(point, prompt, found, now)
                continue
            entry = self._entries[point.digest] = _Entry(now + SECONDS[point.ttl], point.ttl)
            if billed:
                entry.unread, entry.inside = point.tokens - done, shorter
                written[point.ttl] = written.get(point.ttl, 0) + entry.unread
                done, shorter = point.tokens, entry
        return written

    def _keep(self, point: Point, prompt: Prompt, found: _Entry, now: float) -> None:
        """A breakpoint inside what was read is stored or renewed for nothing."""
        entry = self._entries.get(point.digest)
        if entry is None or entry.expires < now:
            entry = self._entries[point.digest] = _Entry(now, found.ttl)
        if prompt.model.caching is Caching.PREFIX:  # A longer retention costs nothing there.
            entry.ttl = max(entry.ttl, point.ttl, key=LONGEST.__getitem__)
        entry.expires = max(entry.expires, now + renewal(prompt.model, entry.ttl))

    def _sweep(self, now: float) -> None:
        oldest = now - _EXPIRED_KEPT_FOR
        for digest in [key for key, entry in self._entries.items() if entry.expires < oldest]:
            del self._entries[digest]
        self._next_sweep = max(2 * len(self._entries), _FIRST_SWEEP)


def _ttl_from(prompt: Prompt, point: Point) -> str | None:
    """How long the request wants this prefix to last."""
    return next((write.ttl for write in prompt.writes if write.tokens >= point.tokens), None)
