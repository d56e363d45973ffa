"""What the adapters have in common."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import (
    Cause,
    Const,
    Fields,
    Items,
    Lifetime,
    Run,
    Unknown,
    Value,
    string,
    text_of,
)
from prefixlint.readers.python.code.definitions import last_name
from prefixlint.readers.python.code.slicing import Goal
from prefixlint.readers.python.code.summaries import Summaries
from prefixlint.readers.python.evaluation import entries, functions
from prefixlint.readers.python.evaluation.merging import map_leaves
from prefixlint.readers.python.evaluation.objects import Call, Closure, Definition, Handle, Splice
from prefixlint.readers.python.evaluation.unknowns import born, opaque, with_traits
from prefixlint.readers.python.library import lists, mappings
from prefixlint.readers.python.sites import messages

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


def keywords(m: Machine, call: Call) -> Value:
    """For a class that only holds its keyword arguments."""
    return mappings.merged(m, [*call.args[:1], call.keywords], call.place)


def inert(kind: str, data: dict[str, Value], place: Place) -> Handle:
    """An object that is only handed on, so none of its methods matters."""
    return Handle(kind, data, place, lambda *_: None)


def body_from(settings: Fields, place: Place, fields: Mapping[str, Value | None]) -> Fields:
    given = {key: value for key, value in fields.items() if value}
    return Fields({**settings.entries, **given}, settings.keys, place, settings.rest)


def renamed(fields: Fields, names: Mapping[str, str]) -> Fields:
    entries = {names.get(key, key): value for key, value in fields.entries.items()}
    keys = {names.get(key, key): place for key, place in fields.keys.items()}
    return replace(fields, entries=entries, keys=keys)


def as_tools(m: Machine, given: Value | None) -> Value | None:
    """Functions and classes become tools by their name and docstring. Their schemas stay unseen."""
    if given is None or isinstance(given, Const):
        return None
    listed = lists.members(m, given, given.place)
    return Items(tuple(_as_tool(m, item) for item in listed), given.place)


def tools_of_agent(m: Machine, agent: Handle, tools: Sequence[Value]) -> Value | None:
    place = agent.data.get("tools", agent).place
    return as_tools(m, Items(tuple(tools), place)) if tools else None


def _as_tool(m: Machine, item: Value) -> Value:
    if isinstance(item, Splice):
        then, otherwise = (as_tools(m, side) or side for side in (item.then, item.otherwise))
        return replace(item, then=then, otherwise=otherwise)
    if isinstance(item, Run):
        return replace(item, items=tuple(_as_tool(m, sample) for sample in item.items))
    return map_leaves(
        item, lambda leaf: tool_of(leaf) if isinstance(leaf, Closure | Definition) else leaf
    )


def tool_of(definition: Closure | Definition) -> Fields:
    node = definition.function.node if isinstance(definition, Closure) else definition.cls.node
    described = {
        "type": "function",
        "name": _given_name(node) or getattr(node, "name", "lambda"),
        "description": "" if isinstance(node, ast.Lambda) else ast.get_docstring(node) or "",
    }
    place = definition.place
    return Fields({key: text_of(text, place) for key, text in described.items()}, {}, place)


def _given_name(node: ast.AST) -> str | None:
    """The name in a decorator such as `@tool("name")` or `@function_tool(name_override=...)`."""
    for decorator in getattr(node, "decorator_list", ()):
        if isinstance(decorator, ast.Call) and "tool" in last_name(decorator):
            named = [k.value for k in decorator.keywords if k.arg in ("name", "name_override")]
            match [*decorator.args, *named]:
                case [ast.Constant(value=str(name)), *_]:
                    return name
    return None


def named_tool(name: Value, place: Place) -> Fields:
    """A tool that the framework makes itself."""
    return Fields({"type": text_of("function", place), "name": name}, {}, place)


def unseen_tools(m: Machine, source: Value | None) -> list[Value]:
    """The tools of servers and toolsets, which are listed only at run time."""
    return [Run(opaque(m, source.place), (), source.place)] if source else []


def library_text(place: Place) -> Unknown:
    """Fixed wording that the framework adds."""
    return Unknown(place, Lifetime.CONSTANT)


def without_prefix(model: Value, *prefixes: str) -> Value:
    """A model's name as it is sent, where the framework reads a provider off its start."""
    name = string(model) or ""
    prefix = next((each for each in prefixes if name.startswith(each)), None)
    return text_of(name.removeprefix(prefix), model.place) if prefix else model


def project_mentions(m: Machine, *words: str) -> bool:
    """For a library's global switches, which any module may set."""
    return m.world.ask(Summaries.mentions, "|".join(words))


def steps_of_run(m: Machine, place: Place) -> Run:
    """The tool calls and results that pile up while an agent runs."""
    source = with_traits(born(m, place, Cause.HISTORY), thread=m.thread_at(place))
    source.epoch = m.mark().epoch
    return Run(source, (messages.message("tool", born(m, place, Cause.LOOKUP), place),), place)


def earlier_turns(m: Machine, place: Place) -> Run:
    """A history that the framework keeps."""
    source = born(m, place, Cause.HISTORY)
    return Run(source, (messages.message("assistant", opaque(m, place), place),), place)


def text_from_callable(m: Machine, given: Value) -> Value:
    """Instructions may be a function, which is called for each request."""

    def resolve(each: Value) -> Value:
        if not isinstance(each, Closure):
            return each
        call = entries.unseen_call(m, each.function, bound=each.receiver is not None)
        for name in call.keywords.entries:
            call.keywords.entries[name] = opaque(m, call.place, name)
        m.entered.add(each.function)
        return functions.follow(m, each, call, Goal(result=True))

    return m.each(given, resolve)


def agent(
    m: Machine,
    call: Call,
    data: dict[str, Value],
    act: Callable[[Machine, Handle, str, Call], Value | None],
    run: Callable[[Handle], object],
) -> Handle:
    """An agent that is never seen to run is checked as it is made."""
    made = Handle("agent", data, call.place, act)
    m.recorder.on_leaving(lambda: None if (made, "ran") in m.once else run(made))
    return made


def note_run(m: Machine, agent: Handle) -> None:
    m.once[agent, "ran"] = agent
