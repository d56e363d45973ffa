"""The geometry of a map's bar, in the terminal and on the page."""

from collections.abc import Sequence
from itertools import pairwise

from prefixlint.structure.maps import RequestMap
from prefixlint.structure.parts import Part
from prefixlint.structure.reuse import least_cached


class Bar:
    """Widths follow the tokens, except that every part gets a cell and unknown sizes get three.

    A request under the minimum fills only its share of the bar, which then ends at the minimum.
    """

    def __init__(self, shown: RequestMap, cells: int) -> None:
        parts, minimum = shown.parts, least_cached(shown.layout)
        least = [_least(part) for part in parts]
        tokens = [part.tokens or 0 for part in parts]
        scale = max(cells - sum(least), 0) / max(sum(tokens), minimum)
        self.edges = [0]  # One more than there are parts.
        self.minimum: int | None = None  # None where unknown sizes may reach it.
        ahead, sized = 0, True
        for number, part in enumerate(parts, 1):
            start, size = self.edges[-1], part.tokens or 0
            self.edges.append(sum(least[:number]) + round((ahead + size) * scale))
            if ahead < minimum <= ahead + size:
                self.minimum = start + round((self.edges[-1] - start) * (minimum - ahead) / size)
            ahead, sized = ahead + size, sized and part.tokens is not None
        self.width = max(cells, self.edges[-1])
        if ahead < minimum and (sized or shown.reuse.short):
            self.minimum = self.width
        self.reuse_end = self.edges[parts_reused(shown)]

    @property
    def widths(self) -> Sequence[int]:
        return [end - start for start, end in pairwise(self.edges)]


def parts_reused(shown: RequestMap) -> int:
    return sum(part.end <= shown.reuse.end for part in shown.parts)


def _least(part: Part) -> int:
    return 3 if part.tokens is None else 1
