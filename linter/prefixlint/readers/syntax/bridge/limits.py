"""Keeps from libcst what would overflow its stack, which ends the process."""

from dataclasses import dataclass

from prefixlint.model.patterns import regex
from prefixlint.model.source import Span, UnreadableError
from prefixlint.readers.syntax.bridge.scanning import Kind, scan

MAX_STATEMENT_LENGTH = 2_000_000  # Characters in one top-level statement, such as a class.
MAX_BRACKET_DEPTH = 200  # CPython's own limit.
MAX_CHAIN = 3_000  # Operators, calls, adjacent strings or `elif`s that build on one another.

# Whatever puts the tree one level deeper. The last three do so across commas, or lines.
_LINK = regex(r",|[-+*/%@&|^~<>.]|\b(?:and|or|not|else|await|yield|lambda|for|elif)\b")


@dataclass
class UnclosedBracketError(Exception):
    """No version of Python reads this, so libcst need not be asked."""

    bracket: Span
    line_start: int

    def plain(self) -> UnreadableError:
        return UnreadableError(f"'{self.bracket.text}' was never closed", self.bracket)


@dataclass(slots=True)
class _Level:
    """A logical line, or an open bracket in it. The counts include the levels around it."""

    start: int
    base: int = 0
    chain: int = 0
    longest: int = 0

    def link(self) -> None:
        self.chain += 1
        self.longest = max(self.longest, self.chain)


def check_limits(statement: Span) -> None:
    """Raises if an upper bound on the depth of the statement's tree is past the limits."""
    text = statement.text

    def at(offset: int) -> Span:
        return Span(statement.source, statement.start + offset, statement.start + offset + 1)

    if len(text) > MAX_STATEMENT_LENGTH:
        size = f"over {MAX_STATEMENT_LENGTH:,} characters long"
        raise UnreadableError(
            f"this statement is invalid or has newer syntax, and is {size}", at(0)
        )
    levels, elifs = [_Level(0)], 0
    for kind, start, end in [*scan(text), (Kind.LINE_END, len(text), len(text))]:
        level = levels[-1]
        if kind is Kind.CODE:
            elifs += _count_links(level, _LINK.findall(text, start, end))
        elif kind is Kind.STRING:
            level.link()
        elif kind in (Kind.OPEN, Kind.FIELD_OPEN):
            level.link()
            levels.append(_Level(start, level.chain, level.chain, level.chain))
            if len(levels) - 1 > MAX_BRACKET_DEPTH:
                cause = f"brackets are nested more than {MAX_BRACKET_DEPTH} deep"
                raise UnreadableError(cause, at(start))
        elif kind is Kind.LINE_END:
            if len(levels) > 1:
                raise UnclosedBracketError(at(level.start), statement.start + levels[0].start)
            if level.longest + elifs > MAX_CHAIN:
                cause = f"this statement chains more than {MAX_CHAIN:,} operations"
                raise UnreadableError(cause, at(level.start))
            levels = [_Level(end)]
        elif len(levels) > 1:
            levels.pop()
            levels[-1].chain = level.longest
            levels[-1].longest = max(levels[-1].longest, level.longest)


def _count_links(level: _Level, links: list[str]) -> int:
    """Adds the links to the level, and returns how many were `elif`."""
    for link in links:
        if link == ",":
            level.chain = level.base
        else:
            level.base += link in ("lambda", "for")
            level.link()
    return links.count("elif")
