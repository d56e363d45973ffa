"""The functions and classes that a module defines."""

from __future__ import annotations

import ast
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from prefixlint.model.source import Place
from prefixlint.readers.python.code.likeness import Likeness, own_name
from prefixlint.readers.python.code.memoising import memo_of
from prefixlint.readers.python.code.pruning import pruning_test
from prefixlint.readers.python.code.signs import PROMPT_NAME
from prefixlint.readers.python.code.slicing import Body, Effects
from prefixlint.readers.python.code.steps import Step, callee_name, steps_of

if TYPE_CHECKING:
    from prefixlint.readers.python.code.modules import Module

FunctionNode: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
MODULE_BODY = "<module>"
PROPERTIES = frozenset({"property", "cached_property", "computed_field"})
CONSTRUCTORS = ("__init__", "__post_init__", "model_post_init", "__attrs_post_init__")


class Symbol(NamedTuple):
    """Names a function, a class or a variable in a way that outlasts edits to its file."""

    file: str
    name: str  # As `Class.member` for a member.

    def member(self, name: str) -> Symbol:
        return Symbol(self.file, f"{self.name}.{name}")

    @property
    def owner(self) -> Symbol:
        """The class. Outside any, its name is empty."""
        return Symbol(self.file, self.name.rpartition(".")[0])

    @property
    def last_name(self) -> str:
        return self.name.rpartition(".")[2].partition("#")[0]


class Function:
    def __init__(self, node: FunctionNode, module: Module, owner: Class | None) -> None:
        self.node = node
        self.module = module
        self.owner = owner
        self.name: str = getattr(node, "name", "<lambda>")
        self.symbol: Symbol | None = None  # An inner function has none.
        self._bodies: dict[Effects, Body] = {}

    @cached_property
    def qualified_name(self) -> str:
        return ".".join(
            filter(None, [self.module.name, self.owner.name if self.owner else "", self.name])
        )

    @cached_property
    def scope(self) -> Symbol:
        """Its own symbol, or that of the function around it, whose facts include its own."""
        return self.symbol or self.module.symbol_at(self.node.lineno)

    @property
    def lines(self) -> range:
        return range(self.node.lineno, (self.node.end_lineno or 0) + 1)

    def holds(self, place: Place) -> bool:
        inside = self.name == MODULE_BODY or place.span().first.line in self.lines
        return place.source.path == self.module.path and inside

    @cached_property
    def statements(self) -> list[ast.stmt]:
        body = self.node.body
        return body if isinstance(body, list) else [ast.copy_location(ast.Return(body), body)]

    @cached_property
    def steps(self) -> list[Step]:
        return steps_of(
            self.statements, self.name != MODULE_BODY, bool(PROMPT_NAME.search(self.name))
        )

    def body(self, effects: Effects) -> Body:
        if effects not in self._bodies:
            self._bodies[effects] = Body(self.steps, effects)
        return self._bodies[effects]

    @cached_property
    def parameters(self) -> list[ast.arg]:
        arguments = self.node.args
        return [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]

    @cached_property
    def parameter_names(self) -> list[str]:
        return [parameter.arg for parameter in self.parameters]

    @cached_property
    def defaults(self) -> dict[str, ast.expr]:
        arguments = self.node.args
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
            if isinstance(node, (ast.Global, ast.Nonlocal))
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
        return {name for name in changed - self.locals if not name.startswith("self.")}

    @cached_property
    def decorators(self) -> set[str]:
        return {last_name(node) for node in getattr(self.node, "decorator_list", ())}

    @property
    def is_method(self) -> bool:
        return self.owner is not None and "staticmethod" not in self.decorators

    @cached_property
    def is_stub(self) -> bool:
        """An abstract or empty body, whose real one is elsewhere."""
        return all(
            isinstance(node, (ast.Pass, ast.Raise))
            or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
            for node in self.statements
        )

    @cached_property
    def shows_request(self) -> bool:
        """Whether it sends, or builds what looks like a prompt."""
        likeness = max((step.likeness for step in self.steps), default=Likeness.NONE)
        if likeness is Likeness.NONE or likeness >= Likeness.PROMPT:
            return likeness is not Likeness.NONE
        if PROMPT_NAME.search(self.name):
            return True
        return self.may_send and self.body(Effects()).makes_requests

    @cached_property
    def may_send(self) -> bool:
        """Whether what it is given could go on to a request that is made out of sight."""
        return any(step.sends or step.likeness >= Likeness.PROMPT for step in self.steps)

    @cached_property
    def memo(self) -> str | None:
        return memo_of(self.statements, {each for each in self.locals if "." not in each})

    @cached_property
    def pruning_test(self) -> ast.expr | None:
        return pruning_test(self.steps)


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
        self.symbol = Symbol(module.file, node.name)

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
    def fields(self) -> dict[str, ast.expr]:
        """The annotation of each declared field."""
        return {
            node.target.id: node.annotation
            for node in self.node.body
            if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name)
        }
