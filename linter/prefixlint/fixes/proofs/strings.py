"""Which strings an expression can be, and what becomes of one."""

import ast
from collections.abc import Collection, Sequence

from prefixlint.fixes.proofs.variables import is_builtin, variable
from prefixlint.fixes.scope import Scope
from prefixlint.fixes.syntax.code import Code
from prefixlint.fixes.syntax.names import target_of

MAX_STEPS = 8  # Through variables, which may be defined by each other.
_GETENV = ("os.getenv", "getenv", "os.environ.get", "environ.get")
STRING_METHODS = frozenset(
    {"format", "join", "strip", "lstrip", "rstrip", "lower", "upper", "casefold", "replace"}
)


def literals(code: Code, node: ast.expr, scope: Scope, steps: int = 0) -> set[str] | None:
    """Every string that it can be, if all are spelled out and nobody can put in another."""
    match node:
        case ast.Constant(value=str(text)):
            return {text}
        case ast.IfExp():
            sides = [node.body, node.orelse]
        case ast.Name() if steps < MAX_STEPS:
            found = variable(code, node, scope, shareable=True)
            sides = found.values if found and not found.updates else []
        case _:
            return None
    each = [literals(code, side, scope, steps + 1) for side in sides]
    return set().union(*filter(None, each)) if each and all(each) else None


def only_becomes(
    code: Code, node: ast.AST, ends: Collection[ast.AST], scope: Scope, steps: int = 0
) -> bool:
    """Whether the string is used as these expressions, and in no other way."""
    if node in ends:
        return True
    uses: Sequence[ast.AST] = []
    match parent := code.parents[node]:
        case ast.IfExp() if node is not parent.test:
            uses = [parent]
        case ast.BoolOp(values=[*_, last]) if node is last:
            uses = [parent]
        case ast.Call(args=[_, last]) if node is last and ast.unparse(parent.func) in _GETENV:
            uses = [parent]
        case _ if isinstance(target := target_of(code, node), ast.Name):
            found = variable(code, target, scope)
            uses = found.uses if found and not found.updates else []
    are_ends = (only_becomes(code, use, ends, scope, steps + 1) for use in uses)
    return bool(uses) and steps < MAX_STEPS and all(are_ends)


def is_string(code: Code, node: ast.expr, scope: Scope, steps: int = 0) -> bool:
    def holds(inner: ast.expr) -> bool:
        return is_string(code, inner, scope, steps + 1)

    match node:
        case ast.Constant(value=str()) | ast.JoinedStr():
            return True
        case _ if steps > MAX_STEPS:
            return False
        case ast.BinOp(op=ast.Add()):
            return holds(node.right) or holds(node.left)
        case ast.BinOp(op=ast.Mod()):
            return holds(node.left)
        case ast.IfExp():
            return holds(node.body) and holds(node.orelse)
        case ast.Call(func=ast.Attribute(value=receiver, attr=method)):
            return method in STRING_METHODS and holds(receiver)
        case ast.Call():
            return is_builtin(code, node.func, "str")
        case ast.Name():
            found = variable(code, node, scope, shareable=True)
            return found is not None and all(map(holds, found.values))
    return False
