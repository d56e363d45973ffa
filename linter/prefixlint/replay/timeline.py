"""The hit rate over time, and where it fell."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from prefixlint.readers.logs.streaming import Origin
from prefixlint.replay.results import Result
from prefixlint.replay.steps import steps_in

NO_CAUSE = -1
_SMALLEST_FALL = 0.1
_SHORTEST_COURSE = 60  # Seconds. A briefer log has no rate to speak of.


class Series:
    """For each request, its input and what it read. The input is 0 where that is not known."""

    def __init__(self) -> None:
        self.tokens = array("d")
        self.read = array("d")

    def add(self, tokens: int, read: int) -> None:
        self.tokens.append(tokens)
        self.read.append(read)

    def known(self) -> list[int]:
        return [number for number, tokens in enumerate(self.tokens) if tokens]

    def rate(self, start: int, stop: int) -> float | None:
        tokens = sum(self.tokens[start:stop])
        return sum(self.read[start:stop]) / tokens if tokens else None


class Period(NamedTuple):
    start: float | None  # None where the periods are equal numbers of requests.
    requests: int
    predicted: float | None
    recorded: float | None


class Fall(NamedTuple):
    origin: Origin  # The first request after it.
    time: float | None
    is_recorded: bool
    before: float
    after: float
    cause: int  # The one whose loss grew most.
    recovery: tuple[Origin, float | None] | None


class Timeline:
    """It takes some 60 bytes a request, and no text."""

    def __init__(self) -> None:
        self._predicted, self._recorded = Series(), Series()
        self._times, self._lost = array("d"), array("d")
        self._lines, self._causes = array("q"), array("i")
        self._paths: list[Path] = []
        self._undated = 0
        self._tests: set[str] = set()

    def add(self, result: Result, cause: int) -> None:
        ours, theirs = result.predicted, result.recorded
        self._predicted.add(ours.input_tokens * result.is_predicted, ours.cached_tokens)
        self._recorded.add(*theirs[:2] if theirs else (0, 0))
        self._undated += result.time is None
        self._times.append(result.time or (self._times[-1] if self._times else 0))
        self._lost.append(result.miss.lost_tokens if result.miss else 0)
        self._causes.append(cause)
        self._lines.append(result.origin.line)
        self._paths.append(result.origin.path)
        self._tests.add(result.test)

    @property
    def is_traffic(self) -> bool:
        """The requests of several tests are no course of events."""
        return len(self._tests) == 1

    @property
    def seconds(self) -> float:
        """From the first request to the last, or 0 where that cannot be told."""
        dated = [time for time in self._times if time]
        is_dated = 2 * self._undated < len(self._times) and dated
        seconds = max(dated) - min(dated) if is_dated and self.is_traffic else 0
        return seconds if seconds >= _SHORTEST_COURSE else 0

    def periods(self, most: int) -> list[Period]:
        total, seconds = len(self._times), self.seconds
        count = min(most, total)
        starts: Sequence[float | None] = [None] * count
        edges = [total * number // count for number in range(count + 1)] if count else []
        if seconds:
            first = next(filter(None, self._times))
            starts = [first + seconds * number / count for number in range(count)]
            slots = (int(max(time - first, 0) / seconds * count) for time in self._times)
            sizes = Counter(min(slot, count - 1) for slot in slots)
            edges = list(accumulate((sizes[slot] for slot in range(count)), initial=0))
        return [
            Period(start, b - a, self._predicted.rate(a, b), self._recorded.rate(a, b))
            for start, (a, b) in zip(starts, pairwise(edges), strict=True)
        ]

    def falls(self) -> Iterator[Fall]:
        """Of the recorded rate where most requests have one, and else of the predicted."""
        if not self.is_traffic:
            return
        numbers = self._recorded.known()
        is_recorded = 2 * len(numbers) > len(self._times)
        series = self._recorded if is_recorded else self._predicted
        numbers = (numbers if is_recorded else series.known())[1:]  # The first finds no cache.
        shares = array("d", (series.read[n] / series.tokens[n] for n in numbers))
        steps = [numbers[step] for step in steps_in(shares)]
        stretches = list(pairwise([0, *steps, len(self._times)]))
        rates = [series.rate(*stretch) or 0 for stretch in stretches]
        for index, (before, after) in enumerate(pairwise(rates)):
            if before - after < _SMALLEST_FALL:
                continue
            later = zip(steps[index + 1 :], rates[index + 2 :], strict=True)
            back = next((step for step, rate in later if before - rate < _SMALLEST_FALL), None)
            cause = self._cause(stretches[index], stretches[index + 1], before - after)
            recovery = None if back is None else self._moment(back)
            yield Fall(*self._moment(steps[index]), is_recorded, before, after, cause, recovery)

    def _moment(self, number: int) -> tuple[Origin, float | None]:
        return Origin(self._paths[number], self._lines[number]), self._times[number] or None

    def _cause(self, before: tuple[int, int], after: tuple[int, int], fall: float) -> int:
        """It has to account for a third of the fall, or it only happened at the same time."""
        growth: dict[int, float] = {}
        for sign, (start, stop) in ((-1, before), (1, after)):
            sizes = (sum(series.tokens[start:stop]) for series in (self._predicted, self._recorded))
            tokens = next(filter(None, sizes), 1)
            for cause, lost in zip(self._causes[start:stop], self._lost[start:stop], strict=True):
                growth[cause] = growth.get(cause, 0) + sign * lost / tokens
        cause = max(growth, key=growth.__getitem__)
        return cause if 3 * growth[cause] >= fall else NO_CAUSE
