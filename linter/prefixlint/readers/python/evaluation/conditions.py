"""Decides tests where it can. A test that it cannot decide becomes a condition."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from prefixlint.model.source import Place
from prefixlint.model.values import (
    Cause,
    Choice,
    Condition,
    Const,
    Fields,
    Hole,
    Items,
    Lifetime,
    Literal,
    Run,
    Text,
    Unknown,
    Value,
    string,
)
from prefixlint.readers.python.evaluation.decisions import test_of
from prefixlint.readers.python.evaluation.merging import either, map_leaves
from prefixlint.readers.python.evaluation.objects import (
    ABSENT,
    FALSE,
    TRUE,
    External,
    Instance,
    is_open,
)
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    combination_of,
    derived,
    opaque,
    part_of,
    unknowns_in,
)
from prefixlint.readers.python.library.constants import UNKNOWN, as_data
from prefixlint.readers.python.library.texts import spread

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_ORDERINGS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_NEGATIONS = (ast.NotEq, ast.IsNot, ast.NotIn)
_NEVER_EMPTY = (Cause.CLOCK, Cause.UUID)
_MAX_TESTED_MEMBERS = 6
_MAX_TESTED_PARTS = 3  # Of a text or a container, to tell whether it is empty.


def verdict(holds: bool) -> Value:
    return TRUE if holds else FALSE


def negated(truth: Value) -> Value:
    if isinstance(truth, Choice):
        return either(truth.condition, negated(truth.then), negated(truth.otherwise))
    return FALSE if truth is TRUE else TRUE


def test(m: Machine, node: ast.expr) -> Value:
    outer, m.testing = m.testing, not isinstance(node, ast.NamedExpr)
    try:
        return truth(m, m.evaluate(node), m.place(node))
    finally:
        m.testing = outer


def undecided(m: Machine, label: str, operands: Iterable[Value], place: Place) -> Value:
    """The same test of the same operands is the same condition, wherever it is written."""
    operands = list(operands)
    sources = list(unknowns_in(m, operands))
    subject = combination_of(operands, sources, place)
    subject.name = "isinstance" if label.startswith("isinstance") else ""
    subject.epoch = max((each.epoch for each in sources), default=0)
    subject.key = hash((label, *(_identity(m, operand) for operand in operands)))
    return test_of(Condition(subject, place))


def _identity(m: Machine, value: Value) -> object:
    data = as_data(m, value)
    if isinstance(value, Unknown):
        return value.key
    return id(value) if data is UNKNOWN else repr(data)


def truth(m: Machine, value: Value, place: Place) -> Value:
    if value is TRUE or value is FALSE:
        return value
    value = m.view(value)
    if isinstance(value, Choice):
        then, otherwise = truth(m, value.then, place), truth(m, value.otherwise, place)
        return m.joined(value.condition, then, otherwise)
    if isinstance(value, Unknown):
        return _is_set(value, place)
    match value:
        case Const():
            return verdict(bool(value.value))
        case Text():
            if any(isinstance(part, Literal) and part.text for part in value.parts):
                return TRUE
            open_parts = [
                part.value if isinstance(part, Hole) else part
                for part in value.parts
                if not isinstance(part, Literal)
            ]
            tested = open_parts[:_MAX_TESTED_PARTS]
            return any_of(m, [partial(truth, m, part, place) for part in tested])
        case Items():
            if any(not is_open(item) for item in value.items):
                return TRUE
            items = value.items[:_MAX_TESTED_PARTS]
            return any_of(m, [partial(_has_members, m, item, place) for item in items])
        case Fields() if not isinstance(value, Instance):
            entries = islice(value.entries.values(), _MAX_TESTED_PARTS)
            tests = [partial(_is_present, entry) for entry in entries]
            if value.rest:
                tests.append(partial(_is_set, value.rest.source, place))
            return any_of(m, tests)
    return TRUE


def _is_set(value: Unknown, place: Place) -> Value:
    return TRUE if value.cause in _NEVER_EMPTY else test_of(Condition(value, place))


def _has_members(m: Machine, item: Value, place: Place) -> Value:
    if isinstance(item, Run):
        return TRUE if item.exact else _is_set(item.source, place)
    return truth(m, item, place)


def _is_present(entry: Value) -> Value:
    return map_leaves(entry, lambda leaf: verdict(leaf is not ABSENT))


def any_of(m: Machine, tests: Iterable[Callable[[], Value]]) -> Value:
    result: Value = FALSE
    for each in tests:
        result = m.branch(result, lambda: TRUE, each)
    return result


def compare(m: Machine, op: ast.cmpop, left: Value, right: Value, place: Place) -> Value:
    kind = type(op)

    def decide(one: Value, other: Value) -> Value:
        if kind is ast.In or kind is ast.NotIn:
            return _contains(m, other, one, place)
        if kind in _ORDERINGS:
            return _order(m, op, one, other, place)
        return equal(m, one, other, place)

    left, right = spread(left), spread(right)
    if left.width == right.width == 1:
        result = decide(left, right)
    else:
        result = m.each(left, lambda one: m.each(right, partial(decide, one)))
    return negated(result) if kind in _NEGATIONS else result


def equal(m: Machine, one: Value, other: Value, place: Place) -> Value:
    first, second = as_data(m, one), as_data(m, other)
    if first is not UNKNOWN and second is not UNKNOWN:
        return verdict(first == second)
    if one is other:
        return TRUE
    value, constant = (one, second) if first is UNKNOWN else (other, first)
    if isinstance(value, Unknown) and constant is not UNKNOWN:
        if constant is None or constant in ("", False):
            # A value that is missing and one that is empty are told apart too rarely to matter.
            return negated(truth(m, value, place))
        is_new = value.lifetime is Lifetime.CALL and value.cause is not Cause.HISTORY
        if is_new and constant in ("system", "developer"):
            return FALSE  # Neither a question nor a reply has such a role.
        return test_of(Condition(value, place, None if constant is True else repr(constant)))
    if constant is None:
        return FALSE
    if isinstance(value, Text) and isinstance(constant, str) and not _may_spell(value, constant):
        return FALSE
    sentinels = [side for side in (one, other) if isinstance(side, External)]
    if len(sentinels) == 2 and sentinels[0].key == sentinels[1].key:
        return TRUE
    return _positional(undecided(m, "==", (one, other), place), one, other)


def _may_spell(text: Text, constant: str) -> bool:
    return all(part.text in constant for part in text.parts if isinstance(part, Literal))


def _positional(result: Value, one: Value, other: Value) -> Value:
    """A test of an index against a history's length has another outcome on the next turn."""
    positions = [
        side for side in (one, other) if isinstance(side, Unknown) and side.traits.position
    ]
    lengths = [side for side in positions if side.cause is Cause.COUNTER]
    if isinstance(result, Choice) and len(positions) == 2 and len(lengths) == 1:
        result.condition.positional = True
    return result


