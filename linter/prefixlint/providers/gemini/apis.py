"""Gemini's APIs. Checked on 2026-12-31, and held against what google-genai sends.

They take every key in camel case and in snake case, and the SDK has most fields in `config`.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from prefixlint.model.layout import Layout
from prefixlint.model.request import Api
from prefixlint.model.terms import KeyPath, Refusal
from prefixlint.model.values import (
    Const,
    Fields,
    Items,
    Run,
    Unknown,
    Value,
    field,
    plain,
    string,
    text_of,
)
from prefixlint.providers.common_settings import MODEL
from prefixlint.providers.parameters import STORED_CACHE
from prefixlint.providers.reshaping import changed, hoisted, with_schema

_SCHEMA_KEYS = ("parametersJsonSchema", "parameters_json_schema")
_KEPT_IN_THE_CACHE = {
    "system": "system_instruction",
    "tools": "tools",
    "tool_choice": "tool_config",
}


def _spellings(camel: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys((camel, re.sub("(?=[A-Z])", "_", camel).lower())))


def _anywhere(camel: str) -> tuple[KeyPath, ...]:
    return tuple((*holder, key) for holder in ((), ("config",)) for key in _spellings(camel))


def _entry(holder: Value, camel: str) -> Value | None:
    return next(filter(None, (field(holder, key) for key in _spellings(camel))), None)


_PART_KINDS = {
    key: kind
    for camel, kind in (
        ("text", "text"),
        ("inlineData", "file"),
        ("fileData", "file"),
        ("functionCall", "tool_use"),
        ("functionResponse", "tool_result"),
    )
    for key in _spellings(camel)
}


class _Gemini(Api):
    system_key = "system"
    settings = (MODEL,)
    restricting_tools = "restrict them with `allowed_function_names` in `tool_config`"
    metadata_key = None


class _Contents(_Gemini):
    content_key = "parts"
    block_kinds = _PART_KINDS
    roles: Mapping[str, str] = {"model": "assistant", "function": "tool", "": "user"}
    paths: Mapping[str, tuple[KeyPath, ...]] = {
        "messages": _anywhere("contents"),
        "system": _anywhere("systemInstruction"),
        "tools": _anywhere("tools"),
        "tool_choice": _anywhere("toolConfig"),
        STORED_CACHE: _anywhere("cachedContent"),
    }

    def canonical(self, body: Fields) -> Fields:
        moved = changed(hoisted(body, self.paths), "model", _without_collection)
        return changed(moved, "system", lambda system: field(system, "parts") or system)

    def written_path(self, path: tuple[str | int, ...]) -> tuple[str | int, ...]:
        has_parts = path[:1] == ("system",) and len(path) > 1
        return super().written_path((path[0], "parts", *path[1:]) if has_parts else path)

    def definitions(self, tool: Value) -> tuple[Value, ...]:
        declared = _entry(tool, "functionDeclarations")
        if declared is None:
            return (_hosted(tool),)
        if isinstance(declared, Unknown):
            return (declared,)
        return tuple(map(_declaration, declared.items if isinstance(declared, Items) else ()))


def _without_collection(model: Value) -> Value:
    _, collection, name = (string(model) or "").rpartition("models/")
    return text_of(name, model.place) if collection else model


def _declaration(function: Value) -> Value:
    if isinstance(function, Run):
        return replace(function, items=tuple(map(_declaration, function.items)))
    return with_schema(function, _entry(function, _SCHEMA_KEYS[0]), *_SCHEMA_KEYS)


def _hosted(tool: Value) -> Value:
    """Such a tool is named by its one key, as in `{"googleSearch": {}}`."""
    if not isinstance(tool, Fields) or len(tool.entries) != 1 or "name" in tool.entries:
        return tool
    [key] = tool.entries
    return replace(tool, entries={"type": text_of(_spellings(key)[-1], tool.place)})


class _GenerateContent(_Contents):
    symbol, name, title = "GENERATE_CONTENT", "gemini", "generateContent"
    endpoints = tuple(
        f"{colon}{method}"
        for colon in (":", "%3A")
        for method in ("generateContent", "streamGenerateContent")
    )
    signs = ("contents",)

    def recognises(self, body: Fields) -> bool:
        return "contents" in body.entries and "messages" not in body.entries

    def refusals(self, layout: Layout) -> Iterator[Refusal]:
        body = layout.request.body
        if not _is_given(body.get(STORED_CACHE), unknown=True):
            return
        for key, name in _KEPT_IN_THE_CACHE.items():
            if _is_given(body.get(key), unknown=False):
                yield Refusal(
                    body.keys.get(key, layout.request.place),
                    f"`{name}` cannot be sent beside `cached_content`, so the request gets a 400",
                    f"give `{name}` to `caches.create`, and leave it out here",
                )


def _is_given(value: Value | None, unknown: bool) -> bool:
    if value is None or isinstance(value, Const) or plain(value) in ("", [], {}):
        return False
    if isinstance(value, Items):
        return any(not isinstance(item, Run) for item in value.items)
    return unknown or not isinstance(value, Unknown)


class _Caches(_Contents):
    symbol, name, title = "CACHES", "gemini-cache", "cachedContents"
    endpoints = ("/cachedContents",)
    answers = False
    stores_cache = True

    def recognises(self, body: Fields) -> bool:
        keys = body.entries.keys()
        return "contents" in keys and not keys.isdisjoint(("ttl", *_spellings("expireTime")))


class _Interactions(_Gemini):
    symbol, name, title = "INTERACTIONS", "interactions", "Interactions"
    endpoints = ("/interactions",)
    turns_key = "input"
    has_items = True
    text_type = "text"
    restricting_tools = "restrict them with `allowed_tools` in `tool_choice`"
    roles: Mapping[str, str] = {
        "user_input": "user",
        "system_input": "system",
        "model_output": "assistant",
        "model": "assistant",
    }
    paths: Mapping[str, tuple[KeyPath, ...]] = {
        "system": (("system_instruction",),),
        "previous_response_id": (("previous_interaction_id",),),
    }

    def recognises(self, body: Fields) -> bool:
        return "input" in body.entries and not self.moved_keys.isdisjoint(body.entries)

    def canonical(self, body: Fields) -> Fields:
        moved = hoisted(body, self.paths)
        for holder in (moved.entries, moved.keys):
            holder.pop("cache_control", None)  # A field of its own, and no marker.
        return changed(moved, "input", _as_steps)


def _as_steps(given: Value) -> Value:
    """Content may stand in the place of steps, as one turn of the user's."""
    first = given.items[0] if isinstance(given, Items) and given.items else given
    if string(field(first, "type")) not in ("text", "image", "audio", "video", "document"):
        return given
    turn = Fields({"role": text_of("user", given.place), "content": given}, {}, given.place)
    return Items((turn,), given.place)


GENERATE_CONTENT: Api = _GenerateContent()
CACHES: Api = _Caches()
INTERACTIONS: Api = _Interactions()
