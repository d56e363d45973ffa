"""A parsed module, and what binds or changes each of its globals."""

from __future__ import annotations

import ast
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from prefixlint.model.patterns import regex
from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.python.code.definitions import (
    CHANGE,
    MODULE_BODY,
    Class,
    Function,
    FunctionNode,
)
from prefixlint.readers.python.code.steps import Step
from prefixlint.readers.syntax.outline import parse_function, parse_outline
from prefixlint.readers.syntax.python_tree import parse_python

_CHANGED_IN_PLACE = regex(rf"(?! ?=){CHANGE}")
_GLOBAL_STATEMENT = regex(r"global[ \t]((?:[\w \t,]|\\\n)+)")
_PART_OF_A_NAME = regex(r"[.\w]")


class Module:
    def __init__(self, source: Source, name: str, outlined: bool) -> None:
        """With `outlined`, each function is only parsed when it is asked for."""
        self.source = source
        self.path = source.path
        self.name = name
        self.errors: list[UnreadableError] = []  # Met in cells, and in functions parsed late.
        outline = parse_outline(source) if outlined else None
        self.tree = outline or parse_python(source, self.errors)
        self._changers: dict[tuple[str, bool], list[Function]] = {}
        self._definitions: dict[ast.AST, Function | Class] = {}

    def in_full(self, function: Function) -> FunctionNode:
        """For a function that the outline has emptied."""
        try:
            return parse_function(self.source, function.node)
        except UnreadableError as error:
            self.errors.append(error)
            unknown = ast.Lambda(function.node.args, ast.Name("<unread>", ast.Load()))
            return ast.fix_missing_locations(ast.copy_location(unknown, function.node))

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

    @cached_property
    def classes(self) -> list[Class]:
        """The top-level ones, and any others that have methods."""
        top = (self.class_of(node) for node in self.tree.body if isinstance(node, ast.ClassDef))
        return list(dict.fromkeys([*top, *filter(None, (each.owner for each in self.functions))]))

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

    def functions_changing(self, name: str, in_place: bool) -> list[Function]:
        """Those that assign to a global and, with `in_place`, those that change its contents."""
        if (name, in_place) not in self._changers:
            offsets = [at for at, names in self._declarations if name in names]
            offsets += self._changes_in_place(name) if in_place else ()
            self._changers[name, in_place] = [
                function
                for function in self.functions_at(offsets)
                if name in function.declared_global or name not in function.locals
            ]
        return self._changers[name, in_place]

    @cached_property
    def _declarations(self) -> list[tuple[int, list[str]]]:
        found = _GLOBAL_STATEMENT.finditer(self.source.text)
        return [(each.start(), re.findall(r"\w+", each[1])) for each in found]

    def _changes_in_place(self, name: str) -> Iterator[int]:
        text = self.source.text
        for at in self.occurrences(name):
            if _CHANGED_IN_PLACE.match(text, at + len(name)) and not _PART_OF_A_NAME.match(
                text, at - 1
            ):
                yield at

    def occurrences(self, word: str) -> Iterator[int]:
        at = -1
        while (at := self.source.text.find(word, at + 1)) >= 0:
            yield at

    def functions_at(self, offsets: Iterable[int]) -> list[Function]:
        """Those that hold any of the offsets, in source order."""
        found = set()
        for line in (self.source.position(at).line for at in offsets):
            index = bisect_right(self.functions, line, key=lambda each: each.node.lineno) - 1
            if index >= 0 and line in self.functions[index].lines:
                found.add(index)
        return [self.functions[index] for index in sorted(found)]


def _outermost(step: Step) -> ast.stmt:
    while step.parent:
        step = step.parent
    return step.node
