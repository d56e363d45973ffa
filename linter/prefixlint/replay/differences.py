"""Where two prompts first part, and how much they have in common."""

from typing import NamedTuple

from prefixlint.model.layout import JsonPath, Zone
from prefixlint.providers.transcript import common_length, gaps
from prefixlint.replay.prompt import Piece, Prompt

_REASONS = {Zone.TOOLS: "tools_changed", Zone.SCHEMA: "text_format_changed"}
_TEXTS_ALIGNED = 3


class Difference(NamedTuple):
    """`was` and `now` are whole texts, which a report masks before it cuts them."""

    reason: str
    path: JsonPath
    was: str
    now: str
    offset: int | None = None  # In characters. None for a setting.
    common: int = 0  # The tokens ahead of it.
    dropped_turns: bool = False


def first_difference(earlier: Prompt, later: Prompt) -> Difference | None:
    """None where one only continues the other, as far as a cache reads them."""
    if earlier.name != later.name:
        return Difference("model_changed", ("model",), earlier.name, later.name)
    common = 0
    for index, (was, now) in enumerate(zip(earlier.pieces, later.pieces, strict=False)):
        if not was.cacheable or not now.cacheable:
            break
        if index == later.first_dependent and (setting := _setting(earlier, later, common)):
            return setting
        if (was.opener, was.text) != (now.opener, now.text):
            return _in_text(earlier, later, index, common)
        common += now.tokens
    return None


def _setting(earlier: Prompt, later: Prompt, common: int) -> Difference | None:
    for was, now in zip(earlier.dependencies, later.dependencies, strict=False):
        if was.value != now.value:
            path = now.path if now.value else was.path
            return Difference(now.reason, path, was.value, now.value, common=common)
    return None


def _in_text(earlier: Prompt, later: Prompt, index: int, common: int) -> Difference:
    was, now = earlier.pieces[index], later.pieces[index]
    named = next((p for zone in _REASONS for p in (now, was) if p.zone is zone), now)
    reason = _REASONS.get(named.zone, "input_changed")
    if reason == "input_changed" and _compactions(later) - _compactions(earlier):
        reason = "context_compacted"
    if was.zone is not now.zone and named.zone in _REASONS:  # One was added or removed.
        before, after = (piece.text if piece is named else "" for piece in (was, now))
        return Difference(reason, named.path, before, after, 0, common)
    if was.text == now.text:
        return Difference(reason, now.path, was.opener[:-1], now.opener[:-1], None, common)
    offset = common_length(was.text, now.text)
    common += now.tokens * offset // max(len(now.text), 1)
    moved_up = any(now.text == piece.text for piece in earlier.pieces[index + 1 :])
    dropped = moved_up and was.zone is Zone.MESSAGE and was.text not in _texts(later)
    return Difference(reason, now.path, was.text, now.text, offset, common, dropped)


def _compactions(prompt: Prompt) -> set[str]:
    return {piece.text for piece in prompt.pieces if piece.type == "compaction"}


def _texts(prompt: Prompt) -> set[str]:
    return {piece.text for piece in prompt.pieces}


def shared_tokens(earlier: Prompt, later: Prompt) -> int:
    """How much of the later prompt's text the earlier one held too, in any place."""
    before, after = _texts(earlier), _texts(later)
    shared = sum(piece.tokens for piece in later.pieces if piece.text in before)
    gone = _longest([piece for piece in earlier.pieces if piece.text not in after])
    new = _longest([piece for piece in later.pieces if piece.text not in before])
    for was, now in zip(gone, new, strict=False):
        changed = sum(gap.later.stop - gap.later.start for gap in gaps(was.text, now.text))
        shared += now.tokens * (len(now.text) - changed) // max(len(now.text), 1)
    return shared


def _longest(pieces: list[Piece]) -> list[Piece]:
    return sorted(pieces, key=lambda piece: -piece.tokens)[:_TEXTS_ALIGNED]
