"""LangChain's agents and their middleware, and the names that the adapter knows."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import Cause, Fields, Items, Run, Unknown, Value, string
from prefixlint.providers.parameters import KEY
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
from prefixlint.readers.python.frameworks import (
    langchain_chains,
    langchain_models,
    langchain_prompts,
    shared,
)
from prefixlint.readers.python.frameworks.langchain_models import ANY_VENDOR, chat_model
from prefixlint.readers.python.library import lists, mappings
from prefixlint.readers.python.sites import messages
from prefixlint.readers.python.sites.capture import Stage

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function

_HOOKS = ("wrap_model_call", "awrap_model_call")
_TOOL_CALLING_AGENTS = tuple(
    f"create_{kind}_agent" for kind in ("tool_calling", "openai_tools", "openai_functions")
)
_KEY_MIDDLEWARE = "OpenAIPromptCachingMiddleware"


def _create_agent(m: Machine, call: Call) -> Value:
    def act(m: Machine, agent: Handle, name: str, run: Call) -> Value | None:
        if name.startswith("with_"):
            return agent
        if name not in langchain_chains.INVOCATIONS:
            return None
        given = mappings.as_fields(m, run.argument(0, "input") or NONE).get("messages")
        _run_agent(m, agent, given or opaque(m, run.place), run.place, Stage.CALL)
        return born(m, run.place, Cause.REPLY)

    def unseen_run(agent: Handle) -> None:
        _run_agent(m, agent, opaque(m, call.place), call.place, Stage.BODY)

    data = {
        **call.keywords.entries,
        "model": call.argument(0, "model") or NONE,
        "tools": call.argument(1, "tools") or NONE,
    }
    return shared.agent(m, call, data, act, unseen_run)


def _run_agent(m: Machine, agent: Handle, given: Value, place: Place, stage: Stage) -> None:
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
        "model_settings": Fields({}, {}, place),
        "messages": Items(turns, place),
        "system_prompt": data.get("system_prompt") or data.get("prompt") or NONE,
    }
    middleware = lists.members(m, data.get("middleware", NONE), place)
    # Other middleware may add markers, as Anthropic's caching middleware does.
    is_followed = all(isinstance(each, Closure | Handle) for each in middleware)
    whole = stage is Stage.CALL and is_followed

    def through(index: int, request: Handle) -> Value:
        if index < len(middleware):
            return _apply(m, middleware[index], request, partial(through, index + 1))
        return m.each(
            request.data["model"], lambda model: _send_step(m, model, request, whole, stage)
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
    if isinstance(middleware, Handle) and (make_key := middleware.data.get(KEY)):
        key = m.invoke(make_key, call_with(place, request))
        defaults = Fields({KEY: key}, {KEY: middleware.place}, middleware.place)
        return onward(_model_request({**request.data, "defaults": defaults}, place))
    if isinstance(middleware, Instance):
        hooks = (
            classes.member(m, middleware.cls, name) and m.attribute(middleware, name, place)
            for name in _HOOKS
        )
        hook = next(filter(None, hooks), NONE)
    if not isinstance(hook, Closure):
        return onward(request)
    if "dynamic_prompt" in hook.function.decorators:
        m.entered.add(hook.function)
        prompt = functions.follow(m, hook, call_with(place, request), Goal(result=True))
        return onward(_model_request({**request.data, "system_prompt": prompt}, place))
    if hook.function.name in _HOOKS or "wrap_model_call" in hook.function.decorators:
        handler = hook.function.parameters[-1].arg
        goal = Goal(result=True, requests=m.frame.recording, calls=frozenset({handler}))
        call = call_with(place, request, Handle("handler", {}, place, handle))
        return functions.follow(m, hook, call, goal)
    return onward(request)


def _send_step(m: Machine, model: Value, request: Handle, whole: bool, stage: Stage) -> Value:
    place, data = request.place, request.data
    known = isinstance(model, Handle) or string(model) is not None
    if not (isinstance(model, Handle) and "settings" in model.data):
        model = chat_model(ANY_VENDOR, m, call_with(place, model))
    opening = _opening(m, data["system_prompt"], place)
    tools = shared.as_tools(m, data["tools"])
    layers = [data.get("defaults", NONE), model.data["settings"], data["model_settings"]]
    chat = langchain_models.bound(
        m, model, *layers, Fields({"tools": tools} if tools else {}, {}, place)
    )
    turns = Items((*opening, *lists.members(m, data["messages"], place)), place)
    langchain_models.send(m, chat, turns, place, whole and known, stage)
    return born(m, place, Cause.REPLY)


def _opening(m: Machine, system_prompt: Value, place: Place) -> list[Value]:
    system = shared.text_from_callable(m, system_prompt)
    if system is NONE:
        return []
    if histories.is_message(m, system):
        return [system]
    return [messages.message("system", system, place)]


def _key_middleware(m: Machine, call: Call) -> Value:
    return shared.inert(_KEY_MIDDLEWARE, dict(call.keywords.entries), call.place)


def _tool_calling_agent(m: Machine, call: Call) -> Value:
    model, tools, prompt = (
        call.argument(position, name) or NONE
        for position, name in enumerate(("llm", "tools", "prompt"))
    )
    bound = m.call_method(model, "bind_tools", call_with(call.place, tools))
    return langchain_chains.piped(call_with(call.place, prompt, bound))


def _executor(m: Machine, call: Call) -> Value:
    """It runs its agent in a loop, with the steps so far as the scratchpad."""

    def act(m: Machine, executor: Handle, name: str, run: Call) -> Value | None:
        if name.startswith("with_"):
            return executor
        if name not in langchain_chains.INVOCATIONS:
            return None
        steps = Items((shared.steps_of_run(m, run.place),), run.place)
        scratchpad = Fields({"agent_scratchpad": steps}, {}, run.place)
        given = mappings.merged(m, [run.argument(0, "input") or NONE, scratchpad], run.place)
        m.call_method(executor.data["agent"], "invoke", call_with(run.place, given))
        return born(m, run.place, Cause.REPLY)

    return Handle("agent", {"agent": call.argument(0, "agent") or NONE}, call.place, act)


def _trim_messages(m: Machine, call: Call) -> Value | None:
    """By default it keeps the newest turns that fit."""
    turns, limit = call.argument(0, "messages"), call.argument(None, "max_tokens")
    strategy = call.argument(None, "strategy")
    if not turns or (strategy and string(strategy) != "last"):
        return None
    kept = m.new_list(lists.members(m, turns, call.place), call.place)
    return histories.edited(m, kept, histories.window(m, limit, call.place))


def _llm_chain(m: Machine, call: Call) -> Value:
    prompt, model = (call.argument(None, name) or NONE for name in ("prompt", "llm"))
    return langchain_chains.piped(call_with(call.place, prompt, model))


PACKAGES = ("langchain", "langchain_*", "langgraph")
CALLS = (
    *("invoke", "ainvoke", "astream", "astream_events", "from_messages", "SystemMessage"),
    *("create_agent", "create_react_agent"),
)
FUNCTIONS: dict[str, Function] = {
    **langchain_prompts.FUNCTIONS,
    **{name: partial(chat_model, vendor) for name, vendor in langchain_models.PROVIDERS.items()},
    "create_cache_point": langchain_models.cache_point,
    "init_chat_model": partial(chat_model, ANY_VENDOR),
    _KEY_MIDDLEWARE: _key_middleware,
    **dict.fromkeys(("create_agent", "create_react_agent"), _create_agent),
    **dict.fromkeys(_TOOL_CALLING_AGENTS, _tool_calling_agent),
    **dict.fromkeys(("AgentExecutor", "AgentExecutor.from_agent_and_tools"), _executor),
    "LLMChain": _llm_chain,
    "trim_messages": _trim_messages,
    "tool": lambda m, call: next((arg for arg in call.args if isinstance(arg, Closure)), None),
}
