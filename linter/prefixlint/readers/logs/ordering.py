"""Puts the lines of logs into the order of their times, in bounded memory."""

import heapq
import math
import pickle
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from tempfile import SpooledTemporaryFile
from typing import IO

from prefixlint.readers.logs.streaming import Line, Problem, Raw
from prefixlint.readers.syntax.json_values import TOO_DEEP

Timed = tuple[float, Line]

UNDATED = math.nan
_HELD_IN_MEMORY = 16_000_000  # Bytes or characters.


class OutOfOrderError(Exception):
    """What is read only once can be sorted only a stretch at a time."""


def time_of(line: Line) -> float:
    time = line.envelope.time if isinstance(line, Raw) else None
    return UNDATED if time is None else time


def filled_in(times: Sequence[float], otherwise: float) -> Sequence[float]:
    """A line with no time stays beside its neighbour."""
    last = next((time for time in times if not math.isnan(time)), otherwise)
    filled = array("d")
    for time in times:
        last = last if math.isnan(time) else time
        filled.append(last)
    return filled


def sorted_by(times: Sequence[float], lines: Iterable[Line]) -> Iterator[Timed]:
    """`times` come from an earlier reading. Lines that were appended since are left out."""
    if all(a <= b for a, b in pairwise(times)):
        yield from zip(times, lines, strict=False)
        return
    numbers = range(len(times))
    is_newest_first = all(a >= b for a, b in pairwise(times))
    order = array(
        "Q", reversed(numbers) if is_newest_first else sorted(numbers, key=times.__getitem__)
    )
    coming = zip(numbers, lines, strict=False)
    # The file has no name, and only this user may read it.
    with SpooledTemporaryFile(_HELD_IN_MEMORY) as file:
        early = _Waiting(file)
        for wanted in order:
            if line := early.take(wanted) or _read_on(coming, wanted, early):
                yield times[wanted], line


def _read_on(coming: Iterator[tuple[int, Line]], wanted: int, early: "_Waiting") -> Line | None:
    for number, line in coming:
        if number == wanted:
            return line
        early.put(number, line)
    return None


class _Waiting:
    """Lines that were read ahead of their turn."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets: dict[int, int] = {}
        self._end = 0

    def put(self, number: int, line: Line) -> None:
        try:
            data = pickle.dumps(line)
        except RecursionError:
            data = pickle.dumps(Problem(line.origin, TOO_DEEP))
        start = self._offsets[number] = self._end if self._offsets else 0
        self._file.seek(start)
        self._end = start + self._file.write(data)

    def take(self, number: int) -> Line | None:
        if number not in self._offsets:
            return None
        self._file.seek(self._offsets.pop(number))
        line: Line = pickle.load(self._file)
        return line


def sorted_nearby(lines: Iterable[Line], start: float, share: float = 1) -> Iterator[Timed]:
    """In one reading. It fails once a request is older than one that has been let through."""
    held: list[tuple[float, int, Line]] = []
    size, last, passed = 0, None, -math.inf
    rose = fell = False
    for number, line in enumerate(lines):
        if not math.isnan(time := time_of(line)):
            if last is not None:
                rose, fell = rose or time > last, fell or time < last
            last = time
        if last is None:
            yield start, line
            continue
        if time < passed:
            raise OutOfOrderError(line.origin)
        heapq.heappush(held, (max(last, passed), number, line))
        size += _size(line)
        while size > share * _HELD_IN_MEMORY:
            passed, _, first = heapq.heappop(held)
            size -= _size(first)
            yield passed, first
    ties = -1 if fell and not rose else 1  # The newest line comes first.
    held.sort(key=lambda entry: (entry[0], ties * entry[1]))
    yield from ((time, line) for time, _, line in held)


def _size(line: Line) -> int:
    return 1000 + (line.characters if isinstance(line, Raw) else 0)


def merged(logs: Sequence[Iterator[Timed]], starts: Sequence[float]) -> Iterator[Line]:
    """Unlike `heapq.merge`, it opens a file only once its time has come."""
    waiting: list[tuple[float, int, Line | None]] = [(t, n, None) for n, t in enumerate(starts)]
    heapq.heapify(waiting)
    while waiting:
        _, number, line = heapq.heappop(waiting)
        if line:
            yield line
        if following := next(logs[number], None):
            heapq.heappush(waiting, (following[0], number, following[1]))
