"""Holds a layout against a body that was really sent, which is read here without the product."""

import json
import re
from itertools import groupby

from prefixlint.cli.shared import rulebook
from prefixlint.model.layout import Holder, Zone
from prefixlint.model.request import Site
from prefixlint.project.workspace import Workspace

BLOCK = "\x1e"  # Opens each block, ahead of its role.
MARK = "\x1f"  # Follows a block that has a marker.
MARKER_KEYS = {"prompt_cache_breakpoint", "cache_control"}


def layouts_of(folder):
    layouts = Workspace(rulebook()).check([folder]).layouts
    return [layout for layout in layouts if layout.request.site is Site.CALL]


def _opening(role):
    return f"{BLOCK}{'system' if role == 'developer' else role}: "


def _blocks(role, content):
    for block in [{"text": content}] if isinstance(content, str) else content or []:
        yield _opening(role) + block.get("text", "") + MARK * any(map(block.get, MARKER_KEYS))


def rendered(body, tools=True):
    """The prompt as one string, in the order that the vendors' guides give."""
    listed = [
        _opening("") + json.dumps(tool, sort_keys=True, separators=(",", ":"))
        for tool in body.get("tools", [])
        if tools
    ]
    system = list(_blocks("system", body.get("instructions") or body.get("system")))
    turns = body.get("messages") or body["input"]
    turns = [{"role": "user", "content": turns}] if isinstance(turns, str) else turns
    said = [block for turn in turns for block in _blocks(turn["role"], turn["content"])]
    trailing = "instructions" in body and body["model"].startswith("gpt-6.2")
    return "".join([*listed, *said, *system] if trailing else [*listed, *system, *said])


def _texts(segments):
    for segment in segments:
        yield f"([^{BLOCK}{MARK}]*?)" if segment.hole else re.escape(segment.text)
        if segment.hole and segment.hole.value.traits.unordered:
            return  # The members follow, in just one of their possible orders.


def pattern(layout, tools=True):
    """Matches what the layout says is sent, with a group for each value that it leaves open."""
    on_blocks = [m for m in layout.markers if m.holder not in (Holder.ROOT, Holder.TOOL)]
    marked = {layout.segments[marker.end - 1].block for marker in on_blocks}
    pieces = []
    for block, segments in groupby(layout.segments, lambda segment: segment.block):
        if block.zone in (Zone.HISTORY, Zone.UNSEEN):
            pieces.append(f"((?:{BLOCK}[^{BLOCK}]*)*?)")
        elif tools or block.zone not in (Zone.TOOLS, Zone.SCHEMA):
            pieces += [_opening(block.role), *_texts(segments), MARK * (block in marked)]
    return re.compile("".join(pieces))
