"""A Python file's tree, asked by place."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias

from prefixlint.model.source import Source, Span, UnreadableError
from prefixlint.readers.screening import is_python
from prefixlint.readers.syntax.positions import node_span
from prefixlint.readers.syntax.python_tree import parse_python

Placed: TypeAlias = ast.expr | ast.stmt | ast.keyword
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


class Code:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.tree = parse_python(source)
        self.parents: dict[ast.AST, ast.AST] = {}
        self._by_line: defaultdict[int, list[ast.expr | ast.keyword]] = defaultdict(list)
        for node in ast.walk(self.tree):
            self.parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
            if isinstance(node, ast.expr | ast.keyword):
                self._by_line[node.lineno].append(node)

    def span(self, node: Placed) -> Span:
        return node_span(self.source, node)

    def starting_at(self, span: Span) -> list[ast.expr | ast.keyword]:
        """Outermost first."""
        on_line = self._by_line.get(span.first.line, [])
        return [node for node in on_line if self.span(node).start == span.start]

    def expression(self, span: Span) -> ast.expr | None:
        found = (node for node in self.starting_at(span) if isinstance(node, ast.expr))
        return next((node for node in found if self.span(node).end == span.end), None)

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """Innermost first."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def function_of(self, node: ast.AST) -> ast.AST | None:
        return next((outer for outer in self.around(node) if isinstance(outer, FUNCTIONS)), None)

    def in_string(self, node: ast.AST) -> bool:
        return any(isinstance(outer, ast.JoinedStr) for outer in self.around(node))


@lru_cache(maxsize=16)
def code_of(source: Source) -> Code | None:
    """None for anything but a Python file that parses. A notebook's offsets are not its file's."""
    if not is_python(source.path):
        return None
    try:
        return Code(source)
    except UnreadableError:
        return None


def parse_expression(near: Source, text: str) -> ast.expr | None:
    try:
        body = parse_python(Source(near.path, f"({text}\n)")).body
    except UnreadableError:
        return None
    return body[0].value if len(body) == 1 and isinstance(body[0], ast.Expr) else None


def last_name(node: ast.AST | None) -> str:
    """`c` for `c`, `a.b.c` and `a.b.c()`."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def is_plain(node: ast.AST) -> bool:
    """Whether it only looks a value up, so that it can be dropped or evaluated twice."""
    match node:
        case ast.Attribute(value=inner) | ast.UnaryOp(operand=inner):
            return is_plain(inner)
        case ast.Subscript():
            return is_plain(node.value) and is_plain(node.slice)
    return isinstance(node, ast.Name | ast.Constant)
