"""Converts expressions, taking their tokens in the order that they are written."""

import ast
from collections.abc import Sequence

import libcst as cst

from prefixlint.readers.syntax.bridge.cursor import Cursor, MismatchError
from prefixlint.readers.syntax.bridge.signatures import arguments, parameters
from prefixlint.readers.syntax.bridge.strings import string

LOAD = ast.Load()
CONSTANTS = {"None": None, "True": True, "False": False}
# In each table, a token comes before any other that it starts with.
BINARY: dict[str, ast.operator] = {
    "**": ast.Pow(),
    "//": ast.FloorDiv(),
    "<<": ast.LShift(),
    ">>": ast.RShift(),
    "+": ast.Add(),
    "-": ast.Sub(),
    "*": ast.Mult(),
    "/": ast.Div(),
    "%": ast.Mod(),
    "@": ast.MatMult(),
    "&": ast.BitAnd(),
    "|": ast.BitOr(),
    "^": ast.BitXor(),
}
_UNARY: dict[type, tuple[str, ast.unaryop]] = {
    cst.Plus: ("+", ast.UAdd()),
    cst.Minus: ("-", ast.USub()),
    cst.BitInvert: ("~", ast.Invert()),
    cst.Not: ("not", ast.Not()),
}
_COMPARISONS: dict[type, tuple[str, ast.cmpop]] = {
    cst.Equal: ("==", ast.Eq()),
    cst.NotEqual: ("!=", ast.NotEq()),
    cst.LessThan: ("<", ast.Lt()),
    cst.LessThanEqual: ("<=", ast.LtE()),
    cst.GreaterThan: (">", ast.Gt()),
    cst.GreaterThanEqual: (">=", ast.GtE()),
    cst.Is: ("is", ast.Is()),
    cst.IsNot: ("is not", ast.IsNot()),
    cst.In: ("in", ast.In()),
    cst.NotIn: ("not in", ast.NotIn()),
}


def expression(cursor: Cursor, node: cst.BaseExpression, ctx: ast.expr_context = LOAD) -> ast.expr:
    # Parentheses lie outside a node, but for the innermost pair of a tuple or generator.
    own = 1 if node.lpar and isinstance(node, cst.Tuple | cst.GeneratorExp) else 0
    around = len(node.lpar) - own
    cursor.take(*"(" * around)
    start = cursor.next_start()
    cursor.take(*"(" * own)
    converted = _chain(cursor, node, ctx) if _left_of(node) else _unchained(cursor, node, ctx)
    cursor.take(*")" * own)
    cursor.placed(converted, start)
    cursor.take(*")" * around)
    return converted


def after(
    cursor: Cursor, token: str, node: cst.BaseExpression, ctx: ast.expr_context = LOAD
) -> ast.expr:
    cursor.take(token)
    return expression(cursor, node, ctx)


def optional(cursor: Cursor, token: str, node: cst.BaseExpression | None) -> ast.expr | None:
    return after(cursor, token, node) if node else None


def binary_operator(cursor: Cursor) -> ast.operator:
    for token, operator in BINARY.items():
        if cursor.accept(token):
            return operator
    raise MismatchError("expected an operator")


def _left_of(node: cst.BaseExpression) -> cst.BaseExpression | None:
    match node:
        case cst.Attribute() | cst.Subscript():
            return node.value
        case cst.Call():
            return node.func
        case cst.BinaryOperation() | cst.BooleanOperation():
            return node.left
    return None


def _chain(cursor: Cursor, node: cst.BaseExpression, ctx: ast.expr_context) -> ast.expr:
    """Converts `a.b(c) + d + e` in a loop: a long sum is as deep as it is long."""
    links: list[cst.BaseExpression] = []
    while (left := _left_of(node)) and not (links and node.lpar):
        links.append(node)
        node = left
    start = cursor.next_start()
    first = converted = expression(cursor, node)
    for link in reversed(links):
        link_ctx = ctx if link is links[0] else LOAD
        match link:
            case cst.Attribute():
                cursor.take(".")
                converted = ast.Attribute(converted, cursor.name(), link_ctx)
            case cst.Subscript():
                converted = ast.Subscript(converted, _subscript(cursor, link.slice), link_ctx)
            case cst.Call():
                converted = ast.Call(converted, *arguments(cursor, link.args, expression))
            case cst.BinaryOperation():
                operator = binary_operator(cursor)
                converted = ast.BinOp(converted, operator, expression(cursor, link.right))
            case cst.BooleanOperation():
                token, op = (
                    ("or", ast.Or) if isinstance(link.operator, cst.Or) else ("and", ast.And)
                )
                is_open = converted is not first
                if not (is_open and isinstance(converted, ast.BoolOp) and type(converted.op) is op):
                    converted = ast.BoolOp(op(), [converted])
                converted.values.append(after(cursor, token, link.right))
        cursor.placed(converted, start)
    return converted


