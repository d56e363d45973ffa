"""Pydantic AI puts literal instructions ahead of computed ones. Checked against 2.84."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.profile import Caching, Profile
from prefixlint.model.request import Api, Route
from prefixlint.model.source import Place
from prefixlint.model.values import (
    Cause,
    Const,
    Fields,
    Items,
    Literal,
    Value,
    plain,
    string,
    text_of,
)
from prefixlint.providers.anthropic import CACHE_CONTROL, MESSAGES
from prefixlint.providers.catalog import profile_of
from prefixlint.providers.openai import (
    AZURE,
    BREAKPOINT,
    CHAT,
    RESPONSES,
)
from prefixlint.providers.parameters import CACHE_PARAMETERS
from prefixlint.readers.python.evaluation import entries
from prefixlint.readers.python.evaluation.objects import (
    NONE,
    Call,
    Closure,
    Definition,
    Handle,
    call_with,
)
from prefixlint.readers.python.evaluation.unknowns import born, opaque
from prefixlint.readers.python.frameworks import shared
from prefixlint.readers.python.frameworks.sdks import route_of
from prefixlint.readers.python.library import lists, mappings, texts
from prefixlint.readers.python.library.constants import from_data
from prefixlint.readers.python.sites import messages
from prefixlint.readers.python.sites.capture import Stage

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function

_MODEL_APIS = {
    "OpenAIResponsesModel": RESPONSES,
    "OpenAIChatModel": CHAT,
    "OpenAIModel": CHAT,
    "AnthropicModel": MESSAGES,
}
_TRANSLATED_MODELS = tuple(
    f"{host}Model"
    for host in ("BedrockConverse", "Google", "Groq", "Mistral", "Ollama", "OpenRouter", "Xai")
)
_PROVIDERS = ("Azure", "OpenAI", "DeepSeek", "Ollama", "OpenRouter", "Grok")
_PREFIX_APIS = {
    "openai": RESPONSES,
    "openai-responses": RESPONSES,
    "openai-chat": CHAT,
    "azure": CHAT,
    "azure-responses": RESPONSES,
    "anthropic": MESSAGES,
}
_SETTING_NAMES = {
    f"openai_{name}": name
    for name in (*CACHE_PARAMETERS, "reasoning_effort", "previous_response_id", "service_tier")
}
_MARKED_BY = "set `cache=True` in the agent's `model_settings`"
_RUNS = frozenset({"run", "run_sync", "run_stream", "run_stream_sync", "run_stream_events", "iter"})


def _agent(m: Machine, call: Call) -> Value:
    def act(m: Machine, agent: Handle, name: str, run: Call) -> Value | None:
        if name not in _RUNS:
            return None
        _send(m, agent, run, Stage.CALL)
        return born(m, run.place, Cause.REPLY)

    def unseen_run(agent: Handle) -> None:
        _send(m, agent, call_with(call.place, opaque(m, call.place)), Stage.BODY)

    data = {**call.keywords.entries, "model": call.argument(0, "model") or NONE}
    return shared.agent(m, call, data, act, unseen_run)


def _model(kind: str, m: Machine, call: Call) -> Value:
    data = {"name": call.argument(0, "model_name") or NONE, **call.keywords.entries}
    return shared.inert(kind, data, call.place)


def _cache_point(m: Machine, call: Call) -> Value:
    return shared.inert("CachePoint", {"ttl": call.argument(None, "ttl") or NONE}, call.place)


def _decorated(m: Machine, agent: Handle, *kinds: str) -> Iterator[Closure]:
    """The functions of the agent's module that are decorated with `@agent.<kind>`."""
    module = m.world.module(agent.place.source.path)
    if module is None:
        return
    line = agent.place.span().first.line
    for function in reversed(module.functions.values()):
        for decorator in getattr(function.node, "decorator_list", ()):
            match decorator.func if isinstance(decorator, ast.Call) else decorator:
                case ast.Attribute(value=ast.Name(id=name), attr=kind) if kind in kinds:
                    writers = module.writers.get(name, ())
                    if any(node.lineno <= line <= (node.end_lineno or 0) for node in writers):
                        yield Closure(function, entries.place_of(function))


def _pieces(m: Machine, *given: Value | None) -> list[Value]:
    pieces: list[Value] = []
    for each in filter(None, given):
        pieces += lists.members(m, each, each.place) if isinstance(m.view(each), Items) else [each]
    return [piece for piece in pieces if not isinstance(piece, Const)]


def _joined(m: Machine, pieces: Sequence[Value], place: Place) -> Value | None:
    said = [shared.text_from_callable(m, piece) for piece in pieces]
    return texts.join(m, [Literal("\n\n", place)], said, place) if said else None


def _send(m: Machine, agent: Handle, run: Call, stage: Stage) -> None:
    shared.note_run(m, agent)
    models = run.keywords.get("model") or agent.data["model"]
    m.each(models, partial(_send_to, m, agent, run, stage))


