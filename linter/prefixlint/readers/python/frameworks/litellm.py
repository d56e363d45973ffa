"""LiteLLM takes OpenAI's shapes for every vendor. Checked against litellm 1.115."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.profile import Caching, Profile
from prefixlint.model.request import Api, Route
from prefixlint.model.values import Cause, Fields, Items, Value, field, string, text_of
from prefixlint.providers.anthropic import ANTHROPIC, CACHE_CONTROL
from prefixlint.providers.catalog import profile_of
from prefixlint.providers.markers import MARKER_KEYS
from prefixlint.providers.openai import (
    BREAKPOINT,
    CHAT,
    OPENAI,
    RESPONSES,
)
from prefixlint.providers.parameters import REFUSAL
from prefixlint.readers.python.evaluation.objects import Call, External
from prefixlint.readers.python.evaluation.unknowns import born
from prefixlint.readers.python.frameworks import conversion, shared
from prefixlint.readers.python.frameworks.sdks import route_of
from prefixlint.readers.python.sites.capture import Stage

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function

# With any of these in a project, a request may be changed or sent elsewhere out of sight.
_REDIRECTIONS = ("drop_params", "api_base", "base_url", "custom_llm_provider", "Router")
_INJECTION = 'pass `cache_control_injection_points=[{"location": "message", "index": -1}]`'
_NO_TTL = "has a `ttl`, which LiteLLM cannot convert for this model"


def _send(api: Api, positional: tuple[str, ...], m: Machine, call: Call) -> Value:
    body = shared.body_from(
        call.keywords, call.place, dict(zip(positional, call.args, strict=False))
    )
    host = route_of("", body)
    route = host if host and host.translates else Route.GATEWAY
    if model := profile_of(string(body.get("model")) or "", route):
        api, is_direct = _translate(m, api, body, model)
        route = Route.VENDOR if is_direct else route
    injects = body.get("cache_control_injection_points") is not None
    marked_by = _INJECTION if api is CHAT else ""
    m.recorder.capture(Stage.CALL, api, body, call.place, route, not injects, marked_by)
    return born(m, call.place, Cause.REPLY)


def _translate(m: Machine, api: Api, body: Fields, model: Profile) -> tuple[Api, bool]:
    """`cache_control` suits every model. OpenAI's own marker reaches OpenAI as it is written.

    Gives the API that it sends to, and whether nothing is translated.
    """
    key = "messages" if api is CHAT else "input"
    turns = body.get(key)
    if turns is None or not m.frame.recording:
        return api, False
    if api is CHAT and _is_bridged(m, body, model):
        del body.entries[key]
        body.entries["input"] = conversion.converted(
            m, turns, lambda message: conversion.unmarked(m, message, [BREAKPOINT.key])
        )
        return RESPONSES, False
    seen: set[str] = set()

    def is_direct() -> bool:
        return not body.rest and not shared.project_mentions(m, *_REDIRECTIONS)

    def block(each: Fields, role: str | None = None) -> Fields:
        seen.update(filter(each.get, MARKER_KEYS))
        if model.vendor is ANTHROPIC and _has_breakpoint_ttl(each):
            return _with_refused_ttl(each) if is_direct() else _without_ttl(each)
        unread = [CACHE_CONTROL.key] if model.caching is Caching.PREFIX else []
        return conversion.unmarked(m, each, unread)

    def message(each: Fields) -> Fields:
        unread = [BREAKPOINT.key] if model.vendor is ANTHROPIC else []
        return conversion.unmarked(m, block(each), unread)

    body.entries[key] = conversion.converted(m, turns, message, block)
    if (
        seen == {BREAKPOINT.key}
        and model.vendor is OPENAI
        and "/" not in model.name.removeprefix("openai/")
        and is_direct()
    ):
        body.entries["model"] = shared.without_prefix(body.entries["model"], "openai/")
        return api, True
    return api, False


def _has_breakpoint_ttl(block: Fields) -> bool:
    return bool(string(field(block, BREAKPOINT.key, "ttl"))) and not block.get(CACHE_CONTROL.key)


def _without_ttl(block: Fields, **added: Value) -> Fields:
    marker = block.entries[BREAKPOINT.key]
    assert isinstance(marker, Fields)
    kept = {key: entry for key, entry in marker.entries.items() if key != "ttl"}
    marker = replace(marker, entries=kept | added)
    return replace(block, entries={**block.entries, BREAKPOINT.key: marker})


def _with_refused_ttl(block: Fields) -> Fields:
    ttl = field(block, BREAKPOINT.key, "ttl") or block
    return _without_ttl(block, **{REFUSAL: text_of(_NO_TTL, ttl.place)})


def _is_bridged(m: Machine, body: Fields, model: Profile) -> bool:
    """From GPT-5.6 on, Chat takes no tools beside reasoning, so LiteLLM moves to Responses."""
    tools = body.get("tools")
    listed = tools and m.view(tools)
    return "responses/" in model.name or (
        model.caching is Caching.BREAKPOINTS
        and listed is not None
        and not (isinstance(listed, Items) and not listed.items)
        and string(body.get("reasoning_effort")) != "none"
    )


_COMPLETIONS = ("completion", "acompletion", "completion_with_retries", "acompletion_with_retries")
PACKAGES = ("litellm",)
CALLS = (*_COMPLETIONS, "responses", "aresponses")
FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(_COMPLETIONS, partial(_send, CHAT, ("model", "messages"))),
    **dict.fromkeys(("responses", "aresponses"), partial(_send, RESPONSES, ("input", "model"))),
    "Router": lambda m, call: External(call.place, path="litellm.Router()", options=call.keywords),
}
