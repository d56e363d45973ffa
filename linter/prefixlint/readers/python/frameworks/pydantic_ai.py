"""Pydantic AI puts literal instructions ahead of computed ones, and adapts to each model."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.profile import Caching, Profile, Vendor
from prefixlint.model.request import Api, Route
from prefixlint.model.source import Place
from prefixlint.model.values import (
    Cause,
    Const,
    Fields,
    Items,
    Literal,
    Value,
    string,
    text_of,
)
from prefixlint.providers.catalog import profile_of
from prefixlint.providers.markers import BREAKPOINT, native_key
from prefixlint.providers.parameters import CACHE_PARAMETERS
from prefixlint.readers.python.evaluation import entries
from prefixlint.readers.python.evaluation.objects import NONE, Call, Closure, Handle, call_with
from prefixlint.readers.python.evaluation.unknowns import born, opaque
from prefixlint.readers.python.frameworks import shared
from prefixlint.readers.python.library import lists, mappings, texts
from prefixlint.readers.python.library.constants import from_data
from prefixlint.readers.python.sites import messages
from prefixlint.readers.python.sites.capture import Sighting

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function

_MODEL_APIS = {
    "OpenAIResponsesModel": Api.RESPONSES,
    "OpenAIChatModel": Api.CHAT,
    "OpenAIModel": Api.CHAT,
    "AnthropicModel": Api.ANTHROPIC,
}
_PREFIX_APIS = {
    "openai": Api.RESPONSES,
    "openai-responses": Api.RESPONSES,
    "openai-chat": Api.CHAT,
    "anthropic": Api.ANTHROPIC,
}
_SETTING_NAMES = {
    f"openai_{name}": name
    for name in (*CACHE_PARAMETERS, "reasoning_effort", "previous_response_id")
}
_RUNS = frozenset({"run", "run_sync", "run_stream", "run_stream_sync", "run_stream_events", "iter"})
_TEXT_BLOCKS = {Api.RESPONSES: "input_text", Api.CHAT: "text", Api.ANTHROPIC: "text"}


def _agent(m: Machine, call: Call) -> Value:
    def act(m: Machine, agent: Handle, name: str, run: Call) -> Value | None:
        if name not in _RUNS:
            return None
        _send(m, agent, run, Sighting.CALL)
        return born(m, run.place, Cause.REPLY)

    data = {**call.keywords.entries, "model": call.argument(0, "model") or NONE}
    return shared.agent(
        m,
        call,
        data,
        act,
        lambda agent: _send(m, agent, call_with(call.place, opaque(m, call.place)), Sighting.BODY),
    )


def _model(kind: str, m: Machine, call: Call) -> Value:
    data = {
        "name": call.argument(0, "model_name") or NONE,
        "settings": call.keywords.get("settings") or NONE,
    }
    return Handle(kind, data, call.place, lambda *_: None)


def _decorated(m: Machine, agent: Handle, *kinds: str) -> Iterator[Closure]:
    """The functions of the agent's module that are decorated with `@agent.<kind>`."""
    module = m.world.module(agent.place.source.path)
    line = agent.place.span().first.line
    for function in module.functions if module else ():
        for decorator in getattr(function.node, "decorator_list", ()):
            match decorator.func if isinstance(decorator, ast.Call) else decorator:
                case ast.Attribute(value=ast.Name(id=name), attr=kind) if kind in kinds and module:
                    if any(
                        node.lineno <= line <= (node.end_lineno or 0)
                        for node in module.writers.get(name, ())
                    ):
                        yield Closure(function, entries.place_of(function))


def _pieces(m: Machine, *given: Value | None) -> list[Value]:
    pieces = [
        piece
        for each in given
        if each
        for piece in (
            lists.members(m, each, each.place) if isinstance(m.view(each), Items) else [each]
        )
    ]
    return [piece for piece in pieces if not isinstance(piece, Const)]


def _joined(m: Machine, pieces: Sequence[Value], place: Place) -> Value | None:
    said = [shared.text_from_callable(m, piece) for piece in pieces]
    return (
        texts.text_from(m, texts.joined(m, [Literal("\n\n", place)], said, place), place)
        if said
        else None
    )


def _send(m: Machine, agent: Handle, run: Call, sighting: Sighting) -> None:
    shared.note_run(m, agent)
    m.each(
        run.keywords.get("model") or agent.data["model"], partial(_send_to, m, agent, run, sighting)
    )


