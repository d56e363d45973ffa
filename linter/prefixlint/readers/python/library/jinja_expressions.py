"""The expressions of a Jinja template."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from jinja2 import nodes

from prefixlint.model.source import Place
from prefixlint.model.values import Fields, Text, Unknown, Value
from prefixlint.readers.python.evaluation import conditions, operators, scopes, subscripts
from prefixlint.readers.python.evaluation.objects import FALSE, NONE, Call, Instance, call_with
from prefixlint.readers.python.evaluation.unknowns import christened, derived, opaque
from prefixlint.readers.python.library import clocks, mappings, texts
from prefixlint.readers.python.library.constants import from_data

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

MacroCaller = Callable[[str, Sequence[Value], dict[str, Value]], Value | None]

_COMPARISONS: dict[str, ast.cmpop] = {
    "eq": ast.Eq(),
    "ne": ast.NotEq(),
    "in": ast.In(),
    "notin": ast.NotIn(),
    "lt": ast.Lt(),
    "lteq": ast.LtE(),
    "gt": ast.Gt(),
    "gteq": ast.GtE(),
}
_OPERATORS: dict[str, ast.operator] = {
    "+": ast.Add(),
    "-": ast.Sub(),
    "*": ast.Mult(),
    "%": ast.Mod(),
}
_FUNCTION_FILTERS = {
    **dict.fromkeys(("length", "count"), "builtins.len"),
    **dict.fromkeys(("sort", "dictsort"), "builtins.sorted"),
    "list": "builtins.list",
    "tojson": "json.dumps",
}
_METHOD_FILTERS = {"trim": "strip", "lower": "lower", "upper": "upper", "items": "items"}
_HARMLESS_FILTERS = frozenset({"safe", "string", "e", "escape", "indent", "wordwrap"})


class Expressions:
    def __init__(self, m: Machine, values: Fields, call_macro: MacroCaller) -> None:
        self.m = m
        self.values = values
        self.call_macro = call_macro

    def name_of(self, node: nodes.Node | None) -> str:
        match node:
            case nodes.Name():
                return node.name
            case nodes.Getattr():
                return f"{self.name_of(node.node)}.{node.attr}".removeprefix(".")
            case nodes.Filter():
                return self.name_of(node.node)
        return ""

    def _is_undefined(self, node: nodes.Node | None) -> bool:
        given = isinstance(node, nodes.Name) and (
            node.name in self.m.frame.variables or node.name in self.values.entries
        )
        return isinstance(node, nodes.Name) and not given and not self.values.rest

    def truth(self, node: nodes.Node, place: Place) -> Value:
        return (
            FALSE
            if self._is_undefined(node)
            else conditions.truth(self.m, self.value(node, place), place)
        )

    def value(self, node: nodes.Node, place: Place) -> Value:
        m = self.m
        m.spend()
        match node:
            case nodes.Name():
                found = m.frame.variables.get(node.name) or mappings.get(
                    m, self.values, texts.literal(node.name, place), None, place
                )
                return (
                    christened(found, node.name, place)
                    if type(found) is Unknown
                    else m.narrow(found)
                )
            case nodes.Const():
                return from_data(m, node.value, place)
            case nodes.List() | nodes.Tuple():
                return m.new_list([self.value(item, place) for item in node.items], place)
            case nodes.Getattr():
                return m.each(
                    self.value(node.node, place),
                    lambda owner: self._attribute(owner, node.attr, place),
                )
            case nodes.Getitem() if not isinstance(node.arg, nodes.Slice):
                key = self.value(node.arg, place)
                return m.each(
                    self.value(node.node, place),
                    lambda owner: subscripts.entry(m, owner, key, place),
                )
            case nodes.Not():
                return conditions.negated(self.truth(node.node, place))
            case nodes.And() | nodes.Or():
                sides = (
                    lambda: self.value(node.right, place),
                    lambda: NONE if self._is_undefined(node.left) else self.value(node.left, place),
                )
                return m.branch(
                    self.truth(node.left, place),
                    *(sides if isinstance(node, nodes.And) else sides[::-1]),
                )
            case nodes.CondExpr():
                return m.branch(
                    self.truth(node.test, place),
                    lambda: self.value(node.expr1, place),
                    lambda: self.value(node.expr2, place) if node.expr2 else Text((), place),
                )
            case nodes.Compare(ops=[operand]):
                return conditions.compare(
                    m,
                    _COMPARISONS[operand.op],
                    self.value(node.expr, place),
                    self.value(operand.expr, place),
                    place,
                )
            case nodes.BinExpr() if node.operator in _OPERATORS:
                left, right = ((self.value(side, place), place) for side in (node.left, node.right))
                return operators.apply(m, _OPERATORS[node.operator], left, right, place)
            case nodes.Concat():
                return texts.text_from(
                    m,
                    texts.joined(m, (), [self.value(each, place) for each in node.nodes], place),
                    place,
                )
            case nodes.Test(name="defined" | "undefined") if isinstance(node.node, nodes.Name):
                return conditions.verdict(
                    self._is_undefined(node.node) == (node.name == "undefined")
                )
            case nodes.Test(name="none"):
                return conditions.compare(m, ast.Is(), self.value(node.node, place), NONE, place)
            case nodes.Filter() if node.node:
                return self._filtered(node, node.node, place)
            case nodes.Call():
                return self._called(node, place)
        return derived(m, [self.value(child, place) for child in node.iter_child_nodes()], place)

    def _attribute(self, owner: Value, name: str, place: Place) -> Value:
        contents = self.m.view(owner)
        if isinstance(contents, Fields) and not isinstance(contents, Instance):
            return mappings.get(self.m, owner, texts.literal(name, place), None, place)
        return self.m.attribute(owner, name, place)

    def _filtered(self, node: nodes.Filter, operand: nodes.Expr, place: Place) -> Value:
        m = self.m
        args = [self.value(arg, place) for arg in node.args]
        if node.name in ("default", "d") and self._is_undefined(operand):
            return args[0] if args else Text((), place)
        value = self.value(operand, place)
        if node.name in _HARMLESS_FILTERS or node.name in ("default", "d"):
            return value
        if node.name == "join":
            return m.call_method(
                args[0] if args else Text((), place), "join", call_with(place, value)
            )
        if node.name in _METHOD_FILTERS:
            return m.call_method(value, _METHOD_FILTERS[node.name], call_with(place))
        if node.name in _FUNCTION_FILTERS:
            return m.invoke(
                scopes.external(_FUNCTION_FILTERS[node.name], place), call_with(place, value)
            )
        result = derived(m, [value, *args], place)
        return clocks.by_function_name(result, node.name)

    def _called(self, node: nodes.Call, place: Place) -> Value:
        m, callee = self.m, node.node
        args = tuple(self.value(arg, place) for arg in node.args)
        keywords = {keyword.key: self.value(keyword.value, place) for keyword in node.kwargs}
        name = self.name_of(callee).rpartition(".")[2]
        if expanded := self.call_macro(name, args, keywords):
            return expanded
        call = Call(args, Fields(keywords, {}, place), place, name)
        if isinstance(callee, nodes.Getattr):
            return m.call_method(self.value(callee.node, place), name, call)
        return (
            opaque(m, place)
            if self._is_undefined(callee)
            else m.invoke(self.value(callee, place), call)
        )
