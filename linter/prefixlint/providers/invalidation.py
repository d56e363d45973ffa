"""What a cached prefix depends on besides its text, and what a vendor adds to that text.

Checked on 2026-12-31, in the vendors' prompt caching guides and OpenAI's diagnostics page.
"""

from collections.abc import Iterator
from typing import NamedTuple

from prefixlint.model.layout import JsonPath, Layout, Zone
from prefixlint.model.profile import Profile
from prefixlint.model.values import field, plain, string
from prefixlint.providers.common_settings import MODEL, OUTPUT_SCHEMA
from prefixlint.providers.rendering import DEFINITION_ZONES, canonical
from prefixlint.providers.settings import chosen

MESSAGE_TOKENS = 4  # The role and the delimiters.
REQUESTS_A_MINUTE_PER_KEY = 15  # Above about this, OpenAI sends some to other machines.

_CUSTOM_TOOL_TYPES = (None, "function", "custom", "namespace")


class Dependency(NamedTuple):
    """`value` is empty for the default."""

    reason: str
    path: JsonPath
    value: str
    first: int = 0  # The first segment that it bears on.


def dependencies(layout: Layout, model: Profile) -> Iterator[Dependency]:
    """Those besides the model's name, always as many and in the same order for one vendor."""
    path: JsonPath
    for setting in model.vendor.settings:
        if setting in (MODEL, OUTPUT_SCHEMA):  # The schema is part of the text.
            continue
        found = chosen(layout.request.body, setting)
        path = found.path if found else setting.paths[0]
        value = (canonical(found.value) or "") if found and not found.is_default else ""
        yield Dependency(setting.reason, path, value, _start_of(layout, setting.voids))
    for label, kind, voids, switch in model.vendor.block_settings:
        blocks = (segment.block for segment in layout.segments if segment.block.type == kind)
        block = next((b for b in blocks if not switch or plain(field(b.value, *switch))), None)
        path, value = (block.path, label) if block else ((), "")
        yield Dependency("input_changed", path, value, _start_of(layout, voids))


def _start_of(layout: Layout, zone: Zone) -> int:
    if zone is Zone.TOOLS:
        return 0
    ahead = (
        DEFINITION_ZONES if zone is Zone.INSTRUCTIONS else (*DEFINITION_ZONES, Zone.INSTRUCTIONS)
    )
    later = (n for n, segment in enumerate(layout.segments) if segment.block.zone not in ahead)
    return next(later, len(layout.segments))


def has_hosted_tool(layout: Layout) -> bool:
    """The vendor renders such a tool from a definition that the request does not show."""
    return any(string(field(tool.value, "type")) not in _CUSTOM_TOOL_TYPES for tool in layout.tools)
