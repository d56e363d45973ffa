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
from prefixlint.readers.python.evaluation.unknowns import derived, opaque, with_name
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
        if not isinstance(node, nodes.Name) or self.values.rest:
            return False
        return node.name not in self.m.frame.variables and node.name not in self.values.entries

    def truth(self, node: nodes.Node, place: Place) -> Value:
        if self._is_undefined(node):
            return FALSE
        return conditions.truth(self.m, self.value(node, place), place)

    def value(self, node: nodes.Node, place: Place) -> Value:
        m = self.m
        m.spend()
        match node:
            case nodes.Name():
                return self._variable(node.name, place)
            case nodes.Const():
                return from_data(m, node.value, place)
            case nodes.List() | nodes.Tuple():
                return m.new_list([self.value(item, place) for item in node.items], place)
            case nodes.Getattr():
                owners = self.value(node.node, place)
                return m.each(owners, lambda owner: self._attribute(owner, node.attr, place))
            case nodes.Getitem() if not isinstance(node.arg, nodes.Slice):
                key, owners = self.value(node.arg, place), self.value(node.node, place)
                return m.each(owners, lambda owner: subscripts.entry(m, owner, key, place))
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
                one, other = self.value(node.expr, place), self.value(operand.expr, place)
                return conditions.compare(m, _COMPARISONS[operand.op], one, other, place)
            case nodes.BinExpr() if node.operator in _OPERATORS:
                left, right = ((self.value(side, place), place) for side in (node.left, node.right))
                return operators.apply(m, _OPERATORS[node.operator], left, right, place)
            case nodes.Concat():
                return texts.join(m, (), [self.value(each, place) for each in node.nodes], place)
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

    def _variable(self, name: str, place: Place) -> Value:
        m = self.m
        found = m.frame.variables.get(name) or mappings.get_named(m, self.values, name, place)
        return with_name(found, name, place) if type(found) is Unknown else m.narrow(found)

    def _attribute(self, owner: Value, name: str, place: Place) -> Value:
        contents = self.m.view(owner)
        if isinstance(contents, Fields) and not isinstance(contents, Instance):
            return mappings.get_named(self.m, owner, name, place)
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
            separator = args[0] if args else Text((), place)
            return m.call_method(separator, "join", call_with(place, value))
        if node.name in _METHOD_FILTERS:
            return m.call_method(value, _METHOD_FILTERS[node.name], call_with(place))
        if node.name in _FUNCTION_FILTERS:
            function = scopes.external(_FUNCTION_FILTERS[node.name], place)
            return m.invoke(function, call_with(place, value))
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
        if self._is_undefined(callee):
            return opaque(m, place)
        return m.invoke(self.value(callee, place), call)
