"""Decides from a callee's summary whether to follow a call, to what end, and how far."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from prefixlint.model.values import (
    GENERATED,
    Cause,
    Const,
    Fields,
    Items,
    Lifetime,
    Run,
    Text,
    Unknown,
    Value,
)
from prefixlint.model.values import string as known_text
from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.code.senders import GLOBAL, Role, Sender
from prefixlint.readers.python.code.slicing import Goal
from prefixlint.readers.python.code.steps import YIELDED
from prefixlint.readers.python.code.summaries import Summaries, Summary
from prefixlint.readers.python.evaluation import foreign, histories
from prefixlint.readers.python.evaluation.conditions import measures_history
from prefixlint.readers.python.evaluation.merging import is_notable, leaves
from prefixlint.readers.python.evaluation.objects import Call, Closure, External, Handle, Instance
from prefixlint.readers.python.evaluation.unknowns import altered, derived, unknowns_in
from prefixlint.readers.python.sites.freezing import remap
from prefixlint.readers.python.sites.material import carries_prompt, is_message_list

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_OF_ARGUMENTS = (Cause.HISTORY, Cause.PARAMETER, Cause.IDENTITY)
_BORN_CHANGING = (*GENERATED, Cause.DATE, Cause.LOOKUP, Cause.COUNTER)
_INNER = Summary(changing=True, material=True)  # An inner function has no facts of its own.


def summary_of(m: Machine, function: Function) -> Summary:
    return m.world.ask(Summaries.summary, function.symbol) if function.symbol else _INNER


def sender_of(m: Machine, function: Function) -> Sender | None:
    if not m.frame.recording or not function.symbol:
        return None
    return m.world.ask(Summaries.sender, function.symbol)


def goal_of_entry(m: Machine, function: Function) -> Goal:
    names = frozenset(m.world.ask(Summaries.sending_calls, function.scope))
    shared = frozenset(name.removeprefix(GLOBAL) for name in names if name.startswith(GLOBAL))
    return Goal(requests=True, changed=shared, calls=names)


def by_parameter(closure: Closure, call: Call) -> dict[str, list[Value]]:
    names, signature = closure.parameter_names, closure.function.node.args
    positional = len(names) - len(signature.kwonlyargs)
    given = {name: [value] for name, value in zip(names[:positional], call.args, strict=False)}
    if signature.vararg:
        given[signature.vararg.arg] = list(call.args[positional:])
    for key, value in call.keywords.entries.items():
        name = key if key in names or not signature.kwarg else signature.kwarg.arg
        given.setdefault(name, []).append(value)
    if rest := call.keywords.rest:
        unfilled = [*names, *([signature.kwarg.arg] if signature.kwarg else [])]
        given |= {name: [rest.source] for name in unfilled if name not in given}
    return given


def goal_of_call(
    m: Machine, closure: Closure, call: Call, given: Mapping[str, list[Value]]
) -> Goal:
    function, receiver = closure.function, closure.receiver
    summary = summary_of(m, function)
    changed = {name for name in given if any(_is_mutable(m, value) for value in given[name])}
    only_replies = summary.reply and changed.isdisjoint(summary.passes)
    if isinstance(receiver, Instance):
        changed.update(_wanted_attributes(m, receiver, call))
    if closure.outer or not call.wants_result:
        changed |= function.changed_outside
    goal = Goal(call.wants_result and not only_replies, changed=frozenset(changed - {YIELDED}))
    if not m.frame.recording:
        return goal
    carrying = {name for name in given if any(carries_prompt(m, value) for value in given[name])}
    callbacks = {name for name in given if any(may_send(m, value) for value in given[name])}
    if sender := sender_of(m, function):
        onward = bool(callbacks) or _tells_more(m, sender, receiver, given)
    else:
        onward = not function.symbol or bool(callbacks or (carrying and summary.may_send))
    if not onward:
        return goal
    calls = goal_of_entry(m, function).calls | callbacks | _enclosed_callbacks(m, closure)
    return goal._replace(requests=True, carrying=frozenset(carrying), calls=calls)


def may_send(m: Machine, value: Value) -> bool:
    for leaf in leaves(value):
        if isinstance(leaf, Handle) and leaf.kind in ("sdk", "partial"):
            return True
        if isinstance(leaf, Closure):
            function = leaf.function
            names = goal_of_entry(m, function).calls if not function.symbol else ()
            calls_one = names and any(
                step.calls.intersection(names) or step.reads.intersection(names)
                for step in function.steps
            )
            if calls_one or sender_of(m, function) or (leaf.outer and function.shows_request):
                return True
    return False


def _enclosed_callbacks(m: Machine, closure: Closure) -> frozenset[str]:
    frame = closure.outer
    variables = frame.variables.items() if frame else ()
    return frozenset(name for name, value in variables if may_send(m, value))


def _tells_more(
    m: Machine, sender: Sender, receiver: Value | None, given: Mapping[str, list[Value]]
) -> bool:
    """Whether its requests would show anything that they do not when it is followed by itself."""
    shared = (name.removeprefix(GLOBAL) for name, _ in sender.roles if name.startswith(GLOBAL))
    if any((m.frame.module, name) in m.once for name in shared):
        return True
    if sender.heavy or _is_far(m, sender):
        return any(_may_spoil(m, given.get(name, ()), role) for name, role in sender.roles)
    stored: Mapping[str, Value] = {}
    if isinstance(receiver, Instance):
        if receiver.arguments and sender.sends:
            return True
        contents = m.view(receiver.whole)
        stored = contents.entries if isinstance(contents, Fields) else {}
    inputs: list[str] = []
    for name, role in sender.roles:
        attribute = name.removeprefix("self.")
        if attribute != name and isinstance(receiver, Instance):
            earlier = m.once.get((receiver, attribute))
            if attribute in stored or (earlier is not None and m.view(earlier) is not earlier):
                return True
        for leaf in (leaf for value in given.get(name, ()) for leaf in leaves(m.narrow(value))):
            if _is_informative(m, m.view(leaf), role):
                return True
        inputs += {
            each for value in unknowns_in(m, given.get(name, ())) for each in value.parameters
        }
    return len(inputs) > len(set(inputs))  # What is asked may then also stand ahead of the history.


def _is_far(m: Machine, sender: Sender) -> bool:
    """From a function that builds no prompt, such a long way is taken only for a likely fault."""
    entry = m.stack[0].function if len(m.stack) == 1 else None
    return sender.distance > 1 and entry is not None and not entry.shows_request


def _may_spoil(m: Machine, values: Iterable[Value], role: Role) -> bool:
    """Whether it may cost a request its cache in a way that the sender's summary does not show."""
    if role in (Role.TURNS, Role.QUESTION):
        return role is Role.TURNS and bool(m.recorder.markers)  # Only the API judges a marker.
    plain = (each for value in values for each in leaves(value) if type(each) is not Instance)
    changing = filter(is_notable, unknowns_in(m, plain))  # Most objects hold some id or time.
    return any(
        each.cause in _BORN_CHANGING or each.traits.unordered or each.traits.personal
        for each in changing
    )


