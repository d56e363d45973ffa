"""Patterns for how Python is written. They answer simple questions at a tenth of a parse's cost."""

import re

from prefixlint.model.patterns import regex

_MAX_BRACKETS = 6  # Within one another.


def any_number(pattern: str) -> str:
    return f"(?>(?:{pattern})*)"


def _quoted(mark: str) -> str:
    long, short = rf"[^{mark}\\]*+", rf"[^{mark}\\\n]*+"
    in_long = any_number(rf"(?:\\.|{mark}(?!{mark}{mark})){long}")
    in_short = any_number(rf"\\.{short}")
    return f"{mark}(?:{mark * 2}{long}{in_long}{mark * 3}|(?!{mark * 2}){short}{in_short}{mark})"


STRING = _quoted('"') + "|" + _quoted("'")
_FIELD = regex(r"\{[^{}]*")
_PROSE = regex(rf"""(?s){STRING}|#[^\n]*+|"[^\n]*+|'[^\n]*+""")


def up_to(stops: str, nested: str = "") -> str:
    """Code as far as one of the characters, outside strings, comments and what is `nested`."""
    plain = rf"""[^{stops}"'#\\]*+"""
    return plain + any_number(rf"(?:{STRING}|#[^\n]*+|\\.{nested}){plain}")


def outside_brackets(stops: str, depth: int = _MAX_BRACKETS) -> str:
    """Code as far as one of the characters, or as far as a bracket that is not its own."""
    nested = rf"|[(\[{{]{outside_brackets('', depth - 1)}[)\]}}]" if depth else ""
    return up_to(stops + r"()\[\]{}", nested)


_LOGICAL_LINE = outside_brackets(r"\n") + r"\n"
_STATEMENT = regex(rf"(?s)\s*+(?:(?:#[^\n]*+|{STRING})\n|({_LOGICAL_LINE}|.+))")


def statements_in(code: str) -> list[str]:
    """Each statement, or head of a block. Where brackets do not pair up, all the rest is one."""
    return list(filter(None, _STATEMENT.findall(code + "\n")))


def without_prose(code: str) -> str:
    """Without its comments and strings, but for those that may have fields."""
    return _PROSE.sub(_unless_prose, code)


def _unless_prose(found: re.Match[str]) -> str:
    text = found[0]
    return text if text[0] != "#" and "{" in text else ""


def without_text(code: str) -> str:
    """Without its comments, and with only the fields of its strings."""
    return _PROSE.sub(lambda found: "".join(_FIELD.findall(found[0])), code)
