"""Begins following a function whose caller is out of sight."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import (
    Cause,
    Condition,
    Const,
    Fields,
    Items,
    Lifetime,
    Run,
    Unknown,
    Value,
)
from prefixlint.readers.python.code.definitions import Class, Function
from prefixlint.readers.python.code.slicing import Goal
from prefixlint.readers.python.evaluation import classes, functions
from prefixlint.readers.python.evaluation.budget import OutOfStepsError
from prefixlint.readers.python.evaluation.merging import either, leaves, or_else
from prefixlint.readers.python.evaluation.names import Meaning, meaning_of
from prefixlint.readers.python.evaluation.objects import (
    ABSENT,
    Call,
    Closure,
    Definition,
    External,
    Frame,
    Instance,
    Phase,
)
from prefixlint.readers.python.evaluation.state import PathRaisesError, next_key
from prefixlint.readers.python.evaluation.unknowns import altered, christened
from prefixlint.readers.python.library.clocks import CLOCKS
from prefixlint.readers.syntax.positions import NodePlace

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_HANDLER_DECORATORS = frozenset(
    {
        "route",
        "get",
        "post",
        "put",
        "patch",
        "websocket",
        "api_view",
        "on_message",
        "message_handler",
    }
)


def place_of(definition: Function | Class) -> Place:
    return NodePlace(definition.module.source, definition.node)


def enter(
    m: Machine,
    function: Function,
    goal: Goal,
    receiver: Value | None = None,
    outer: Frame | None = None,
) -> Value:
    place = place_of(function)
    if function.owner and receiver is None and "staticmethod" not in function.decorators:
        by_class = "classmethod" in function.decorators
        receiver = (
            Definition(function.owner, place)
            if by_class
            else classes.unseen_instance(m, function.owner, place)
        )
    constructing = function.name in classes.CONSTRUCTORS
    call = unseen_call(m, function, receiver is not None, constructing)
    phase = Phase.CONSTRUCTION if constructing else None
    return functions.follow(m, Closure(function, place, outer, receiver), call, goal, phase)


def unseen_call(m: Machine, function: Function, bound: bool, constructing: bool = False) -> Call:
    place = place_of(function)
    keywords = Fields({}, {}, place)
    for parameter in function.parameters[bound:]:
        unknown = _unseen_argument(m, function, parameter, constructing)
        default = functions.default_of(m, function, parameter.arg)
        keywords.entries[parameter.arg] = unknown_or_default(unknown, default)
    if function.node.args.kwarg:
        keywords.rest = Run(
            _unseen_argument(m, function, function.node.args.kwarg, constructing), (), place
        )
    starred = function.node.args.vararg
    args = (
        (Run(_unseen_argument(m, function, starred, constructing), (), place),) if starred else ()
    )
    return Call(args, keywords, place)


def _unseen_argument(
    m: Machine, function: Function, parameter: ast.arg, constructing: bool
) -> Unknown:
    name, place = parameter.arg, NodePlace(function.module.source, parameter)
    inputs = frozenset({"self" if constructing else name})
    cause = Cause.OPAQUE if constructing or meaning_of(name) is Meaning.SETTING else Cause.PARAMETER
    tick = 0 if constructing else m.tick
    unknown = christened(
        Unknown(place, cause=cause, key=next_key(), tick=tick, inputs=inputs),
        name,
        place,
        per_object=constructing,
    )
    injected = isinstance(function.defaults.get(name), ast.Call)
    if (
        unknown.cause is Cause.PARAMETER
        and function.decorators & _HANDLER_DECORATORS
        and not injected
    ):
        unknown.lifetime, unknown.cause = Lifetime.CALL, Cause.INPUT
    if parameter.annotation:
        m.annotations[unknown.key] = (parameter.annotation, function.module)
    return unknown


def unknown_or_default(unknown: Unknown, default: Value | None) -> Value:
    """A default that says something is one of the things that the value may be."""
    empty = (
        isinstance(default, Items | Fields)
        and not isinstance(default, Instance)
        and not (default.items if isinstance(default, Items) else default.entries)
    )
    if isinstance(default, External) and default.path in CLOCKS:
        return default  # Only tests pass another clock.
    missing = isinstance(default, Const) and default.value is None
    if (
        default is None
        or empty
        or missing
        or isinstance(default, Unknown)
        or unknown.lifetime > Lifetime.UNKNOWN
    ):
        return unknown
    given = altered(unknown, key=next_key(), lifetime=Lifetime.PROCESS, cause=Cause.SETTING)
    return either(Condition(given, unknown.place), altered(unknown, cause=Cause.SETTING), default)


def given_or(m: Machine, given: Value, name: str, default: Callable[[], Value | None]) -> Value:
    """An argument, where a mapping that was unpacked has it on some paths only."""
    if ABSENT in leaves(given):
        fallback = default() or Unknown(given.place, key=next_key())
        given = or_else(given, fallback)
    return (
        christened(given, name, given.used or given.place) if isinstance(given, Unknown) else given
    )


def run_constructor(m: Machine, function: Function, scratch: Instance) -> None:
    takes_arguments = function.name == "__init__"
    call = (
        scratch.arguments
        if takes_arguments and scratch.arguments
        else unseen_call(m, function, bound=True, constructing=True)
    )
    assert scratch.wanted is not None
    goal = Goal(changed=scratch.wanted)
    scratch.wanted |= {name for name in function.body.slice(goal).names if name.startswith("self.")}
    functions.follow(m, Closure(function, call.place, None, scratch), call, goal, scratch.phase)


def at_import(m: Machine, compute: Callable[[], Value], place: Place) -> Value:
    """Works out a value that later evaluations share, with the containers in it as they end up."""
    m.step_limit //= 4
    try:
        value = compute()
    except (OutOfStepsError, PathRaisesError):
        return Unknown(place, Lifetime.PROCESS, key=next_key())
    for key, attribute in m.once.items():
        if isinstance(key, tuple) and isinstance(key[0], Instance) and key[0] in m.born:
            owner = m.heap.get(key[0], key[0])
            assert isinstance(owner, Fields)
            owner.entries.setdefault(key[1], attribute)
    for container, contents in m.heap.items():
        if container in m.born and isinstance(contents, Items):
            container.items = contents.items
        elif container in m.born and isinstance(contents, Fields):
            container.entries, container.keys, container.rest = (
                contents.entries,
                contents.keys,
                contents.rest,
            )
    return value
