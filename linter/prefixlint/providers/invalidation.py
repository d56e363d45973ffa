"""What a cached prefix depends on besides its text, and what a vendor adds to that text.

Checked on 2026-12-31, in the vendors' prompt caching guides and OpenAI's diagnostics page.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from prefixlint.model.layout import JsonPath, Layout, Zone
from prefixlint.model.profile import Profile, Vendor
from prefixlint.model.terms import Setting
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


@cache
def _defaults(vendor: Vendor) -> list[tuple[Setting, Dependency]]:
    """The schema is part of the text."""
    settings = (setting for setting in vendor.settings if setting not in (MODEL, OUTPUT_SCHEMA))
    return [(setting, Dependency(setting.reason, setting.paths[0], "")) for setting in settings]


def dependencies(layout: Layout, model: Profile) -> Iterator[Dependency]:
    """Those besides the model's name, always as many and in the same order for one vendor."""
    path: JsonPath
    for setting, default in _defaults(model.vendor):
        found = chosen(layout.request.body, setting)
        if not found and setting.voids is Zone.TOOLS:
            yield default
            continue
        path = found.path if found else default.path
        value = (canonical(found.value) or "") if found and not found.is_default else ""
        yield Dependency(setting.reason, path, value, _start_of(layout, setting.voids))
    kinds = {s.block.type for s in layout.segments} if model.vendor.block_settings else set()
    for label, kind, voids, switch in model.vendor.block_settings:
        segments = layout.segments if kind in kinds else ()
        blocks = (segment.block for segment in segments if segment.block.type == kind)
        block = next((b for b in blocks if not switch or plain(field(b.value, *switch))), None)
        path, value = (block.path, label) if block else ((), "")
        yield Dependency("input_changed", path, value, _start_of(layout, voids))


def _start_of(layout: Layout, zone: Zone) -> int:
    if zone is Zone.TOOLS:
        return 0
    ahead = (
        DEFINITION_ZONES if zone is Zone.INSTRUCTIONS else (*DEFINITION_ZONES, Zone.INSTRUCTIONS)
    )
    for number, segment in enumerate(layout.segments):
        if segment.block.zone not in ahead:
            return number
    return len(layout.segments)


def has_hosted_tool(layout: Layout) -> bool:
    """The vendor renders such a tool from a definition that the request does not show."""
    return any(string(field(tool.value, "type")) not in _CUSTOM_TOOL_TYPES for tool in layout.tools)
