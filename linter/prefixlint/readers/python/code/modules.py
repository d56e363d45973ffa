"""A parsed module, and what binds or changes each of its globals."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.python.code.definitions import (
    CHANGE,
    MODULE_BODY,
    Class,
    Function,
    FunctionNode,
)
from prefixlint.readers.python.code.steps import Step
from prefixlint.readers.syntax.outline import parse_body, parse_outline
from prefixlint.readers.syntax.python_tree import parse_python

_CHANGED_IN_PLACE = re.compile(rf"(?! ?=){CHANGE}")
_PART_OF_A_NAME = re.compile(r"[.\w]")


class Module:
    def __init__(self, source: Source, name: str, outlined: bool) -> None:
        """With `outlined`, each function is only parsed when it is asked for."""
        self.source = source
        self.path = source.path
        self.name = name
        self.tree = (parse_outline(source) if outlined else None) or parse_python(source)
        self.error: UnreadableError | None = None  # Met in a function that was parsed late.
        self._definitions: dict[ast.AST, Function | Class] = {}

    def body_of(self, function: Function) -> list[ast.stmt]:
        """Of a function that the outline has emptied."""
        try:
            return parse_body(self.source, function.node)
        except UnreadableError as error:
            self.error = error
            unknown = ast.Return(ast.Name("<unread>", ast.Load()))
            return [ast.fix_missing_locations(ast.copy_location(unknown, function.node))]

    @cached_property
    def top(self) -> Function:
        """The module's own statements, as a function without parameters."""
        arguments = ast.arguments([], [], None, [], [], None, [])
        node = ast.FunctionDef(
            MODULE_BODY,
            arguments,
            self.tree.body,
            [],
            None,
            lineno=1,
            col_offset=0,
            end_lineno=1,
            end_col_offset=0,
        )
        return Function(node, self, None)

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

    @cached_property
    def star_imports(self) -> list[ast.ImportFrom]:
        return [node for node in self.writers.get("*", ()) if isinstance(node, ast.ImportFrom)]

    @cached_property
    def functions(self) -> list[Function]:
        """The top-level functions and the methods, in source order."""
        return list(self._functions_in(self.tree.body, None))

    def _functions_in(self, body: list[ast.stmt], owner: Class | None) -> Iterator[Function]:
        for node in body:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                yield self.function(node, owner)
            elif isinstance(node, ast.ClassDef):
                yield from self._functions_in(node.body, self.class_of(node))
            elif isinstance(node, ast.If | ast.Try):
                yield from self._functions_in([*node.body, *node.orelse], owner)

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

    def functions_changing(self, name: str) -> list[Function]:
        text = self.source.text
        lines = set()
        at = text.find(name)
        while at >= 0:
            changed = _CHANGED_IN_PLACE.match(text, at + len(name)) and not _PART_OF_A_NAME.match(
                text, at - 1
            )
            if changed or "global " in text[text.rfind("\n", 0, at) + 1 : at][:80]:
                lines.add(self.source.position(at).line)
            at = text.find(name, at + len(name))
        around = (
            (
                f
                for f in self.functions
                if any(f.node.lineno <= line <= (f.node.end_lineno or 0) for line in lines)
            )
            if lines
            else ()
        )
        return [f for f in around if name in f.declared_global or name not in f.locals]


def _outermost(step: Step) -> ast.stmt:
    while step.parent:
        step = step.parent
    return step.node
