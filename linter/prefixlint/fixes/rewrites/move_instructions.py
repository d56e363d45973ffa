"""Turns `instructions` into a leading developer message with a breakpoint."""

import ast
import re
from collections.abc import Sequence

from prefixlint.fixes.blocks import new_marker, text_block, with_value
from prefixlint.fixes.fix import Edit, Fix
from prefixlint.fixes.halves import Split, boundary_in, split_entry
from prefixlint.fixes.scope import Scope, is_among, is_in_call, passes_on
from prefixlint.fixes.syntax.brackets import Brackets, json_brackets, python_brackets
from prefixlint.fixes.syntax.code import last_name
from prefixlint.fixes.syntax.cutting import cut_json
from prefixlint.fixes.syntax.entries import Entry, PythonEntry, entry_of
from prefixlint.fixes.syntax.lines import contains, opens_line
from prefixlint.fixes.syntax.names import annotation, bindings, reads
from prefixlint.fixes.syntax.spelling import Data, Written, style_of
from prefixlint.fixes.twins import twins_of
from prefixlint.model.finding import Finding
from prefixlint.model.layout import Holder, Layout, Segment, Zone
from prefixlint.model.profile import Caching
from prefixlint.model.request import STORED_TURN_KEYS
from prefixlint.model.values import Fields, Items, Lifetime, Text, Value, field, string
from prefixlint.providers.rendering import DEFINITION_ZONES
from prefixlint.providers.reuse import WORTH_REPORTING

INSTRUCTIONS, INPUT = "instructions", "input"


def offer(finding: Finding, layout: Layout, scope: Scope) -> Fix | None:
    layouts = twins_of(layout, scope) if layout.request.recorded else [layout]
    own, *others = (_edits(each, scope) for each in layouts)
    edits = tuple(edit for each in (own, *others) for edit in each)
    return Fix("Send `instructions` as a leading developer message", False, edits) if own else None


def _edits(layout: Layout, scope: Scope) -> list[Edit]:
    body = layout.request.body
    given, turns = entry_of(body, INSTRUCTIONS), entry_of(body, INPUT)
    if not given or not turns or not _can_travel(given, turns):
        return []
    for entry, key in ((given, INSTRUCTIONS), (turns, INPUT)):
        if not passes_on(entry, layout) or scope.may_be_read(entry, key, layout):
            return []
    users, others = scope.senders(layout, given, INSTRUCTIONS), scope.senders(layout, turns, INPUT)
    if not users or not others:
        return []
    users = list(dict.fromkeys((*users, *others)))
    if not all(_is_standalone(user, given, turns) for user in users):
        return []
    markers = [_marker(user) for user in users]
    marker = markers[0] if all(markers) else None
    plans = [_plan(user, given, turns, marker) for user in users]
    return plans[0] if all(plan == plans[0] for plan in plans) else []


def _is_standalone(layout: Layout, given: Entry, turns: Entry) -> bool:
    """Input is inherited along a stored conversation, so there the text would pile up."""
    request, body = layout.request, layout.request.body
    # In code, a key that is absent or None on this path has a value on another.
    inherits = any(
        body.get(key) if request.recorded else key in body.keys for key in STORED_TURN_KEYS
    )
    if not request.api.has_instructions or not request.whole or body.rest or inherits:
        return False
    pairs = ((given, INSTRUCTIONS), (turns, INPUT))
    return all(body.get(key) and is_among(entry.key, [body.keys.get(key)]) for entry, key in pairs)


def _can_travel(given: Entry, turns: Entry) -> bool:
    """Whether the expression means the same where `input` is written."""
    if given.key.source is not turns.key.source or given.has_inner_comment:
        return False
    if not (isinstance(given, PythonEntry) and isinstance(turns, PythonEntry)):
        return True
    if given.holder is turns.holder:
        return True
    code = given.code
    if code.function_of(given.node) is not code.function_of(turns.node):
        return False
    for name in (node for node in ast.walk(given.node) if isinstance(node, ast.Name)):
        found = bindings(code, name.id, name)
        is_local = bool(found) and code.function_of(found[0]) is code.function_of(turns.node)
        is_late = is_local and getattr(found[0], "lineno", 0) > turns.node.lineno
        if len(found) > 1 or is_late:
            return False
    return True


def _parts(layout: Layout) -> tuple[list[Segment], list[Segment]]:
    """The stable start of the instructions, and the rest."""
    own = [segment for segment in layout.segments if segment.block.zone is Zone.INSTRUCTIONS]
    end = next((i for i, s in enumerate(own) if s.lifetime >= Lifetime.SESSION), len(own))
    return own[:end], own[end:]


