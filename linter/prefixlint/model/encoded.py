"""Searches text through URL encoding, string escapes and base64."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from prefixlint.model.found import Found, apart

Finder = Callable[[str], Iterable[Found]]
_ESCAPE = r"(?>(?:%[0-9A-Fa-f]{2})+)|\\{1,4}+(?:u[0-9A-Fa-f]{4}|x[0-9A-Fa-f]{2}|[nrt/\"'])"
_BASE64_STARTS = 6  # How many labels, as in `desk-user-`, may stand ahead of base64 in one word.
_SHORTEST_BASE64 = 11  # Digits, which hold eight bytes.
_BASE64_WORD = rf"[A-Za-z0-9+/_-]{{{_SHORTEST_BASE64},}}+={{0,2}}"


def find_in_any_encoding(text: str, find: Finder) -> Iterator[Found]:
    """What `find` finds in the text as it is, with its escapes undone, and inside base64."""
    yield from find(text)
    yield from _find_in_base64(text, find)
    # A form writes its spaces as `+`.
    for written in {text, re.sub(r"(?<=\S)\+", " ", text)}:
        plain, origins = _unescaped(written)
        if plain == text:
            continue
        for found in (*find(plain), *_find_in_base64(plain, find)):
            yield Found(found.kind, origins[found.start], origins[found.end])


def _unescaped(text: str) -> tuple[str, Sequence[int]]:
    """The text without URL or string escapes, and where each of its characters was written."""
    pieces: list[str] = []
    origins: list[int] = []
    at = 0
    for escape in re.finditer(_ESCAPE, text):
        pieces.append(text[at : escape.start()])
        origins += range(at, escape.start())
        at, code = escape.start(), escape[0].lstrip("\\")
        if code[0] == "%":
            for char in bytes.fromhex(code.replace("%", "")).decode(errors="surrogateescape"):
                pieces.append(char)
                origins.append(at)
                at += len("%00") * len(char.encode(errors="surrogateescape"))
        else:
            pieces.append(_escaped_character(code))
            origins.append(at)
        at = escape.end()
    rest = range(at, len(text) + 1)
    return "".join(pieces) + text[at:], [*origins, *rest] if origins else rest


def _escaped_character(code: str) -> str:
    """`code` follows the backslash. Any white space parts words as a line end does."""
    if digits := code[1:]:
        return chr(int(digits, 16))
    return "\n" if code in "nrt" else code


def _find_in_base64(text: str, find: Finder) -> Iterator[Found]:
    for word in re.finditer(_BASE64_WORD, text):
        # The separators of a key are also digits of base64.
        pieces = [piece.span() for piece in re.finditer(r"[^/_-]+", word[0])]
        tails = [(start, len(word[0])) for start, _ in pieces[:_BASE64_STARTS]]
        for start, end in sorted({*tails, *pieces}):
            if end - start >= _SHORTEST_BASE64 and (decoded := _decoded_base64(word[0][start:end])):
                for found in apart(find(decoded))[:1]:
                    yield Found(found.kind, word.start() + start, word.start() + end)


def _decoded_base64(word: str) -> str | None:
    from base64 import b64decode

    try:
        standard = word.rstrip("=").replace("-", "+").replace("_", "/")
        decoded = b64decode(standard + "==").decode().strip()
    except ValueError:
        return None
    return decoded if decoded.isprintable() else None
