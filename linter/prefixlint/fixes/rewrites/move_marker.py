"""Moves a marker from a message onto the message's last block."""

import ast
from collections.abc import Iterator

from prefixlint.fixes.blocks import (
    takes_marked_text,
    text_block,
    text_type,
    with_members,
    with_value,
)
from prefixlint.fixes.fix import Edit, Fix
from prefixlint.fixes.scope import Scope, code_of_request, is_in_call
from prefixlint.fixes.syntax.code import is_plain, last_name
from prefixlint.fixes.syntax.entries import Entry, PythonEntry, entry_of
from prefixlint.fixes.syntax.lines import contains
from prefixlint.fixes.syntax.names import annotation, looks_up
from prefixlint.fixes.syntax.spelling import Data, Written, style_of
from prefixlint.model.finding import Finding
from prefixlint.model.layout import Holder, Layout, Marker, Verdict
from prefixlint.model.request import Api
from prefixlint.model.source import Span
from prefixlint.model.values import Fields, Items, Text, Unknown, Value, field, string
from prefixlint.providers.markers import judge

_TEXT, _BLOCKS = "text", "blocks"


def offer(finding: Finding, layout: Layout, scope: Scope) -> Fix | None:
    marker = next(_markers_at(layout, finding.span), None)
    entry = entry_of(marker.on, marker.key) if marker else None
    content = entry_of(marker.on, "content") if marker else None
    users = scope.users(layout, finding.span, lambda each: (m.place for m in each.markers))
    if not (marker and entry and content and users):
        return None
    shapes = {
        (_shape(user, each, content), text_type(user.request.api))
        for user in users
        for each in _markers_at(user, finding.span)
    }
    shape, _ = shapes.pop()
    if shapes or shape is None:
        return None
    api = layout.request.api
    if isinstance(entry, PythonEntry) and isinstance(entry.holder, ast.Assign):
        edits = _assigning(entry, content, marker, api, shape)
    elif entry.brackets and content.brackets and entry.brackets.span == content.brackets.span:
        edits = _moving(entry, content, marker, api, shape)
    else:
        return None
    if not edits:
        return None
    # Code that reads the message expects its marker, or a string, where they were.
    is_read = scope.may_be_read(entry, marker.key, layout) or (
        not is_in_call(entry.key, layout)
        and any(looks_up(code, "content") for code in code_of_request(entry.key, layout))
    )
    return Fix("Move the marker onto the last block", not is_read, tuple(edits))


def _markers_at(layout: Layout, span: Span) -> Iterator[Marker]:
    return (marker for marker in layout.markers if marker.place.span() == span)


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
    if isinstance(entry, PythonEntry) and isinstance(entry.holder, ast.Call):
        maker = last_name(entry.holder)
        if maker != "dict" and not maker.endswith("Param"):  # The SDKs' typed dicts.
            return []
    if "#" in entry.whole.text.removesuffix(entry.value.text):
        return []
    moved: dict[str, Data] = {marker.key: Written(_moved_text(entry))}
    if shape == _TEXT:
        return [with_value(content, [text_block(api, content.value.text, moved)]), *entry.remove()]
    marked = _marking(content, field(marker.on, "content"), moved)
    return [*marked, *entry.remove()] if marked else []


def _moved_text(entry: Entry) -> str:
    """A marker holds only short words, so its JSON can lose the indentation that no longer fits."""
    text = entry.value.text
    if isinstance(entry, PythonEntry) or "\n" not in text:
        return text
    lines = [line.strip() for line in text.split("\n")]
    return "".join(line + " " * line.endswith(",") for line in lines)


def _marking(content: Entry, blocks: Value | None, moved: dict[str, Data]) -> list[Edit]:
    """A block that is written elsewhere may be shared, so it is copied."""
    last = _last_block(blocks)
    kind = entry_of(last, "type")
    if not isinstance(content, PythonEntry):
        return with_members(kind, moved) if kind else []
    code, node = content.code, content.node
    if not isinstance(node, ast.List):
        return [with_value(content, _with_last(content.operand(), moved))] if is_plain(node) else []
    is_whole = isinstance(blocks, Items) and len(blocks.items) == len(node.elts)
    if not node.elts or isinstance(node.elts[-1], ast.Starred) or not is_whole:
        return []
    element, written = node.elts[-1], code.span(node.elts[-1])
    if isinstance(kind, PythonEntry) and kind.holder is element:
        return with_members(kind, moved)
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
