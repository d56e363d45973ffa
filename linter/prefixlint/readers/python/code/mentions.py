"""Finds where a module uses a name. An import, an annotation, `__all__` and prose do not."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

_LOOPS = (ast.For, ast.AsyncFor, ast.While, ast.ListComp, ast.GeneratorExp, ast.DictComp)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Use(NamedTuple):
    line: int
    repeats: bool  # It is in a loop, or is an argument of something that may call it often.


def uses_of(tree: ast.Module, name: str) -> Iterator[Use]:
    waiting: list[tuple[ast.AST, bool, bool]] = [(tree, False, False)]
    for node, repeats, is_hidden in waiting:
        match node:
            case ast.Assign(targets=[ast.Name(id="__all__")]):
                continue
            case ast.Name(id=used) | ast.Attribute(attr=used) | ast.alias(name=used, asname=str()):
                if used == name and not (is_hidden and isinstance(node, ast.Name)):
                    yield Use(node.lineno, repeats)
            case ast.Constant(value=str(text)) if name in text and " " not in text:
                yield Use(node.lineno, repeats=False)
        is_function = isinstance(node, _FUNCTIONS)
        in_loop = isinstance(node, _LOOPS) or (repeats and not is_function)
        is_hidden = is_hidden or (is_function and _has_variable(node, name))
        handed = _handed_out(node)
        waiting += ((each, in_loop or each in handed, is_hidden) for each in _code_in(node))


def _has_variable(function: ast.AST, name: str) -> bool:
    names = (each for each in ast.walk(function) if isinstance(each, ast.Name))
    return any(each.id == name and isinstance(each.ctx, ast.Store) for each in names)


def _handed_out(node: ast.AST) -> list[ast.expr]:
    given = node.args if isinstance(node, ast.Call) else []
    return [each for each in given if isinstance(each, ast.Name | ast.Attribute)]


def _code_in(node: ast.AST) -> Iterator[ast.AST]:
    """A library may build a field from its type, so that annotation counts."""
    types = (getattr(node, "annotation", None), getattr(node, "returns", None))
    is_field = isinstance(node, ast.AnnAssign)
    return (each for each in ast.iter_child_nodes(node) if is_field or each not in types)
