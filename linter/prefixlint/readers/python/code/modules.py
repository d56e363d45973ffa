"""A parsed module, and what it defines."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.python.code.definitions import (
    MODULE_BODY,
    Class,
    Function,
    FunctionNode,
    Symbol,
)
from prefixlint.readers.python.code.steps import Step
from prefixlint.readers.syntax.python_tree import parse_python

_START = ast.Pass(lineno=1, col_offset=0, end_lineno=1, end_col_offset=0)


class Module:
    def __init__(self, source: Source, name: str) -> None:
        self.source = source
        self.path = source.path
        self.file = source.path.as_posix()
        self.name = name
        self.errors: list[UnreadableError] = []  # Of cells that do not parse.
        self.tree = parse_python(source, self.errors)
        self.classes: dict[str, Class] = {}
        self._definitions: dict[ast.AST, Function | Class] = {}
        arguments = ast.arguments([], [], None, [], [], None, [])
        node = ast.FunctionDef(MODULE_BODY, arguments, self.tree.body, [], None)
        self.top = Function(ast.copy_location(node, _START), self, None)
        self.functions: dict[str, Function] = {}  # With the methods and the module's own body.
        for function in (*reversed(list(self._functions_in(self.tree.body, None))), self.top):
            key = f"{function.owner.name}.{function.name}" if function.owner else function.name
            while key in self.functions or (function.decorators & {"setter"} and "#" not in key):
                key += "#"  # The last definition of a name has it to itself.
            function.symbol, self.functions[key] = Symbol(self.file, key), function

    def _functions_in(self, body: list[ast.stmt], owner: Class | None) -> Iterator[Function]:
        for node in body:
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                yield self.function(node, owner)
            elif isinstance(node, ast.ClassDef):
                self.classes[node.name] = self.class_of(node)
                yield from self._functions_in(node.body, self.classes[node.name])
            elif isinstance(node, (ast.If, ast.Try, ast.With)):
                yield from self._functions_in([*node.body, *getattr(node, "orelse", ())], owner)

    def close(self) -> None:
        """It is on many cycles. This frees its tree without the garbage collector."""
        for holder in (*self._definitions.values(), self.top, self):
            vars(holder).clear()

    def symbol_at(self, line: int) -> Symbol:
        around = (key for key, function in self.functions.items() if line in function.lines)
        return Symbol(self.file, next(around, MODULE_BODY))

    @cached_property
    def writers(self) -> dict[str, list[ast.stmt]]:
        """For each global, the top-level statements that bind or change it."""
        found: defaultdict[str, dict[ast.stmt, None]] = defaultdict(dict)
        steps = self.top.steps
        bound = {name for step in steps for name in step.writes}
        for step in steps:
            for name in step.writes | (step.changes | step.touches) & bound:
                found[name][_outermost(step)] = None
        return {name: list(statements) for name, statements in found.items()}

    def function(self, node: FunctionNode, owner: Class | None = None) -> Function:
        found = self._definitions.get(node) or self._definitions.setdefault(
            node, Function(node, self, owner)
        )
        assert isinstance(found, Function)
        return found

    def class_of(self, node: ast.ClassDef) -> Class:
        found = self._definitions.get(node) or self._definitions.setdefault(node, Class(node, self))
        assert isinstance(found, Class)
        return found


def _outermost(step: Step) -> ast.stmt:
    while step.parent:
        step = step.parent
    return step.node
