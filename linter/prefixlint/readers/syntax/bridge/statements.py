"""Converts blocks, and the statements that hold them."""

import ast
from collections.abc import Iterable

import libcst as cst

from prefixlint.readers.syntax.bridge.cursor import Cursor, MismatchError
from prefixlint.readers.syntax.bridge.expressions import after, expression, optional
from prefixlint.readers.syntax.bridge.patterns import pattern
from prefixlint.readers.syntax.bridge.signatures import arguments, parameters, type_parameters
from prefixlint.readers.syntax.bridge.simple_statements import STORE, simple_statement


def statements(cursor: Cursor, nodes: Iterable[cst.CSTNode]) -> list[ast.stmt]:
    body: list[ast.stmt] = []
    for node in nodes:
        match node:
            case cst.SimpleStatementLine():
                body += statements(cursor, node.body)
            case cst.BaseSmallStatement():
                body.append(simple_statement(cursor, node))
                cursor.accept(";")
            case cst.FunctionDef() | cst.ClassDef():
                body.append(_definition(cursor, node))
            case _:
                start = cursor.next_start()
                body.append(cursor.placed(_compound(cursor, node), start))
    return body


def _block(cursor: Cursor, suite: cst.BaseSuite) -> list[ast.stmt]:
    cursor.take(":")
    return statements(cursor, suite.body)


def _last_clause(cursor: Cursor, clause: cst.Else | cst.Finally | None) -> list[ast.stmt]:
    if clause is None:
        return []
    cursor.name()
    return _block(cursor, clause.body)


def _compound(cursor: Cursor, node: cst.CSTNode) -> ast.stmt:
    is_async = cursor.name() == "async" and bool(cursor.name())
    match node:
        case cst.If():
            test, body = expression(cursor, node.test), _block(cursor, node.body)
            if isinstance(node.orelse, cst.If):
                return ast.If(test, body, statements(cursor, [node.orelse]))
            return ast.If(test, body, _last_clause(cursor, node.orelse))
        case cst.While():
            test, body = expression(cursor, node.test), _block(cursor, node.body)
            return ast.While(test, body, _last_clause(cursor, node.orelse))
        case cst.For():
            target, source = expression(cursor, node.target, STORE), after(cursor, "in", node.iter)
            body, orelse = _block(cursor, node.body), _last_clause(cursor, node.orelse)
            return (ast.AsyncFor if is_async else ast.For)(target, source, body, orelse)
        case cst.With():
            has_parentheses = isinstance(node.lpar, cst.LeftParen)
            cursor.take(*"(" * has_parentheses)
            items = cursor.each(node.items, lambda item: _with_item(cursor, item))
            cursor.take(*")" * has_parentheses)
            return (ast.AsyncWith if is_async else ast.With)(items, _block(cursor, node.body))
        case cst.Try() | cst.TryStar():
            return (ast.Try if isinstance(node, cst.Try) else ast.TryStar)(
                _block(cursor, node.body),
                [_handler(cursor, handler) for handler in node.handlers],
                _last_clause(cursor, node.orelse),
                _last_clause(cursor, node.finalbody),
            )
        case cst.Match():
            subject = expression(cursor, node.subject)
            cursor.take(":")
            return ast.Match(subject, [_case(cursor, case) for case in node.cases])
    raise MismatchError(type(node).__name__)


def _with_item(cursor: Cursor, node: cst.WithItem) -> ast.withitem:
    manager = expression(cursor, node.item)
    return ast.withitem(
        manager, after(cursor, "as", node.asname.name, STORE) if node.asname else None
    )


def _handler(cursor: Cursor, node: cst.ExceptHandler | cst.ExceptStarHandler) -> ast.ExceptHandler:
    start = cursor.next_start()
    cursor.take("except")
    cursor.accept("*")
    caught = optional(cursor, "", node.type)
    name = cursor.name() if node.name and cursor.accept("as") else None
    return cursor.placed(ast.ExceptHandler(caught, name, _block(cursor, node.body)), start)


def _case(cursor: Cursor, node: cst.MatchCase) -> ast.match_case:
    cursor.take("case")
    matched, guard = pattern(cursor, node.pattern), optional(cursor, "if", node.guard)
    return ast.match_case(matched, guard, _block(cursor, node.body))


def _definition(cursor: Cursor, node: cst.FunctionDef | cst.ClassDef) -> ast.stmt:
    decorators = [after(cursor, "@", decorator.decorator) for decorator in node.decorators]
    start = cursor.next_start()
    is_async = cursor.name() == "async" and bool(cursor.name())
    name = cursor.name()
    type_params = type_parameters(cursor, node.type_parameters, expression)
    definition: ast.stmt
    if isinstance(node, cst.ClassDef):
        bases: tuple[list[ast.expr], list[ast.keyword]] = [], []
        if isinstance(node.lpar, cst.LeftParen):
            bases = arguments(cursor, [*node.bases, *node.keywords], expression)
        definition = ast.ClassDef(name, *bases, _block(cursor, node.body), decorators)
    else:
        cursor.take("(")
        params = parameters(cursor, node.params, expression)
        cursor.take(")")
        returns = optional(cursor, "->", node.returns.annotation if node.returns else None)
        function = ast.AsyncFunctionDef if is_async else ast.FunctionDef
        definition = function(name, params, _block(cursor, node.body), decorators, returns)
    if "type_params" in definition._fields:
        vars(definition)["type_params"] = type_params
    return cursor.placed(definition, start)
