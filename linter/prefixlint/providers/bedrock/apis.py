"""Converse and InvokeModel. Checked on 2026-12-31, and held against botocore's service model."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from prefixlint.model.layout import Holder, Layout, Marker, Verdict
from prefixlint.model.patterns import regex
from prefixlint.model.profile import Caching, Profile
from prefixlint.model.request import Api
from prefixlint.model.terms import KeyPath, Marking, Refusal
from prefixlint.model.values import Const, Fields, Items, Value, field, string
from prefixlint.providers.anthropic.apis import MESSAGES, SETTINGS
from prefixlint.providers.openai.apis import CHAT
from prefixlint.providers.reshaping import changed, hoisted, with_schema

BLOCK_KINDS = {
    "text": "text",
    "image": "image",
    "document": "document",
    "video": "video",
    "audio": "audio",
    "toolUse": "tool_use",
    "toolResult": "tool_result",
    "reasoningContent": "reasoning",
    "guardContent": "guard",
}
OPERATION = regex(r"/model/([^?]+)/(converse|invoke)(?:-stream|-with-response-stream)?/?(?:\?|$)")
_MARKER_SCHEMA = {
    "type": "object",
    "properties": {"type": {"enum": ["default"]}, "ttl": {"enum": ["5m", "1h"]}},
    "required": ["type"],
}
_POINT = '`{"cachePoint": {"type": "default"}}`'
_OWN_FIELDS = "additionalModelRequestFields"
_PATHS: Mapping[str, tuple[KeyPath, ...]] = {
    "model": (("modelId",), ("model",)),
    "tools": (("toolConfig", "tools"),),
    "tool_choice": (("toolConfig", "toolChoice"),),
    "response_format": (("outputConfig", "textFormat"),),
    "output_config": ((_OWN_FIELDS, "output_config"), ("outputConfig",)),
    "thinking": ((_OWN_FIELDS, "thinking"),),
}


class _CachePoint(Marking):
    symbol = "CACHE_POINT"
    key = "cachePoint"
    plain: Mapping[str, str] = {"type": "default"}
    short_ttl, long_ttl = "5m", "1h"
    schema = _MARKER_SCHEMA
    strict = standalone = True


CACHE_POINT = _CachePoint()


class _Untyped(Api):
    operation: str
    endpoints = ()
    system_key = "system"
    block_kinds = BLOCK_KINDS
    paths = _PATHS
    marking = CACHE_POINT
    settings = SETTINGS
    metadata_key = "requestMetadata"

    def answers_at(self, url: str) -> bool:
        found = OPERATION.search(url)
        return found is not None and found[2] == self.operation

    def serves(self, model: Profile) -> bool:
        return model.caching is Caching.MARKERS

    def canonical(self, body: Fields) -> Fields:
        def unless_auto(choice: Value) -> Value:
            return Const(None, choice.place) if field(choice, "auto") else choice

        return changed(hoisted(body, self.paths), "tool_choice", unless_auto)

    def definitions(self, tool: Value) -> tuple[Value, ...]:
        spec = field(tool, "toolSpec") or tool
        schema = field(spec, "inputSchema", "json") or field(spec, "inputSchema")
        defined = with_schema(spec, schema, "inputSchema")
        if isinstance(defined, Fields) and (hosted := field(tool, "systemTool", "name")):
            defined = replace(defined, entries={"type": hosted})
        return (defined,)

    def refusals(self, layout: Layout) -> Iterator[Refusal]:
        model = layout.certain_model
        if model is None or not self.serves(model) or CACHE_POINT.long_ttl in model.write_prices:
            return
        for marker in layout.breakpoints:
            if isinstance(marker.value, Fields) and string(marker.value.get("ttl")):
                message = f"{model.label} has one lifetime, so the request may fail on a `ttl`"
                place = marker.value.keys.get("ttl", marker.place)
                yield Refusal(place, message, "remove the `ttl`", certain=False)

    def marker_advice(self, marker: Marker) -> str:
        if marker.holder is Holder.NESTED:
            return f"put {_POINT} after the `toolResult` block, in the message's `content`"
        if marker.holder is Holder.TOOL and _stands_alone(marker.on):
            return "move it after the text in `system`, where it covers the tools as well"
        if marker.holder is Holder.BLOCK and marker.key not in _keys(marker.on):
            return "put a `text` block between the two, or move the cache point ahead of it"
        return f"make {_POINT} a list member of its own, after what it should cover"

    def holder_name(self, marker: Marker) -> str | None:
        if marker.holder is Holder.TOOL and _stands_alone(marker.on):
            return "this model's list of tools"
        if marker.holder is not Holder.BLOCK:
            return None
        kind = next((f"`{key}` " for key in _keys(marker.on) if key in BLOCK_KINDS), "")
        return f"a {kind}block" if marker.key in _keys(marker.on) else f"the end of a {kind}block"


def _keys(block: Value) -> list[str]:
    return [key for key in block.entries if block.get(key)] if isinstance(block, Fields) else []


def _stands_alone(block: Value) -> bool:
    return _keys(block) == [CACHE_POINT.key]


class _Converse(_Untyped):
    symbol, name, title = "CONVERSE", "converse", "Converse"
    operation = "converse"
    signs = ("modelId",)

    def recognises(self, body: Fields) -> bool:
        return "modelId" in body.entries and "messages" in body.entries

    def judge(self, kind: Marking, holder: Holder, on: Fields, role: str) -> Verdict:
        """A block has one key, which boto3 checks."""
        if kind is not CACHE_POINT or holder not in (Holder.BLOCK, Holder.TOOL):
            return Verdict.REFUSED
        if kind.key in on.entries:
            return Verdict.ACCEPTED if _stands_alone(on) else Verdict.REFUSED
        unmarkable = on.get("video") or string(field(on, "document", "format")) not in (None, "pdf")
        return Verdict.REFUSED if unmarkable else Verdict.ACCEPTED


class _Invoke(_Untyped):
    """Its body is the model's own. Nova's is like that of Converse, with the marker beside text."""

    symbol, name, title = "INVOKE", "invoke", "InvokeModel"
    operation = "invoke"
    signs = ("schemaVersion", "inferenceConfig")

    def recognises(self, body: Fields) -> bool:
        if "messages" not in body.entries or "anthropic_version" in body.entries:
            return False
        return bool(body.entries.keys() & {*self.signs, "toolConfig"}) or _has_untyped_blocks(body)

    def for_body(self, body: Fields) -> Api:
        if self.recognises(body):
            return self
        return MESSAGES if MESSAGES.recognises(body) else CHAT

    def judge(self, kind: Marking, holder: Holder, on: Fields, role: str) -> Verdict | None:
        return Verdict.ACCEPTED if kind is CACHE_POINT else None


def _has_untyped_blocks(body: Fields) -> bool:
    """Only Bedrock has those, but a body with a model may be a mistaken one for another API."""
    turns = body.get("messages")
    named = string(body.get("model"))
    if not isinstance(turns, Items) or not turns.items or (named and "amazon." not in named):
        return False
    content = field(turns.items[0], "content")
    keys = _keys(content.items[0]) if isinstance(content, Items) and content.items else []
    return "type" not in keys and not BLOCK_KINDS.keys().isdisjoint(keys)


CONVERSE: Api = _Converse()
INVOKE: Api = _Invoke()
