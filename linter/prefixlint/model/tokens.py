"""Estimates how many tokens a text takes, without a vocabulary.

A tokenizer first cuts text into words, digit groups and punctuation, and most such pieces are one
token. So each byte is turned into its class, and short patterns of classes are counted. That runs
in C, and a text counts about the same whole or split. The weights are fitted to o200k_base.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import product

from prefixlint.model.text_cache import TextCache


def _classes(members: Mapping[str, Iterable[int]], otherwise: str) -> bytes:
    table = bytearray(otherwise * 256, "ascii")
    for letter, codes in members.items():
        for code in codes:
            table[code] = ord(letter)
    return bytes(table)


# In UTF-8 a character's first byte tells its script, so the other bytes are dropped.
_CONTINUATIONS = bytes(range(0x80, 0xC0))

_SHAPES = _classes(
    {
        "a": [*range(ord("a"), ord("z") + 1), *range(0xC3, 0xE2)],
        "A": range(ord("A"), ord("Z") + 1),
        "0": b"0123456789",
        " ": b" \t",
        "n": b"\r\n",
        "x": range(0xE2, 0x100),
    },
    otherwise=".",
)
_SHAPE_WEIGHTS = (
    *((b" a", 0.99), (b"na", 1.33), (b".a", 0.61), (b"0a", 1.11)),  # Words start.
    *((b" A", 1.15), (b"nA", 1.56), (b".A", 1.8), (b"0A", 1.26), (b"aA", 0.63)),
    *((b" 0", 1.03), (b"a.", 0.29), (b"0.", 0.61), (b" .", 1.14), (b".", 0.28)),
    *((b"n ", 0.59), (b"an", 0.71), (b"0n", 0.99)),
)

# Words unlike English split further: random ids have runs of consonants and rare letters, and
# the Romance languages end words in a, i or o.
_SOUNDS = _classes(
    {
        "c": b"bcdfghjklmnpqrstvwxzBCDFGHJKLMNPQRSTVWXZ",
        "o": b"aioAIO",
        "e": [*b"euyEUY", *range(0xC3, 0xE2)],
    },
    otherwise=" ",
)
_SOUND_WEIGHTS = ((b"ccccc", 3.0), (b"oco ", 0.77), (b"cco ", 1.01))
_COMMON_LETTERS = bytes(set(range(256)).difference(b"jkqxzJKQXZ"))
_RARE_LETTER_WEIGHT = 0.82

# First bytes, and the tokens for each character beyond those of the word that it stands in.
_SCRIPT_WEIGHTS = (
    (range(0xC2, 0xC4), 0.0),  # Western European.
    (range(0xC4, 0xCE), 1.03),  # Other Latin.
    (range(0xCE, 0xD0), 0.22),  # Greek.
    (range(0xD0, 0xD6), 0.13),  # Cyrillic.
    (range(0xD6, 0xE0), 0.19),  # Hebrew and Arabic.
    (range(0xE0, 0xE1), 0.23),  # Indic and Thai.
    (range(0xE1, 0xE2), -0.11),  # Vietnamese, whose syllables are whole tokens.
    (range(0xE2, 0xE4), 0.68),  # Symbols and kana.
    (range(0xE4, 0xEA), 0.77),  # Han.
    (range(0xEA, 0xEE), 0.73),  # Hangul.
    (range(0xEE, 0xF0), 0.41),  # Full-width forms.
    (range(0xF0, 0xF8), 2.67),  # Emoji and rare characters.
)
_WEIGHT_OF_FIRST_BYTE = {code: weight for codes, weight in _SCRIPT_WEIGHTS for code in codes}
_ALL_BUT_FIRST_BYTES = bytes(range(0xC2))
_DIGITS = _classes({"0": b"0123456789"}, otherwise=" ")

_ORDER = b" aA0nx."
_CODES = bytes(_ORDER.find(shape) for shape in _SHAPES)


def _pair_weights() -> bytes:
    """In hundredths, for a pair of classes that is spelled as one byte."""
    weights = dict(_SHAPE_WEIGHTS)
    table = bytearray(256)
    for (a, first), (b, second) in product(enumerate(_ORDER), repeat=2):
        weight = weights.get(bytes([first, second]), 0) + weights.get(bytes([second]), 0)
        table[8 * a + b] = round(100 * weight)
    return bytes(table)


_PAIR_WEIGHTS = _pair_weights()
_WEIGHTLESS = bytes(pair for pair in range(256) if not _PAIR_WEIGHTS[pair])
_DIGIT_CODE = _ORDER.find(b"0")
_LONG_WORD = bytes([_ORDER.find(b"a")]) * 10
_LONG_WORD_WEIGHT = 0.79  # It takes several tokens.

_OPENING, _STRIDE = 256, 1024  # Characters.


def _estimate(text: str) -> int:
    """Long texts often differ only in their opening, so the rest is remembered on its own."""
    if len(text) < 2 * _STRIDE:
        return max(round(_weigh(text)), 1) if text else 0
    cut = text.find(" ", _OPENING + (len(text) - _OPENING) % _STRIDE) + 1
    return round(_weigh(text[:cut]) + _rests[text[cut:]])


_estimates = TextCache(_estimate)
_rests = TextCache(lambda text: _weigh(text))
estimate_tokens: Callable[[str], int] = _estimates.__getitem__


def estimate_each(texts: Iterable[str]) -> list[int]:
    """For the many small parts of a text, which are not worth remembering."""
    return [round(_weigh(text)) for text in texts]


def _weigh(text: str) -> float:
    data = text.encode(errors="surrogatepass")
    codes = data.translate(_CODES, _CONTINUATIONS)
    # One shift of a long number pairs each class with the one before it, which at first is a space.
    number = int.from_bytes(codes)
    pairs = (number | number >> 5).to_bytes(len(codes))
    total = sum(pairs.translate(_PAIR_WEIGHTS, _WEIGHTLESS)) / 100
    total += codes.count(_LONG_WORD) * _LONG_WORD_WEIGHT
    if _DIGIT_CODE in codes:
        # Digits go in threes, and padding each number makes its last group count too.
        digits = data.translate(_DIGITS).strip()
        total += (digits + b" ").replace(b"0 ", b"000 ").count(b"000")
    sounds = data.translate(_SOUNDS, _CONTINUATIONS)
    for sound, weight in _SOUND_WEIGHTS:
        total += sounds.count(sound) * weight
    total += len(data.translate(None, _COMMON_LETTERS)) * _RARE_LETTER_WEIGHT
    if not text.isascii():
        first_bytes = data.translate(None, _ALL_BUT_FIRST_BYTES)
        total += sum(first_bytes.count(b) * _WEIGHT_OF_FIRST_BYTE[b] for b in set(first_bytes))
    return total
