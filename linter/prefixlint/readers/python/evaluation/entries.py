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
from prefixlint.model.words import vocabulary
from prefixlint.readers.python.code.definitions import (
    CONSTRUCTORS,
    Class,
    Function,
    Symbol,
    last_name,
)
from prefixlint.readers.python.code.slicing import Goal
from prefixlint.readers.python.evaluation import classes, functions, origins
from prefixlint.readers.python.evaluation.budget import IMPORT_STEPS, OutOfStepsError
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
    next_key,
)
from prefixlint.readers.python.evaluation.state import PathRaisesError
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    unexplained,
    with_name,
    with_traits,
)
from prefixlint.readers.python.frameworks import adapters
from prefixlint.readers.python.library.clocks import CLOCKS
from prefixlint.readers.syntax.positions import NodePlace

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_HANDLER_DECORATORS = vocabulary(
    "route get post put patch websocket api_view on_message message_handler"
)


_CONNECTIONS = ("Request", "HttpRequest", "WebSocket")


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
        if "classmethod" in function.decorators:
            receiver = Definition(function.owner, place)
        else:
            receiver = classes.unseen_instance(function.owner, place)
    constructing = function.name in CONSTRUCTORS
    call = unseen_call(m, function, receiver is not None, constructing)
    _inject(m, function, call, goal)
    if m.traces_parameters and function.symbol:
        _trace(m, function, call, function.scope.owner if constructing else function.scope)
    phase = Phase.CONSTRUCTION if constructing else None
    return functions.follow(m, Closure(function, place, outer, receiver), call, goal, phase)


def _inject(m: Machine, function: Function, call: Call, goal: Goal) -> None:
    """Gives the arguments that a framework would."""
    needed, given = m.world.body(function).slice(goal).names, call.keywords.entries
    for parameter in function.parameters:
        if parameter.arg in needed and (unseen := given.get(parameter.arg)):
            offers = (
                each(m, function, parameter, unseen) for each in adapters.declared().arguments
            )
            given[parameter.arg] = next(filter(None, offers), unseen)


def _trace(m: Machine, function: Function, call: Call, callee: Symbol) -> None:
    given = call.keywords.entries
    positional = len(given) - len(function.node.args.kwonlyargs)
    for index, name in enumerate(given):
        position = index if index < positional else -1
        given[name] = origins.argument(m, given[name], callee, name, position)


def unseen_call(m: Machine, function: Function, bound: bool, constructing: bool = False) -> Call:
    place = place_of(function)
    keywords = Fields({}, {}, place)
    for parameter in function.parameters[bound:]:
        unknown = _unseen_argument(m, function, parameter, constructing)
        default = functions.default_of(m, function, parameter.arg)
        keywords.entries[parameter.arg] = unknown_or_default(unknown, default)
    signature = function.node.args
    if signature.kwarg:
        keywords.rest = Run(_unseen_argument(m, function, signature.kwarg, constructing), (), place)
    if signature.vararg:
        starred = Run(_unseen_argument(m, function, signature.vararg, constructing), (), place)
        return Call((starred,), keywords, place)
    return Call((), keywords, place)


def _unseen_argument(
    m: Machine, function: Function, parameter: ast.arg, constructing: bool
) -> Unknown:
    name, place = parameter.arg, NodePlace(function.module.source, parameter)
    inputs = frozenset({"self" if constructing else name})
    cause = Cause.OPAQUE if constructing or meaning_of(name) is Meaning.SETTING else Cause.PARAMETER
    epoch = 0 if constructing else m.epoch
    unnamed = Unknown(place, cause=cause, key=next_key(), epoch=epoch, inputs=inputs)
    unknown = with_name(unnamed, name, place, per_object=constructing)
    if (
        unknown.cause is Cause.HISTORY
        and parameter.annotation
        and last_name(parameter.annotation) == "int"
    ):
        unknown = with_traits(unexplained(unknown), settled=True)  # A number of turns.
    injected = isinstance(function.defaults.get(name), ast.Call)
    # The framework's own objects also hold the application's state.
    injected |= bool(parameter.annotation and last_name(parameter.annotation) in _CONNECTIONS)
    from_client = function.decorators & _HANDLER_DECORATORS and not injected
    if from_client and unknown.cause is Cause.PARAMETER:
        unknown.lifetime, unknown.cause = Lifetime.CALL, Cause.INPUT
    if parameter.annotation:
        m.annotations[unknown.key] = (parameter.annotation, function.module)
    return unknown


def unknown_or_default(unknown: Unknown, default: Value | None) -> Value:
    """A default that says something is one of the things that the value may be."""
    if isinstance(default, External) and default.path in CLOCKS:
        return default  # Only tests pass another clock.
    if default is None or _says_nothing(default) or unknown.lifetime > Lifetime.UNKNOWN:
        return unknown
    given = altered(unknown, key=next_key(), lifetime=Lifetime.PROCESS, cause=Cause.SETTING)
    return either(Condition(given, unknown.place), altered(unknown, cause=Cause.SETTING), default)


def _says_nothing(default: Value) -> bool:
    if isinstance(default, Const):
        return default.value is None
    if isinstance(default, Items):
        return not default.items
    if isinstance(default, Fields):
        return not default.entries and not isinstance(default, Instance)
    return isinstance(default, Unknown)


def given_or(given: Value, name: str, default: Callable[[], Value | None]) -> Value:
    """An argument, where a mapping that was unpacked has it on some paths only."""
    if ABSENT in leaves(given):
        fallback = default() or Unknown(given.place, key=next_key())
        given = or_else(given, fallback)
    if isinstance(given, Unknown):
        named = with_name(given, name, given.used or given.place)
        named.name = given.name or name  # A helper's word for it says less than its owner's.
        return named
    return given


def run_constructor(m: Machine, function: Function, scratch: Instance) -> None:
    given = scratch.arguments if function.name == "__init__" else None
    call = given or unseen_call(m, function, bound=True, constructing=True)
    assert scratch.wanted is not None
    goal = Goal(changed=scratch.wanted)
    scratch.wanted |= {
        name for name in m.world.body(function).slice(goal).names if name.startswith("self.")
    }
    if not given and function.name == "__init__":
        _trace(m, function, call, scratch.cls.symbol)
    functions.follow(m, Closure(function, call.place, None, scratch), call, goal, scratch.phase)


def at_import(m: Machine, compute: Callable[[], Value], place: Place) -> Value:
    """Works out a value that later evaluations share, with the containers in it as they end up."""
    m.step_limit = IMPORT_STEPS
    try:
        value = compute()
    except (OutOfStepsError, PathRaisesError):
        return Unknown(place, Lifetime.PROCESS, key=next_key())
    commit(m)
    return value


def commit(m: Machine) -> None:
    """Leaves each container that an evaluation made as it has ended up."""
    for key, attribute in m.once.items():
        if (
            isinstance(key, tuple)
            and isinstance(key[1], str)
            and isinstance(key[0], Instance)
            and key[0] in m.born
        ):
            owner = m.heap.get(key[0], key[0])
            assert isinstance(owner, Fields)
            owner.entries.setdefault(key[1], attribute)
    for container, contents in m.heap.items():
        if container in m.born and isinstance(contents, Items):
            container.items = contents.items
        elif container in m.born and isinstance(contents, Fields):
            container.entries = contents.entries
            container.keys = contents.keys
            container.rest = contents.rest
