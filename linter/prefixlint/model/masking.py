"""Hides personal values and secrets in whatever a report repeats. In doubt, it hides."""

import re
from collections.abc import Iterable, Iterator

from prefixlint.model.encoded import find_in_any_encoding
from prefixlint.model.found import Found
from prefixlint.model.numbers import find_possible_phones
from prefixlint.model.personal import find_plainly_written
from prefixlint.model.personal_fields import personal_field
from prefixlint.model.secrets import find_possible_secrets, secret_field, written_secret
from prefixlint.model.words import name_words, vocabulary

_DOUBTFUL = "something private"
# Forms too doubtful to report. Each has one group, the part to hide.
_DOUBTFUL_SHAPES = (
    r"(?<![\w.%+-])([\w.%+-]++@(?!v?\d+\.\d|v\d)(?:[\w-]{1,63}+\.){1,6}[A-Za-z]{2,24})",
    r"(?<!\d)(\d{3}\.\d{3}\.\d{3}-\d\d|\d{3}-\d\d-\d{4}|\d{3}-\d{3}-\d{4})(?!\d)",
    r"(?<![\w+])(\+[1-9]\d{0,2}(?:[ .()-]{1,2}\d{2,8}){2,5})",
    r"(?<![\w-])((?:\d{4}-){3}\d{4})(?![\w-])",
    r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*)",  # A JSON web token.
    r"\b(?:Bearer|Basic) (?=[\w.~+/=-]{0,64}\d)([\w.~+/=-]{12,})",
)
_LONG_WORD = r"[A-Za-z0-9+/]{40,}+={0,2}"
_SHARE_IN_WORDS = 0.7  # Of the characters of a long word. With less, it is random.
_NAME = r"(?<![\w.-])(?P<name>[\w.-]++)"
_QUOTED = (
    r"""(?P<prefix>[bfruBFRU]{0,2})(?P<quote>"{3}|'{3}|["'])"""
    r"(?P<value>(?>(?:\\.|(?!(?P=quote)).)*))"
)
_ASSIGNMENTS = (
    _NAME + r"""["']?\]?(?:: ?[\w.\[\] |]{1,40}?)?[ \t]*+(?:[=!:]?=|:)[ \t]*+"""
    r"(?:Secret\w{1,8}\()?" + _QUOTED,
    r"""(?:get|getenv|setdefault)\(["'](?P<name>[\w.-]++)["'], ?(?:default=)?""" + _QUOTED,
)
_COLLECTION = (
    r"(?<![\w.-])(?P<name>[\w.-]{1,200}[sS])" + r"""["']?(?:: ?[\w.\[\], |]{1,40}?)?[ \t]*+[=:]"""
    r"[ \t]*+[\[({](?P<members>[^\])}]*+)"
)
_MEMBER = r"""(?P<quote>["'])(?P<value>(?>(?:\\.|(?!(?P=quote)).)*))(?P=quote)?(?P<key>\s*:)?"""
# Without quotes, as in a prompt, a URL or YAML. The lookahead lets a value hold the next name.
_BARE_ASSIGNMENT = _NAME + r"[:=] ?(?=(?P<value>[^\s\"'`,;&()\[\]{}]{4,256}+)(?![\"'(\[]))"
_VAGUE_SECRETS = vocabulary("authorization credential credentials pass pwd secret token")
_SHORTEST_VAGUE_SECRET = 6
_LONGEST_NAME = 200  # What is longer is no name, and the caches would keep it.


def mask(text: str, private: Iterable[str] = ()) -> str:
    """The text with `*` for each character of a private value. Line ends stay.

    Mask a text before cutting it short: half of a value may not be recognised.
    """
    # A report may show one line of a value that has several.
    listed = {line.strip() for value in private for line in value.splitlines()} - {""}

    def find(view: str) -> Iterator[Found]:
        yield from find_plainly_written(view)
        yield from find_possible_secrets(view)
        for start, end in (*_listed(view, listed), *_doubtful(view), *_assigned(view)):
            yield Found(_DOUBTFUL, start, end)

    pieces: list[str] = []
    at = 0
    for start, end in sorted(found[1:] for found in find_in_any_encoding(text, find)):
        if end > at:
            start = max(start, at)
            pieces += text[at:start], re.sub(r"[^\n]", "*", text[start:end])
            at = end
    return "".join(pieces) + text[at:]


def _listed(text: str, values: Iterable[str]) -> Iterator[tuple[int, int]]:
    for value in values:
        yield from (found.span() for found in re.finditer(re.escape(value), text, re.IGNORECASE))


def _doubtful(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _DOUBTFUL_SHAPES:
        yield from (found.span(1) for found in re.finditer(pattern, text))
    yield from find_possible_phones(text)
    for word in re.finditer(_LONG_WORD, text):
        # One line of a private key. A digest has one case, and paths and names are made of words.
        in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{3,}", word[0])))
        if re.search(r"[a-z][A-Z]", word[0]) and in_words < _SHARE_IN_WORDS * len(word[0]):
            yield word.span()


def _assigned(text: str) -> Iterator[tuple[int, int]]:
    """The literals that are given to a private name."""
    for pattern in _ASSIGNMENTS:
        for found in re.finditer(pattern, text):
            if _holds_private(found["name"], found["value"]):
                start = found.start("value")
                for piece in re.finditer(r"\{[^{}\s]*\}|([^{]+|\{)", found["value"]):
                    if piece[1]:  # A template's holes are code.
                        yield start + piece.start(), start + piece.end()
    for found in re.finditer(_COLLECTION, text):
        if secret_field(found["name"][:-1]):
            members = re.compile(_MEMBER).finditer(text, *found.span("members"))
            yield from (member.span("value") for member in members if not member["key"])
    for found in re.finditer(_BARE_ASSIGNMENT, text):
        is_code = re.fullmatch(r"[A-Za-z_.]+\d?:?|\$\w+|\d{4}-\d\d-\d\d.*", found["value"])
        if not is_code and _holds_private(found["name"], found["value"]):
            yield found.span("value")


def _holds_private(name: str, value: str) -> bool:
    if len(name) > _LONGEST_NAME:
        return False
    if personal_field(name) or secret_field(name) or written_secret(name, value):
        return True
    is_plain = len(value) >= _SHORTEST_VAGUE_SECRET and "{" not in value
    return is_plain and not _VAGUE_SECRETS.isdisjoint(name_words(name)[-1:])
