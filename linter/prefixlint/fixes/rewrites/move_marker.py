"""Moves a marker from a message onto the message's last block."""

import ast

from prefixlint.fixes.blocks import (
    is_mapping,
    moved_marker,
    takes_marked_text,
    text_block,
    with_marker,
    with_value,
)
from prefixlint.fixes.fix import Edit, Fix
from prefixlint.fixes.scope import Scope, code_of_request, is_among, is_in_call, key_places
from prefixlint.fixes.syntax.brackets import Brackets
from prefixlint.fixes.syntax.code import is_plain
from prefixlint.fixes.syntax.entries import Entry, PythonEntry, entry_of
from prefixlint.fixes.syntax.lines import contains
from prefixlint.fixes.syntax.names import annotation, looks_up
from prefixlint.fixes.syntax.spelling import Data, Written, style_of
from prefixlint.model.finding import Finding
from prefixlint.model.layout import Holder, Layout, Marker, Verdict
from prefixlint.model.request import Api
from prefixlint.model.values import Fields, Items, Text, Unknown, Value, field, string
from prefixlint.providers.markers import judge, text_type

_TEXT, _BLOCKS = "text", "blocks"


def offer(finding: Finding, layout: Layout, scope: Scope) -> Fix | None:
    marker = next((each for each in layout.markers if each.place.span() == finding.span), None)
    entry = entry_of(marker.on, marker.key) if marker else None
    content = entry_of(marker.on, "content") if marker else None
    if not (marker and entry and content):
        return None
    is_assigned = entry.brackets is None
    if is_assigned:
        users = scope.users(layout, entry.key, lambda each: (m.place for m in each.markers))
    else:
        users = scope.users(layout, content.key, lambda u: key_places(u.request.body, "content"))
    shapes = {shape for user in users or () for shape in _shapes(user, entry, content)}
    if len(shapes) != 1 or (shape := shapes.pop()[0]) is None:
        return None
    if isinstance(entry, PythonEntry) and is_assigned:
        edits = _assigning(entry, content, marker, layout.request.api, shape)
    else:
        edits = _moving(entry, content, marker, layout.request.api, shape)
    if not edits:
        return None
    # Code that reads the message expects its marker, or a string, where they were.
    is_read = not is_in_call(content.key, layout) and (
        scope.may_be_read(content, marker.key, layout)
        or any(looks_up(code, "content") for code in code_of_request(content.key, layout))
    )
    return Fix("Move the marker onto the last block", not is_read, tuple(edits))


def _shapes(layout: Layout, entry: Entry, content: Entry) -> list[tuple[str | None, str]]:
    """One for each time that the request has the message. They must agree for one edit to fit."""
    found = [
        (_shape(layout, marker, content), text_type(layout.request.api))
        for marker in layout.markers
        if is_among(entry.key, [marker.place])
        and isinstance(marker.on, Fields)
        and (entry.brackets is None or is_among(content.key, [marker.on.keys.get("content")]))
    ]
    return found or [(None, "")]


def _shape(layout: Layout, marker: Marker, written: Entry) -> str | None:
    """Whether the content is text or blocks, if the marker is welcome at its end."""
    if marker.holder is not Holder.MESSAGE or marker.verdict is not Verdict.REFUSED:
        return None
    content = field(marker.on, "content")
    declared = annotation(written.code, written.node) if isinstance(written, PythonEntry) else None
    if isinstance(content, Text) or (isinstance(content, Unknown) and declared == "str"):
        welcome = takes_marked_text(layout.request.api, marker.role) and string(content) != ""
        return _TEXT if welcome else None
    last = _last_block(content)
    if last is None or last.rest or marker.key in last.entries or not string(last.get("type")):
        return None
    verdict = judge(layout.request, marker.key, Holder.BLOCK, last, marker.role)
    return _BLOCKS if verdict is Verdict.ACCEPTED else None