def _send_to(m: Machine, agent: Handle, run: Call, stage: Stage, model: Value) -> Value:
    place, given = run.place, agent.data
    made = model.data if isinstance(model, Handle) else {"name": model}
    name = string(made["name"]) or ""
    prefix, profile = name.partition(":")[0], profile_of(name)
    known_api = (
        _MODEL_APIS.get(model.kind) if isinstance(model, Handle) else _PREFIX_APIS.get(prefix)
    )
    api = known_api or CHAT
    layers = [made.get("settings"), given.get("model_settings"), run.keywords.get("model_settings")]
    merged = mappings.merged(m, [layer or NONE for layer in layers], place)
    settings = shared.renamed(merged, _SETTING_NAMES)
    tools = _tools(m, agent, run)
    history = run.keywords.get("message_history")
    prompt = _user_content(m, run.argument(0, "user_prompt") or NONE, api, profile)
    system, trailing = _system_text(m, agent, run, api, profile)
    turns = (
        *(messages.message("system", text, place) for text in system),
        *(lists.members(m, history, place) if history else ()),
        messages.message("user", prompt, place),
        *([shared.steps_of_run(m, place)] if tools else []),
    )
    listed = (*tools, *_output_tool(run.keywords.get("output_type") or given.get("output_type")))
    fields = {
        "model": made["name"],
        "tools": shared.tools_of_agent(m, agent, listed),
        "input" if api is RESPONSES else "messages": Items(turns, place),
        "instructions": trailing,
    }
    manages_markers = "capabilities" in given or any(
        "cache" in key and key not in CACHE_PARAMETERS and plain(value) is not False
        for key, value in settings.entries.items()
    )
    whole = stage is Stage.CALL and known_api is not None and not manages_markers
    route = _route(model, prefix, made.get("provider"), translated=known_api is None)
    body = shared.body_from(settings, place, fields)
    m.recorder.capture(
        stage, api, body, place, route, whole, _MARKED_BY * (api is MESSAGES), manages_markers
    )
    return NONE


def _route(model: Value, prefix: str, provider: Value | None, translated: bool) -> Route | None:
    """None for a provider object, which may have any base URL."""
    kinds = (each.kind for each in (model, provider) if isinstance(each, Handle))
    settings = provider.data if isinstance(provider, Handle) else {}
    route = route_of(" ".join((string(provider) or "", *kinds)), Fields(settings, {}, model.place))
    if translated:
        return route if route and route.translates else Route.GATEWAY
    if "azure" in prefix:
        return AZURE
    return None if provider and route is Route.VENDOR else route


def _provider(kind: str, m: Machine, call: Call) -> Value:
    return shared.inert(kind, dict(call.keywords.entries), call.place)


def _tools(m: Machine, agent: Handle, run: Call) -> list[Value]:
    own = _pieces(m, agent.data.get("tools"), *_decorated(m, agent, "tool", "tool_plain"))
    toolsets = run.keywords.get("toolsets") or agent.data.get("toolsets")
    return [*own, *shared.unseen_tools(m, toolsets)]


def _output_tool(output: Value | None) -> list[Value]:
    if not isinstance(output, Definition):
        return []
    tool = shared.tool_of(output)
    tool.entries["name"] = text_of("final_result", output.place)
    return [tool]


def _system_text(
    m: Machine, agent: Handle, run: Call, api: Api, profile: Profile | None
) -> tuple[list[Value], Value | None]:
    """The system messages that open the request, and the text that follows the input."""
    place, given = run.place, agent.data
    prompts = _pieces(m, given.get("system_prompt"), *_decorated(m, agent, "system_prompt"))
    if run.keywords.get("message_history"):  # They are kept from the first run.
        prompts = [piece for piece in prompts if string(piece)]
    instructions = _pieces(
        m,
        given.get("instructions"),
        *_decorated(m, agent, "instructions"),
        run.keywords.get("instructions"),
    )
    fixed = [piece for piece in instructions if not isinstance(piece, Closure)]
    computed = [piece for piece in instructions if isinstance(piece, Closure)]
    apart = [[piece] for piece in prompts]
    trailing = None
    groups: list[Sequence[Value]]
    if api is MESSAGES:
        # It opens any system text with a paragraph of its own.
        framed = [shared.library_text(place), *prompts] if prompts or instructions else []
        groups = [framed, fixed, *([piece] for piece in computed)]
    elif api is CHAT:
        groups = [*apart, fixed, *([piece] for piece in computed)]
    elif profile is None or profile.instructions_last:
        groups, trailing = [*apart, fixed], _joined(m, computed, place) if profile else None
    else:
        groups = [[*fixed, *computed], *apart]
    return [text for group in groups if (text := _joined(m, group, place))], trailing


def _user_content(m: Machine, prompt: Value, api: Api, profile: Profile | None) -> Value:
    if not isinstance(m.view(prompt), Items):
        return prompt
    takes_markers = not (profile and profile.caching is Caching.PREFIX)
    for_claude = api is MESSAGES or (profile and profile.vendor.marking is CACHE_CONTROL)
    key = (CACHE_CONTROL if for_claude else BREAKPOINT).key
    blocks: list[Fields] = []
    for piece in lists.members(m, prompt, prompt.place):
        place = piece.place
        if not (isinstance(piece, Handle) and piece.kind == "CachePoint"):
            blocks.append(Fields({"type": text_of(api.text_type, place), "text": piece}, {}, place))
        elif blocks and takes_markers:
            blocks[-1].entries[key] = from_data(m, _marker(key, piece), place)
            blocks[-1].keys[key] = place
    return Items(tuple(blocks), prompt.place)


def _marker(key: str, cache_point: Handle) -> dict[str, str]:
    if key == BREAKPOINT.key:
        return {"mode": "explicit"}
    return {"type": "ephemeral", "ttl": string(cache_point.data["ttl"]) or "5m"}


PACKAGES = ("pydantic_ai",)
CALLS = ("Agent", "run_sync", "run_stream")
FUNCTIONS: dict[str, Function] = {
    "Agent": _agent,
    "CachePoint": _cache_point,
    **{f"{host}Provider": partial(_provider, host) for host in _PROVIDERS},
    "Tool": lambda m, call: call.argument(0, "function"),
    **{kind: partial(_model, kind) for kind in (*_MODEL_APIS, *_TRANSLATED_MODELS)},
    **dict.fromkeys(
        ("ModelSettings", *(f"{kind}Settings" for kind in _MODEL_APIS)), shared.keywords
    ),
}
