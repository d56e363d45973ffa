"""LangChain's chat models. Checked against langchain-openai 1.8 and langchain-anthropic 1.9.

System text stays a message on every model.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.request import Api
from prefixlint.model.source import Place
from prefixlint.model.values import Cause, Fields, Items, Value, field, plain, string, text_of
from prefixlint.providers.anthropic import ANTHROPIC, CACHE_CONTROL, MESSAGES
from prefixlint.providers.bedrock import AMAZON, BEDROCK, CACHE_POINT, CONVERSE
from prefixlint.providers.catalog import profile_of, route_in_name
from prefixlint.providers.gemini import GOOGLE
from prefixlint.providers.markers import MARKER_KEYS, is_lone_marker
from prefixlint.providers.openai import (
    BREAKPOINT,
    CHAT,
    OPENAI,
    RESPONSES,
)
from prefixlint.providers.parameters import OPTIONS
from prefixlint.readers.python.evaluation.merging import leaves
from prefixlint.readers.python.evaluation.objects import NONE, Call, Handle
from prefixlint.readers.python.evaluation.unknowns import born
from prefixlint.readers.python.frameworks import conversion, langchain_chains, shared
from prefixlint.readers.python.frameworks.sdks import route_of
from prefixlint.readers.python.library import lists, mappings
from prefixlint.readers.python.sites import messages
from prefixlint.readers.python.sites.capture import Stage

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

ANY_VENDOR = "any"
_MODEL_KEYWORDS = ("model", "model_name", "azure_deployment", "deployment_name", "model_id")
_MARKED_BY = 'give the chat model `model_kwargs={"cache_control": {"type": "ephemeral"}}`'
# By class, the name that `init_chat_model` has for it.
PROVIDERS = {
    "ChatOpenAI": "openai",
    "AzureChatOpenAI": "azure_openai",
    "ChatAnthropic": "anthropic",
    "ChatAnthropicBedrock": "anthropic_bedrock",
    "ChatAnthropicVertex": "google_anthropic_vertex",
    "ChatBedrock": "bedrock",
    "ChatBedrockConverse": "bedrock_converse",
    "ChatGoogleGenerativeAI": "google_genai",
    "ChatVertexAI": "google_vertexai",
    "ChatDeepSeek": "deepseek",
    "ChatGroq": "groq",
    "ChatMistralAI": "mistralai",
    "ChatOllama": "ollama",
    "ChatOpenRouter": "openrouter",
    "ChatXAI": "xai",
}
_BY_VENDOR = {ANTHROPIC: "anthropic", OPENAI: "openai", GOOGLE: "google_genai", AMAZON: "bedrock"}
# `ChatOpenAI` moves to Responses by itself for these.
RESPONSES_MODELS = ("gpt-5-pro", "gpt-5.2-pro", "gpt-5.4-pro", "gpt-5.5-pro", "gpt-5.6-sol")
_RESPONSES_SETTINGS = frozenset(
    {"context_management", "include", "previous_response_id", "reasoning", "text", "truncation"}
)


def chat_model(vendor: str, m: Machine, call: Call) -> Handle:
    settings = mappings.merged(
        m, [call.keywords, call.keywords.get("model_kwargs") or NONE], call.place
    )
    settings = shared.body_from(settings, call.place, {"model": call.argument(0, *_MODEL_KEYWORDS)})
    classes = text_of(f"{call.name} {call.name.removeprefix('Azure')}", call.place)
    made_by = {"__mro__": classes} if call.name[:1].isupper() else {}
    return Handle(vendor, {"settings": settings, **made_by}, call.place, _act)


def cache_point(m: Machine, call: Call) -> Value:
    kind = call.argument(0, "cache_type") or text_of(CACHE_POINT.plain["type"], call.place)
    marker = {CACHE_POINT.key: Fields({"type": kind}, {}, call.place)}
    return m.recorder.saw_mapping(
        m.own(Fields(dict(marker), {CACHE_POINT.key: call.place}, call.place))
    )


def bound(m: Machine, model: Handle, *more: Value) -> Handle:
    settings = mappings.merged(m, [model.data["settings"], *more], model.place)
    return Handle(model.kind, {"settings": settings}, model.place, _act)


def _act(m: Machine, model: Handle, name: str, call: Call) -> Value | None:
    place = call.place
    first = call.argument(0, "input", "tools", "schema") or NONE
    if name in langchain_chains.INVOCATIONS:
        turns = Items(messages.as_turns(m, first, place), place)
        send(m, bound(m, model, call.keywords), turns, place)
        return born(m, place, Cause.REPLY)
    if name in ("batch", "abatch"):
        for each in lists.samples(lists.members(m, call.argument(0, "inputs") or NONE, place)):
            _act(m, model, "invoke", call._replace(args=(each,)))
        return born(m, place, Cause.REPLY)
    if name == "bind_tools":
        tools = {"tools": shared.as_tools(m, first)}
        return bound(m, model, shared.body_from(call.keywords, place, tools))
    if name == "with_structured_output":
        return bound(m, model, _structured(m, model, first, call))
    if name == "__or__":
        return langchain_chains.piped(call)
    if name == "create_cache_point":
        return cache_point(m, call)
    if name == "bind":
        return bound(m, model, call.keywords)
    return model if name.startswith("with_") else None


def _structured(m: Machine, model: Handle, schema: Value, call: Call) -> Fields:
    vendor = _vendor(model.kind, mappings.as_fields(m, model.data["settings"]))
    by_tool = "anthropic" in vendor or "bedrock" in vendor
    method = string(call.keywords.get("method"))
    if method == "function_calling" or (by_tool and method is None):
        tools = shared.as_tools(m, Items((schema,), schema.place)) or NONE
        return Fields({"tools": tools}, {}, call.place)
    return Fields({"response_format": schema}, {"response_format": call.place}, call.place)


def send(
    m: Machine,
    model: Handle,
    turns: Value,
    place: Place,
    whole: bool = True,
    stage: Stage = Stage.CALL,
) -> None:
    settings = mappings.as_fields(m, model.data["settings"])
    vendor = _vendor(model.kind, settings)
    api = _api(m, vendor, settings)
    if m.frame.recording:
        turns = conversion.converted(
            m,
            turns,
            lambda message: conversion.unmarked(m, message, MARKER_KEYS),
            partial(_block, m, api or CHAT, api is None),
        )
    route = None if vendor == ANY_VENDOR else route_of(vendor, settings)
    body = shared.body_from(settings, place, {(api or CHAT).turns_key: turns})
    if "bedrock" in vendor and body.get(CACHE_CONTROL.key):  # It asks the library to place some.
        body, whole = conversion.unmarked(m, body, [CACHE_CONTROL.key]), False
    m.recorder.capture(
        stage, api or CHAT, body, place, route, whole, _MARKED_BY * (vendor == "anthropic")
    )


def _vendor(kind: str, settings: Fields) -> str:
    if kind != ANY_VENDOR:
        return kind
    name = string(settings.get("model")) or ""
    provider = string(settings.get("model_provider")) or name.partition(":")[0]
    if provider in PROVIDERS.values():
        return provider
    if route_in_name(name) is BEDROCK:
        return "bedrock"
    if provider != name:
        return ANY_VENDOR
    profile = profile_of(name)
    return _BY_VENDOR.get(profile.vendor, ANY_VENDOR) if profile else ANY_VENDOR


def _api(m: Machine, vendor: str, settings: Fields) -> Api | None:
    """Gemini's turns are laid out as Chat's are."""
    if vendor == "bedrock":
        claude = "claude" in (string(settings.get("model")) or "")
        return MESSAGES if claude and not plain(settings.get("beta_use_converse_api")) else CONVERSE
    if vendor == "bedrock_converse":
        return CONVERSE
    if "anthropic" in vendor:
        return MESSAGES
    return _openai_api(m, settings) if "openai" in vendor or vendor == ANY_VENDOR else CHAT


def _openai_api(m: Machine, settings: Fields) -> Api | None:
    """None where it hangs on something unknown."""
    asked = plain(settings.get("use_responses_api"))
    if isinstance(asked, bool):
        return RESPONSES if asked else CHAT
    tools = lists.members(m, settings.get("tools") or Items((), settings.place), settings.place)
    if (
        any(map(settings.get, _RESPONSES_SETTINGS))
        or plain(settings.get("use_previous_response_id")) is True
        or string(settings.get("output_version")) == "responses/v1"
        or any(string(field(m.view(tool), "type")) not in (None, "function") for tool in tools)
    ):
        return RESPONSES
    names = [string(name) for name in leaves(settings.get("model") or NONE)]
    picks = {name and _needs_responses(name.rpartition(":")[2], bool(tools)) for name in names}
    if asked is None and picks in ({True}, {False}):
        return RESPONSES if True in picks else CHAT
    # Responses takes every option that Chat does, so none is refused on a guess.
    return RESPONSES if settings.get(OPTIONS) else None


def _needs_responses(name: str, has_tools: bool) -> bool:
    return (
        name.startswith(RESPONSES_MODELS)
        or "codex" in name
        or (has_tools and name.lower().startswith("gpt-6"))
    )


def _block(m: Machine, api: Api, guessed: bool, block: Fields, role: str | None) -> Fields:
    if api is MESSAGES:
        return block
    if api is CONVERSE:
        return block if is_lone_marker(block) else conversion.unmarked(m, block, MARKER_KEYS)
    if role == "assistant":
        return conversion.unmarked(m, block, [BREAKPOINT.key])
    extras = block.get("extras")
    if isinstance(extras, Fields) and (marker := extras.get(BREAKPOINT.key)):
        entries = {BREAKPOINT.key: marker, **block.entries, "extras": NONE}
        block = replace(block, entries=entries, keys={**extras.keys, **block.keys})
    if api is RESPONSES:
        return conversion.retyped(block, conversion.RESPONSES_TYPES)
    return conversion.retyped(block, conversion.CHAT_TYPES) if guessed else block