def _order(m: Machine, op: ast.cmpop, one: Value, other: Value, place: Place) -> Value:
    first, second = as_data(m, one), as_data(m, other)
    if first is not UNKNOWN and second is not UNKNOWN:
        try:
            return verdict(_ORDERINGS[type(op)](first, second))
        except TypeError:
            return FALSE
    result = undecided(m, type(op).__name__, (one, other), place)
    assert isinstance(result, Choice)
    result.condition.ordering = True
    if (subject := result.condition.subject).lifetime is Lifetime.CALL:
        subject.traits = subject.traits._replace(about_model=False)  # A size, and not a version.
    for size, bound in ((one, other), (other, one)):
        if isinstance(size, Unknown) and measures_history(size):
            m.bounds.setdefault(result.condition.subject.key, bound)
    return _positional(result, one, other)


def measures_history(size: Unknown) -> bool:
    traits = size.traits
    from_history = (
        traits.position or traits.thread or traits.of_history or size.cause is Cause.HISTORY
    )
    return bool(from_history) or size.name.endswith("_tokens")


def _contains(m: Machine, container: Value, member: Value, place: Place) -> Value:
    container, word = m.view(container), string(member)
    if isinstance(container, Text) and word is not None:
        if any(isinstance(part, Literal) and word in part.text for part in container.parts):
            return TRUE
        if (whole := string(container)) is not None:
            return verdict(word in whole)
    if isinstance(container, Fields) and word is not None:
        if word in container.entries:
            return _is_present(m.narrow(container.entries[word]))
        if container.rest is None:
            return FALSE
        container = container.rest.source
    if isinstance(container, Unknown) and word is not None and not container.traits.about_model:
        return test_of(Condition(altered(part_of(container, word, place), name=""), place))
    if isinstance(container, Items):
        options = container.items
        closed = not any(is_open(option) for option in options)
        known = as_data(m, member) is not UNKNOWN
        if closed and (known or len(options) <= _MAX_TESTED_MEMBERS):
            tests = [partial(compare, m, ast.Eq(), member, option, place) for option in options]
            return any_of(m, tests)
    return undecided(m, "in", (member, container), place)


def matches(m: Machine, subject: Value, case: ast.match_case) -> Value:
    def fits(pattern: ast.pattern) -> Value:
        place = m.place(pattern)
        match pattern:
            case ast.MatchValue():
                return compare(m, ast.Eq(), subject, m.evaluate(pattern.value), place)
            case ast.MatchSingleton():
                return compare(m, ast.Eq(), subject, Const(pattern.value, place), place)
            case ast.MatchOr():
                return any_of(m, [partial(fits, option) for option in pattern.patterns])
            case ast.MatchAs(pattern=None):
                m.write(m.frame.variables, pattern.name or "_", subject)
                return TRUE
        for node in ast.walk(pattern):
            if name := getattr(node, "name", None):
                m.write(m.frame.variables, name, derived(m, [subject], place))
        return undecided(m, "match", (subject, opaque(m, place)), place)

    guard = case.guard
    return m.branch(fits(case.pattern), lambda: test(m, guard) if guard else TRUE, lambda: FALSE)
