"""Converts the patterns of a `match` statement."""

import ast

import libcst as cst

from prefixlint.readers.syntax.bridge.cursor import Cursor, MismatchError
from prefixlint.readers.syntax.bridge.expressions import CONSTANTS, expression


def pattern(cursor: Cursor, node: cst.MatchPattern | cst.MatchStar) -> ast.pattern:
    pairs = 0 if isinstance(node, cst.MatchStar) else len(node.lpar)
    own = 1 if pairs and isinstance(node, cst.MatchTuple) else 0
    cursor.take(*"(" * (pairs - own))
    start = cursor.next_start()
    cursor.take(*"(" * own)
    converted = _bare(cursor, node)
    cursor.take(*")" * own)
    cursor.placed(converted, start)
    cursor.take(*")" * (pairs - own))
    return converted


def _bare(cursor: Cursor, node: cst.MatchPattern | cst.MatchStar) -> ast.pattern:
    match node:
        case cst.MatchValue():
            # libcst keeps this pattern's parentheses on its value.
            return ast.MatchValue(expression(cursor, node.value.with_changes(lpar=(), rpar=())))
        case cst.MatchSingleton():
            return ast.MatchSingleton(CONSTANTS[cursor.name()])
        case cst.MatchStar():
            cursor.take("*")
            return ast.MatchStar(_capture(cursor))
        case cst.MatchAs(pattern=None):
            return ast.MatchAs(None, _capture(cursor))
        case cst.MatchAs(pattern=cst.MatchPattern() as inner):
            named = pattern(cursor, inner)
            cursor.take("as")
            return ast.MatchAs(named, cursor.name())
        case cst.MatchOr():
            return ast.MatchOr(
                cursor.each(node.patterns, lambda e: pattern(cursor, e.pattern), "|")
            )
        case cst.MatchList() | cst.MatchTuple():
            has_brackets = isinstance(node, cst.MatchList) and bool(node.lbracket)
            cursor.take(*"[" * has_brackets)
            members = cursor.each(node.patterns, lambda member: _member(cursor, member))
            cursor.take(*"]" * has_brackets)
            return ast.MatchSequence(members)
        case cst.MatchMapping():
            return _mapping(cursor, node)
        case cst.MatchClass():
            return _instance(cursor, node)
    raise MismatchError(type(node).__name__)


def _capture(cursor: Cursor) -> str | None:
    name = cursor.name()
    return None if name == "_" else name


def _member(cursor: Cursor, node: cst.MatchSequenceElement | cst.MatchStar) -> ast.pattern:
    return pattern(cursor, node if isinstance(node, cst.MatchStar) else node.value)


def _mapping(cursor: Cursor, node: cst.MatchMapping) -> ast.MatchMapping:
    mapping = ast.MatchMapping([], [], None)
    cursor.take("{")
    for element in node.elements:
        mapping.keys.append(expression(cursor, element.key))
        cursor.take(":")
        mapping.patterns.append(pattern(cursor, element.pattern))
        cursor.accept(",")
    if cursor.accept("**"):
        mapping.rest = cursor.name()
        cursor.accept(",")
    cursor.take("}")
    return mapping


def _instance(cursor: Cursor, node: cst.MatchClass) -> ast.MatchClass:
    instance = ast.MatchClass(expression(cursor, node.cls), [], [], [])
    cursor.take("(")
    instance.patterns = cursor.each(node.patterns, lambda member: _member(cursor, member))
    for keyword in node.kwds:
        instance.kwd_attrs.append(cursor.name())
        cursor.take("=")
        instance.kwd_patterns.append(pattern(cursor, keyword.pattern))
        cursor.accept(",")
    cursor.take(")")
    return instance
