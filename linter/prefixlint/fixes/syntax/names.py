"""Where a Python name is bound and read."""

import ast
import re
from collections.abc import Iterator

from prefixlint.fixes.syntax.code import FUNCTIONS, Code


def bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
            return name
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar():
            return node.name
        case ast.MatchMapping():
            return node.rest
    return None


def bindings(code: Code, name: str, seen_from: ast.AST) -> list[ast.AST]:
    """All that may give the name its value there. In doubt, a binding is included."""
    every = [node for node in code.parents if bound_name(node) == name]
    shared = (node for node in code.parents if isinstance(node, ast.Global | ast.Nonlocal))
    if any(name in statement.names for statement in shared):
        return every
    functions = (outer for outer in code.around(seen_from) if isinstance(outer, FUNCTIONS))
    for function in (*functions, None):
        if own := [node for node in every if code.function_of(node) is function]:
            return own
    return []


def reads(within: ast.AST, name: str) -> Iterator[ast.expr]:
    """As a variable or as an attribute."""
    for node in ast.walk(within):
        match node:
            case ast.Name(id=read, ctx=ast.Load()) | ast.Attribute(attr=read, ctx=ast.Load()):
                if read == name:
                    yield node


def assigned(code: Code, target: ast.AST) -> ast.expr | None:
    """The value in `target = value`."""
    match code.parents.get(target):
        case ast.Assign(targets=[_], value=value) | ast.AnnAssign(value=value):
            return value
    return None


def target_of(code: Code, value: ast.AST) -> ast.expr | None:
    """The target in `target = value`."""
    match code.parents.get(value):
        case ast.Assign(targets=[target]) | ast.AnnAssign(target=target) if target is not value:
            return target
    return None


def defaults_of(arguments: ast.arguments) -> dict[ast.arg, ast.expr | None]:
    positional = [*arguments.posonlyargs, *arguments.args]
    return {
        **dict(zip(reversed(positional), reversed(arguments.defaults), strict=False)),
        **dict(zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)),
    }


def annotation(code: Code, node: ast.AST | None) -> str | None:
    """The declared type of a parameter that is never assigned again."""
    if isinstance(node, ast.Name):
        match bindings(code, node.id, node):
            case [ast.arg(annotation=ast.expr() as declared)]:
                return re.sub(r"\w+\.|['\"]", "", ast.unparse(declared))
    return None


def looks_up(code: Code, key: str) -> bool:
    """Whether the code names a key other than to set it, as in `d[key]`, `key in d` or `pop`."""
    for node, parent in code.parents.items():
        if isinstance(node, ast.Constant) and node.value == key:
            match parent:
                case ast.Dict(keys=keys) if node in keys:
                    continue
                case ast.Subscript(ctx=ast.Store()) if assigned(code, parent):
                    continue
            return True
    return False
