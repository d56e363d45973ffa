"""The words that a name in code is made of."""

import unicodedata
from functools import lru_cache

from prefixlint.model.patterns import regex


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


_NAME_WORD = regex(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*")
_FILLER = vocabulary("da de do of the self cls get")
# These say what form a value has, and nothing about what it holds.
_FORMS = vocabulary(
    "b base bytes clean e encoded line lower normalized quoted raw str string value"
)
# These make a name stand for something about the value, or for an action on it.
NOT_THE_VALUE = vocabulary(
    """allow anon anonymized ask assign by can check digest dummy enable encrypt encrypted example
    fake from has hash hashed hide hmac include is mask masked max md min mock need needs no not num
    obfuscated placeholder redact redacted require required requires sample send sha should show tem
    tokenized use validate verify with without"""
)
# The members of these name a kind of value, as `Channel.EMAIL` does.
ENUMERATIONS = vocabulary("category channel enum field kind method mode platform type")


@lru_cache(maxsize=16384)
def name_words(name: str) -> tuple[str, ...]:
    """The meaningful words of an identifier in any style, in lower case and without numbers."""
    written = _NAME_WORD.findall(without_accents(name).replace("IPv", "Ipv"))
    words = [word.lower().rstrip("0123456789") for word in written]
    while words and words[-1] in _FORMS:
        words.pop()
    return tuple(word for word in words if word not in _FILLER)
