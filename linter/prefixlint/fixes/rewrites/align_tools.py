"""Gives a list of tools the order that the other requests use."""

import ast

from prefixlint.fixes.fix import Edit, Fix
from prefixlint.fixes.scope import Scope
from prefixlint.fixes.syntax.brackets import Brackets, Member
from prefixlint.fixes.syntax.code import code_of, last_name
from prefixlint.fixes.syntax.entries import brackets_of
from prefixlint.fixes.syntax.lines import ahead_of, behind, closes_line, opens_line
from prefixlint.fixes.syntax.names import reads, target_of
from prefixlint.model.finding import Finding
from prefixlint.model.group import model_name
from prefixlint.model.layout import Layout
from prefixlint.model.source import Place, Span
from prefixlint.providers.tool_lists import listed_tools

_BY_POSITION = frozenset({"reverse", "sort", "insert", "pop", "remove", "index"})


def offer(finding: Finding, layout: Layout, scope: Scope) -> Fix | None:
    tools = listed_tools(layout.request.body)
    brackets = brackets_of(tools) if tools else None
    if not brackets or not finding.peer or len(brackets.members) != len(layout.tools):
        return None
    now, wanted = _order(layout), _order(finding.peer)
    spreads = any(member.span.text.startswith("*") for member in brackets.members)
    if spreads or len(set(now)) < len(now) or _is_used_by_position(brackets.span, scope):
        return None
    users = scope.users(layout, brackets.span, lambda each: [_listed(each)])
    if not users or any(_order(user) != now for user in users):
        return None
    # For another model, this order may be the one that the rest agree with.
    others = {model_name(user) for user in users} - {model_name(layout)}
    for other in scope.made_by_code if others else ():
        if model_name(other) in others and other not in users and _order(other) == now:
            return None
    edits = _permuted(brackets, [now.index(name) for name in wanted])
    return Fix("Order the tools as the other requests do", False, tuple(edits)) if edits else None


def _order(layout: Layout) -> list[str | None]:
    return [tool.name for tool in layout.tools]


def _listed(layout: Layout) -> Place | None:
    tools = listed_tools(layout.request.body)
    return tools.place if tools else None


def _is_used_by_position(span: Span, scope: Scope) -> bool:
    code = code_of(span.source)
    node = code.expression(span) if code else None
    name = last_name(target_of(code, node)) if code and node else ""
    if not (code and node and name):
        return False
    function = code.function_of(node) if isinstance(target_of(code, node), ast.Name) else None
    for file in [code] if function else scope.mentioning(name, span):
        for use in reads(function or file.tree, name):
            parent = file.parents[use]
            if isinstance(parent, ast.Subscript) or last_name(parent) in _BY_POSITION:
                return True
    return False


def _permuted(brackets: Brackets, sources: list[int]) -> list[Edit]:
    """Commas and indentation stay where they are, and comments go with their tools."""
    members = brackets.members
    if all(opens_line(each.span) and closes_line(each.with_comma) for each in members):
        above = [_comments_above(member, brackets) for member in members]
        slots = [(above[i], each.span, behind(each.with_comma)) for i, each in enumerate(members)]
    else:
        starts = [member.span.start for member in members] + [brackets.span.end]
        ends = [brackets.span.start] + [member.span.end for member in members]
        text = brackets.span.source.text
        if any("#" in text[end:start] for end, start in zip(ends, starts, strict=True)):
            return []
        return [
            Edit(member.span, members[source].span.text)
            for member, source in zip(members, sources, strict=True)
            if member is not members[source]
        ]
    return [
        Edit(old, new.text)
        for slot, source in zip(slots, sources, strict=True)
        for old, new in zip(slot, slots[source], strict=True)
        if old.text != new.text
    ]


def _comments_above(member: Member, brackets: Brackets) -> Span:
    source, index = member.span.source, brackets.members.index(member)
    opening = Span(source, brackets.span.start, brackets.span.start + 1)
    previous = brackets.members[index - 1].with_comma if index else opening
    return Span(source, behind(previous).end + 1, ahead_of(member.span).start)
