"""OpenAI's APIs. Checked on 2026-12-31, and held against the SDK's types."""

from collections.abc import Iterator, Mapping

from prefixlint.model.layout import Holder, Layout, Marker, Verdict
from prefixlint.model.profile import Caching
from prefixlint.model.request import Api
from prefixlint.model.terms import Marking, Refusal, Schema, Setting
from prefixlint.model.values import Fields, field, string
from prefixlint.providers.common_settings import MODEL, OUTPUT_SCHEMA
from prefixlint.providers.parameters import KEY, MAX_KEY_LENGTH, OPTIONS, RETENTION

RESPONSES_BLOCKS = frozenset({"input_text", "input_image", "input_file"})
RESPONSES_USER_BLOCKS = frozenset({"input_audio", "input_video_reference"})
CHAT_BLOCKS = frozenset({"text"})
CHAT_USER_BLOCKS = frozenset({"image_url", "input_audio", "file"})
# Only these are judged, so that a block type newer than this release breaks nobody's build.
_KNOWN_BLOCKS = (
    RESPONSES_BLOCKS
    | RESPONSES_USER_BLOCKS
    | CHAT_BLOCKS
    | CHAT_USER_BLOCKS
    | {"output_text", "refusal", "reasoning_text", "summary_text"}
)

# By the names in OpenAI's diagnostics.
SETTINGS = (
    MODEL,
    Setting("cache key", "prompt_cache_key_changed", ((KEY,),), routing=True),
    Setting(
        "service tier",
        "service_tier_changed",
        (("service_tier",),),
        defaults=('"auto"', '"default"'),
    ),
    OUTPUT_SCHEMA,
    Setting(
        "reasoning effort",
        "reasoning_effort_changed",
        (("reasoning_effort",), ("reasoning", "effort")),
    ),
    Setting(
        "verbosity",
        "verbosity_changed",
        (("verbosity",), ("text", "verbosity")),
        defaults=('"medium"',),
    ),
    Setting(
        "`parallel_tool_calls`", "tools_changed", (("parallel_tool_calls",),), defaults=("true",)
    ),
)
_GUARD = "send it only to GPT-5.6 and later; earlier models cache without it"


def _parameters(**options: Schema) -> dict[str, Schema]:
    return {
        KEY: {"type": "string", "maxLength": MAX_KEY_LENGTH},
        OPTIONS: {
            "type": "object",
            "properties": {"mode": {"enum": ["implicit", "explicit"]}, **options},
            "additionalProperties": False,
        },
        RETENTION: {"enum": ["in_memory", "24h"]},
    }


_MARKER_SCHEMA = {
    "type": "object",
    "properties": {"mode": {"enum": ["explicit"]}, "ttl": {"enum": ["30m", "12h"]}},
    "required": ["mode"],
}


class _Breakpoint(Marking):
    symbol = "BREAKPOINT"
    key = "prompt_cache_breakpoint"
    plain: Mapping[str, str] = {"mode": "explicit"}
    short_ttl, long_ttl = "30m", "12h"
    schema = _MARKER_SCHEMA

    def default_ttl(self, body: Fields) -> str | None:
        shared = field(body, OPTIONS, "ttl")
        return string(shared) if shared else self.short_ttl


BREAKPOINT = _Breakpoint()


class _OpenAI(Api):
    marking = BREAKPOINT
    proxied = lent = True
    parameters = _parameters(ttl={"enum": ["30m"]})
    settings = SETTINGS
    restricting_tools = 'restrict them with `tool_choice`: "none" or `allowed_tools`'
    user_types: frozenset[str]  # The types that take a marker only from the user.

    def judge(self, kind: Marking, holder: Holder, on: Fields, role: str) -> Verdict | None:
        if kind is not BREAKPOINT:
            return None
        if holder not in (Holder.BLOCK, Holder.NESTED):
            return Verdict.REFUSED
        block = string(on.get("type"))
        if block not in _KNOWN_BLOCKS:
            return Verdict.ACCEPTED
        if self.has_items and block == "output_text":
            return Verdict.DISPUTED
        takes = block in self.marked_types or (block in self.user_types and role in ("user", ""))
        refused = not takes or (self.has_items and role == "assistant")
        return Verdict.REFUSED if refused else Verdict.ACCEPTED

    def marker_advice(self, marker: Marker) -> str:
        block = f"`{self.text_type}` block"
        if marker.holder is Holder.MESSAGE:
            return "move it onto the last block of the message's `content`"
        if marker.holder in (Holder.TOOL, Holder.ROOT):
            return f"put it on the last stable {block}, which covers the tools as well"
        return f"move it to the nearest {block} of a system, developer or user message"

    def refusals(self, layout: Layout) -> Iterator[Refusal]:
        request, model = layout.request, layout.certain_model
        if model is None or model.vendor.marking is not BREAKPOINT:
            return
        early = model.caching is Caching.PREFIX
        if early and _sets_options(request.body):
            message = f"{model.label} does not take `{OPTIONS}`, so the request gets a 400"
            yield Refusal(request.body.keys.get(OPTIONS, request.place), message, _GUARD)
        for marker in () if request.route.translates else layout.markers:
            if marker.kind is BREAKPOINT and early:
                message = f"{model.label} takes no breakpoints, so the request gets a 400"
                yield Refusal(marker.place, message, _GUARD)
            elif marker.kind is BREAKPOINT and model.refuses_markers:
                message = "a provisioned deployment takes no breakpoints, so the request fails"
                yield Refusal(marker.place, message, "remove it for this deployment")


def _sets_options(body: Fields) -> bool:
    options = body.get(OPTIONS)
    if not isinstance(options, Fields):
        return False
    return any(options.get(key) for key in options.entries if key != "comparison_response_id")


class _Chat(_OpenAI):
    symbol, name, title = "CHAT", "chat", "Chat"
    endpoints = ("/chat/completions",)
    text_type = "text"
    marked_roles = ("system", "developer", "user", "assistant", "tool")
    marked_types, user_types = CHAT_BLOCKS, CHAT_USER_BLOCKS

    def recognises(self, body: Fields) -> bool:
        return "messages" in body.entries


class _WithItems(_OpenAI):
    turns_key, system_key = "input", "instructions"
    has_items = True
    text_type = "input_text"
    marked_roles = ("system", "developer", "user")
    marked_types, user_types = RESPONSES_BLOCKS, RESPONSES_USER_BLOCKS


class _Responses(_WithItems):
    symbol, name, title = "RESPONSES", "responses", "Responses"
    endpoints = ("/responses",)
    stores_prompts = True
    parameters = _parameters(
        ttl={"enum": ["30m", "12h"]},
        prewarm={"type": "boolean"},
        comparison_response_id={"type": "string"},
    )

    def recognises(self, body: Fields) -> bool:
        return True


class _Compact(_WithItems):
    symbol, name, title = "COMPACT", "compact", "Responses"
    endpoints = ("/responses/compact",)
    answers = False


class _Decisions(_WithItems):
    symbol, name, title = "DECISIONS", "decisions", "Decisions"
    endpoints = ("/decisions",)
    answers = False

    def recognises(self, body: Fields) -> bool:
        return "questions" in body.entries and "input" in body.entries


CHAT: Api = _Chat()
RESPONSES: Api = _Responses()
COMPACT: Api = _Compact()
DECISIONS: Api = _Decisions()
