"""Where two prompts first part, and how much they have in common."""

from typing import NamedTuple

from prefixlint.model.changes import Kind
from prefixlint.model.layout import JsonPath, Zone
from prefixlint.providers.transcript import common_length, gaps
from prefixlint.replay.prompt import Piece, Prompt
from prefixlint.replay.recent import sentences_of

_REASONS = {Zone.TOOLS: "tools_changed", Zone.SCHEMA: "text_format_changed"}
_TEXTS_ALIGNED = 3
_AN_ENDING = 24  # Characters.
_FEW = 200  # Characters, which are not worth aligning.


class Difference(NamedTuple):
    """`was` and `now` are whole texts, which only `--excerpts` may show."""

    reason: str
    path: JsonPath
    was: str
    now: str
    offset: int | None = None  # In characters. None for a setting or a role.
    common: int = 0  # The tokens ahead of it.
    dropped_turns: bool = False
    kind: Kind | None = Kind.SETTING  # None where the two texts have to tell.


def first_difference(earlier: Prompt, later: Prompt) -> Difference | None:
    """None where one only continues the other, as far as a cache reads them."""
    if earlier.name != later.name:
        return Difference("model_changed", ("model",), earlier.name, later.name)
    regions = earlier.destination.region, later.destination.region
    if regions[0] != regions[1]:
        return Difference("region_changed", ("url",), *regions)
    settings = zip(earlier.dependencies, later.dependencies, strict=False)
    changed = [(was, now) for was, now in settings if was.value != now.value]
    setting = min(changed, key=lambda pair: pair[1].first, default=None)
    common = 0
    for index, (was, now) in enumerate(zip(earlier.pieces, later.pieces, strict=False)):
        if not was.block.cacheable or not now.block.cacheable:
            break
        if setting and index == setting[1].first:
            before, after = setting
            path = after.path if after.value else before.path
            return Difference(after.reason, path, before.value, after.value, common=common)
        if was.text != now.text or was.opener != now.opener:
            return _in_text(earlier, later, index, common)
        common += now.tokens
    return None


def _in_text(earlier: Prompt, later: Prompt, index: int, common: int) -> Difference:
    was, now = earlier.pieces[index], later.pieces[index]
    named = next((p for zone in _REASONS for p in (now, was) if p.block.zone is zone), now)
    zone, path = named.block.zone, later.path_of(named)
    reason = _REASONS.get(zone, "input_changed")
    if reason == "input_changed" and _compactions(later) - _compactions(earlier):
        reason = "context_compacted"
    if was.block.zone is not now.block.zone and zone in _REASONS:  # One was added or removed.
        before, after = (piece.text if piece is named else "" for piece in (was, now))
        return Difference(reason, path, before, after, 0, common, kind=None)
    if was.text == now.text:
        return Difference(reason, path, was.opener, now.opener, None, common, kind=Kind.ROLE)
    offset = common_length(was.text, now.text)
    common += now.tokens * offset // max(len(now.text), 1)
    moved_up = any(now.text == piece.text for piece in earlier.pieces[index + 1 :])
    moved_down = moved_up and any(was.text == piece.text for piece in later.pieces[index + 1 :])
    dropped = moved_up and was.block.zone is Zone.MESSAGE and was.text not in _texts(later)
    kind = Kind.REORDERING if moved_down else None
    return Difference(reason, path, was.text, now.text, offset, common, dropped, kind)


def _compactions(prompt: Prompt) -> set[str]:
    return {piece.text for piece in prompt.pieces if piece.block.type == "compaction"}


def _texts(prompt: Prompt) -> set[str]:
    return {piece.text for piece in prompt.pieces}


def shared_tokens(earlier: Prompt, later: Prompt) -> int:
    """How much of the later prompt's text the earlier one held too, in any place."""
    before, after = _texts(earlier), _texts(later)
    shared = sum(piece.tokens for piece in later.pieces if piece.text in before)
    gone = _longest([piece for piece in earlier.pieces if piece.text not in after])
    new = _longest([piece for piece in later.pieces if piece.text not in before])
    for was, of_its_rank in zip(gone, new, strict=False):
        alike = (now for now in new if was.tokens < 2 * now.tokens < 4 * was.tokens)
        shared += max(
            now.tokens * _shared_length(was.text, now.text) // max(len(now.text), 1)
            for now in {of_its_rank, *alike}
        )
    return min(shared, later.tokens)


def _shared_length(was: str, now: str) -> int:
    start = common_length(was, now)
    was, now = was[start:], now[start:]
    kept = min(len(was), len(now)) - _FEW
    if kept > 0 and was.endswith(now[-kept:]):  # The usual case, for which all is compared once.
        return start + kept + common_length(was[:-kept][::-1], now[:-kept][::-1])
    ends_alike = was[-_AN_ENDING:] == now[-_AN_ENDING:]
    if not ends_alike and set(sentences_of(was)).isdisjoint(sentences_of(now)):
        return start
    return start + len(now) - sum(gap.later.stop - gap.later.start for gap in gaps(was, now))


def _longest(pieces: list[Piece]) -> list[Piece]:
    return sorted(pieces, key=lambda piece: -piece.tokens)[:_TEXTS_ALIGNED]
