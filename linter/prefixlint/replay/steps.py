"""Finds where the mean of a series changes, by circular binary segmentation."""

from array import array
from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise

_SHORTEST_STRETCH = 3
_STANDARD_ERRORS = 4.5  # Chance rarely gives a step of this many, wherever one is looked for.
_BY_CHANCE = 0.002
_SMALLEST_STEP = 0.05
_MOST_SPLITS = 4
_GRID = 200  # The ends that are tried in pairs. The best pair is then refined.


def steps_in(values: Sequence[float]) -> list[int]:
    return _Series(values).steps(0, len(values), _MOST_SPLITS)


class _Series:
    def __init__(self, values: Sequence[float]) -> None:
        self._sums = array("d", accumulate(values, initial=0))
        self._squares = array("d", accumulate((value * value for value in values), initial=0))

    def steps(self, start: int, stop: int, splits: int) -> list[int]:
        if not splits or stop - start < 2 * _SHORTEST_STRETCH:
            return []
        first, last = self._oddest(start, stop)
        if not self._stands_out(start, first, last, stop):
            return []
        cuts = sorted({first, last} - {start, stop})
        parts = pairwise([start, *cuts, stop])
        return sorted([*cuts, *(cut for part in parts for cut in self.steps(*part, splits - 1))])

    def _oddest(self, start: int, stop: int) -> tuple[int, int]:
        """The stretch that differs most from the rest. An incident that ends is no single step."""
        sums, count = self._sums, stop - start
        mean = (sums[stop] - sums[start]) / count

        def oddness(ends: tuple[int, int]) -> float:
            first, last = ends
            size = last - first
            ahead, behind = first - start or count, stop - last or count
            if min(size, count - size, ahead, behind) < _SHORTEST_STRETCH:
                return -1
            return (sums[last] - sums[first] - size * mean) ** 2 / (size * (count - size))

        def near(end: int) -> range:
            return range(max(end - stride, start), min(end + stride, stop) + 1)

        stride = count // _GRID + 1
        first, last = max(combinations([*range(start, stop, stride), stop], 2), key=oddness)
        first, last = max(((end, last) for end in near(first)), key=oddness)
        return max(((first, end) for end in near(last)), key=oddness)

    def _stands_out(self, start: int, first: int, last: int, stop: int) -> bool:
        inside, outside = last - first, stop - start - (last - first)
        (own, rest), (own_squares, rest_squares) = (
            (sums[last] - sums[first], sums[stop] - sums[last] + sums[first] - sums[start])
            for sums in (self._sums, self._squares)
        )
        own_spread, rest_spread = own_squares - own**2 / inside, rest_squares - rest**2 / outside
        pooled = (own_spread + rest_spread) / (inside + outside - 2) * (1 / inside + 1 / outside)
        # A few misses that happen to come together have a large variance of their own.
        apart = own_spread / inside / (inside - 1) + rest_spread / outside / (outside - 1)
        step = abs(own / inside - rest / outside)
        if step < _SMALLEST_STEP or step**2 <= _STANDARD_ERRORS**2 * max(pooled, apart):
            return False
        # Where misses are common, so are runs of them. Cantelli's bound gives the odds of each.
        few, many = sorted([(inside, own_spread), (outside, rest_spread)])
        variance = max(many[1] / many[0], 0)
        return bool((variance / (variance + step**2)) ** few[0] * (stop - start) < _BY_CHANCE)
