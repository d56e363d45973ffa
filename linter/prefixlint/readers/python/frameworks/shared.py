"""What the adapters have in common."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import Cause, Const, Fields, Items, Run, Value, text_of
from prefixlint.readers.python.code.slicing import Goal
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


def body_from(settings: Fields, place: Place, fields: Mapping[str, Value | None]) -> Fields:
    given = {key: value for key, value in fields.items() if value}
    return Fields({**settings.entries, **given}, settings.keys, place, settings.rest)


def renamed(fields: Fields, names: Mapping[str, str]) -> Fields:
    entries = {names.get(key, key): value for key, value in fields.entries.items()}
    return replace(
        fields,
        entries=entries,
        keys={names.get(key, key): place for key, place in fields.keys.items()},
    )


def as_tools(m: Machine, given: Value | None) -> Value | None:
    """Functions and classes become tools by their name and docstring. Their schemas stay unseen."""
    if given is None or isinstance(given, Const):
        return None
    return Items(
        tuple(_as_tool(m, item) for item in lists.members(m, given, given.place)), given.place
    )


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
        "name": getattr(node, "name", "lambda"),
        "description": "" if isinstance(node, ast.Lambda) else ast.get_docstring(node) or "",
    }
    return Fields(
        {key: text_of(text, definition.place) for key, text in described.items()},
        {},
        definition.place,
    )


def steps_of_run(m: Machine, place: Place) -> Run:
    """The tool calls and results that pile up while an agent runs."""
    source = with_traits(born(m, place, Cause.HISTORY), thread=m.thread_at(place))
    source.tick = m.mark().tick
    return Run(source, (messages.message("tool", born(m, place, Cause.LOOKUP), place),), place)


def earlier_turns(m: Machine, place: Place) -> Run:
    """A history that the framework keeps."""
    return Run(
        born(m, place, Cause.HISTORY),
        (messages.message("assistant", opaque(m, place), place),),
        place,
    )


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
