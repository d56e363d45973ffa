"""Finds what a recorded request has in place of each unknown part of its prompt."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prefixlint.model.layout import Segment
from prefixlint.model.tokens import estimate_tokens
from prefixlint.model.values import Lifetime
from prefixlint.providers.conversations import last_answer
from prefixlint.structure.plans import is_sized
from prefixlint.structure.traffic.units import (
    ASSISTANT,
    DEFINITIONS,
    OPEN,
    SYSTEM,
    Unit,
    probe_of,
)


class Filling(NamedTuple):
    tokens: float
    digest: int  # No text of a log is kept.


class Alignment(NamedTuple):
    holes: dict[Segment, Filling]
    ahead: Filling  # Tools and system text that open the request, and that the code does not show.
    messages: int  # The tokens of all its other messages.
    messages_after: Segment | None  # What the code shows last ahead of those.
    continues: bool  # Whether they hold an answer of the model.
    turns: int  # A digest of the conversation so far.
    turns_before: int  # The same for the request that it continues.


def align(written: Sequence[Unit], sent: Sequence[Unit]) -> Alignment:
    pairs = _paired(written, sent)
    holes = dict(each for n, unit in pairs.items() for each in _fillings(unit, sent[n].text))
    shown = (n for n, unit in enumerate(sent) if unit.kind != DEFINITIONS and n in pairs)
    spoken = (n for n, unit in enumerate(sent) if unit.kind not in (DEFINITIONS, SYSTEM))
    opening = min(next(shown, len(sent)), next(spoken, len(sent)))
    ahead = [sent[n] for n in range(opening) if n not in pairs]
    others = [n for n in range(opening, len(sent)) if n not in pairs]
    earlier = [n for n in pairs if not others or n < others[0]]
    return Alignment(
        holes,
        Filling(sum(map(_tokens, ahead)), hash(tuple(unit.text for unit in ahead))),
        sum(_tokens(sent[n]) for n in others),
        pairs[max(earlier)].segments[-1] if earlier else None,
        any(sent[n].kind in (ASSISTANT, OPEN) for n in others),
        *_digests(sent),
    )


def _digests(sent: Sequence[Unit]) -> tuple[int, int]:
    turns = [unit for unit in sent if unit.kind not in (DEFINITIONS, SYSTEM)]
    texts = tuple(unit.text for unit in turns)
    answered = last_answer([unit.kind for unit in turns])
    return hash(texts), hash(texts[:answered])


def _tokens(unit: Unit) -> int:
    return sum(segment.tokens for segment in unit.segments)


def _paired(written: Sequence[Unit], sent: Sequence[Unit]) -> dict[int, Unit]:
    """By the index of the recorded unit. Those with the most fixed text choose first."""
    texts = [unit.text for unit in sent]
    last_open = max((n for n, unit in enumerate(written) if unit.kind == OPEN), default=-1)
    pairs: dict[int, Unit] = {}
    for position, unit in sorted(enumerate(written), key=lambda each: -len(each[1].text)):
        probes = [(probe_of(s.text), len(s.text)) for s in unit.segments if not s.hole]
        # The newest turn looks like the earlier ones.
        direction = 1 if position > last_open and unit.kind != SYSTEM else -1
        fits = [
            (
                sum(length for probe, length in probes if probe and probe in texts[n]),
                other.kind == unit.kind,
                direction * n,
            )
            for n, other in enumerate(sent)
            if n not in pairs and (other.kind == DEFINITIONS) == (unit.kind == DEFINITIONS)
        ]
        if unit.kind != OPEN and fits:
            found, is_same_kind, index = max(fits)
            if is_same_kind or 2 * found > len(unit.text):
                pairs[abs(index)] = unit
    return pairs


def _fillings(unit: Unit, text: str) -> Iterator[tuple[Segment, Filling]]:
    """The longest literal is found first, and splits the rest in two."""
    waiting = [(unit.segments, text)]
    while waiting:
        segments, text = waiting.pop()
        if all(map(is_sized, segments)):
            continue
        literals = [n for n, segment in enumerate(segments) if not segment.hole]
        for n in sorted(literals, key=lambda n: -len(segments[n].text)):
            if extent := _extent(segments[n].text, text):
                waiting.append((segments[:n], text[: extent[0]]))
                waiting.append((segments[n + 1 :], text[extent[1] :]))
                break
        else:
            yield from _shared_out(segments, text)


def _extent(literal: str, text: str) -> tuple[int, int] | None:
    for probe in (literal, probe_of(literal)):
        if probe and (found := text.find(probe)) >= 0:
            start = found - literal.find(probe)
            return max(start, 0), start + len(literal)
    return None


def _shared_out(segments: list[Segment], text: str) -> Iterator[tuple[Segment, Filling]]:
    """Among holes with nothing between them, those that may change get it all: no saving grows."""
    holes = [segment for segment in segments if not is_sized(segment)]
    takers = [hole for hole in holes if hole.lifetime >= Lifetime.UNKNOWN] or holes
    tokens = max(estimate_tokens(text) - sum(segment.tokens for segment in segments), 0)
    for hole in holes:
        is_taker = hole in takers
        yield hole, Filling(tokens / len(takers), hash(text)) if is_taker else Filling(0, 0)