def _send_to(m: Machine, agent: Handle, run: Call, sighting: Sighting, model: Value) -> Value:
    place, given = run.place, agent.data
    name = model.data["name"] if isinstance(model, Handle) else model
    profile = profile_of(string(name) or "")
    known_api = (
        _MODEL_APIS.get(model.kind)
        if isinstance(model, Handle)
        else _PREFIX_APIS.get((string(name) or "").partition(":")[0])
    )
    api = known_api or Api.CHAT
    layers = [
        model.data["settings"] if isinstance(model, Handle) else NONE,
        given.get("model_settings", NONE),
        run.keywords.get("model_settings") or NONE,
    ]
    settings = shared.renamed(mappings.merged(m, layers, place), _SETTING_NAMES)
    tools = _pieces(m, given.get("tools"), *_decorated(m, agent, "tool", "tool_plain"))
    opening = _joined(
        m, _pieces(m, given.get("system_prompt"), *_decorated(m, agent, "system_prompt")), place
    )
    history = run.keywords.get("message_history")
    if history and opening:
        opening = _joined(
            m, [piece for piece in _pieces(m, given.get("system_prompt")) if string(piece)], place
        )  # It is kept from the first run.
    turns = [
        *(lists.members(m, history, place) if history else ()),
        messages.message(
            "user", _user_content(m, run.argument(0, "user_prompt") or NONE, api, profile), place
        ),
        *([shared.steps_of_run(m, place)] if tools else []),
    ]
    instructions = _pieces(
        m,
        given.get("instructions"),
        *_decorated(m, agent, "instructions"),
        run.keywords.get("instructions"),
    )
    fixed = [piece for piece in instructions if not isinstance(piece, Closure)]
    computed = [piece for piece in instructions if isinstance(piece, Closure)]
    trailing = api is Api.RESPONSES and (profile is None or profile.instructions_last)
    leading = _joined(m, fixed if trailing else [*fixed, *computed], place)
    system = [
        messages.message("system", text, place)
        for text in ((leading, opening) if api is Api.RESPONSES else (opening, leading))
        if text
    ]
    fields: dict[str, Value | None] = {
        "model": name,
        "tools": shared.as_tools(m, Items(tuple(tools), given.get("tools", agent).place))
        if tools
        else None,
    }
    fields["input" if api is Api.RESPONSES else "messages"] = Items((*system, *turns), place)
    fields["instructions"] = _joined(m, computed, place) if trailing and profile else None
    manages_markers = (
        any("cache" in key and key not in CACHE_PARAMETERS for key in settings.entries)
        or "capabilities" in given
    )
    whole = sighting is Sighting.CALL and known_api is not None and not manages_markers
    m.recorder.capture(
        sighting,
        api,
        shared.body_from(settings, place, fields),
        place,
        Route.VENDOR if known_api else Route.GATEWAY,
        whole,
    )
    return NONE


def _user_content(m: Machine, prompt: Value, api: Api, profile: Profile | None) -> Value:
    if not isinstance(m.view(prompt), Items):
        return prompt
    blocks: list[Value] = []
    for piece in lists.members(m, prompt, prompt.place):
        if not (isinstance(piece, Handle) and piece.kind == "CachePoint"):
            blocks.append(
                Fields(
                    {"type": text_of(_TEXT_BLOCKS[api], piece.place), "text": piece},
                    {},
                    piece.place,
                )
            )
        elif (
            blocks
            and isinstance(last := blocks[-1], Fields)
            and not (profile and profile.caching is Caching.PREFIX)
        ):
            key = native_key(
                Api.ANTHROPIC if profile and profile.vendor is Vendor.ANTHROPIC else api
            )
            marker = (
                {"mode": "explicit"}
                if key == BREAKPOINT
                else {"type": "ephemeral", "ttl": string(piece.data["ttl"]) or "5m"}
            )
            last.entries[key], last.keys[key] = from_data(m, marker, piece.place), piece.place
    return Items(tuple(blocks), prompt.place)


FUNCTIONS: dict[str, Function] = {
    "Agent": _agent,
    "CachePoint": lambda m, call: Handle(
        "CachePoint", {"ttl": call.argument(None, "ttl") or NONE}, call.place, lambda *_: None
    ),
    "Tool": lambda m, call: call.argument(0, "function"),
    **{kind: partial(_model, kind) for kind in _MODEL_APIS},
    **dict.fromkeys(
        ("ModelSettings", *(f"{kind}Settings" for kind in _MODEL_APIS)), shared.keywords
    ),
}
