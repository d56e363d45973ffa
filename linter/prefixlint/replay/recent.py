"""Finds the recent request that a new one has most in common with."""

import re
import zlib
from collections.abc import Hashable
from typing import NamedTuple

from prefixlint.providers.reuse import WORTH_REPORTING
from prefixlint.replay.bounded import Bounded
from prefixlint.replay.logs import Origin
from prefixlint.replay.prompt import Piece, Prompt

_REMEMBERED_BYTES = 80_000_000
_BYTES_PER_PIECE = 1000
_BYTES_PER_POINT = 150
_REMEMBERED_SIGNS = 200_000
_SENTENCE = re.compile(rb"[^.!?\n]{24,}")
_LONG_TEXT = 600  # Characters.
_SAMPLED_SENTENCES = 6
_EDGE = 80  # Bytes.
_SIGNS_FOLLOWED = 48


class Sent(NamedTuple):
    origin: Origin
    prompt: Prompt
    signs: dict[int, float]  # Hashes of its pieces and sentences, with the tokens they stand for.


class Recent:
    """An index of sampled text keeps the work for each request independent of the log's length."""

    def __init__(self) -> None:
        self._count = 0
        self._sent: Bounded[int, Sent] = Bounded(_REMEMBERED_BYTES)
        self._holders: Bounded[Hashable, int] = Bounded(_REMEMBERED_SIGNS)
        self._samples: Bounded[int, tuple[int, ...]] = Bounded(_REMEMBERED_SIGNS // 10)

    def add(self, origin: Origin, prompt: Prompt) -> Sent | None:
        """Remembers a request, and gives the earlier one to compare it with."""
        signs = {sign: size for piece in prompt.pieces for sign, size in self._signs(piece)}
        scope = _scope(prompt)
        followed = _followed(list(signs))
        own: list[Hashable] = [scope, *((scope, sign) for sign in followed)]
        keys = [*own, *followed]
        numbers = {number for key in keys if (number := self._holders.get(key))}
        candidates = [(n, sent) for n in numbers if (sent := self._sent.get(n))]

        def likeness(candidate: tuple[int, Sent]) -> tuple[float, int]:
            number, sent = candidate
            shared = sum(signs[sign] for sign in signs.keys() & sent.signs.keys())
            # Another model or key is only to blame if its request is clearly the closer one.
            return shared + WORTH_REPORTING * (_scope(sent.prompt) == scope), number

        closest = max(candidates, key=likeness)[1] if candidates else None
        self._count += 1
        for key in keys:
            self._holders.put(key, self._count)
        size = sum(len(piece.text) * _width(piece) + _BYTES_PER_PIECE for piece in prompt.pieces)
        size += _BYTES_PER_POINT * (len(prompt.writes) + len(prompt.lookups))
        self._sent.put(self._count, Sent(origin, prompt, signs), size)
        return closest

    def _signs(self, piece: Piece) -> list[tuple[int, float]]:
        whole = hash(piece.text)
        if len(piece.text) < _LONG_TEXT:
            return [(whole, piece.tokens)]
        if (sample := self._samples.get(whole)) is None:
            sample = _sample(piece.text.encode(errors="surrogatepass"))
            self._samples.put(whole, sample)
        return [(sign, piece.tokens / (len(sample) + 1)) for sign in (whole, *sample)]


def _sample(text: bytes) -> tuple[int, ...]:
    """Its two ends, and sentences that any text with the same ones would pick too."""
    sentences = sorted(set(map(zlib.crc32, _SENTENCE.findall(text))))
    return zlib.crc32(text[:_EDGE]), zlib.crc32(text[-_EDGE:]), *sentences[:_SAMPLED_SENTENCES]


def _followed(signs: list[int]) -> list[int]:
    """The opening tells the application, and the latest turns tell the conversation."""
    half = _SIGNS_FOLLOWED // 2
    return signs if len(signs) <= _SIGNS_FOLLOWED else signs[:half] + signs[-half:]


def _scope(prompt: Prompt) -> tuple[str, ...]:
    return prompt.name, *(dependency.value for dependency in prompt.dependencies)


def _width(piece: Piece) -> int:
    return 1 if piece.text.isascii() else 4
