"""Finds the recent request that a new one has most in common with."""

import zlib
from functools import cached_property
from typing import NamedTuple

from prefixlint.model.text_cache import TextCache
from prefixlint.providers.reuse import WORTH_REPORTING
from prefixlint.readers.logs.streaming import Origin
from prefixlint.replay.bounded import Bounded
from prefixlint.replay.prompt import Prompt

_REMEMBERED_BYTES = 60_000_000
_BYTES_PER_PIECE = 700
_BYTES_PER_POINT = 150
_REMEMBERED_SIGNS = 100_000  # And as many again from before those.
_SENTENCE_ENDS = bytes.maketrans(b"!?\n", b"...")
_SHORTEST_SENTENCE = 24  # Bytes.
_LONG_TEXT = 600  # Characters.
_SAMPLED_SENTENCES = 6
_EDGE = 80  # Characters.
_EDGE_TOKENS = 20
_SIGNS_FOLLOWED = 48


class Sent:
    """A request, as it is compared with later ones."""

    def __init__(self, origin: Origin, prompt: Prompt) -> None:
        self.origin = origin
        self.prompt = prompt

    @cached_property
    def signature(self) -> "_Signature":
        return _signature(self.prompt)


class _Signature(NamedTuple):
    scope: int  # Stands for its destination and its settings.
    signs: dict[int, float]  # Hashes of its pieces and sentences, with the tokens they stand for.
    keys: list[int]  # What it is found by.


class Recent:
    """An index of sampled text keeps the work for each request independent of the log's length."""

    def __init__(self) -> None:
        self._count = self._indexed = 0
        self._sent: Bounded[int, Sent] = Bounded(_REMEMBERED_BYTES)
        self._holders: dict[int, int] = {}
        self._older_holders: dict[int, int] = {}

    def closest(self, new: Sent) -> Sent | None:
        self._index()
        scope, signs, keys = new.signature
        numbers = {*map(self._holders.get, keys), *map(self._older_holders.get, keys)}
        candidates = [(n, sent) for n in numbers if n and (sent := self._sent.get(n))]

        def likeness(candidate: tuple[int, Sent]) -> tuple[float, int]:
            number, theirs = candidate[0], candidate[1].signature
            shared = sum(map(signs.__getitem__, signs.keys() & theirs.signs.keys()))
            # Another model or key is only to blame if its request is clearly the closer one.
            return shared + WORTH_REPORTING * (theirs.scope == scope), number

        return max(candidates, key=likeness)[1] if candidates else None

    def add(self, new: Sent, characters: int) -> None:
        """`characters` is the length of its line, which may hold an image."""
        self._count += 1
        prompt = new.prompt
        size = characters + _BYTES_PER_PIECE * (len(prompt.pieces) + 2)
        size += _BYTES_PER_POINT * (len(prompt.writes) + len(prompt.lookups))
        self._sent.put(self._count, new, size)

    def _index(self) -> None:
        """It waits for a miss, and by then the oldest requests may be forgotten."""
        for number in range(self._indexed + 1, self._count + 1):
            if len(self._holders) > _REMEMBERED_SIGNS:
                self._older_holders, self._holders = self._holders, {}
            if sent := self._sent.get(number):
                self._holders.update(dict.fromkeys(sent.signature.keys, number))
        self._indexed = self._count


def _signature(prompt: Prompt) -> _Signature:
    signs: dict[int, float] = {}
    for piece in prompt.pieces:
        text, tokens = piece.text, piece.tokens
        if len(text) < _LONG_TEXT:
            signs[hash(text)] = tokens
        else:
            ends, sentences = _samples[text]
            # Two texts that differ only in their opening words are still all but the same.
            signs.update(dict.fromkeys(ends, _EDGE_TOKENS if sentences else tokens / len(ends)))
            signs.update(dict.fromkeys(sentences, tokens / (len(sentences) or 1)))
    scope = hash((prompt.destination, *[dependency.value for dependency in prompt.dependencies]))
    test, followed = hash(prompt.destination.test), _followed(list(signs))
    keys = [scope, *map(scope.__xor__, followed), *map(test.__xor__, followed)]
    return _Signature(scope, signs, keys)


def sentences_of(text: str) -> list[bytes]:
    parts = text.encode(errors="surrogatepass").translate(_SENTENCE_ENDS).split(b".")
    return [part for part in parts if len(part) >= _SHORTEST_SENTENCE]


def _sample(text: str) -> tuple[tuple[int, ...], list[int]]:
    """The whole, its two ends, and sentences that any text with the same ones would pick too."""
    sentences = sorted(set(map(zlib.crc32, sentences_of(text))))[:_SAMPLED_SENTENCES]
    return (hash(text), hash(text[:_EDGE]), hash(text[-_EDGE:])), sentences


_samples = TextCache(_sample)


def _followed(signs: list[int]) -> list[int]:
    """The opening tells the application, and the latest turns tell the conversation."""
    half = _SIGNS_FOLLOWED // 2
    return signs if len(signs) <= _SIGNS_FOLLOWED else signs[:half] + signs[-half:]
