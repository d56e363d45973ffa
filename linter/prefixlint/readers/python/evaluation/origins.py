"""Works out what other functions put into an object or a parameter, each where it is written."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import (
    GENERATED,
    Cause,
    Const,
    Edit,
    Fields,
    Items,
    Lifetime,
    Unknown,
    Value,
)
from prefixlint.readers.python.code.call_graph import CallGraph
from prefixlint.readers.python.code.definitions import MODULE_BODY, Class, Function, Symbol
from prefixlint.readers.python.code.slicing import Goal
from prefixlint.readers.python.code.steps import Step, callee_name, expression_step
from prefixlint.readers.python.evaluation import classes, dispatch, entries
from prefixlint.readers.python.evaluation.budget import MAX_SUPPLIERS, OutOfStepsError
from prefixlint.readers.python.evaluation.demand import GIVEN, evaluated, tagged
from prefixlint.readers.python.evaluation.merging import is_notable, leaves, map_leaves
from prefixlint.readers.python.evaluation.objects import (
    NONE,
    Closure,
    Definition,
    External,
    Handle,
    Instance,
    Phase,
    next_key,
)
from prefixlint.readers.python.evaluation.state import PathRaisesError, ReachedError
from prefixlint.readers.python.library import mappings
from prefixlint.readers.python.sites.contents import Contents
from prefixlint.readers.python.sites.freezing import freeze, remap

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_STARTS_A_SESSION = (*GENERATED, Cause.IDENTITY)


def argument(m: Machine, unseen: Value, callee: Symbol, name: str, position: int) -> Value:
    """A parameter of a function or a class, with what the callers in sight give for it."""
    if not m.reach:
        return unseen

    def find() -> list[Value]:
        found = _arguments(m, callee, name, position, unseen.place)
        return [remap(each, as_stored) for each in found] if m.world.cls(callee) else found

    return _traced(m, unseen, f"{GIVEN}{callee}:{name}", find)


def _traced(m: Machine, unseen: Value, tag: str, find: Callable[[], list[Value]]) -> Value:
    if tag in m.wanted:
        return or_given(unseen, find(), unseen.place)
    m.postponed[tag] = lambda: or_given(unseen, find(), unseen.place) is not unseen
    return tagged(unseen, [tag])


def _arguments(m: Machine, callee: Symbol, name: str, position: int, place: Place) -> list[Value]:
    suppliers = m.world.ask(CallGraph.suppliers, callee, name, position)
    if len(suppliers) > MAX_SUPPLIERS:
        m.cut(place, f"`{name}` is given in {len(suppliers)} functions, and is not traced to them")
        return []
    found: list[Value | None] = []
    for symbol, written in suppliers:
        for caller, step, call in nodes_in(m, symbol):
            if isinstance(call, ast.Call) and callee_name(call) == written:
                given = [*call.args[position:][:1]] if position >= 0 else []
                given += (keyword.value for keyword in call.keywords if keyword.arg == name)
                spread = [keyword.value for keyword in call.keywords if keyword.arg is None]
                for node in (given or spread)[: len(found) < 2 * MAX_SUPPLIERS]:
                    found.append(value_at(m, caller, step, node, "" if given else name))
    return [value for value in found if value]


def attribute(m: Machine, value: Value, cls: Class, name: str) -> Value:
    """An attribute, with what functions outside its class store in it."""
    assigners = m.world.ask(CallGraph.assigners, cls.symbol, name) if m.reach else ()

    def find() -> list[Value]:
        found = (
            value_at(m, function, step, step.node.value)
            for symbol in assigners[:MAX_SUPPLIERS]
            for function, step, node in nodes_in(m, symbol)
            if isinstance(node, ast.Attribute) and node.attr == name
            if isinstance(step.node, ast.Assign) and node in step.node.targets
        )
        return [remap(each, as_stored) for each in found if each]

    if not assigners or isinstance(m.view(value), Items | Fields):
        return value
    if not any(type(leaf) is Unknown for leaf in leaves(value)):
        unseen = Unknown(value.place, key=next_key(), inputs=frozenset({"self"}))
        value = dispatch.one_of([value, unseen], unseen.key, value.place)
    return _traced(m, value, f"{GIVEN}{cls.symbol}.{name}", find)


def nodes_in(m: Machine, symbol: Symbol) -> Iterator[tuple[Function, Step, ast.expr]]:
    function = m.world.function(symbol)
    for step in function.steps if function else ():
        yield from ((function, step, node) for node in step.nodes if function)


def value_at(
    m: Machine, function: Function, step: Step, node: ast.expr, key: str = ""
) -> Value | None:
    """An expression, or one entry of it, on the first way through a function that reaches it."""
    phase = Phase.IMPORT if function.name == MODULE_BODY else Phase.CALL

    def run(there: Machine) -> tuple[Callable[[], Value | None], set[str]]:
        there.reach, there.traces_parameters = m.reach - 1, True
        with suppress(OutOfStepsError, PathRaisesError):
            try:
                entries.enter(
                    there, function, Goal(changed=expression_step(node).reads, until=step)
                )
            except ReachedError as reached:
                with there.inside(reached.frame):
                    value = there.evaluate(node)
                if key:
                    value = mappings.as_fields(there, value).entries.get(key, NONE)
                kept = map_leaves(there.narrow(value), partial(_portable, there))
                entries.commit(there)
                return lambda: kept, {
                    tag for each in Contents(kept).unknowns for tag in each.inputs
                }
        return lambda: None, set()

    start = partial(m.spawn, function.module, phase)
    return m.world.remember((node, key, m.reach), lambda: evaluated(start, run)[-1], None)


def _portable(m: Machine, value: Value) -> Value:
    if isinstance(value, Instance):
        return classes.unseen_instance(value.cls, value.place)
    if isinstance(value, Closure):
        return replace(value, receiver=value.receiver and _portable(m, value.receiver))
    return value if isinstance(value, Definition | External | Handle) else freeze(m, value)


def says_something(value: Value) -> bool:
    """Whether it is worth a path of its own. Flags and numbers may be given otherwise elsewhere."""
    return any(
        is_notable(leaf) if type(leaf) is Unknown else not isinstance(leaf, Const)
        for leaf in leaves(value)
    )


def or_given(unseen: Value, given: Sequence[Value], place: Place) -> Value:
    """A value that code out of sight may give, or one of those that code in sight does."""
    options = [each for each in given if says_something(each)]
    unknowns = (each for value in given for each in Contents(value).unknowns)
    if given and is_notable(unseen) and all(each.lifetime <= Lifetime.UNKNOWN for each in unknowns):
        unseen = remap(unseen, _without_guess)
    return dispatch.one_of([*options, unseen], (id(unseen), "given"), place)


def _without_guess(unknown: Unknown) -> Unknown:
    """What its callers give beats what its name says."""
    if unknown.cause not in (Cause.INPUT, Cause.IDENTITY):
        return unknown
    traits = unknown.traits._replace(settled=True)
    return replace(unknown, lifetime=Lifetime.UNKNOWN, cause=Cause.OPAQUE, traits=traits)


def as_stored(unknown: Unknown) -> Unknown:
    """A value that an object keeps lives at least as long as a conversation."""
    stored = replace(unknown, inputs=frozenset(), epoch=0)
    if (edit := unknown.traits.edited) and edit.kind is not Edit.SLIDES:
        stored.traits = unknown.traits._replace(edited=None)  # It is restored so, and then grows.
    if unknown.cause is Cause.HISTORY or (
        unknown.lifetime is not Lifetime.CALL and unknown.cause is not Cause.PARAMETER
    ):
        return stored
    stored.traits = stored.traits._replace(settled=True)
    if unknown.cause in _STARTS_A_SESSION:
        return replace(stored, lifetime=Lifetime.SESSION)
    return replace(stored, lifetime=Lifetime.UNKNOWN, cause=Cause.OPAQUE)
