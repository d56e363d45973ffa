"""Compares two requests: where they part, in what way, and how much they share."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from prefixlint.model.group import Difference, Divergence, Pair, Side
from prefixlint.model.layout import SYSTEM_ROLES, Layout, Zone
from prefixlint.model.patterns import regex
from prefixlint.model.tokens import estimate_tokens
from prefixlint.providers.transcript import TURN, UNKNOWN, Gap, Transcript, gaps

_TAG = regex(r"\s*(?:\[[\w /-]{1,24}\]|</?[\w -]{1,24}>)\s*")
_LONGEST_REORDERING = 600  # Characters.
_NO_WORD = 40  # So many characters without a space are data, and are not added.
_DIGITS = regex(r"\d\d")
_LONG_ENOUGH_TO_RECOGNISE = 12
# Less than both of these is what unrelated conversations share by chance.
_TURNS_IN_COMMON = 3
_TEXT_IN_COMMON = 48  # Characters.


def compare(
    earlier: Transcript, later: Transcript, anchor: str, continues: bool | None = None
) -> tuple[Pair, list[Gap]]:
    """`continues` says whether they are steps of one conversation, where that is known."""
    if continues is None:
        continues = later.layout.request.recorded and _continues(earlier.layout, later.layout)
    a, b = earlier.text, later.text
    found = [_whole_words(gap, a, b) for gap in gaps(a, b)]
    before = _tokens_within(later, [slice(0, found[0].later.start if found else len(b))])
    divergence = None
    if found and not _only_extends(found[0], a, b):
        first = found[0]
        stops = [*found, Gap(slice(0), slice(len(b), len(b)))]
        shared = [slice(left.later.stop, right.later.start) for left, right in pairwise(stops)]
        divergence = Divergence(
            _classify(earlier, first, a[first.earlier], b[first.later], continues),
            Side(a[first.earlier].strip(TURN).replace(TURN, " "), earlier.place_of(first.earlier)),
            Side(b[first.later].strip(TURN).replace(TURN, " "), later.place_of(first.later)),
            _tokens_within(later, shared),
        )
    return Pair(earlier.layout, later.layout, before, divergence, continues, anchor), found


def _only_extends(gap: Gap, a: str, b: str) -> bool:
    at_end = gap.earlier.stop == len(a) and gap.later.stop == len(b)
    return at_end and {a[gap.earlier][:1], b[gap.later][:1]} == {"", TURN}


def _whole_words(gap: Gap, a: str, b: str) -> Gap:
    """A replacement that starts or ends inside a word is shown with that word."""
    if not a[gap.earlier].strip(TURN + " \n\t\r") or not b[gap.later].strip(TURN + " \n\t\r"):
        return gap
    start, stop = gap.later.start, gap.later.stop
    before = re.search(r"[!-~]*\Z", b[max(start - _NO_WORD, 0) : start])
    after = re.match(r"[!-~]*", b[stop : stop + _NO_WORD])
    left, right = (len(found[0]) % _NO_WORD if found else 0 for found in (before, after))
    return Gap(*(slice(side.start - left, side.stop + right) for side in gap))


def _tokens_within(transcript: Transcript, stretches: Sequence[slice]) -> int:
    """A share of each segment's size, so that long shared texts are counted only once."""
    total = 0.0
    for start, segment in zip(transcript.starts, transcript.segments, strict=True):
        end = start + len(segment.text)
        covered = sum(max(min(end, s.stop) - max(start, s.start), 0) for s in stretches)
        total += estimate_tokens(segment.text) * covered / len(segment.text) if covered else 0
    return round(total)


def _classify(earlier: Transcript, gap: Gap, was: str, now: str, continues: bool) -> Difference:
    segment, _ = earlier.segment_at(gap.earlier.start + len(was) - len(was.lstrip(TURN)))
    if continues and not segment.block.is_system:
        dropped = TURN in was and len(now) < len(was)
        return Difference.DROPPED_TURNS if dropped else Difference.EDITED_TURN
    if UNKNOWN in was + now:
        return Difference.VALUE
    bare = [re.sub(r"[\W_]+", "", side).lower() for side in (was, now)]
    one_sided = not all(bare) and not (len(was + now) < 80 and _DIGITS.search(was + now))
    tagged = bool(_TAG.fullmatch(was) and _TAG.fullmatch(now)) and not _DIGITS.search(was + now)
    slipped = bare[0] == bare[1] or one_sided or tagged or _is_reordered(was, now)
    return Difference.SLIP if slipped else Difference.VALUE


def _is_reordered(was: str, now: str) -> bool:
    """The same few words in another order. Digits that trade places are two values."""
    if len(was) > _LONGEST_REORDERING:
        return False
    before, after = (re.findall(r"\w+", side) for side in (was, now))
    return sorted(before) == sorted(after) and any(map(str.isalpha, before))


def turns_of(layout: Layout) -> list[tuple[str, str]]:
    """The role and the text of each message that is not system text."""
    spoken = (s for s in layout.segments if s.block.zone in (Zone.MESSAGE, Zone.HISTORY))
    grouped = groupby(spoken, lambda segment: (segment.block.turn, segment.block.role))
    return [
        (role, "".join(segment.text for segment in segments))
        for (_, role), segments in grouped
        if role not in SYSTEM_ROLES
    ]


def _continues(earlier: Layout, later: Layout) -> bool:
    """Whether the earlier request's newest turn stands, answered, in the later one."""
    before, after = turns_of(earlier), turns_of(later)
    if not before or not after or before == after:
        return False
    if later.request.logged and not _same_turn(before[0][1], after[0][1]):
        shared = [text for _, text in set(before) & set(after)]
        if len(shared) < _TURNS_IN_COMMON and sum(map(len, shared)) < _TEXT_IN_COMMON:
            return False
    role, newest = before[-1]
    return any(
        spoken == role and answer == "assistant" and _same_turn(newest, text)
        for (spoken, text), (answer, _) in pairwise(after)
    )


def _same_turn(sent: str, stored: str) -> bool:
    shorter, longer = sorted((sent, stored), key=len)
    return sent == stored or (len(shorter) >= _LONG_ENOUGH_TO_RECOGNISE and shorter in longer)