def _unchained(cursor: Cursor, node: cst.BaseExpression, ctx: ast.expr_context) -> ast.expr:
    match node:
        case cst.Name():
            name = cursor.name()
            return ast.Constant(CONSTANTS[name]) if name in CONSTANTS else ast.Name(name, ctx)
        case cst.BaseString():
            return string(cursor, node, expression)
        case cst.Integer() | cst.Float() | cst.Imaginary():
            number = ast.literal_eval(node.value)
            cursor.take(node.value)
            return ast.Constant(number)
        case cst.Ellipsis():
            cursor.take("...")
            return ast.Constant(...)
        case cst.UnaryOperation():
            token, operator = _UNARY[type(node.operator)]
            return ast.UnaryOp(operator, after(cursor, token, node.expression))
        case cst.Comparison():
            compare = ast.Compare(expression(cursor, node.left), [], [])
            for target in node.comparisons:
                tokens, comparison = _COMPARISONS[type(target.operator)]
                cursor.take(*tokens.split())
                compare.ops.append(comparison)
                compare.comparators.append(expression(cursor, target.comparator))
            return compare
        case cst.IfExp():
            body = expression(cursor, node.body)
            return ast.IfExp(
                after(cursor, "if", node.test), body, after(cursor, "else", node.orelse)
            )
        case cst.NamedExpr():
            start = cursor.next_start()
            assigned = cursor.placed(ast.Name(cursor.name(), ast.Store()), start)
            return ast.NamedExpr(assigned, after(cursor, ":=", node.value))
        case cst.Lambda():
            cursor.take("lambda")
            params = parameters(cursor, node.params, expression)
            return ast.Lambda(params, after(cursor, ":", node.body))
        case cst.Await():
            return ast.Await(after(cursor, "await", node.expression))
        case cst.Yield():
            cursor.take("yield")
            if isinstance(node.value, cst.From):
                return ast.YieldFrom(after(cursor, "from", node.value.item))
            return ast.Yield(optional(cursor, "", node.value))
        case cst.StarredElement():
            return ast.Starred(after(cursor, "*", node.value, ctx), ctx)
        case cst.Tuple():
            return ast.Tuple(elements(cursor, node.elements, ctx), ctx)
        case cst.GeneratorExp():
            return ast.GeneratorExp(expression(cursor, node.elt), _clauses(cursor, node.for_in))
    opening, closing = "[]" if isinstance(node, cst.BaseList) else "{}"
    cursor.take(opening)
    display = _display(cursor, node, ctx)
    cursor.take(closing)
    return display


def _display(cursor: Cursor, node: cst.BaseExpression, ctx: ast.expr_context) -> ast.expr:
    match node:
        case cst.List():
            return ast.List(elements(cursor, node.elements, ctx), ctx)
        case cst.Set():
            return ast.Set(elements(cursor, node.elements, ctx))
        case cst.Dict():
            entries = cursor.each(node.elements, lambda entry: _entry(cursor, entry))
            return ast.Dict([key for key, _ in entries], [value for _, value in entries])
        case cst.ListComp():
            return ast.ListComp(expression(cursor, node.elt), _clauses(cursor, node.for_in))
        case cst.SetComp():
            return ast.SetComp(expression(cursor, node.elt), _clauses(cursor, node.for_in))
        case cst.DictComp():
            key, value = expression(cursor, node.key), after(cursor, ":", node.value)
            return ast.DictComp(key, value, _clauses(cursor, node.for_in))
        case cst.StarredDictComp():
            # No host before 3.15 has a node for `{**d for d in ds}`. Its key is `*...`.
            start = cursor.next_start()
            unpacked = cursor.placed(ast.Starred(after(cursor, "**", node.value), LOAD), start)
            key = cursor.placed(ast.Starred(cursor.placed(ast.Constant(...), start), LOAD), start)
            return ast.DictComp(key, unpacked, _clauses(cursor, node.for_in))
    raise MismatchError(type(node).__name__)


def elements(
    cursor: Cursor, nodes: Sequence[cst.BaseElement], ctx: ast.expr_context
) -> list[ast.expr]:
    converted = []
    for node in nodes:
        value = node if isinstance(node, cst.StarredElement) else node.value
        converted.append(expression(cursor, value, ctx))
        cursor.accept(",")
    return converted


def _entry(cursor: Cursor, node: cst.BaseDictElement) -> tuple[ast.expr | None, ast.expr]:
    if isinstance(node, cst.DictElement):
        return expression(cursor, node.key), after(cursor, ":", node.value)
    return None, after(cursor, "**", node.value)


def _clauses(cursor: Cursor, node: cst.CompFor | None) -> list[ast.comprehension]:
    clauses = []
    while node:
        is_async = cursor.accept("async")
        target = after(cursor, "for", node.target, ast.Store())
        source = after(cursor, "in", node.iter)
        tests = [after(cursor, "if", clause.test) for clause in node.ifs]
        clauses.append(ast.comprehension(target, source, tests, int(is_async)))
        node = node.inner_for_in
    return clauses


def _subscript(cursor: Cursor, nodes: Sequence[cst.SubscriptElement]) -> ast.expr:
    cursor.take("[")
    start = cursor.next_start()
    indices = cursor.each(nodes, lambda node: _index(cursor, node.slice))
    index = indices[0]
    if isinstance(nodes[0].comma, cst.Comma) or isinstance(index, ast.Starred):
        index = cursor.placed(ast.Tuple(indices, LOAD), start)
    cursor.take("]")
    return index


def _index(cursor: Cursor, node: cst.BaseSlice) -> ast.expr:
    start = cursor.next_start()
    match node:
        case cst.Index(star="*"):
            return cursor.placed(ast.Starred(after(cursor, "*", node.value), LOAD), start)
        case cst.Index():
            return expression(cursor, node.value)
        case cst.Slice():
            lower = optional(cursor, "", node.lower)
            cursor.take(":")
            upper = optional(cursor, "", node.upper)
            cursor.accept(":")
            return cursor.placed(ast.Slice(lower, upper, optional(cursor, "", node.step)), start)
    raise MismatchError(type(node).__name__)
