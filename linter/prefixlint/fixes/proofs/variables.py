"""Variables whose every assignment and every use is in sight."""

import ast
from typing import NamedTuple

from prefixlint.fixes.scope import Scope
from prefixlint.fixes.syntax.code import FUNCTIONS, Code, last_name
from prefixlint.fixes.syntax.names import assigned, bindings

_REFLECTION = frozenset({"globals", "locals", "vars", "eval", "exec"})
_BY_NAME = frozenset({"getattr", "setattr", "patch", "object"})  # The last is `patch.object`.


class Variable(NamedTuple):
    values: list[ast.expr]  # What `=` gives it.
    updates: list[ast.AugAssign]
    uses: list[ast.Name]


def variable(code: Code, name: ast.Name, scope: Scope, shareable: bool = False) -> Variable | None:
    """None for a parameter, an import, a class attribute, or a global that other files reach.

    Other files may read a `shareable` global, though not assign to it.
    """
    targets = bindings(code, name.id, name)
    owners = {_owner(code, target) for target in targets}
    if len(owners) != 1 or isinstance(owner := owners.pop(), ast.ClassDef):
        return None
    found = Variable([], [], [])
    for target in targets:
        if isinstance(update := code.parents[target], ast.AugAssign):
            found.updates.append(update)
        elif isinstance(target, ast.Name) and (value := assigned(code, target)):
            found.values.append(value)
        elif not isinstance(update, ast.AnnAssign):
            return None
    for node in ast.walk(owner):
        if _bypasses(code, node, name.id, owner):
            return None
        if isinstance(node, ast.Name) and node.id == name.id and isinstance(node.ctx, ast.Load):
            found.uses.append(node)
    if owner is code.tree and _is_reached(code, name.id, scope, shareable):
        return None
    return found if found.values else None


def is_builtin(code: Code, node: ast.expr, *names: str) -> bool:
    return isinstance(node, ast.Name) and node.id in names and not bindings(code, node.id, node)


def _owner(code: Code, node: ast.AST) -> ast.AST:
    scopes = (outer for outer in code.around(node) if isinstance(outer, (*FUNCTIONS, ast.ClassDef)))
    return next(scopes, code.tree)


def _bypasses(code: Code, node: ast.AST, name: str, owner: ast.AST) -> bool:
    """Whether it gets at the owner's variable without naming it, or from another scope."""
    match node:
        case ast.alias(name="*"):
            return True
        case ast.Global() | ast.Nonlocal():
            return name in node.names
        case ast.Call(func=ast.Name(id=called), args=arguments) if called in _REFLECTION:
            if called in ("locals", "vars"):
                return not arguments and (owner is not code.tree or _owner(code, node) is owner)
            return called != "globals" or owner is code.tree
    return False


def _is_reached(code: Code, name: str, scope: Scope, shareable: bool) -> bool:
    for other in scope.files_with(name, code.source.path):
        if other is None:
            return True
        if any(_reaches(other, node, name, shareable) for node in other.parents):
            return True
    return False


def _reaches(code: Code, node: ast.AST, name: str, shareable: bool) -> bool:
    match node:
        case ast.Attribute(attr=attribute) if attribute == name:
            return not (shareable and isinstance(node.ctx, ast.Load))
        case ast.Call() if last_name(node) in _BY_NAME:
            texts = (each.value for each in node.args if isinstance(each, ast.Constant))
            return any(str(text).rpartition(".")[2] == name for text in texts)
        case ast.alias(name=imported):
            return not shareable and imported in (name, "*")
    return False
