"""Recognises a function that works its result out once, and then returns what it has kept."""

import ast
from collections.abc import Collection, Iterator, Sequence


def memo_of(statements: Sequence[ast.stmt], local: Collection[str]) -> str | None:
    """The attribute or global that it returns from if that is set, and otherwise stores in."""
    aliases: dict[str, str] = {}
    for index, statement in enumerate(statements):
        match statement:
            case ast.Assign([ast.Name(name)], value) if name in local:
                aliases[name] = _holder(value)
            case ast.If(test, [ast.Return(ast.expr() as value)], []):
                holder = aliases.get(_holder(value), _holder(value))
                tested = {aliases.get(each, each) for each in map(_holder, ast.walk(test))}
                is_kept = holder in _stored_in(statements[index + 1 :])
                if holder and holder not in local and holder in tested and is_kept:
                    return holder
    return None


def _holder(node: ast.AST) -> str:
    match node:
        case ast.Subscript(owner) | ast.Call(ast.Attribute(owner, "get")):
            return _holder(owner)
        case ast.Name() | ast.Attribute(ast.Name("self" | "cls")):
            return ast.unparse(node)
    return ""


def _stored_in(statements: Sequence[ast.stmt]) -> Iterator[str]:
    for node in (each for statement in statements for each in ast.walk(statement)):
        if isinstance(node, ast.Assign):
            yield from map(_holder, node.targets)