def _last_block(content: Value | None) -> Fields | None:
    last = content.items[-1] if isinstance(content, Items) and content.items else None
    return last if isinstance(last, Fields) else None


def _moving(entry: Entry, content: Entry, marker: Marker, api: Api, shape: str) -> list[Edit]:
    if not content.brackets or not is_mapping(content):
        return []
    moved: dict[str, Data]
    if entry.brackets and entry.brackets.span == content.brackets.span:
        if entry.has_inner_comment:
            return []
        moved, removal = {marker.key: moved_marker(entry)}, entry.remove()
    elif (index := _spread_of_marker(entry, content.brackets, marker)) is not None:
        moved = {Written(content.brackets.members[index].span.text): ""}
        removal = content.brackets.remove(index)
    else:
        return []
    if shape == _TEXT:
        return [with_value(content, [text_block(api, content.value.text, moved)]), *removal]
    marked = _marking(content, field(marker.on, "content"), moved)
    return [*marked, *removal] if marked else []


def _spread_of_marker(entry: Entry, message: Brackets, marker: Marker) -> int | None:
    """The index of a `**MARK` that brings the message its marker and nothing else."""
    assert isinstance(marker.on, Fields)
    spreads = [i for i, member in enumerate(message.members) if member.span.text.startswith("**")]
    others = (place.span() for key, place in marker.on.keys.items() if key != marker.key)
    is_alone = not marker.on.rest and all(contains(message.span, key) for key in others)
    is_only_entry = entry.brackets is not None and len(entry.brackets.members) == 1
    return spreads[0] if len(spreads) == 1 and is_alone and is_only_entry else None


def _marking(content: Entry, blocks: Value | None, moved: dict[str, Data]) -> list[Edit]:
    """A block that is written elsewhere may be shared, so it is copied."""
    last = _last_block(blocks)
    kind = entry_of(last, "type")
    if not isinstance(content, PythonEntry):
        return with_marker(kind, moved) if kind else []
    code, node = content.code, content.node
    if not isinstance(node, ast.List):
        return [with_value(content, _with_last(content.operand(), moved))] if is_plain(node) else []
    is_whole = isinstance(blocks, Items) and len(blocks.items) == len(node.elts)
    if not node.elts or isinstance(node.elts[-1], ast.Starred) or not is_whole:
        return []
    element, written = node.elts[-1], code.span(node.elts[-1])
    if isinstance(kind, PythonEntry) and kind.holder is element:
        return with_marker(kind, moved)
    if not (is_plain(element) or isinstance(element, ast.Call | ast.Dict)):
        return []
    copy = {Written(f"**{written.text}"): "", **moved}
    return [Edit(written, style_of(content).spell(copy, written))]


def _with_last(blocks: str, moved: dict[str, Data]) -> Data:
    return [Written(f"*{blocks}[:-1]"), {Written(f"**{blocks}[-1]"): "", **moved}]


def _assigning(
    entry: PythonEntry, content: Entry, marker: Marker, api: Api, shape: str
) -> list[Edit]:
    """`message[key] = marker`, for a message that is new each time that the statement runs."""
    code, statement = entry.code, entry.holder
    assert isinstance(statement, ast.Assign)
    target = statement.targets[0]
    if not (isinstance(content, PythonEntry) and content.code is code):
        return []
    if not (isinstance(target, ast.Subscript) and is_plain(target.value)):
        return []
    loops = (outer for outer in code.around(statement) if isinstance(outer, ast.For | ast.While))
    is_new = code.function_of(content.node) is code.function_of(statement) and all(
        contains(code.span(loop), content.key) for loop in loops
    )
    if not is_new:
        return []
    quote = style_of(entry).quote
    key = f"{quote}content{quote}"
    old = f"{code.span(target.value).text}[{key}]"
    moved: dict[str, Data] = {marker.key: Written(entry.value.text)}
    blocks = [text_block(api, old, moved)] if shape == _TEXT else _with_last(old, moved)
    return [Edit(entry.key, key), with_value(entry, blocks)]