def _is_informative(m: Machine, value: Value, role: Role) -> bool:
    if role is Role.QUESTION and isinstance(value, Text | Unknown):
        private = any(each.traits.secret for each in unknowns_in(m, [value]))
        return private or carries_prompt(m, value)
    if type(value) is Items and all(isinstance(item, Run) for item in value.items):
        runs = [item for item in value.items if isinstance(item, Run)]
        return not runs or any(r.items or _is_informative(m, r.source, role) for r in runs)
    if type(value) is Fields and not value.entries:
        return False
    if role is Role.SYSTEM and getattr(value, "lifetime", Lifetime.CONSTANT) < Lifetime.UNKNOWN:
        return True  # It is steady, whatever the parameter's name suggests.
    if isinstance(value, Unknown):
        traits = value.traits
        is_marked = traits.edited or (role is Role.OTHER and (traits.personal or traits.secret))
        is_passed_on = value.inputs and value.cause in _OF_ARGUMENTS and not is_marked
        return value.traits.thread is not None or (is_notable(value) and not is_passed_on)
    return not isinstance(value, Const)


def _wanted_attributes(m: Machine, receiver: Instance, call: Call) -> Iterable[str]:
    """Those whose changes by a method matter to its caller. `self` stands for all of them."""
    if receiver.wanted is not None:
        return receiver.wanted
    caller, own = m.frame.slice, m.frame.variables.get("self")
    is_own = isinstance(own, Instance) and own.whole is receiver.whole
    if caller and is_own and "self" not in caller.names:
        return {name for name in caller.names if name.startswith("self.")}
    return () if call.wants_result else ("self",)


