"""Decides how much work a call deserves. Most code near a prompt has nothing to do with it."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from prefixlint.model.patterns import regex
from prefixlint.model.values import Cause, Fields, Items, Lifetime, Text, Unknown, Value, string
from prefixlint.readers.python.code.definitions import FEW_STATEMENTS, Function
from prefixlint.readers.python.code.signs import BUILDING_NAME
from prefixlint.readers.python.code.slicing import Goal
from prefixlint.readers.python.evaluation import entries
from prefixlint.readers.python.evaluation.budget import (
    HEAVY_WRAPPER_STEPS,
    HELPER_CALL_STEPS,
    MAX_SAMPLES,
    MAX_TRIED_STATEMENTS,
    SENDING_CALL_STEPS,
    SIDE_CALL_STEPS,
    TINY_FUNCTION,
    VALUE_CALL_STEPS,
    OutOfStepsError,
)
from prefixlint.readers.python.evaluation.merging import flattened, leaves
from prefixlint.readers.python.evaluation.names import may_hold_material
from prefixlint.readers.python.evaluation.objects import (
    Call,
    Closure,
    External,
    Handle,
    Instance,
    Phase,
    SetItems,
    Splice,
)
from prefixlint.readers.python.evaluation.state import PathRaisesError
from prefixlint.readers.python.evaluation.unknowns import unknowns_in
from prefixlint.readers.python.sites.contents import Contents
from prefixlint.readers.python.sites.material import carries_prompt, is_message_list

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_REQUEST_KEY = regex(
    r"^(?:role|content|type|model|messages|input|tools|system|instructions)$|cache|^(?:\w+_)?prompt$"
)
_LONG_CONVERTER = 20  # Lines.
# In a function's name or return annotation.
_MAY_TELL = regex(
    r"\b(?:str|list|dict|set|frozenset|tuple|any|sequence|mapping|iter\w+|generator|callable|date\w*|uuid)\b"
    r"|prompt|template|message|tool|client|llm|model|agent|chain|chat|request|setting|param|openai"
    r"|anthropic|count|cache",
    re.IGNORECASE,
)
_SOME_WORDS = 24  # Characters.
_MAX_LIST_DEPTH = 2


def is_remote(m: Machine, function: Function, call: Call) -> bool:
    """Long, and unrelated to prompts. It is asked first, since it mostly needs no parse."""
    if function.line_count <= TINY_FUNCTION or function.mentions_requests:
        return False
    return not function.has_few_statements and not any(carries_prompt(m, v) for v in call.values)


def allowance(m: Machine, closure: Closure, call: Call, goal: Goal) -> int:
    """The steps that a call may take. With none, it is not followed."""
    function = closure.function
    if _converts_messages(m, function, call, goal):
        return 0  # The messages are checked as they are here, and not in each vendor's shape.
    if goal.requests:
        affordable = function.name in m.follow or closure.outer or not is_heavy(m, function)
        return SENDING_CALL_STEPS if affordable else 0
    if m.brief and _is_aside(m, closure, call):
        return 0
    if function.keeps_books and any(isinstance(m.view(value), Items) for value in call.args):
        return 0
    return _allowance_for_value(m, closure, call, goal)


def _allowance_for_value(m: Machine, closure: Closure, call: Call, goal: Goal) -> int:
    function = closure.function
    given = [leaf for value in call.values for leaf in leaves(value)]
    unknowns = [leaf for leaf in given if isinstance(leaf, Unknown)]
    if m.testing and unknowns and not _names_a_model(given, unknowns):
        return 0
    given_a_prompt = any(carries_prompt(m, value) for value in call.values)
    if given_a_prompt or function.line_count <= TINY_FUNCTION or closure.outer:
        return VALUE_CALL_STEPS if function.mentions_requests else HELPER_CALL_STEPS
    if any(unknown.cause is Cause.REPLY for unknown in unknowns) and '"role"' not in function.text:
        return 0
    if not function.mentions_requests and len(function.body.slice(goal).kept) > FEW_STATEMENTS:
        return 0
    steps = VALUE_CALL_STEPS if function.mentions_requests and not m.testing else SIDE_CALL_STEPS
    if not goal.result:
        return steps
    least = SIDE_CALL_STEPS if any(map(_is_spelled_out, given)) else 0
    if min(steps, m.step_limit - m.steps) <= least:
        return least  # A trial could not raise it.
    telling = m.world.remember(("telling", function), lambda: _is_telling(m, function), False)
    return steps if telling else least


def _names_a_model(given: list[Value], unknowns: list[Unknown]) -> bool:
    return any(map(string, given)) and all(unknown.traits.about_model for unknown in unknowns)


def _is_spelled_out(value: Value) -> bool:
    is_container = isinstance(value, Items | Fields) and not isinstance(value, Instance)
    return is_container or bool(string(value))


def is_heavy(outer: Machine, function: Function) -> bool:
    """A wrapper that takes long to follow is followed once by itself, and not for each caller."""

    def weigh() -> bool:
        carrying = frozenset(filter(BUILDING_NAME.search, function.parameter_names))
        goal = Goal(requests=True, carrying=carrying)
        with outer.spawn(function.module, Phase.CALL) as m, suppress(PathRaisesError):
            m.step_limit = HEAVY_WRAPPER_STEPS
            try:
                entries.enter(m, function, goal)
            except OutOfStepsError:
                return True
        return False

    if function.line_count <= TINY_FUNCTION:
        return False
    return outer.world.remember(("heavy", function), weigh, True)


def _is_aside(m: Machine, closure: Closure, call: Call) -> bool:
    """A brief study follows only the nearest helpers, and whatever is given the subject."""
    function = closure.function
    small = function.line_count <= TINY_FUNCTION or closure.outer is not None
    if len(m.stack) == 1 and (small or (call.wants_result and may_hold_material(function.name))):
        return False
    return not any(unknown.traits.thread for unknown in unknowns_in(m, call.values))


def _converts_messages(m: Machine, function: Function, call: Call, goal: Goal) -> bool:
    return (
        function.line_count > _LONG_CONVERTER
        and any(_is_intricate(m, value) for value in call.values)
        and any(isinstance(node, ast.For) for node in function.body.slice(goal).kept)
    )


def _is_intricate(m: Machine, value: Value) -> bool:
    options = [
        contents.items for contents in map(m.view, leaves(value)) if isinstance(contents, Items)
    ]
    members = sum(len(list(flattened(items))) for items in options)
    spliced = any(isinstance(item, Splice) for items in options for item in items)
    return (len(options) > 1 or spliced) and members > MAX_SAMPLES and is_message_list(m, value)


def _is_telling(outer: Machine, function: Function) -> bool:
    """Whether a function, whatever it is given, returns something that a request may hold."""
    returns = getattr(function.parsed, "returns", None)
    if returns and not _MAY_TELL.search(f"{function.name} {ast.unparse(returns)}"):
        return False
    goal = Goal(result=True)
    if len(function.body.slice(goal).kept) > MAX_TRIED_STATEMENTS:
        return False
    with outer.spawn(function.module, Phase.CALL) as m, suppress(OutOfStepsError, PathRaisesError):
        m.probing = True
        m.step_limit = VALUE_CALL_STEPS if function.mentions_requests else SIDE_CALL_STEPS
        return _tells(m, entries.enter(m, function, goal), depth=0)
    return False


def _tells(m: Machine, result: Value, depth: int) -> bool:
    if any(_is_material(m, m.view(leaf), depth) for leaf in leaves(result)):
        return True
    return any(_is_notable(unknown) for unknown in unknowns_in(m, [result]))


def _is_material(m: Machine, contents: Value, depth: int) -> bool:
    match contents:
        case Instance() | Handle() | Closure() | SetItems():
            return True
        case External():
            return contents.options is not None
        case Text():
            return Contents(contents).characters >= _SOME_WORDS or bool(string(contents))
        case Fields():
            return any(map(_REQUEST_KEY.search, contents.entries))
        case Items() if is_message_list(m, contents):
            return True
        case Items() if depth < _MAX_LIST_DEPTH:
            return any(
                _tells(m, each, depth + 1)
                for item in flattened(contents.items)
                for each in getattr(item, "items", None) or [item]
            )
    return False


def _is_notable(unknown: Unknown) -> bool:
    traits = unknown.traits
    changes_by_itself = unknown.lifetime >= Lifetime.DAY and not unknown.inputs
    return (
        changes_by_itself
        or unknown.cause in (Cause.LOOKUP, Cause.HISTORY)
        or bool(traits.unordered or traits.personal or traits.secret or traits.digest)
    )
