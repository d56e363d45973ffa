"""The OpenAI Agents SDK sends top-level `instructions` on every model."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.request import Api, Route
from prefixlint.model.values import Cause, Items, Value
from prefixlint.readers.python.evaluation.objects import NONE, Call, Handle, call_with
from prefixlint.readers.python.evaluation.unknowns import born, opaque
from prefixlint.readers.python.frameworks import shared
from prefixlint.readers.python.library import mappings
from prefixlint.readers.python.sites import messages
from prefixlint.readers.python.sites.capture import Sighting

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function

_MODEL_APIS = {
    "OpenAIResponsesModel": Api.RESPONSES,
    "OpenAIChatCompletionsModel": Api.CHAT,
    "LitellmModel": Api.CHAT,
}


def _agent(m: Machine, call: Call) -> Value:
    def act(m: Machine, agent: Handle, name: str, use: Call) -> Value | None:
        return (
            Handle("agent", {**agent.data, **use.keywords.entries}, use.place, act)
            if name == "clone"
            else None
        )

    def unseen_run(agent: Handle) -> None:
        _send(m, agent, call_with(call.place, agent, opaque(m, call.place)), Sighting.BODY)

    return shared.agent(
        m, call, {**call.keywords.entries, "<keywords>": call.keywords}, act, unseen_run
    )


def _model(kind: str, m: Machine, call: Call) -> Value:
    return Handle(kind, {"model": call.argument(0, "model") or NONE}, call.place, lambda *_: None)


def _run(m: Machine, call: Call) -> Value:
    agents = call.argument(0, "starting_agent") or NONE
    m.each(
        agents,
        lambda agent: (
            _send(m, agent, call, Sighting.CALL)
            if isinstance(agent, Handle) and agent.kind == "agent"
            else NONE
        ),
    )
    return born(m, call.place, Cause.REPLY)


def _send(m: Machine, agent: Handle, run: Call, sighting: Sighting) -> Value:
    shared.note_run(m, agent)
    place, given = run.place, agent.data
    config = mappings.as_fields(m, run.keywords.get("run_config") or NONE)
    settings = mappings.merged(
        m, [given.get("model_settings", NONE), config.get("model_settings") or NONE], place
    )
    settings = mappings.merged(m, [settings, settings.get("extra_args") or NONE], place)
    model = config.get("model") or given.get("model")
    kind = model.kind if isinstance(model, Handle) else "OpenAIResponsesModel"
    tools = shared.as_tools(m, given.get("tools"))
    turns = [
        *([shared.earlier_turns(m, place)] if run.keywords.get("session") else []),
        *messages.as_turns(m, run.argument(1, "input") or NONE, place),
        *([shared.steps_of_run(m, place)] if tools else []),
    ]
    instructions = (
        shared.text_from_callable(m, given["instructions"]) if "instructions" in given else None
    )
    fields = {
        "model": model.data["model"] if isinstance(model, Handle) else model,
        "tools": tools,
        "prompt": given.get("prompt"),
    }
    api = _MODEL_APIS.get(kind, Api.RESPONSES)
    if api is Api.RESPONSES:
        chained = run.keywords.get("previous_response_id") or run.keywords.get("conversation_id")
        fields |= {
            "instructions": instructions,
            "input": Items(tuple(turns), place),
            "previous_response_id": chained,
        }
    else:
        opening = [messages.message("system", instructions, place)] if instructions else []
        fields["messages"] = Items((*opening, *turns), place)
    body = shared.body_from(settings, place, fields)
    body.keys = {**mappings.as_fields(m, given["<keywords>"]).keys, **body.keys}
    route = Route.GATEWAY if kind == "LitellmModel" else Route.VENDOR
    m.recorder.capture(sighting, api, body, place, route, whole=sighting is Sighting.CALL)
    return NONE


FUNCTIONS: dict[str, Function] = {
    "Agent": _agent,
    **dict.fromkeys(("Runner.run", "Runner.run_sync", "Runner.run_streamed"), _run),
    **dict.fromkeys(("ModelSettings", "RunConfig"), shared.keywords),
    **{kind: partial(_model, kind) for kind in _MODEL_APIS},
    "function_tool": lambda m, call: call.argument(0),
}