def _is_mutable(m: Machine, value: Value) -> bool:
    for contents in map(m.view, leaves(value)):
        if isinstance(contents, (Items, Fields)) or histories.is_history(contents):
            return True
    return False


def summarised(m: Machine, closure: Closure, call: Call) -> Value:
    """The result of a call that is not followed changes with the arguments that reach it."""
    summary, given = summary_of(m, closure.function), by_parameter(closure, call)
    result = foreign.call(m, call, summary.may_send)
    if type(result) is not Unknown or not closure.function.symbol:
        return result
    passed = [value for name in summary.passes for value in given.get(name, ())]
    if result.cause is Cause.REPLY:  # A model may only have helped to search for the question.
        is_asked = any(getattr(each, "cause", None) is Cause.INPUT for each in passed)
        is_derived = result.place is not call.place and not summary.reply
        return foreign.looked_up(m, call) if is_asked and is_derived else result
    lifetime = derived(m, () if summary.makes_object else passed, call.place).lifetime
    if lifetime >= result.lifetime or result.cause is Cause.HISTORY:
        return result
    return altered(result, lifetime=Lifetime.UNKNOWN, cause=Cause.OPAQUE, place=call.place)


def as_lookup(m: Machine, closure: Closure, call: Call, result: Value) -> Value:
    """Unknown text that a function finds for the question alone is as new as the question."""
    asked = call.values[0]
    if not (isinstance(asked, Unknown) and asked.cause is Cause.INPUT):
        return result
    is_text = all(isinstance(leaf, Text | Unknown | Const) for leaf in leaves(result))
    found = list(unknowns_in(m, [result])) if is_text else []
    if not summary_of(m, closure.function).passes or any(map(is_notable, found)):
        return result
    fetched = foreign.looked_up(m, call)

    def renewed(each: Unknown) -> Unknown:
        is_open = each.lifetime is Lifetime.UNKNOWN and each.cause is Cause.OPAQUE
        return altered(fetched, key=each.key, name=each.name) if is_open else each

    return remap(result, renewed) if found else result


def turns_passed_through(m: Machine, closure: Closure, call: Call) -> Value | None:
    """A function that makes one list of turns from another is taken to keep them as they are."""
    summary, given = summary_of(m, closure.function), by_parameter(closure, call)
    passed = (value for name in summary.passes if summary.lists for value in given.get(name, ()))
    turns = (each for each in passed if is_message_list(m, each) or histories.is_history(each))
    return next(turns, None) if call.wants_result and not summary.reply else None


def only_decides(m: Machine, call: Call) -> bool:
    """In a test of unknown values the outcome stays open, unless it is about a known model."""
    given = [leaf for value in call.values for leaf in leaves(value)] if m.testing else []
    unknowns = [leaf for leaf in given if isinstance(leaf, Unknown)]
    names_a_model = any(map(known_text, given)) and all(u.traits.about_model for u in unknowns)
    return bool(unknowns) and not names_a_model and not any(map(measures_history, unknowns))


def is_of_interest(
    m: Machine, closure: Closure, call: Call, given: Mapping[str, list[Value]]
) -> bool:
    """Whether its result, or what it changes, may be something that a finding rests on."""
    summary = summary_of(m, closure.function)
    if not call.wants_result and isinstance(receiver := closure.receiver, Instance):
        if "self" not in _wanted_attributes(m, receiver, call):
            return True  # Only the statements that change a wanted attribute are followed.
        return any(carries_prompt(m, value) for value in call.values)
    passed = [value for name in summary.passes for value in given.get(name, ())]
    if any(carries_prompt(m, value) for value in passed):
        return True
    unknowns = list(unknowns_in(m, passed))
    if m.testing or any(each.cause is Cause.REPLY for each in unknowns):
        return False  # What is made of a reply or of a tool's result joins the history at its end.
    makes_clients = any(isinstance(value, Handle | External) for value in passed)
    varies = any(is_notable(each) and each.lifetime is not Lifetime.CALL for each in unknowns)
    return summary.changing or summary.material or makes_clients or varies
