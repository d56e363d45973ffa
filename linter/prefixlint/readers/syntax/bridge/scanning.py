"""Finds the strings, brackets and line ends of Python text of any version, valid or not.

The host's `tokenize` cannot: before 3.12 it does not look inside f-strings, and it stops at errors.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from prefixlint.model.patterns import regex
from prefixlint.readers.syntax.offsets import match_end


class Kind(Enum):
    CODE = auto()  # Names, numbers, operators and spaces.
    STRING = auto()  # A plain string, or the opening quote of an f-string.
    OPEN = auto()
    CLOSE = auto()
    FIELD_OPEN = auto()
    FIELD_CLOSE = auto()
    LINE_END = auto()  # Of a logical line.


class _Text(NamedTuple):
    """An open f-string, or an open format spec in one."""

    quote: str
    raw: bool
    is_spec: bool = False


_FIELD = "field"
_BRACKET = "bracket"
_CODE = regex(r"""[^'"#()\[\]{}:\n\\]+|'''|\"\"\"|\#[^\n]*|\\\n|.""", re.DOTALL)
_FORMAT_PREFIX = regex(r"(?<!\w)(?:r?[ft]|[ft]r)\Z", re.IGNORECASE)
_NEW_STATEMENT = regex(r"(?![\s#]|\Z|(?:elif|else|except|finally)\b)")


def scan(text: str, at: int = 0) -> Iterator[tuple[Kind, int, int]]:
    """Each token's kind, start and end. Comments and the text of f-strings are left out."""
    inside: list[_Text | str] = []
    while at < len(text):
        start = at
        innermost = inside[-1] if inside else None
        if isinstance(innermost, _Text):
            at, kind = _past_text(text, at, innermost, inside)
            if kind:
                yield kind, at - 1, at
            continue
        at = match_end(_CODE, text, at)
        first = text[start]
        if first in "'\"":
            quote = text[start:at]
            if prefix := _FORMAT_PREFIX.search(text, max(start - 2, 0), start):
                inside.append(_Text(quote, "r" in prefix[0].lower()))
            else:
                at = match_end(_plain_string(quote), text, at)
            yield Kind.STRING, start, at
        elif first in "([{":
            inside.append(_BRACKET)
            yield Kind.OPEN, start, at
        elif first in ")]}":
            closed = inside.pop() if inside else None
            yield Kind.FIELD_CLOSE if closed is _FIELD else Kind.CLOSE, start, at
        elif first == ":" and innermost is _FIELD and isinstance(string := inside[-2], _Text):
            inside.append(string._replace(is_spec=True))
        elif first == "\n" and not inside:
            yield Kind.LINE_END, start, at
        elif first not in "#\\\n":
            yield Kind.CODE, start, at


def _past_text(
    text: str, at: int, top: _Text, inside: list[_Text | str]
) -> tuple[int, Kind | None]:
    """Steps over an f-string's literal text and whatever ends it, and updates `inside`."""
    at = match_end(_formatted_text(top), text, at)
    if text.startswith("{", at):
        inside.append(_FIELD)
        return at + 1, Kind.FIELD_OPEN
    inside.pop()
    if not top.is_spec:
        return at + (len(top.quote) if text.startswith(top.quote, at) else 0), None
    inside.pop()
    return (at + 1, Kind.FIELD_CLOSE) if text.startswith("}", at) else (at, None)


def _ordinary(quote: str, special: str) -> str:
    """A pattern for text that neither ends a string nor is `special`."""
    mark = quote[0]
    if len(quote) == 1:
        return rf"[^{mark}{special}\n]++"
    return rf"[^{mark}{special}]++|{mark}(?!{mark}{mark})"


@cache
def _plain_string(quote: str) -> re.Pattern[str]:
    ordinary = _ordinary(quote, r"\\")
    return re.compile(rf"(?>(?:{ordinary}|\\.)*)(?:{quote})?", re.DOTALL)


@cache
def _formatted_text(text: _Text) -> re.Pattern[str]:
    ordinary = _ordinary(text.quote, r"\\{}")
    named = "" if text.raw else r"\\N\{[\w -]*+\}|"
    braces = r"\n" if text.is_spec else r"\{\{|\}"
    return re.compile(rf"(?>(?:{ordinary}|{named}\\[^{{}}]?|{braces})*)")


def line_end(text: str, at: int) -> int:
    """The offset just past the logical line that starts at `at`."""
    return next((end for kind, _, end in scan(text, at) if kind is Kind.LINE_END), len(text))


def top_level_statements(text: str) -> Iterator[tuple[int, int]]:
    """Cuts a module into runs of whole lines, each of which parses alone if the module does."""
    start = 0
    decorated = text.startswith("@")
    for kind, _, end in scan(text):
        if kind is Kind.LINE_END and _NEW_STATEMENT.match(text, end):
            if not decorated:
                yield start, end
                start = end
            decorated = text.startswith("@", end)
    yield start, len(text)
