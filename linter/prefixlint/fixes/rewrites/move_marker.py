"""Moves a marker from a message onto the message's last block."""

import ast

from prefixlint.fixes.blocks import (
    is_mapping,
    takes_marked_text,
    text_block,
    with_marker,
    with_value,
)
from prefixlint.fixes.fix import Edit, Fix
from prefixlint.fixes.proofs.flow import Flow, sdk_calls
from prefixlint.fixes.proofs.keys import values_given
from prefixlint.fixes.proofs.strings import is_string
from prefixlint.fixes.proofs.variables import variable
from prefixlint.fixes.scope import Scope, is_among, key_places
from prefixlint.fixes.syntax.brackets import Brackets
from prefixlint.fixes.syntax.code import is_plain
from prefixlint.fixes.syntax.entries import Entry, PythonEntry, entry_of
from prefixlint.fixes.syntax.lines import contains
from prefixlint.fixes.syntax.names import annotation, bindings, target_of
from prefixlint.fixes.syntax.spelling import Data, Written, style_of
from prefixlint.model.finding import Finding
from prefixlint.model.layout import Holder, Layout, Marker, Verdict
from prefixlint.model.request import Api
from prefixlint.model.values import Fields, Items, Text, Unknown, Value, field, string
from prefixlint.providers.markers import judge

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
    if isinstance(entry, PythonEntry) and isinstance(content, PythonEntry):
        safe = _is_proven(entry, content, users or [], scope)
    else:
        safe = not scope.is_loaded(content.key)
    return Fix("Move the marker onto the last block", safe, tuple(edits))


def _is_proven(entry: PythonEntry, content: PythonEntry, users: list[Layout], scope: Scope) -> bool:
    """Code that reads the message expects its marker, or a string, where they were."""
    code, message = content.code, content.holder
    flow = Flow(code, scope, sdk_calls(code, users))
    if isinstance(message, ast.Assign) or not flow.is_confined(message) or not flow.calls:
        return False
    own: set[ast.AST] = {message}
    match target_of(code, message), entry.holder:
        case ast.Name() as name, holder if found := variable(code, name, scope):
            changes = {code.parents[code.parents[use]] for use in found.uses} & flow.writers
            own |= {each for each in changes if _changes(each, name.id)}
            if holder is not message and found.values != [message]:
                return False
    # The content is what is written here, on every path.
    contents = list(values_given(flow, "content", own))
    return entry.holder in own and contents == [content.node] and _has_one_shape(content, scope)


def _changes(writer: ast.AST, name: str) -> bool:
    match writer:
        case ast.Assign(targets=[ast.Subscript(value=ast.Name(id=changed))]):
            return changed == name
        case ast.Call(func=ast.Attribute(value=ast.Name(id=changed))):
            return changed == name
    return False


def _has_one_shape(content: PythonEntry, scope: Scope) -> bool:
    """One caller's content may be a string, and another's a list of blocks."""
    code, node = content.code, content.node
    if isinstance(node, ast.List):
        return isinstance(node.elts[-1], ast.Dict)
    # An import is the same for every caller, and the API refuses the message as it stands.
    found = bindings(code, node.id, node) if isinstance(node, ast.Name) else []
    is_imported = len(found) == 1 and isinstance(found[0], ast.alias)
    return is_imported or is_string(code, node, scope)


def _shapes(layout: Layout, entry: Entry, content: Entry) -> list[tuple[str | None, str]]:
    """One for each time that the request has the message. They must agree for one edit to fit."""
    found = [
        (_shape(layout, marker, content), layout.request.api.text_type)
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
        moved, removal = {marker.key: Written(entry.value.text)}, entry.remove()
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
