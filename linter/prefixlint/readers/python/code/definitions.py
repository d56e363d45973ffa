"""The functions and classes that a module defines."""

from __future__ import annotations

import ast
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from prefixlint.model.patterns import regex
from prefixlint.model.source import Place
from prefixlint.readers.python.code.heat import Heat, own_name
from prefixlint.readers.python.code.pruning import pruning_test
from prefixlint.readers.python.code.signs import (
    BOOKKEEPING_NAME,
    MUTATORS,
    PROMPT_NAME,
    REQUEST_WORDS,
    SENDING_NAME,
    WORDS,
)
from prefixlint.readers.python.code.skimming import may_be_hot
from prefixlint.readers.python.code.slicing import Body, MethodUse
from prefixlint.readers.python.code.steps import Step, callee_name, steps_of
from prefixlint.readers.syntax.outline import is_emptied
from prefixlint.readers.syntax.spelling import without_prose

if TYPE_CHECKING:
    from prefixlint.readers.python.code.modules import Module

FunctionNode: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
MODULE_BODY = "<module>"

_ASSIGNMENT = r"\s*(?::[^=\n]+|[-+|])?=(?!=)"
_MUTATION = rf"(?:\.\w+\([^()\n]*\))?\.(?:{'|'.join(sorted(MUTATORS))})\("
CHANGE = rf"(?:\[[^\n=]*\])*(?:{_ASSIGNMENT}|{_MUTATION})"
_CHANGED_ATTRIBUTE = regex(rf"(self\.\w++){CHANGE}")
_DELETED_ATTRIBUTE = regex(r"del (self\.\w+)")
_ATTRIBUTE = regex(r"self\.\w+")
_FILLED_LINE = regex(r"\n[ \t]*+\w")
_LONGEST_STUB = 5  # Lines.
_SHORT_BUILDER = 60
_MANY_LINES = 80
FEW_STATEMENTS = 16
_STUBS = (ast.Pass, ast.Raise)


class Function:
    def __init__(self, node: FunctionNode, module: Module, owner: Class | None) -> None:
        self.node = node
        self.module = module
        self.owner = owner
        self.name: str = getattr(node, "name", "<lambda>")
        self._emptied = (
            isinstance(node.body, list) and self.name != MODULE_BODY and is_emptied(node.body)
        )

    @cached_property
    def qualified_name(self) -> str:
        return ".".join(
            filter(None, [self.module.name, self.owner.name if self.owner else "", self.name])
        )

    @property
    def text(self) -> str:
        source = self.module.source
        if self.name == MODULE_BODY:
            return source.text
        starts = source.line_starts
        return source.text[starts[self.node.lineno - 1] : starts[self.node.end_lineno or 0]]

    @property
    def lines(self) -> range:
        return range(self.node.lineno, (self.node.end_lineno or 0) + 1)

    def holds(self, place: Place) -> bool:
        inside = self.name == MODULE_BODY or place.span().first.line in self.lines
        return place.source.path == self.module.path and inside

    @cached_property
    def parsed(self) -> FunctionNode:
        """With its signature and its body, which `node` may lack."""
        return self.module.in_full(self) if self._emptied else self.node

    @cached_property
    def statements(self) -> list[ast.stmt]:
        body = self.parsed.body
        return body if isinstance(body, list) else [ast.copy_location(ast.Return(body), body)]

    @cached_property
    def steps(self) -> list[Step]:
        return steps_of(
            self.statements, self.name != MODULE_BODY, bool(PROMPT_NAME.search(self.name))
        )

    @cached_property
    def body(self) -> Body:
        return Body(self.steps, self.owner.method_use if self.owner else lambda _: None)

    @cached_property
    def parameters(self) -> list[ast.arg]:
        arguments = self.parsed.args
        return [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]

    @cached_property
    def parameter_names(self) -> list[str]:
        return [parameter.arg for parameter in self.parameters]

    @cached_property
    def defaults(self) -> dict[str, ast.expr]:
        arguments = self.parsed.args
        positional = reversed([*arguments.posonlyargs, *arguments.args])
        pairs = [
            *zip(positional, reversed(arguments.defaults), strict=False),
            *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
        ]
        return {parameter.arg: default for parameter, default in pairs if default}

    @cached_property
    def declared_global(self) -> set[str]:
        declarations = (step.node for step in self.steps)
        return {
            name
            for node in declarations
            if isinstance(node, ast.Global | ast.Nonlocal)
            for name in node.names
        }

    @cached_property
    def locals(self) -> set[str]:
        bound = {name for step in self.steps for name in step.writes}
        return bound.union(self.parameter_names) - self.declared_global

    @cached_property
    def changed_outside(self) -> set[str]:
        """The globals, and the variables of enclosing functions, that it changes."""
        changed = {name for step in self.steps for name in step.changes | step.writes}
        return changed - self.locals - self.changed_attributes

    @cached_property
    def decorators(self) -> set[str]:
        return {last_name(node) for node in getattr(self.node, "decorator_list", ())}

    @cached_property
    def is_stub(self) -> bool:
        """An abstract or empty body, whose real one is out of sight."""
        short = self.line_count <= _LONGEST_STUB
        return short and all(
            isinstance(node, _STUBS) or _is_bare_constant(node) for node in self.statements
        )

    @cached_property
    def looks_hot(self) -> bool:
        if self.name != MODULE_BODY and not any(map(self.text.lower().__contains__, WORDS)):
            return False
        if self._emptied and not may_be_hot(self.name, self.text):
            return False
        heat = max((step.heat for step in self.steps), default=Heat.NONE)
        if heat in (Heat.NONE, Heat.HOT):
            return heat is Heat.HOT
        if PROMPT_NAME.search(self.name) and self.line_count <= _SHORT_BUILDER:
            return True
        return any(step.sends for step in self.steps) and self.body.makes_requests

    @property
    def code(self) -> str:
        """Answers many questions at a tenth of the cost of a parse."""
        return without_prose(self.text)

    @cached_property
    def has_few_statements(self) -> bool:
        sprawls = (
            self.line_count > _MANY_LINES and len(_FILLED_LINE.findall(self.code)) > _MANY_LINES
        )
        return not sprawls and len(self.statements) <= FEW_STATEMENTS

    @cached_property
    def line_count(self) -> int:
        """Without the signature and the docstring."""
        if self.name == MODULE_BODY:
            return len(self.steps)
        first = self.node.body[0] if isinstance(self.node.body, list) else self.node.body
        start = (first.end_lineno or 0) + 1 if _is_bare_constant(first) else first.lineno
        return (self.node.end_lineno or 0) - start + 1

    @cached_property
    def may_send(self) -> bool:
        """Whether what it is given could go on to a request, by the names of what it calls."""
        return any(
            step.heat is Heat.HOT or any(map(SENDING_NAME.search, step.calls))
            for step in self.steps
        )

    @cached_property
    def keeps_books(self) -> bool:
        return bool(BOOKKEEPING_NAME.search(self.name))

    @cached_property
    def counts_media(self) -> bool:
        text = self.text
        return "+= 1" in text and any(word in text for word in ("image", "screenshot"))

    @cached_property
    def pruning_test(self) -> ast.expr | None:
        return pruning_test(self.statements)

    @cached_property
    def mentions_requests(self) -> bool:
        return any(map(self.text.lower().__contains__, REQUEST_WORDS))

    @cached_property
    def changed_attributes(self) -> frozenset[str]:
        text = self.text
        return frozenset(_CHANGED_ATTRIBUTE.findall(text) + _DELETED_ATTRIBUTE.findall(text))


