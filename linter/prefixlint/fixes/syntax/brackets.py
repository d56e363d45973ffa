"""The members between a pair of brackets, in Python or JSON, and their commas."""

import ast
import re
from collections.abc import Sequence
from typing import NamedTuple

from prefixlint.fixes.fix import Edit, after, before
from prefixlint.fixes.syntax.code import Code, Placed
from prefixlint.fixes.syntax.lines import (
    behind,
    closes_line,
    deletion,
    indentation,
    opens_line,
    skip_layout,
)
from prefixlint.model.source import Span
from prefixlint.readers.syntax.json_places import each_member


class Member(NamedTuple):
    span: Span  # From the key to the value, parentheses included.
    comma: Span | None

    @property
    def with_comma(self) -> Span:
        return Span(self.span.source, self.span.start, (self.comma or self.span).end)


class Brackets(NamedTuple):
    span: Span
    members: Sequence[Member]

    def remove(self, index: int) -> list[Edit]:
        span, comma = member = self.members[index]
        if comma:
            adjacent = not _between(span, comma).text.strip()
            return [deletion(member.with_comma)] if adjacent else [deletion(span), Edit(comma, "")]
        previous = self.members[index - 1].comma if index else None
        if previous is None:
            return [deletion(span)]
        if _between(previous, span).text.strip() or (opens_line(span) and closes_line(span)):
            return [Edit(previous, ""), deletion(span)]
        return [Edit(Span(span.source, previous.start, span.end), "")]

    def insert(self, index: int, text: str) -> Edit:
        span = self.members[index].span
        space = f"\n{indentation(span)}" if opens_line(span) else self._space
        return before(span, f"{text},{space}")

    def append(self, text: str) -> list[Edit]:
        if not self.members:
            return [after(Span(self.span.source, self.span.start, self.span.start + 1), text)]
        span, comma = last = self.members[-1]
        if not (opens_line(span) and closes_line(last.with_comma)):
            return [after(span, f",{self._space}{text}")]
        line = after(behind(last.with_comma), f"\n{indentation(span)}{text}{',' if comma else ''}")
        return [line] if comma else [after(span, ","), line]

    @property
    def _space(self) -> str:
        return "" if is_compact(self.span) else " "


def is_compact(span: Span) -> bool:
    """Whether the first key in sight has no space after its colon."""
    opening = span.source.text[span.start : span.start + 80]
    return re.match(r'[\[{]*"[\w-]*":\S', opening) is not None


def _between(one: Span, other: Span) -> Span:
    return Span(one.source, one.end, other.start)


def python_brackets(
    code: Code, node: ast.Call | ast.Dict | ast.List | ast.Tuple
) -> Brackets | None:
    whole, text = code.span(node), code.source.text
    start = whole.start
    if isinstance(node, ast.Call):
        start = past_parentheses(text, code.span(node.func).end)
        start = skip_layout(text, start)
        arguments: list[Placed] = [*node.args, *node.keywords]
        ends = sorted(code.span(argument).end for argument in arguments)
    else:
        values = node.values if isinstance(node, ast.Dict) else node.elts
        ends = [code.span(value).end for value in values]
    is_bare = isinstance(node, ast.Tuple) and any(
        code.span(element).start == start for element in node.elts
    )
    if is_bare or text[start] not in "([{" or code.in_string(node):
        return None
    span = Span(code.source, start, whole.end)
    members, at = [], start + 1
    for end in ends:
        member = _member(span, at, past_parentheses(text, end, whole.end - 1))
        members.append(member)
        at = member.with_comma.end
    return Brackets(span, members)


def past_parentheses(text: str, at: int, limit: int | None = None) -> int:
    """`ast` ends an expression ahead of the parentheses that close around it."""
    limit = len(text) if limit is None else limit
    while (following := skip_layout(text, at)) < limit and text[following] == ")":
        at = following + 1
    return at


def json_brackets(span: Span) -> Brackets:
    found = each_member(span.source, span.start)
    return Brackets(span, [_member(span, key.start, value.end) for _, (key, value) in found])


def _member(brackets: Span, start: int, end: int) -> Member:
    source = brackets.source
    following = skip_layout(source.text, end)
    comma = Span(source, following, following + 1) if source.text[following] == "," else None
    return Member(Span(source, skip_layout(source.text, start), end), comma)
