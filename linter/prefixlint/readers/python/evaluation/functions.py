"""Follows a call into one of the project's own functions."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.values import Fields, Items, Unknown, Value
from prefixlint.readers.python.code.definitions import MODULE_BODY, Function
from prefixlint.readers.python.code.slicing import Goal
from prefixlint.readers.python.code.steps import YIELDED
from prefixlint.readers.python.evaluation import allowances, entries, histories, subscripts
from prefixlint.readers.python.evaluation.budget import (
    INLINING_STEPS,
    MAX_CALL_DEPTH,
    TINY_FUNCTION,
    OutOfStepsError,
)
from prefixlint.readers.python.evaluation.merging import leaves
from prefixlint.readers.python.evaluation.objects import (
    NONE,
    RESULT,
    Call,
    Closure,
    Frame,
    Instance,
    Phase,
    TupleItems,
    is_open,
)
from prefixlint.readers.python.evaluation.unknowns import (
    derived,
    member_of,
    opaque,
    part_of,
    with_name,
)
from prefixlint.readers.python.sites.material import carries_prompt

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_CACHES = frozenset({"cache", "lru_cache"})


def inline(m: Machine, closure: Closure, call: Call) -> Value | None:
    """The result, or None where the call is past a bound and has to be treated as foreign."""
    function = closure.function
    on_the_way = function.name in m.follow or closure.outer is not None
    if m.steps - m.free_steps > INLINING_STEPS and not on_the_way:
        return None
    callers = [frame.function for frame in m.stack if frame.called_at]
    if len(callers) >= MAX_CALL_DEPTH or function in callers or function.is_stub:
        return None
    receiver = closure.receiver
    if function.name in m.follow and isinstance(receiver, Instance) and receiver in m.born:
        receiver.phase = Phase.CONSTRUCTION  # It is taken to serve more calls than this.
    is_needed = closure.outer or (on_the_way and m.frame.recording)
    if not is_needed and allowances.is_remote(m, function, call):
        return None
    goal = _goal(m, closure, call, on_the_way)
    allowance = allowances.allowance(m, closure, call, goal)
    if not allowance:
        return None
    limit, mark, checkpoint = m.step_limit, m.mark(), m.recorder.checkpoint()
    if not (on_the_way and goal.requests):
        m.step_limit = min(limit, m.steps + allowance)
    try:
        result = follow(m, closure, call, goal, _phase(function))
    except OutOfStepsError:
        if m.steps > limit:
            raise
        m.undo(mark)
        m.recorder.rewind(checkpoint)
        return None
    finally:
        m.step_limit = limit
    if goal.requests:
        m.entered.add(function)
    return result


def _phase(function: Function) -> Phase | None:
    if "cached_property" in function.decorators:
        return Phase.CONSTRUCTION
    return Phase.IMPORT if function.decorators & _CACHES else None


def _goal(m: Machine, closure: Closure, call: Call, on_the_way: bool) -> Goal:
    function, receiver = closure.function, closure.receiver
    names = closure.parameter_names
    extra = function.parsed.args.kwarg
    given = [
        *zip(names, call.args, strict=False),
        *(
            (key if key in names or not extra else extra.arg, value)
            for key, value in call.keywords.entries.items()
        ),
    ]
    changed = {name for name, value in given if _is_mutable(m, value)}
    carrying = frozenset(
        [name for name, value in given if carries_prompt(m, value)] if m.frame.recording else ()
    )
    if isinstance(receiver, Instance):
        changed.update(_wanted_attributes(m, receiver, call))
    if closure.outer or not call.wants_result:
        changed |= function.changed_outside
    onward = (
        bool(carrying)
        and not m.testing
        and not function.keeps_books
        and (function.may_send or function.line_count <= TINY_FUNCTION)
    )
    requests = m.frame.recording and (on_the_way or onward)
    return Goal(
        call.wants_result,
        requests,
        frozenset(changed - {YIELDED}),
        carrying,
        m.follow if requests else frozenset(),
    )


def _wanted_attributes(m: Machine, receiver: Instance, call: Call) -> Iterable[str]:
    """Those whose changes by a method matter to its caller. `self` stands for all of them."""
    if receiver.wanted is not None:
        return receiver.wanted
    caller = m.frame.slice
    if caller and m.frame.variables.get("self") is receiver and "self" not in caller.names:
        return {name for name in caller.names if name.startswith("self.")}
    return () if call.wants_result else ("self",)


def _is_mutable(m: Machine, value: Value) -> bool:
    for contents in map(m.view, leaves(value)):
        if isinstance(contents, (Items, Fields)) or histories.is_history(contents):
            return True
    return False


def follow(
    m: Machine, closure: Closure, call: Call, goal: Goal, phase: Phase | None = None
) -> Value:
    function = closure.function
    frame = m.new_frame(function.module, function)
    frame.slice = function.body.slice(goal)
    frame.outer, frame.recording, frame.called_at = closure.outer, goal.requests, call.place
    if not frame.slice.kept:
        return NONE if goal.result else opaque(m, call.place)
    _bind(m, frame, closure, call)
    generates = goal.result and function.body.yields
    if generates:
        frame.variables[YIELDED] = m.new_list((), call.place)
    mark = m.mark()
    with m.inside(frame, phase):
        try:
            m.execute(function.statements)
            if goal.requests:
                m.recorder.leaving(frame)
        finally:
            if goal.requests or function.name == MODULE_BODY:
                m.retract(mark)
    if generates:
        yielded = frame.variables[YIELDED]
        if any("contextmanager" in name for name in function.decorators):
            return subscripts.item_at(m, yielded, 0, call.place)
        return yielded
    return frame.variables.get(RESULT, NONE) if goal.result else opaque(m, call.place)


def _bind(m: Machine, frame: Frame, closure: Closure, call: Call) -> None:
    function, variables = closure.function, frame.variables
    signature = function.parsed.args
    args = [closure.receiver, *call.args] if closure.receiver else list(call.args)
    spread = next((i for i, arg in enumerate(args) if is_open(arg)), len(args))
    positional = len(signature.posonlyargs) + len(signature.args)
    keywords = dict(call.keywords.entries)
    for index, parameter in enumerate(function.parameters):
        name = parameter.arg
        given = args[index] if index < min(spread, positional) else keywords.pop(name, None)
        if given:
            value = entries.given_or(given, name, partial(default_of, m, function, name))
        else:
            value = _not_given(m, function, name, call, args[spread:] if index < positional else [])
        if type(value) is Unknown and parameter.annotation:
            m.annotations.setdefault(value.key, (parameter.annotation, function.module))
        variables[name] = value
    if signature.vararg:
        extra = tuple(args[min(spread, positional) :])
        variables[signature.vararg.arg] = m.own(TupleItems(extra, call.place))
    if signature.kwarg:
        places = {key: place for key, place in call.keywords.keys.items() if key in keywords}
        unclaimed = Fields(keywords, places, call.place, call.keywords.rest)
        variables[signature.kwarg.arg] = m.own(unclaimed)


def _not_given(m: Machine, function: Function, name: str, call: Call, spread: list[Value]) -> Value:
    default = default_of(m, function, name)
    if call.keywords.rest:
        unpacked = part_of(call.keywords.rest.source, name, call.place)
    elif spread:
        unpacked = with_name(member_of(derived(m, spread, call.place), name), name, call.place)
    else:
        return default or with_name(opaque(m, call.place), name, call.place)
    return entries.unknown_or_default(unpacked, default)


def default_of(m: Machine, function: Function, name: str) -> Value | None:
    node = function.defaults.get(name)
    if node is None:
        return None
    frame = m.new_frame(function.module)
    frame.owner = function.owner
    with m.inside(frame, Phase.IMPORT):
        return m.evaluate(node)