def _is_bare_constant(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def last_name(node: ast.expr) -> str:
    """The final identifier of a decorator, a base class or an annotation."""
    match node:
        case ast.Call():
            return callee_name(node)
        case ast.Subscript():
            return last_name(node.value)
    return own_name(node)


class Class:
    def __init__(self, node: ast.ClassDef, module: Module) -> None:
        self.node = node
        self.module = module
        self.name = node.name
        self._uses: dict[str, MethodUse] = {}

    @cached_property
    def methods(self) -> dict[str, Function]:
        functions = (
            self.module.function(node, self)
            for node in self.node.body
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        )
        return {f.name: f for f in functions if not f.decorators & {"setter", "overload"}}

    @cached_property
    def attributes(self) -> dict[str, ast.expr | ast.ClassDef | None]:
        """What the body binds besides methods. A field without a default has None."""
        found: dict[str, ast.expr | ast.ClassDef | None] = {}
        for node in self.node.body:
            match node:
                case (
                    ast.Assign(targets=[ast.Name(id=name)])
                    | ast.AnnAssign(target=ast.Name(id=name))
                ):
                    found[name] = node.value
                case ast.ClassDef():
                    found[node.name] = node
        return found

    @cached_property
    def declared_with(self) -> set[str]:
        """The names in its bases, and in the values of its attributes."""
        values = (*self.node.bases, *filter(None, self.attributes.values()))
        nodes = (node for value in values for node in ast.walk(value))
        return {own_name(node) for node in nodes if isinstance(node, ast.expr)}

    @cached_property
    def fields(self) -> dict[str, ast.expr]:
        """The annotation of each declared field."""
        return {
            node.target.id: node.annotation
            for node in self.node.body
            if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name)
        }

    @cached_property
    def changers(self) -> dict[str, list[Function]]:
        """For each attribute, as `self.x`, the methods that assign to it or change it."""
        found: dict[str, list[Function]] = {}
        for method in self.methods.values():
            for attribute in method.changed_attributes:
                found.setdefault(attribute, []).append(method)
        return found

    def method_use(self, name: str) -> MethodUse | None:
        """Judged by the text, through the class's other methods."""
        if name in self.methods and name not in self._uses:
            reached, waiting = {name}, [name]
            reads: set[str] = set()
            for method in (self.methods[each] for each in waiting):
                mentioned = set(_ATTRIBUTE.findall(method.text))
                reads |= mentioned
                further = {each[5:] for each in mentioned} & self.methods.keys() - reached
                reached |= further
                waiting += further
            changes = frozenset().union(*(self.methods[m].changed_attributes for m in reached))
            data = frozenset(each for each in reads if each[5:] not in self.methods)
            self._uses[name] = MethodUse(data, changes)
        return self._uses.get(name)
