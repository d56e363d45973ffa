"""Follows a call into one of the project's own functions."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.values import Cause, Fields, Items, Text, Unknown, Value
from prefixlint.readers.python.code.definitions import MODULE_BODY, Function
from prefixlint.readers.python.code.signs import SOME_TEXT
from prefixlint.readers.python.code.slicing import Goal
from prefixlint.readers.python.code.steps import YIELDED
from prefixlint.readers.python.evaluation import budget, entries, following, subscripts
from prefixlint.readers.python.evaluation.demand import postpone, tag_of, thoroughly
from prefixlint.readers.python.evaluation.merging import is_notable, leaves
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
from prefixlint.readers.python.evaluation.state import PathRaisesError
from prefixlint.readers.python.evaluation.unknowns import (
    born,
    derived,
    member_of,
    opaque,
    part_of,
    unknowns_in,
    with_name,
)
from prefixlint.readers.python.evaluation.world import Way
from prefixlint.readers.python.library.constants import UNKNOWN, as_data
from prefixlint.readers.python.sites import roles

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_CACHES = frozenset({"cache", "lru_cache"})


def inline(m: Machine, closure: Closure, call: Call) -> Value | None:
    """The result, or None where the call has to be treated as foreign."""
    function = closure.function
    if function.is_stub:
        return None
    given = following.by_parameter(closure, call)
    goal = following.goal_of_call(m, closure, call, given)
    sender, sent = following.sender_of(m, function), m.recorder.sends
    if sender:
        roles.hand_over(m, sender, closure, given, call.place)
    m.wanted.update(sender.tags if sender and goal.requests else ())
    matters = goal.requests or following.is_of_interest(m, closure, call, given)
    result = None
    if goal == Goal(result=True) and (known := _same_for_all(m, closure, call, matters)):
        result = known
    elif matters and goal.result and not goal.requests and not m.thorough:
        result = _on_demand(m, closure, call, goal)
    elif matters or not following.only_decides(m, call):
        result = _within_budget(m, closure, call, goal, matters)
    if sender and sender.sends:
        m.recorder.sends = max(m.recorder.sends, sent + 1)
    for unknown in filter(is_notable, unknowns_in(m, _plain_leaves(result))):
        m.world.note(Way(unknown.place, function))
    if result is not None and goal.requests:
        m.entered.add(function)
    elif sender:
        m.summarised.add(function)
    is_reply = not goal.result or (result is None and following.summary_of(m, function).reply)
    if call.wants_result and is_reply:
        return born(m, call.place, Cause.REPLY)
    return result


def _plain_leaves(result: Value | None) -> list[Value]:
    return [each for each in leaves(result) if isinstance(each, Text | Unknown)] if result else []


def _same_for_all(m: Machine, closure: Closure, call: Call, matters: bool) -> Value | None:
    """The result for constant arguments is worked out once, unless it holds something changing."""
    function, data = closure.function, [as_data(m, value) for value in call.values]
    is_plain = not closure.outer and not isinstance(closure.receiver, Instance)
    if not is_plain or any(each is UNKNOWN or len(str(each)) >= SOME_TEXT for each in data):
        return None

    def compute() -> Value | None:
        place = entries.place_of(function)
        with m.spawn(function.module, Phase.CALL) as apart, suppress(PathRaisesError):
            apart.thorough, given = True, Goal(result=True)
            apart.step_limit, apart.call_limit = budget.MAX_STEPS, budget.GRACE_STEPS
            value = _within_budget(apart, closure, call._replace(place=place), given, matters)
            if value is None:
                return opaque(apart, place)
            entries.commit(apart)
            return None if any(map(is_notable, unknowns_in(apart, [value]))) else value
        return None

    written = [each.place.span() for each in (*call.values, closure.receiver) if each]
    key = function, matters, repr(data), *written, *call.keywords.entries
    value = m.world.remember(key, compute, None)
    return m.own(replace(value)) if isinstance(value, Items | Fields) else value


def _on_demand(m: Machine, closure: Closure, call: Call, goal: Goal) -> Value | None:
    """A short call is followed in passing, and a long one once its result is known to matter."""
    if m.wanted and tag_of(call.place) in m.wanted:
        with thoroughly(m):
            return _within_budget(m, closure, call, goal, matters=True)
    result = _within_budget(m, closure, call, goal, matters=False)
    if result is None:
        postpone(m, tag_of(call.place))
    return result


def _within_budget(
    m: Machine, closure: Closure, call: Call, goal: Goal, matters: bool
) -> Value | None:
    """The requests that a call has shown are kept, even if it then runs out of steps."""
    function, outer = closure.function, (m.call_limit, m.step_limit)
    callers = [frame.function for frame in m.stack if frame.called_at]
    if callers.count(function) > goal.requests:  # A retry helper may be on the way twice.
        return None
    if goal.requests:
        is_late = m.steps > budget.SENDING_STEPS // (2 if len(callers) > 1 else 1)
        limits = max(m.call_limit, m.steps + budget.CALL_STEPS), m.steps + budget.SENDING_STEPS
    elif matters:
        is_late = m.steps > m.call_limit + budget.GRACE_STEPS
        for_calls = min(m.call_limit, m.steps + budget.CALL_STEPS)
        limits = for_calls, max(for_calls, m.steps) + budget.BODY_STEPS
    else:
        is_late = m.steps > m.call_limit or function in m.too_long
        limits = m.call_limit, m.steps + budget.PLAIN_CALL_STEPS
    is_accessor = matters and not goal.requests and len(function.steps) == 1
    if (is_accessor or not is_late) and len(callers) < budget.MAX_CALL_DEPTH:
        mark = m.mark()
        m.call_limit, m.step_limit = limits[0], m.room(limits[1] - m.steps)
        try:
            return follow(m, closure, call, goal, _phase(m, function, call, goal))
        except budget.OutOfStepsError:
            if m.steps > outer[1]:
                raise
            m.undo(mark)
            m.too_long.add(function)
        finally:
            m.call_limit, m.step_limit = outer
    if matters:
        m.cut(call.place, f"the call of `{function.name}` is past the budget, and is summarised")
    return None


def _phase(m: Machine, function: Function, call: Call, goal: Goal) -> Phase | None:
    if "cached_property" in function.decorators:
        return Phase.CONSTRUCTION
    if function.decorators & _CACHES:
        return Phase.IMPORT
    if goal.requests or not function.memo or any(map(is_notable, unknowns_in(m, call.values))):
        return None
    return Phase.CONSTRUCTION if function.memo.startswith("self.") else Phase.IMPORT


def follow(
    m: Machine, closure: Closure, call: Call, goal: Goal, phase: Phase | None = None
) -> Value:
    function = closure.function
    frame = m.new_frame(function.module, function)
    body = m.world.body(function)
    frame.slice = body.slice(goal)
    frame.outer, frame.recording, frame.called_at = closure.outer, goal.requests, call.place
    if not frame.slice.kept:
        return NONE if goal.result else opaque(m, call.place)
    _bind(m, frame, closure, call)
    generates = goal.result and body.yields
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
    signature = function.node.args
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
