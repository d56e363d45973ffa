"""Marks the end of a message's stable text, and splits the message there if more follows."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from prefixlint.fixes.blocks import (
    is_mapping,
    new_marker,
    takes_marked_text,
    text_block,
    with_marker,
    with_value,
)
from prefixlint.fixes.fix import Edit, Fix
from prefixlint.fixes.halves import SLACK, Split, boundary_in, split_entry
from prefixlint.fixes.scope import Scope, key_places, passes_on
from prefixlint.fixes.syntax.cutting import cut_json
from prefixlint.fixes.syntax.entries import Entry, PythonEntry, brackets_of, entry_of
from prefixlint.fixes.syntax.lines import contains, opens_line
from prefixlint.fixes.syntax.spelling import Data, style_of
from prefixlint.model.finding import Finding, Severity
from prefixlint.model.group import model_name
from prefixlint.model.layout import Block, Layout, Segment, Zone
from prefixlint.model.values import Fields, Items, Text, Value, field, string
from prefixlint.providers.reuse import stable_end
from prefixlint.providers.transcript import common_start

_TEXT_KEYS = ("content", "system", "input")


class _Spot(NamedTuple):
    """Where the stable text of one request ends."""

    layout: Layout
    end: int
    holder: Fields  # The body, a message or a block.
    key: str
    blocks: Value | None  # The list that the holder is in, if it is a block.

    @property
    def block(self) -> Block:
        return self.layout.segments[self.end - 1].block

    @property
    def varying(self) -> Segment | None:
        following = self.layout.segments[self.end : self.end + 1]
        return following[0] if following and following[0].block is self.block else None

    @property
    def stable_text(self) -> str:
        return "".join(s.text for s in self.layout.segments[: self.end] if s.block is self.block)

    @property
    def opening(self) -> list[str]:
        """The text of the blocks ahead."""
        return [s.text for s in self.layout.segments[: self.end] if s.block is not self.block]


def offer(finding: Finding, layout: Layout, scope: Scope) -> Fix | None:
    spot = _spot(layout) if finding.severity is Severity.WARNING else None
    if spot is None:
        return None
    edits = _in_fixtures(spot, scope) if layout.request.recorded else _in_code(spot, scope)
    title = "Mark the stable text"
    if spot.varying:
        title = "Split the text after its stable part, and mark that part"
    return Fix(title, False, tuple(edits)) if edits else None


def _spot(layout: Layout) -> _Spot | None:
    end = stable_end(layout)
    if not end or layout.has_history or any(marker.end >= end for marker in layout.markers):
        return None
    block, api = layout.segments[end - 1].block, layout.request.api
    is_system = block.zone is Zone.INSTRUCTIONS and not api.has_items
    if not (is_system or block.zone is Zone.MESSAGE) or not takes_marked_text(api, block.role):
        return None
    values: list[Value | None] = [layout.request.body]
    for step in block.path:
        value = values[-1]
        if isinstance(step, str):
            values.append(field(value, step))
        else:
            values.append(value.items[step] if isinstance(value, Items) else None)
    holder, value, key = values[-2], values[-1], block.path[-1]
    if isinstance(value, Text) and isinstance(holder, Fields) and key in _TEXT_KEYS:
        return _Spot(layout, end, holder, str(key), None)
    if isinstance(value, Fields) and string(value.get("type")) == api.text_type:
        return _Spot(layout, end, value, "text", holder)
    return None


def _in_code(spot: _Spot, scope: Scope) -> list[Edit]:
    entry = entry_of(spot.holder, spot.key)
    if not isinstance(entry, PythonEntry):
        return []
    is_top_level = spot.holder is spot.layout.request.body
    if not (passes_on(entry, spot.layout) if is_top_level else is_mapping(entry)):
        return []
    users = scope.users(
        spot.layout, entry.key, lambda each: key_places(each.request.body, spot.key)
    )
    plans = []
    for user in users or ():
        own = _spot(user)
        written = entry_of(own.holder, own.key) if own else None
        if not (own and written and written.key == entry.key):
            return []
        stable, varying = user.segments[own.end - 1], own.varying
        split = split_entry(entry, stable, varying) if varying else None
        plans.append(_edits(own, entry, split) if split or not varying else [])
    return plans[0] if plans and all(plan == plans[0] for plan in plans) else []


def _kin(spot: _Spot) -> Hashable:
    layout = spot.layout
    return layout.request.place.source.path.parent, model_name(layout), *spot.opening


def _fixtures_by_kin(layouts: Sequence[Layout]) -> dict[Hashable, list[tuple[_Spot, str]]]:
    found: dict[Hashable, list[tuple[_Spot, str]]] = {}
    for spot in filter(None, (_spot(layout) for layout in layouts if layout.request.recorded)):
        found.setdefault(_kin(spot), []).append((spot, spot.stable_text))
    return found


def _in_fixtures(spot: _Spot, scope: Scope) -> list[Edit]:
    """Siblings have one finding among them, and share a cache only if all are cut alike."""
    core = spot.stable_text[:-SLACK] or spot.stable_text[:1]
    kin = scope.once(_fixtures_by_kin).get(_kin(spot), [])
    spots = [each for each, text in kin if text.startswith(core)]
    shared = common_start([each.stable_text for each in spots])
    if any(each.varying for each in spots):
        shared = shared[: boundary_in(shared)]
    edits = []
    for each in spots:
        entry, whole = entry_of(each.holder, each.key), string(each.holder.get(each.key)) or ""
        if entry and shared.strip():
            is_cut = whole[len(shared) :].strip()
            split = Split(*cut_json(entry.value, len(shared))) if is_cut else None
            edits += _edits(each, entry, split)
    return edits


def _edits(spot: _Spot, entry: Entry, split: Split | None) -> list[Edit]:
    api, marker = spot.layout.request.api, new_marker(spot.layout, spot.end)
    if marker is None:
        return []
    if spot.blocks is not None:
        if split:
            return _split_block(spot, entry, split, text_block(api, split.head, marker))
        return with_marker(entry, marker) if entry.brackets else []
    content: Data = [text_block(api, entry.value.text, marker)]
    if split:
        content = [text_block(api, split.head, marker), text_block(api, split.tail)]
    if spot.key == "input":
        content = [{"role": "user", "content": content}]
    return [*(split.edits if split else ()), with_value(entry, content)]


def _split_block(spot: _Spot, entry: Entry, split: Split, head: Data) -> list[Edit]:
    brackets = brackets_of(spot.blocks) if isinstance(spot.blocks, Items) else None
    for index, member in enumerate(brackets.members if brackets else ()):
        is_own = entry.brackets and entry.brackets.span.end == member.span.end
        if brackets and is_own and contains(member.span, entry.key):
            style = style_of(entry)
            style = style if opens_line(member.span) else style._replace(step="")
            inserted = brackets.insert(index, style.spell(head, member.span))
            return [*split.edits, inserted, Edit(entry.value, split.tail)]
    return []