def _size(segments: Sequence[Segment]) -> int:
    return sum(segment.tokens for segment in segments if segment.hole is None)


def _marker(layout: Layout) -> dict[str, Data] | None:
    ahead = sum(segment.block.zone in DEFINITION_ZONES for segment in layout.segments)
    return new_marker(layout, ahead, _size(_parts(layout)[0]))


def _plan(layout: Layout, given: Entry, turns: Entry, marker: dict[str, Data] | None) -> list[Edit]:
    value = layout.request.body.get(INSTRUCTIONS)
    edits = given.remove()
    content: Data
    if isinstance(value, Text):
        stable, rest = _parts(layout)
        if not stable or sum(segment.tokens for segment in rest) >= WORTH_REPORTING:
            return []
        written = given.value.text
        if rest:
            if (split := _split(given, stable, rest[0])) is None:
                return []
            written, edits = split.head, [*split.edits, Edit(given.value, split.tail)]
        content = [text_block(layout.request.api, written, marker)]
    elif _are_marked_blocks(layout, value):
        blocks = Written(given.value.text)
        content = blocks if isinstance(value, Items) else [blocks]
    elif (block := _retyped(layout, value, given)) is not None:
        content = [block]
    else:
        return []
    leading = _leading(layout, turns, {"role": "developer", "content": content})
    return [*edits, *leading] if leading else []


def _split(given: Entry, stable: list[Segment], varying: Segment) -> Split | None:
    if isinstance(given, PythonEntry):
        return split_entry(given, stable[-1], varying)
    return Split(*cut_json(given.value, boundary_in("".join(each.text for each in stable))))


def _are_marked_blocks(layout: Layout, value: Value | None) -> bool:
    blocks = value.items if isinstance(value, Items) else (value,)
    typed = all(
        isinstance(block, Fields)
        and string(field(block, "type")) in layout.request.api.marked_types
        for block in blocks
    )
    is_marked = any(marker.holder is Holder.INSTRUCTIONS for marker in layout.markers)
    return typed and is_marked and layout.caching is not Caching.PREFIX


def _retyped(layout: Layout, value: Value | None, given: Entry) -> Data | None:
    """Marked text that has no type, or Chat's, as a block that Responses takes."""
    block = value.items[0] if isinstance(value, Items) and len(value.items) == 1 else value
    key = layout.request.api.marking.key if layout.request.api.marking else ""
    text, marker = entry_of(block, "text"), entry_of(block, key)
    if not (isinstance(block, Fields) and text and marker) or layout.caching is Caching.PREFIX:
        return None
    kept = text.value.text + marker.value.text
    is_all = block.entries.keys() <= {"type", "text", key} and not block.rest
    is_here = contains(given.value, text.whole) and contains(given.value, marker.whole)
    is_direct = value is not None and value.place.span() == given.value
    if not (is_all and is_here and is_direct) or given.value.text.count("#") > kept.count("#"):
        return None
    return text_block(layout.request.api, text.value.text, {key: Written(marker.value.text)})


def _leading(layout: Layout, turns: Entry, message: Data) -> list[Edit]:
    """Puts the message ahead of the input, without changing a list that is kept elsewhere."""
    if (brackets := _written_list(turns)) is not None:
        style = style_of(turns)
        if not brackets.members:
            return brackets.append(style._replace(step="").spell(message, turns.value))
        first = brackets.members[0].span
        style = style if opens_line(first) else style._replace(step="")
        return [brackets.insert(0, style.spell(message, first))]
    is_text = isinstance(layout.request.body.get(INPUT), Text)
    if isinstance(turns, PythonEntry) and (declared := annotation(turns.code, turns.node)):
        is_text = declared == "str"
        if not is_text and not re.fullmatch(r"(?i)(list|sequence)(\[.*\])?|\w+Param", declared):
            return []
    if is_text:
        question = {"role": "user", "content": Written(turns.value.text)}
        return [with_value(turns, [message, question])]
    if not isinstance(turns, PythonEntry) or _may_grow_later(turns, layout):
        return []
    return [with_value(turns, [message, Written(f"*{turns.operand()}")])]


def _written_list(turns: Entry) -> Brackets | None:
    if not isinstance(turns, PythonEntry):
        return json_brackets(turns.value) if turns.value.text.startswith("[") else None
    return python_brackets(turns.code, turns.node) if isinstance(turns.node, ast.List) else None


def _may_grow_later(turns: PythonEntry, layout: Layout) -> bool:
    """A copy made ahead of the call would miss the turns that are added after it."""
    if is_in_call(turns.key, layout):
        return False
    code = turns.code
    uses = reads(code.function_of(turns.node) or code.tree, last_name(turns.node))
    return any(code.span(use).start > turns.value.end for use in uses)
