"""LangChain's chat models and agents. System text stays a message on every model."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.request import Api, Route
from prefixlint.model.source import Place
from prefixlint.model.values import Cause, Fields, Items, Run, Unknown, Value, field, plain, string
from prefixlint.readers.python.code.slicing import Goal
from prefixlint.readers.python.evaluation import classes, functions, histories
from prefixlint.readers.python.evaluation.objects import (
    NONE,
    Call,
    Closure,
    Handle,
    Instance,
    call_with,
)
from prefixlint.readers.python.evaluation.unknowns import born, opaque
from prefixlint.readers.python.frameworks import langchain_chains, langchain_prompts, shared
from prefixlint.readers.python.library import lists, mappings
from prefixlint.readers.python.sites import messages, sdk
from prefixlint.readers.python.sites.capture import Sighting

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function

_NAMES = dict.fromkeys(("model_name", "azure_deployment", "deployment_name"), "model")
_HOOKS = ("wrap_model_call", "awrap_model_call")


def _chat_model(vendor: str, m: Machine, call: Call) -> Handle:
    settings = mappings.merged(
        m, [call.keywords, call.keywords.get("model_kwargs") or NONE], call.place
    )
    model = call.argument(0, "model", *_NAMES)
    settings = shared.body_from(settings, call.place, {"model": model})
    return Handle(vendor, {"settings": settings}, call.place, _model_method)


def _model_method(m: Machine, model: Handle, name: str, call: Call) -> Value | None:
    def with_settings(*more: Value) -> Handle:
        return Handle(
            model.kind,
            {"settings": mappings.merged(m, [model.data["settings"], *more], call.place)},
            call.place,
            _model_method,
        )

    first = call.argument(0, "input", "tools", "schema") or NONE
    if name in langchain_chains.INVOCATIONS:
        _send(
            m,
            with_settings(call.keywords),
            Items(messages.as_turns(m, first, call.place), call.place),
            call.place,
        )
        return born(m, call.place, Cause.REPLY)
    if name == "bind_tools":
        return with_settings(
            shared.body_from(call.keywords, call.place, {"tools": shared.as_tools(m, first)})
        )
    if name == "with_structured_output":
        return with_settings(
            Fields({"response_format": first}, {"response_format": call.place}, call.place)
        )
    if name == "__or__":
        return langchain_chains.piped(call)
    return (
        with_settings(call.keywords)
        if name == "bind"
        else model
        if name.startswith("with_")
        else None
    )


def _send(
    m: Machine,
    model: Handle,
    turns: Value,
    place: Place,
    whole: bool = True,
    sighting: Sighting = Sighting.CALL,
) -> None:
    settings = mappings.as_fields(m, model.data["settings"])
    name = string(settings.get("model")) or ""
    vendor = (
        model.kind
        if model.kind != "any"
        else "anthropic"
        if "claude" in name
        else "openai"
        if "gpt" in name
        else "any"
    )
    # It moves to Responses by itself for whatever only that API has.
    options = field(settings, "prompt_cache_options")
    responses = (
        plain(settings.get("use_responses_api")) is True
        or settings.get("reasoning")
        or (options and "use_responses_api" not in settings.entries)
    )
    api = Api.ANTHROPIC if vendor == "anthropic" else Api.RESPONSES if responses else Api.CHAT
    route = sdk.route_of(f"{vendor}{name.partition(':')[0]}", settings) if vendor != "any" else None
    body = shared.body_from(
        settings, place, {"input" if api is Api.RESPONSES else "messages": turns}
    )
    # It converts content blocks to the API that it picks, so their types are not judged.
    m.recorder.capture(
        sighting, api, body, place, Route.GATEWAY if api is Api.RESPONSES else route, whole
    )


def _create_agent(m: Machine, call: Call) -> Value:
    def act(m: Machine, agent: Handle, name: str, run: Call) -> Value | None:
        if name.startswith("with_"):
            return agent
        if name not in langchain_chains.INVOCATIONS:
            return None
        given = mappings.as_fields(m, run.argument(0, "input") or NONE).get("messages")
        _run_agent(m, agent, given or opaque(m, run.place), run.place, Sighting.CALL)
        return born(m, run.place, Cause.REPLY)

    data = {
        **call.keywords.entries,
        "model": call.argument(0, "model") or NONE,
        "tools": call.argument(1, "tools") or NONE,
    }
    return shared.agent(
        m,
        call,
        data,
        act,
        lambda agent: _run_agent(m, agent, opaque(m, call.place), call.place, Sighting.BODY),
    )


def _run_agent(m: Machine, agent: Handle, given: Value, place: Place, sighting: Sighting) -> None:
    shared.note_run(m, agent)
    data = agent.data
    tools = shared.as_tools(m, data["tools"])
    has_tools = isinstance(tools, Items) and bool(tools.items)
    turns = (
        *([shared.earlier_turns(m, place)] if "checkpointer" in data else []),
        *messages.as_turns(m, given, place),
        *([shared.steps_of_run(m, place)] if has_tools else []),
    )
    request = {
        "model": data["model"],
        "tools": tools or NONE,
        "messages": Items(turns, place),
        "system_prompt": data.get("system_prompt") or data.get("prompt") or NONE,
    }
    middleware = lists.members(m, data.get("middleware", NONE), place)
    whole = sighting is Sighting.CALL and all(isinstance(each, Closure) for each in middleware)

    def through(index: int, request: Handle) -> Value:
        if index < len(middleware):
            return _apply(m, middleware[index], request, partial(through, index + 1))
        return m.each(
            request.data["model"], lambda model: _send_step(m, model, request, whole, sighting)
        )

    through(0, _model_request(request, place))


def _model_request(data: dict[str, Value], place: Place) -> Handle:
    def act(m: Machine, request: Handle, name: str, call: Call) -> Value | None:
        changes = shared.renamed(call.keywords, {"system_message": "system_prompt"}).entries
        return _model_request({**request.data, **changes}, place) if name == "override" else None

    state = Fields({"messages": data["messages"]}, {}, place, Run(Unknown(place), (), place))
    return Handle("model request", {**data, "state": state, "runtime": Unknown(place)}, place, act)


def _apply(
    m: Machine, middleware: Value, request: Handle, onward: Callable[[Handle], Value]
) -> Value:
    def handle(m: Machine, _: Handle, name: str, call: Call) -> Value | None:
        passed = call.argument(0, "request") or NONE
        return m.each(passed, lambda each: onward(each if isinstance(each, Handle) else request))

    place, hook = request.place, middleware
    if isinstance(middleware, Instance):
        hooks = (
            classes.member(m, middleware.cls, name) and m.attribute(middleware, name, place)
            for name in _HOOKS
        )
        hook = next(filter(None, hooks), NONE)
    if not isinstance(hook, Closure):
        return onward(request)
    if "dynamic_prompt" in hook.function.decorators:
        prompt = functions.follow(m, hook, call_with(place, request), Goal(result=True))
        return onward(_model_request({**request.data, "system_prompt": prompt}, place))
    if hook.function.name in _HOOKS or "wrap_model_call" in hook.function.decorators:
        handler = hook.function.parameters[-1].arg
        goal = Goal(result=True, requests=m.frame.recording, calls=frozenset({handler}))
        return functions.follow(
            m, hook, call_with(place, request, Handle("handler", {}, place, handle)), goal
        )
    return onward(request)


def _send_step(m: Machine, model: Value, request: Handle, whole: bool, sighting: Sighting) -> Value:
    place, data = request.place, request.data
    known = isinstance(model, Handle) or string(model) is not None
    chat = (
        model
        if isinstance(model, Handle) and "settings" in model.data
        else _chat_model("any", m, call_with(place, model))
    )
    system = shared.text_from_callable(m, data["system_prompt"])
    opening = (
        ()
        if system is NONE
        else (
            system
            if histories.is_message(m, system)
            else messages.message("system", system, place),
        )
    )
    bound = _model_method(m, chat, "bind_tools", call_with(place, data["tools"]))
    assert isinstance(bound, Handle)
    _send(
        m,
        bound,
        Items((*opening, *lists.members(m, data["messages"], place)), place),
        place,
        whole and known,
        sighting,
    )
    return born(m, place, Cause.REPLY)


FUNCTIONS: dict[str, Function] = {
    **langchain_prompts.FUNCTIONS,
    "ChatOpenAI": partial(_chat_model, "openai"),
    "AzureChatOpenAI": partial(_chat_model, "azure"),
    "ChatAnthropic": partial(_chat_model, "anthropic"),
    "init_chat_model": partial(_chat_model, "any"),
    **dict.fromkeys(("create_agent", "create_react_agent"), _create_agent),
    "LLMChain": lambda m, call: langchain_chains.piped(
        call_with(
            call.place, call.argument(None, "prompt") or NONE, call.argument(None, "llm") or NONE
        )
    ),
    "tool": lambda m, call: next((arg for arg in call.args if isinstance(arg, Closure)), None),
}
