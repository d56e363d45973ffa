"""Follows expressions."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from prefixlint.model.source import Quoted
from prefixlint.model.values import (
    Choice,
    Const,
    Fields,
    Items,
    Literal,
    Part,
    Value,
    string,
    text_of,
)
from prefixlint.readers.python.code.steps import YIELDED
from prefixlint.readers.python.evaluation import calls, conditions, loops, operators, subscripts
from prefixlint.readers.python.evaluation.budget import LARGEST_NUMBER
from prefixlint.readers.python.evaluation.objects import (
    FALSE,
    NONE,
    TRUE,
    Closure,
    Imported,
    SetItems,
    TupleItems,
)
from prefixlint.readers.python.evaluation.secrecy import concealed, returned_by
from prefixlint.readers.python.evaluation.unknowns import derived, opaque, used_at
from prefixlint.readers.python.library import lists, mappings, texts
from prefixlint.readers.syntax.positions import FieldPlace

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_INDIRECT = (Choice, Imported)  # What a variable may hold that has yet to be resolved.
Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


def _constant(m: Machine, node: ast.Constant) -> Value:
    place, value = m.place(node), node.value
    if isinstance(value, str):
        return text_of(value, Quoted(place, value))
    if value is None or (isinstance(value, (int, float)) and abs(value) < LARGEST_NUMBER):
        return Const(value, place)
    return derived(m, [], place, modelled=True)


def _name(m: Machine, node: ast.Name) -> Value:
    local = m.frame.variables.get(node.id)
    if local is None or type(local) in _INDIRECT:
        local = m.lookup(node.id, m.place(node))
    return concealed(local, node.id)


def _attribute(m: Machine, node: ast.Attribute) -> Value:
    return concealed(m.attribute(m.evaluate(node.value), node.attr, m.place(node)), node.attr)


def _call(m: Machine, node: ast.Call) -> Value:
    return returned_by(calls.evaluate_call(m, node), node.func)


def _joined(m: Machine, node: ast.JoinedStr) -> Value:
    place = m.place(node)
    # One text stands for the whole string, so that a slice of any literal can be found in it.
    written = "".join(
        str(part.value) if isinstance(part, ast.Constant) else "{" for part in node.values
    )
    whole, offset = Quoted(place, written), 0
    parts: list[Part] = []
    for index, part in enumerate(node.values):
        if isinstance(part, ast.FormattedValue):
            spec = string(m.evaluate(part.format_spec)) if part.format_spec else ""
            hole = FieldPlace(m.frame.module.source, node, index)
            as_repr = part.conversion > 0 and chr(part.conversion) != "s"
            value = texts.formatted(m, m.evaluate(part.value), spec, as_repr, hole)
            parts += texts.parts_of(m, value, hole, texts.name_of(part.value))
            offset += 1
        elif isinstance(part, ast.Constant):
            text = str(part.value)
            parts.append(Literal(text, whole.within(offset, offset + len(text))))
            offset += len(text)
    return texts.text_from(m, parts, place)


def _members(m: Machine, nodes: Sequence[ast.expr]) -> tuple[Value, ...]:
    items: list[Value] = []
    for node in nodes:
        if isinstance(node, ast.Starred):
            items += lists.members(m, m.evaluate(node.value), m.place(node))
        else:
            items.append(used_at(m.evaluate(node), m.place(node)))
    return tuple(items)


def _display(kind: type[Items], m: Machine, node: ast.List | ast.Tuple | ast.Set) -> Value:
    items, place = _members(m, node.elts), m.place(node)
    if kind is SetItems:
        return lists.new_set(m, items, place)
    return lists.bounded(m, kind(items, place))


def _dict(m: Machine, node: ast.Dict) -> Value:
    made = m.own(Fields({}, {}, m.place(node)))
    for key, entry in zip(node.keys, node.values, strict=True):
        if key is None:
            mappings.absorb(m, made, m.evaluate(entry))
        else:
            name, value = m.evaluate(key), used_at(m.evaluate(entry), m.place(entry))
            mappings.put(m, made, name, value, m.place(key))
    m.recorder.saw_mapping(made)
    return made


def _comprehension(m: Machine, node: Comprehension) -> Value:
    place = m.place(node)
    made = m.own(Fields({}, {}, place) if isinstance(node, ast.DictComp) else Items((), place))

    def produce() -> None:
        if isinstance(node, ast.DictComp):
            mappings.store(m, made, m.evaluate(node.key), m.evaluate(node.value), m.place(node.key))
        else:
            lists.append(m, made, _members(m, [node.elt]))

    def generate(level: int) -> None:
        if level == len(node.generators):
            return produce()
        clause = node.generators[level]

        def take(item: Value) -> None:
            m.assign(clause.target, item)
            passing(0)

        def passing(index: int) -> Value:
            if index == len(clause.ifs):
                generate(level + 1)
                return NONE
            truth = conditions.test(m, clause.ifs[index])
            return m.branch(truth, partial(passing, index + 1), lambda: NONE)

        return loops.iterate(m, m.evaluate(clause.iter), m.place(clause.iter), take)

    variables = m.new_frame(m.frame.module).variables
    inner = replace(
        m.frame, variables=variables, outer=m.frame, function=None, owner=None, called_at=None
    )
    with m.inside(inner):
        generate(0)
    if isinstance(node, ast.SetComp):
        return lists.new_set(m, lists.members(m, made, place), place)
    return made


def _either_of(m: Machine, node: ast.BoolOp, index: int = 0) -> Value:
    value = m.evaluate(node.values[index])
    if index + 1 == len(node.values):
        return value
    truth = conditions.truth(m, value, m.place(node.values[index]))
    sides = (partial(m.narrow, value), partial(_either_of, m, node, index + 1))
    return m.branch(truth, *(sides if isinstance(node.op, ast.Or) else sides[::-1]))


def _unary(m: Machine, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return conditions.negated(conditions.test(m, node.operand))
    operand, place = m.evaluate(node.operand), m.place(node)
    if isinstance(operand, Const) and operand.value is not None and isinstance(node.op, ast.USub):
        return Const(-operand.value, place)
    return derived(m, [operand], place, modelled=True)


def _binary(m: Machine, node: ast.BinOp) -> Value:
    chain = [node]  # A long sum leans left, and is followed without recursion.
    while isinstance(chain[-1].left, ast.BinOp):
        chain.append(chain[-1].left)
    value = m.evaluate(chain[-1].left)
    for link in reversed(chain):
        right = m.evaluate(link.right), m.place(link.right)
        value = operators.apply(m, link.op, (value, m.place(link.left)), right, m.place(link))
    return value


def _compare(m: Machine, node: ast.Compare) -> Value:
    result: Value = TRUE
    left = m.evaluate(node.left)
    for op, operand in zip(node.ops, node.comparators, strict=True):
        right = m.evaluate(operand)
        link = partial(conditions.compare, m, op, left, right, m.place(node))
        result = link() if result is TRUE else m.branch(result, link, lambda: FALSE)
        left = right
    return result


def _conditional(m: Machine, node: ast.IfExp) -> Value:
    truth = conditions.test(m, node.test)
    return m.branch(truth, partial(m.evaluate, node.body), partial(m.evaluate, node.orelse))


def _named(m: Machine, node: ast.NamedExpr) -> Value:
    value = m.evaluate(node.value)
    m.assign(node.target, value)
    return value


def _lambda(m: Machine, node: ast.Lambda) -> Value:
    outer = None if m.frame.function is None and m.frame.outer is None else m.frame
    return Closure(m.frame.module.function(node), m.place(node), outer)


def _yield(m: Machine, node: ast.Yield | ast.YieldFrom) -> Value:
    place = m.place(node)
    value = m.evaluate(node.value) if node.value else NONE
    if yielded := m.frame.variables.get(YIELDED):
        added = lists.members(m, value, place) if isinstance(node, ast.YieldFrom) else (value,)
        lists.append(m, yielded, added)
    return opaque(m, place)


HANDLERS: dict[type, Callable[[Machine, Any], Value]] = {
    ast.Constant: _constant,
    ast.Name: _name,
    ast.Attribute: _attribute,
    ast.Subscript: subscripts.load,
    ast.Call: _call,
    ast.JoinedStr: _joined,
    ast.List: partial(_display, Items),
    ast.Tuple: partial(_display, TupleItems),
    ast.Set: partial(_display, SetItems),
    ast.Dict: _dict,
    ast.ListComp: _comprehension,
    ast.SetComp: _comprehension,
    ast.GeneratorExp: _comprehension,
    ast.DictComp: _comprehension,
    ast.BoolOp: _either_of,
    ast.UnaryOp: _unary,
    ast.BinOp: _binary,
    ast.Compare: _compare,
    ast.IfExp: _conditional,
    ast.NamedExpr: _named,
    ast.Lambda: _lambda,
    ast.Await: lambda m, node: m.evaluate(node.value),
    ast.Yield: _yield,
    ast.YieldFrom: _yield,
}
