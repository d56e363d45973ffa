"""Converts parameters, type parameters and the arguments of a call."""

import ast
import sys
from collections.abc import Sequence
from typing import Any

import libcst as cst

from prefixlint.readers.syntax.bridge.cursor import Cursor
from prefixlint.readers.syntax.bridge.strings import Convert

_TYPE_PARAMETERS = {"**": "ParamSpec", "*": "TypeVarTuple", "": "TypeVar"}


def parameters(cursor: Cursor, node: cst.Parameters, convert: Convert) -> ast.arguments:
    def parameter(param: cst.Param) -> tuple[ast.arg, ast.expr | None]:
        start, name, annotation = cursor.next_start(), cursor.name(), None
        if param.annotation:
            cursor.take(":")
            annotation = convert(cursor, param.annotation.annotation)
        arg = cursor.placed(ast.arg(name, annotation), start)
        default = convert(cursor, param.default) if param.default and cursor.accept("=") else None
        return arg, default

    def starred(stars: str, param: object) -> ast.arg | None:
        if not isinstance(param, cst.Param | cst.ParamStar):
            return None
        cursor.take(stars)
        arg = parameter(param)[0] if isinstance(param, cst.Param) else None
        cursor.accept(",")
        return arg

    positional = cursor.each(node.posonly_params, parameter)
    if cursor.accept("/"):
        cursor.accept(",")
    ordinary = cursor.each(node.params, parameter)
    vararg = starred("*", node.star_arg)
    keyword_only = cursor.each(node.kwonly_params, parameter)
    return ast.arguments(
        posonlyargs=[arg for arg, _ in positional],
        args=[arg for arg, _ in ordinary],
        vararg=vararg,
        kwonlyargs=[arg for arg, _ in keyword_only],
        kw_defaults=[default for _, default in keyword_only],
        kwarg=starred("**", node.star_kwarg),
        defaults=[default for _, default in (*positional, *ordinary) if default],
    )


def arguments(
    cursor: Cursor, nodes: Sequence[cst.Arg], convert: Convert
) -> tuple[list[ast.expr], list[ast.keyword]]:
    """The positional and keyword arguments between a pair of parentheses."""
    positional: list[ast.expr] = []
    keywords: list[ast.keyword] = []
    opening = cursor.next_start()
    cursor.take("(")
    for node in nodes:
        start = cursor.next_start()
        name = cursor.name() if node.keyword else None
        cursor.take("=" if name else node.star)
        value = convert(cursor, node.value)
        if name or node.star == "**":
            keywords.append(cursor.placed(ast.keyword(name, value), start))
        elif node.star:
            positional.append(cursor.placed(ast.Starred(value, ast.Load()), start))
        else:
            positional.append(value)
        cursor.accept(",")
    cursor.take(")")
    if positional and isinstance(nodes[0].value, cst.GeneratorExp) and not nodes[0].value.lpar:
        cursor.placed(positional[0], opening)  # It shares the call's parentheses.
    return positional, keywords


def type_parameters(cursor: Cursor, node: cst.TypeParameters | None, convert: Convert) -> list[Any]:
    """Empty on a host that has no nodes for them."""
    if node is None:
        return []
    cursor.take("[")
    params = cursor.each(node.params, lambda param: _type_parameter(cursor, param, convert))
    cursor.take("]")
    return [param for param in params if param]


def _type_parameter(cursor: Cursor, node: cst.TypeParam, convert: Convert) -> ast.AST | None:
    start = cursor.next_start()
    kind = next(kind for stars, kind in _TYPE_PARAMETERS.items() if cursor.accept(stars))
    fields: dict[str, object] = {"name": cursor.name()}
    if isinstance(node.param, cst.TypeVar) and node.param.bound:
        cursor.take(":")
        fields["bound"] = convert(cursor, node.param.bound)
    if node.default:
        cursor.take("=")
        star, is_starred = cursor.next_start(), bool(node.star) and cursor.accept("*")
        default = convert(cursor, node.default)
        if is_starred:
            default = cursor.placed(ast.Starred(default, ast.Load()), star)
        fields["default_value"] = default
    has_nodes = sys.version_info >= (3, 12)
    return cursor.placed(getattr(ast, kind)(**fields), start) if has_nodes else None
