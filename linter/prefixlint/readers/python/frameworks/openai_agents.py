"""The OpenAI Agents SDK sends top-level `instructions` on every model. Checked against 0.30."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.request import Route
from prefixlint.model.source import Place
from prefixlint.model.values import Cause, Const, Fields, Items, Unknown, Value, string, text_of
from prefixlint.providers.openai import (
    CHAT,
    RESPONSES,
)
from prefixlint.providers.parameters import GENERATED_KEY, KEY
from prefixlint.readers.python.evaluation.objects import NONE, Call, External, Handle, call_with
from prefixlint.readers.python.evaluation.unknowns import born, opaque
from prefixlint.readers.python.frameworks import shared
from prefixlint.readers.python.frameworks.sdks import request_fields, route_of
from prefixlint.readers.python.library import lists, mappings
from prefixlint.readers.python.sites import messages
from prefixlint.readers.python.sites.capture import Stage

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function

_MODEL_APIS = {
    "OpenAIResponsesModel": RESPONSES,
    "OpenAIChatCompletionsModel": CHAT,
    "LitellmModel": CHAT,
}
_HOSTED_TOOLS = {"WebSearchTool": "web_search", "FileSearchTool": "file_search"}
_OTHER_CLIENTS = ("set_default_openai_client", "OPENAI_BASE_URL")


def _agent(m: Machine, call: Call) -> Value:
    def act(m: Machine, agent: Handle, name: str, use: Call) -> Value | None:
        if name == "as_tool":
            return shared.named_tool(use.argument(0, "tool_name") or NONE, use.place)
        if name == "clone":
            return Handle("agent", {**agent.data, **use.keywords.entries}, use.place, act)
        return None

    def unseen_run(agent: Handle) -> None:
        _send(m, agent, call_with(call.place, agent, opaque(m, call.place)), Stage.BODY)

    data = {"name": call.argument(0) or NONE, **call.keywords.entries, "<keywords>": call.keywords}
    return shared.agent(m, call, data, act, unseen_run)


def _model(kind: str, m: Machine, call: Call) -> Value:
    given = {"model": call.argument(0, "model"), "client": call.argument(1, "openai_client")}
    return shared.inert(kind, {key: value or NONE for key, value in given.items()}, call.place)


def _run(m: Machine, call: Call) -> Value:
    def run(agent: Value) -> Value:
        if isinstance(agent, Handle) and agent.kind == "agent":
            _send(m, agent, call, Stage.CALL)
        return NONE

    m.each(call.argument(0, "starting_agent") or NONE, run)
    return born(m, call.place, Cause.REPLY)


def _model_kind(m: Machine, model: Value | None) -> str:
    if isinstance(model, Handle):
        return model.kind
    if (string(model) or "").startswith(("litellm/", "any-llm/")):
        return "LitellmModel"
    # The only reason to call it is to leave the default, which is Responses.
    switched = shared.project_mentions(m, "set_default_openai_api")
    return "OpenAIChatCompletionsModel" if switched else "OpenAIResponsesModel"


def _tools(m: Machine, agent: Handle) -> Value | None:
    def listed(key: str) -> Sequence[Value]:
        given = agent.data.get(key, NONE)
        return () if isinstance(given, Const) else lists.members(m, given, given.place)

    tools = [
        *shared.unseen_tools(m, agent.data.get("mcp_servers")),
        *listed("tools"),
        *map(_handoff, listed("handoffs")),
    ]
    return shared.tools_of_agent(m, agent, tools)


def _handoff(target: Value) -> Value:
    name = string(target.data.get("name")) if isinstance(target, Handle) else None
    if name is None:
        return Unknown(target.place)
    spelled = re.sub(r"[^a-z0-9]", "_", f"transfer_to_{name}".lower())
    return shared.named_tool(text_of(spelled, target.place), target.place)


def _hosted_tool(kind: str, m: Machine, call: Call) -> Value:
    return shared.body_from(call.keywords, call.place, {"type": text_of(kind, call.place)})


def _is_grouped(run: Call, config: Fields) -> bool:
    return any(map(run.keywords.get, ("session", "conversation_id"))) or bool(
        config.get("group_id")
    )


def _key_of_run(m: Machine, model: Value | None, config: Fields, place: Place) -> Value | None:
    """The SDK makes one up only for a client that goes to OpenAI itself."""
    if isinstance(model, Handle):
        client = model.data["client"]
        own = isinstance(client, External) and route_of(client.path, client.options) is Route.VENDOR
    else:
        named = model is None or "/" not in (string(model) or "/").removeprefix("openai/")
        own = named and not config.get("model_provider")
    if not own or shared.project_mentions(m, *_OTHER_CLIENTS):
        return None
    return born(m, place, Cause.UUID)


def _send(m: Machine, agent: Handle, run: Call, stage: Stage) -> None:
    shared.note_run(m, agent)
    place, given = run.place, agent.data
    keywords = mappings.as_fields(m, given["<keywords>"])
    config = mappings.as_fields(m, run.keywords.get("run_config") or NONE)
    settings = mappings.merged(
        m, [given.get("model_settings", NONE), config.get("model_settings") or NONE], place
    )
    settings = mappings.merged(m, [settings, settings.get("extra_args") or NONE], place)
    model = config.get("model") or given.get("model")
    kind = _model_kind(m, model)
    tools = _tools(m, agent)
    turns = [
        *([shared.earlier_turns(m, place)] if run.keywords.get("session") else []),
        *messages.as_turns(m, run.argument(1, "input") or NONE, place),
        *([shared.steps_of_run(m, place)] if tools else []),
    ]
    written = given.get("instructions")
    instructions = shared.text_from_callable(m, written) if written else None
    fields = {
        "model": model.data["model"] if isinstance(model, Handle) else model,
        "tools": tools,
        "prompt": given.get("prompt"),
        "response_format": given.get("output_type"),
    }
    api = _MODEL_APIS.get(kind, RESPONSES)
    if api is RESPONSES:
        chained = run.keywords.get("previous_response_id") or run.keywords.get("conversation_id")
        fields |= {
            "instructions": instructions,
            "input": Items(tuple(turns), place),
            "previous_response_id": chained,
        }
    else:
        opening = [messages.message("system", instructions, place)] if instructions else []
        fields["messages"] = Items((*opening, *turns), place)
    sent = request_fields(m, settings)
    unseen = any(each.rest for each in (sent, config, run.keywords, keywords))
    if stage is Stage.CALL and not (sent.get(KEY) or unseen or _is_grouped(run, config)):
        fields[GENERATED_KEY] = _key_of_run(m, model, config, place)
    body = shared.body_from(settings, place, fields)
    body.keys = {**keywords.keys, **body.keys}
    route = Route.GATEWAY if kind == "LitellmModel" else Route.VENDOR
    m.recorder.capture(stage, api, body, place, route, whole=stage is Stage.CALL)


PACKAGES = COMMON_NAMES = ("agents",)
CALLS = ("Agent", "run_sync", "run_streamed")
FUNCTIONS: dict[str, Function] = {
    "Agent": _agent,
    **dict.fromkeys(("Runner.run", "Runner.run_sync", "Runner.run_streamed"), _run),
    **dict.fromkeys(("ModelSettings", "RunConfig"), shared.keywords),
    **{kind: partial(_model, kind) for kind in _MODEL_APIS},
    **{name: partial(_hosted_tool, kind) for name, kind in _HOSTED_TOOLS.items()},
    "function_tool": lambda m, call: call.argument(0),
}
