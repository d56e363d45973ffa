"""LangGraph gives each node of a graph the state that the other nodes have returned."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import TYPE_CHECKING

from prefixlint.model.values import Cause, Fields, Lifetime, Run, Unknown, Value
from prefixlint.readers.python.code.call_graph import CallGraph
from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.evaluation import origins
from prefixlint.readers.python.evaluation.unknowns import part_of
from prefixlint.readers.python.sites.freezing import remap

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


def _state(m: Machine, function: Function, parameter: ast.arg, unseen: Value) -> Value | None:
    is_first = function.parameters.index(parameter) == function.is_method
    if not (is_first and function.symbol and m.reach and isinstance(unseen, Unknown)):
        return None
    nodes = m.world.ask(CallGraph.named_beside, function.symbol, "add_node")
    read = _keys_read(function, parameter.arg) if nodes else set()
    written: dict[str, list[Value]] = {}
    for symbol in nodes:
        for node, step, update in origins.nodes_in(m, symbol):
            if not isinstance(update, ast.Dict) or type(step.node) is not ast.Return:
                continue
            for key, entry in zip(update.keys, update.values, strict=True):
                name = key.value if isinstance(key, ast.Constant) else None
                if name in read and (value := origins.value_at(m, node, step, entry)):
                    written.setdefault(str(name), []).append(remap(value, _for_a_run))
    entries = {}
    for name, values in written.items():
        given = part_of(unseen, name, unseen.place)
        if given.cause is not Cause.HISTORY:  # A node's turns are added to the earlier ones.
            entries[name] = origins.or_given(given, values, unseen.place)
    return Fields(entries, {}, unseen.place, Run(unseen, (), unseen.place)) if entries else None


def _keys_read(function: Function, state: str) -> set[object]:
    found: set[object] = set()
    for node in ast.walk(function.node):
        match node:
            case (
                ast.Subscript(value=ast.Name(id=name), slice=ast.Constant(value=key))
                | ast.Call(
                    func=ast.Attribute(value=ast.Name(id=name)), args=[ast.Constant(key), *_]
                )
                | ast.Attribute(value=ast.Name(id=name), attr=key)
            ) if name == state:
                found.add(key)
    return found


def _for_a_run(unknown: Unknown) -> Unknown:
    stored = origins.as_stored(unknown)
    fetched = unknown.cause is Cause.LOOKUP and unknown.lifetime is Lifetime.CALL
    return replace(stored, lifetime=Lifetime.SESSION, cause=Cause.LOOKUP) if fetched else stored


PACKAGES = ("langgraph",)
ARGUMENT = _state
