"""Converts the statements that hold no other statements."""

import ast
import sys

import libcst as cst

from prefixlint.readers.syntax.bridge.cursor import Cursor, MismatchError
from prefixlint.readers.syntax.bridge.expressions import (
    after,
    binary_operator,
    elements,
    expression,
    optional,
)
from prefixlint.readers.syntax.bridge.signatures import type_parameters

STORE = ast.Store()


def simple_statement(cursor: Cursor, node: cst.BaseSmallStatement) -> ast.stmt:
    start = cursor.next_start()
    return cursor.placed(_unplaced(cursor, node), start)


def _unplaced(cursor: Cursor, node: cst.BaseSmallStatement) -> ast.stmt:
    match node:
        case cst.Expr():
            return ast.Expr(expression(cursor, node.value))
        case cst.Assign():
            targets = cursor.each(node.targets, lambda t: expression(cursor, t.target, STORE), "=")
            return ast.Assign(targets, expression(cursor, node.value))
        case cst.AnnAssign():
            target = _single_target(cursor, node.target)
            annotation = after(cursor, ":", node.annotation.annotation)
            is_simple = isinstance(target, ast.Name) and not node.target.lpar
            return ast.AnnAssign(target, annotation, optional(cursor, "=", node.value), +is_simple)
        case cst.AugAssign():
            target, operator = _single_target(cursor, node.target), binary_operator(cursor)
            return ast.AugAssign(target, operator, after(cursor, "=", node.value))
    if isinstance(node, cst.LazyImport | cst.LazyImportFrom):
        cursor.take("lazy")
    keyword = cursor.name()
    match node:
        case cst.Return():
            return ast.Return(optional(cursor, "", node.value))
        case cst.Pass():
            return ast.Pass()
        case cst.Break():
            return ast.Break()
        case cst.Continue():
            return ast.Continue()
        case cst.Raise():
            error = optional(cursor, "", node.exc)
            return ast.Raise(
                error, optional(cursor, "from", node.cause.item if node.cause else None)
            )
        case cst.Assert():
            return ast.Assert(expression(cursor, node.test), optional(cursor, ",", node.msg))
        case cst.Del(target=cst.Tuple() as listed) if not listed.lpar:
            return ast.Delete(elements(cursor, listed.elements, ast.Del()))
        case cst.Del():
            return ast.Delete([expression(cursor, node.target, ast.Del())])
        case cst.Global() | cst.Nonlocal():
            names = cursor.each(node.names, lambda _: cursor.name())
            return ast.Global(names) if keyword == "global" else ast.Nonlocal(names)
        case cst.Import() | cst.LazyImport():
            return ast.Import(cursor.each(node.names, lambda name: _alias(cursor, name)))
        case cst.ImportFrom() | cst.LazyImportFrom():
            return _import_from(cursor, node)
        case cst.TypeAlias():
            return _type_alias(cursor, node)
    raise MismatchError(type(node).__name__)


def _single_target(
    cursor: Cursor, node: cst.BaseExpression
) -> ast.Name | ast.Attribute | ast.Subscript:
    target = expression(cursor, node, STORE)
    if not isinstance(target, ast.Name | ast.Attribute | ast.Subscript):
        raise MismatchError("this cannot be assigned to")
    return target


def _import_from(cursor: Cursor, node: cst.ImportFrom | cst.LazyImportFrom) -> ast.ImportFrom:
    level = len(node.relative)
    cursor.take(*"." * level)
    module = _dotted_name(cursor, node.module) if node.module else None
    cursor.take("import")
    if isinstance(node.names, cst.ImportStar):
        cursor.take("*")
        return ast.ImportFrom(module, [cursor.placed(ast.alias("*", None), cursor.at - 1)], level)
    has_parentheses = cursor.accept("(")
    names = cursor.each(node.names, lambda name: _alias(cursor, name))
    cursor.take(*")" * has_parentheses)
    return ast.ImportFrom(module, names, level)


def _alias(cursor: Cursor, node: cst.ImportAlias) -> ast.alias:
    start, name = cursor.next_start(), _dotted_name(cursor, node.name)
    local_name = cursor.name() if node.asname and cursor.accept("as") else None
    return cursor.placed(ast.alias(name, local_name), start)


def _dotted_name(cursor: Cursor, node: cst.BaseExpression) -> str:
    names = [cursor.name()]
    while isinstance(node, cst.Attribute):
        cursor.take(".")
        names.append(cursor.name())
        node = node.value
    return ".".join(names)


def _type_alias(cursor: Cursor, node: cst.TypeAlias) -> ast.stmt:
    start = cursor.next_start()
    name = cursor.placed(ast.Name(cursor.name(), STORE), start)
    params = type_parameters(cursor, node.type_parameters, expression)
    value = after(cursor, "=", node.value)
    if sys.version_info >= (3, 12):
        return ast.TypeAlias(name, params, value)
    return ast.Assign([name], value)
