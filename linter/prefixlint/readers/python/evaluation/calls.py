"""Works out what a call calls, and hands it to whatever knows that."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from prefixlint.model.values import (
    GENERATED,
    Cause,
    Choice,
    Const,
    Fields,
    Items,
    Text,
    Unknown,
    Value,
)
from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.code.likeness import own_name
from prefixlint.readers.python.code.signs import IDLE_KEYWORDS
from prefixlint.readers.python.code.steps import callee_name
from prefixlint.readers.python.evaluation import (
    attributes,
    classes,
    dispatch,
    following,
    foreign,
    functions,
    histories,
)
from prefixlint.readers.python.evaluation.demand import GIVEN, is_tag, tag_of, tagged
from prefixlint.readers.python.evaluation.hinting import declared
from prefixlint.readers.python.evaluation.merging import is_notable, leaves
from prefixlint.readers.python.evaluation.names import Meaning, is_lookup, meaning_of
from prefixlint.readers.python.evaluation.objects import (
    Call,
    Closure,
    Definition,
    External,
    Handle,
    Instance,
    KeywordPlace,
    Method,
)
from prefixlint.readers.python.evaluation.state import PathRaisesError
from prefixlint.readers.python.evaluation.unknowns import opaque, unknowns_in, used_at
from prefixlint.readers.python.evaluation.world import Way
from prefixlint.readers.python.frameworks import adapters, http
from prefixlint.readers.python.frameworks.sdks import sdk_method
from prefixlint.readers.python.library import (
    externals,
    list_methods,
    lists,
    mappings,
    string_methods,
    templates,
    unknown_methods,
)
from prefixlint.readers.python.sites import messages, wrappers
from prefixlint.readers.python.sites.material import is_message_list

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


_PLAIN_DATA = (*GENERATED, Cause.DATE, Cause.REPLY)


def evaluate_call(m: Machine, node: ast.Call, wants_result: bool = True) -> Value:
    name = callee_name(node)
    if isinstance(node.func, ast.Attribute):
        receiver = m.evaluate(node.func.value)
        call, sent = _arguments(m, node, name, wants_result, receiver), m.recorder.sends
        result = call_method(m, receiver, name, call)
        is_ours = not adapters.is_send(own_name(node.func.value), name)
        lists_turns = type(receiver) is Unknown and _lists_turns(m, name, result)
        # How the sender was made may tell more, and so may whatever holds the turns.
        if lists_turns or (is_ours and m.recorder.sends > sent):
            inputs = (tag for each in unknowns_in(m, [receiver]) for tag in each.inputs)
            m.recorder.asked.update(tag for tag in inputs if not tag.startswith(GIVEN))
    else:
        callee = m.evaluate(node.func)
        call, sent = _arguments(m, node, name, wants_result, None), m.recorder.sends
        result = invoke(m, callee, call)
    is_open = m.recorder.sends == sent or is_lookup(name)  # A search may well ask a model.
    return foreign.by_name(m, call, result) if wants_result and is_open else result


def _lists_turns(m: Machine, method: str, result: Value) -> bool:
    return is_message_list(m, result) or meaning_of(method) is Meaning.HISTORY


def _arguments(
    m: Machine, node: ast.Call, name: str, wants_result: bool, receiver: Value | None
) -> Call:
    place = m.place(node)
    args: list[Value] = []
    first_place = None
    for arg in node.args:
        written = m.place(arg)
        first_place = first_place or written
        if type(arg) is ast.Starred:
            args += lists.members(m, m.evaluate(arg.value), written)
        else:
            args.append(used_at(m.evaluate(arg), written))
    keywords = Fields({}, {}, place)
    for keyword in node.keywords:
        idle = keyword.arg in IDLE_KEYWORDS and not isinstance(keyword.value, ast.Constant)
        value = opaque(m, place) if idle else m.evaluate(keyword.value)
        if keyword.arg is None:
            mappings.absorb(m, keywords, value)
        else:
            keywords.entries[keyword.arg] = used_at(value, m.place(keyword.value))
            keywords.keys[keyword.arg] = KeywordPlace(m.place(keyword), keyword.arg)
    return Call(tuple(args), keywords, place, name, wants_result, receiver, first_place)


def call_method(m: Machine, receiver: Value, name: str, call: Call) -> Value:
    if isinstance(receiver, Choice):
        return m.each(receiver, lambda each: _call_method(m, each, name, call))
    return _call_method(m, receiver, name, call)


def _call_method(m: Machine, receiver: Value, name: str, call: Call) -> Value:
    receiver = dispatch.typed(m, receiver, name)
    contents = m.view(receiver)
    call = call.of(name, receiver)
    result: Value | None = None
    if isinstance(receiver, Instance):
        method = attributes.instance_attribute(m, receiver, name, call.place)
        is_open = not method or type(method) is Unknown
        result = mappings.object_method(m, receiver, name, call) if is_open else None
        if method and not result:
            return invoke(m, method, call)
    elif isinstance(contents, Text):
        result = string_methods.call(m, contents, name, call)
    elif isinstance(contents, Items):
        result = list_methods.call(m, receiver, name, call)
    elif isinstance(contents, Fields):
        result = mappings.call(m, receiver, name, call)
        result = result or mappings.object_method(m, receiver, name, call)
    elif isinstance(contents, Handle):
        result = contents.act(m, contents, name, call)
    elif isinstance(contents, Const) and contents.value is None:
        result = opaque(m, call.place)
    elif isinstance(contents, Definition) and (made := classes.validated(m, contents, name, call)):
        return made
    elif type(contents) is not Unknown:
        return invoke(m, m.attribute(receiver, name, call.place), call.of(name))
    if result is None and type(receiver) is Unknown:
        is_data = receiver.cause in _PLAIN_DATA or sdk_method(receiver, name, call.place)
        is_foreign = is_data or http.names_a_verb(call)
        if not is_foreign and (objects := dispatch.by_method(m, receiver, name, call.place)):
            return call_method(m, objects, name, call)
        result = unknown_methods.call(m, receiver, name, call)
    return result or foreign.call(m, call)


def invoke(m: Machine, callee: Value, call: Call) -> Value:
    if isinstance(callee, Choice):
        return m.each(callee, lambda each: invoke(m, each, call))
    result = _invoke(m, callee, call)
    inputs = callee.inputs if isinstance(callee, Unknown) else ()
    return result or tagged(foreign.call(m, call), filter(is_tag, inputs))


def _invoke(m: Machine, callee: Value, call: Call) -> Value | None:
    match callee:
        case Closure():
            return _call_function(m, callee, call)
        case Definition():
            message = messages.named_message(m, callee.cls.name, call)
            made = message or classes.construct(m, callee, call)
            m.recorder.saw_turns(Items((made,), call.place), listed=False)
            m.recorder.handed(call.of(callee.cls.name, call.receiver), foreign=False)
            return made
        case External():
            return (
                wrappers.configured_call(m, callee.path, None, call)
                or declared(m, callee.path, call.place)
                or externals.call(m, callee, call)
            )
        case Method():
            return call_method(m, callee.receiver, callee.name, call)
        case Handle():
            return callee.act(m, callee, "__call__", call)
        case Instance():
            return call_method(m, callee, "__call__", call)
        case Unknown() if callee.traits.declared:  # The configuration named a function.
            return callee
        case Unknown() if typed := dispatch.annotated(m, callee):
            return invoke(m, typed, call)
    return None


def _call_function(m: Machine, closure: Closure, call: Call) -> Value | None:
    function = closure.function
    name = function.qualified_name
    if known := wrappers.configured_call(m, name, closure, call) or declared(m, name, call.place):
        return known
    histories.note_pruning(m, function, call.values)
    sent = m.recorder.sends
    try:
        result = functions.inline(m, closure, call)
    except PathRaisesError:
        result = None  # More often a path that we misjudged than a call that always fails.
    if result is None:
        tags = {tag_of(call.place)} & m.postponed.keys() if m.postponed else ()
        if turns := following.turns_passed_through(m, closure, call):
            m.recorder.asked.update(tags)
            m.recorder.lose(copy := m.new_list(lists.members(m, turns, call.place), call.place))
            return copy
        result = following.summarised(m, closure, call)
        if is_notable(result) and isinstance(result, Unknown) and not m.testing:
            m.world.note(Way(result.place, call.place))
        if m.testing and isinstance(result, Unknown):
            histories.note_unseen_test(m, call, result)
        return _annotated(m, tagged(result, tags) if tags else result, function)
    if m.recorder.sends == sent and m.frame.recording:
        foreign.passed_function(m, call)
        m.recorder.handed(call, foreign=False)
    if call.wants_result and isinstance(result, Unknown):
        result = templates.loaded_by_name(m, call) or result
    if call.wants_result and len(call.values) == 1 and m.recorder.sends == sent:
        result = following.as_lookup(m, closure, call, result)
    return _annotated(m, result, function)


def _annotated(m: Machine, result: Value, function: Function) -> Value:
    if annotation := getattr(function.node, "returns", None):
        for unknown in (leaf for leaf in leaves(result) if type(leaf) is Unknown):
            m.annotations.setdefault(unknown.key, (annotation, function.module))
    return result
