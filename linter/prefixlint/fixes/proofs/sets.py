"""Sets whose members can be sorted, and whose order nothing else depends on."""

import ast

from prefixlint.fixes.proofs.strings import MAX_STEPS, is_string
from prefixlint.fixes.proofs.variables import is_builtin, variable
from prefixlint.fixes.scope import Scope
from prefixlint.fixes.syntax.code import Code

SET_OPERATORS = ast.BitOr | ast.BitAnd | ast.Sub | ast.BitXor
SET_METHODS = frozenset({"union", "intersection", "difference", "symmetric_difference"})
_ORDER_BLIND = frozenset({"discard", "remove", "clear", "issubset", "issuperset", "isdisjoint"})
_ITERATING = ("list", "tuple", "enumerate", "map", "filter", "zip")


def is_joined(code: Code, node: ast.expr) -> bool:
    """`str.join` takes nothing but strings."""
    match code.parents[node]:
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str()), attr="join")):
            return True
    return False


def can_be_sorted(code: Code, node: ast.expr, scope: Scope) -> bool:
    parent, joined = code.parents[node], is_joined(code, node)
    if isinstance(parent, ast.Call) and not (joined or is_builtin(code, parent.func, *_ITERATING)):
        return False  # Someone's own `extend` or `filter` may need a set.
    return _Proof(code, scope, joined).is_set(node, 0)


class _Proof:
    def __init__(self, code: Code, scope: Scope, joined: bool) -> None:
        self._code = code
        self._scope = scope
        self._joined = joined

    def is_set(self, node: ast.expr, steps: int) -> bool:
        match node:
            case _ if steps > MAX_STEPS:
                return False
            case ast.Set() | ast.SetComp():
                return self._has_strings(node, steps)
            case ast.Call(args=sources) if is_builtin(self._code, node.func, "set", "frozenset"):
                return all(self._has_strings(source, steps) for source in sources)
            case ast.BinOp() if isinstance(node.op, SET_OPERATORS):
                adds = isinstance(node.op, ast.BitOr | ast.BitXor)
                fits = not adds or self._has_strings(node.right, steps)
                return fits and self.is_set(node.left, steps + 1)
            case ast.Call(func=ast.Attribute(value=inner, attr=method)) if method in SET_METHODS:
                fits = all(self._has_strings(other, steps) for other in node.args)
                return fits and self.is_set(inner, steps + 1)
            case ast.IfExp():
                return all(self.is_set(side, steps + 1) for side in (node.body, node.orelse))
            case ast.Name() if found := variable(self._code, node, self._scope):
                return (
                    all(self.is_set(value, steps + 1) for value in found.values)
                    and all(self._has_strings(update.value, steps) for update in found.updates)
                    and all(use is node or self._is_harmless(use, steps) for use in found.uses)
                )
        return False

    def _has_strings(self, node: ast.expr, steps: int) -> bool:
        match node:
            case _ if self._joined:
                return True
            case ast.Set() | ast.List() | ast.Tuple():
                return all(is_string(self._code, member, self._scope) for member in node.elts)
            case ast.SetComp() | ast.ListComp() | ast.GeneratorExp():
                return is_string(self._code, node.elt, self._scope)
            case ast.Call(func=ast.Attribute(value=text, attr="split" | "splitlines")):
                return is_string(self._code, text, self._scope)
        return self.is_set(node, steps + 1)

    def _is_harmless(self, use: ast.Name, steps: int) -> bool:
        """A second iteration has the order of the first, and the program may count on that."""
        code, parent = self._code, self._code.parents[use]
        match parent, code.parents[parent]:
            case ast.Compare() | ast.If() | ast.UnaryOp(op=ast.Not()), _:
                return True
            case ast.BinOp(op=operator), _:
                return isinstance(operator, SET_OPERATORS)
            case ast.Call(func=function), _:
                is_blind = is_builtin(code, function, "len", "sorted", "bool", "min", "max")
                return is_blind or (self._joined and is_joined(code, use))
            case ast.Attribute(attr=method), ast.Call(args=given) as call if call.func is parent:
                if method == "add":
                    return self._joined or all(is_string(code, g, self._scope) for g in given)
                if method == "update":
                    return all(self._has_strings(each, steps + 1) for each in given)
                return method in _ORDER_BLIND | SET_METHODS
        return False
