"""A layout's messages as one string, so that two requests can be compared."""

import zlib
from bisect import bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple

from prefixlint.model.layout import Layout, Segment
from prefixlint.model.patterns import regex
from prefixlint.model.source import Place
from prefixlint.model.text_cache import TextCache
from prefixlint.model.values import Lifetime
from prefixlint.providers.rendering import DEFINITION_ZONES

TURN = "\x1e"
UNKNOWN = "\ufffc"
_SENTENCE = regex(r"[^.!?。\n\x1e]{24,}")
_ANCHORS_PER_SEGMENT = 6
_TAIL = 200
_MAX_GAPS = 8


class Gap(NamedTuple):
    """A stretch where two texts differ."""

    earlier: slice
    later: slice


class Transcript:
    """Code is followed up to its first changing value, and a fixture to its end."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.segments: list[Segment] = []
        self.starts: list[int] = []
        length = 0
        for segment in layout.segments:
            if segment.block.zone in DEFINITION_ZONES or not segment.block.cacheable:
                continue
            if segment.lifetime >= Lifetime.SESSION and not layout.request.recorded:
                break
            length += len(self._header(len(self.segments), segment))
            self.segments.append(segment)
            self.starts.append(length)
            length += len(_text(segment))

    @property
    def text(self) -> str:
        return "".join(self._header(i, s) + _text(s) for i, s in enumerate(self.segments))

    def _header(self, index: int, segment: Segment) -> str:
        block = segment.block
        if index and self.segments[index - 1].block.turn == block.turn:
            return ""
        if block.is_system:  # The number of marks tells the speaker.
            return TURN
        return TURN * (2 if block.role == "user" else 3)

    def anchors(self) -> list[int]:
        """A sample of its sentences that any request with the same text would pick too."""
        return [anchor for segment in self.segments for anchor in _anchors[segment.text]]

    def segment_at(self, offset: int) -> tuple[Segment, int]:
        index = max(bisect_right(self.starts, offset) - 1, 0)
        return self.segments[index], max(offset - self.starts[index], 0)

    def place_of(self, stretch: slice) -> Place:
        skipped = len(self.text[stretch]) - len(self.text[stretch].lstrip(TURN))
        segment, start = self.segment_at(stretch.start + skipped)
        if segment.hole or not segment.text:
            return segment.place
        start = min(start, len(segment.text) - 1)
        end = min(start + max(stretch.stop - stretch.start - skipped, 1), len(segment.text))
        return segment.place.within(start, end)


def _text(segment: Segment) -> str:
    return segment.text or (UNKNOWN if segment.hole else "")


def _sample(text: str) -> tuple[int, ...]:
    pieces = [*_SENTENCE.findall(text), text[-_TAIL:]] if text else []
    hashes = {zlib.crc32(piece.encode(errors="replace")) for piece in pieces}
    return tuple(sorted(hashes)[:_ANCHORS_PER_SEGMENT])


_anchors = TextCache(_sample)


def common_start(texts: Collection[str]) -> str:
    first, last = min(texts, default=""), max(texts, default="")
    return first[: common_length(first, last)]


def common_length(earlier: str, later: str) -> int:
    """The length of the common prefix, by bisection, which compares in C."""
    low, high = 0, min(len(earlier), len(later))
    while low < high:
        middle = (low + high + 1) // 2
        if earlier.startswith(later[low:middle], low):
            low = middle
        else:
            high = middle - 1
    return low


def gaps(earlier: str, later: str) -> Iterator[Gap]:
    """Where two texts differ. What follows the end of the shorter one is a gap too."""
    a = b = 0
    for remaining in reversed(range(_MAX_GAPS)):
        same = common_length(earlier[a:], later[b:])
        a, b = a + same, b + same
        if a == len(earlier) and b == len(later):
            return
        meeting = _rejoin(earlier[a:], later[b:]) if remaining else None
        skip_a, skip_b = meeting or (len(earlier) - a, len(later) - b)
        yield Gap(slice(a, a + skip_a), slice(b, b + skip_b))
        a, b = a + skip_a, b + skip_b


def _rejoin(earlier: str, later: str) -> tuple[int, int] | None:
    """Where two texts that start differently come to agree again."""
    if not earlier or not later:
        return None
    ending = common_length(earlier[::-1], later[::-1])
    a, b = len(earlier) - ending, len(later) - ending
    known = {found[0]: found.start() for found in reversed([*_SENTENCE.finditer(earlier, 0, a)])}
    for found in _SENTENCE.finditer(later, 0, b):
        if found[0] in known:
            a, b = known[found[0]], found.start()
            back = common_length(earlier[:a][::-1], later[:b][::-1])
            return a - back, b - back
    return (a, b) if ending >= 24 else None
