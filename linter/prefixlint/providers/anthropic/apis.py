"""Anthropic's Messages API. Checked on 2026-12-31, and held against the SDK's types."""

from collections.abc import Mapping

from prefixlint.model.layout import Holder, Marker, Verdict
from prefixlint.model.request import Api
from prefixlint.model.terms import Marking, Setting, Zone
from prefixlint.model.values import Fields, string
from prefixlint.providers.common_settings import MODEL, OUTPUT_SCHEMA
from prefixlint.providers.tool_lists import is_deferred

REFUSING_BLOCKS = frozenset({"thinking", "redacted_thinking"})
SETTINGS = (
    MODEL,
    OUTPUT_SCHEMA,
    Setting(
        "thinking setting",
        "input_changed",
        (("thinking",),),
        voids=Zone.MESSAGE,
        defaults=('{"type":"disabled"}',),
    ),
    Setting(
        "effort",
        "reasoning_effort_changed",
        (("output_config", "effort"),),
        voids=Zone.MESSAGE,
        defaults=('"high"',),
    ),
    Setting(
        "`speed`",
        "service_tier_changed",
        (("speed",),),
        voids=Zone.INSTRUCTIONS,
        defaults=('"standard"',),
    ),
    Setting(
        "`tool_choice`",
        "input_changed",
        (("tool_choice",),),
        voids=Zone.MESSAGE,
        defaults=('{"type":"auto"}',),
    ),
)

_MARKER_SCHEMA = {
    "type": "object",
    "properties": {"type": {"enum": ["ephemeral"]}, "ttl": {"enum": ["5m", "1h"]}},
    "required": ["type"],
}


class _CacheControl(Marking):
    symbol = "CACHE_CONTROL"
    key = "cache_control"
    plain: Mapping[str, str] = {"type": "ephemeral"}
    short_ttl, long_ttl = "5m", "1h"
    schema = _MARKER_SCHEMA
    strict = on_root = True


CACHE_CONTROL = _CacheControl()


class _Messages(Api):
    symbol, name, title = "MESSAGES", "anthropic", "Messages"
    endpoints = ("/messages", ":rawPredict", ":streamRawPredict")  # The last two on Vertex.
    family = "Claude"
    system_key = "system"
    text_type = "text"
    marked_roles = ("system", "user", "assistant")
    marking = CACHE_CONTROL
    proxied = True
    settings = SETTINGS
    signs = ("anthropic_version",)  # Other clouds take the model in the URL, and this in its place.

    def recognises(self, body: Fields) -> bool:
        model = (string(body.get("model")) or "").lower()
        own = ("claude" in model and "/" not in model) or "system" in body.entries
        return "messages" in body.entries and (own or "anthropic_version" in body.entries)

    def judge(self, kind: Marking, holder: Holder, on: Fields, role: str) -> Verdict | None:
        if kind is not CACHE_CONTROL:
            return None
        if _refuses(holder, on):
            return Verdict.REFUSED
        return Verdict.DISPUTED if holder is Holder.NESTED else Verdict.ACCEPTED

    def marker_advice(self, marker: Marker) -> str:
        match marker.holder:
            case Holder.MESSAGE:
                return "move it onto the last block of the message's `content`"
            case Holder.ROOT:
                return "move it onto the last block of the newest turn"
            case Holder.NESTED:
                return "move it onto the `tool_result` block itself"
            case Holder.TOOL:
                return "move it onto the last tool that is not deferred"
        return "move it to the nearest `text` block of a system, developer or user message"


def _refuses(holder: Holder, on: Fields) -> bool:
    if holder is Holder.TOOL:
        return is_deferred(on)
    return (
        holder is Holder.MESSAGE
        or string(on.get("type")) in REFUSING_BLOCKS
        or string(on.get("text")) == ""
    )


MESSAGES: Api = _Messages()
