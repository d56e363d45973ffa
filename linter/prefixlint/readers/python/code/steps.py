"""What each statement of a body reads, writes and calls."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from prefixlint.readers.python.code import signs
from prefixlint.readers.python.code.heat import Heat, heat_of

ANY_ATTRIBUTE = "self.*"
YIELDED = "<yielded>"
_NO_NAMES: frozenset[str] = frozenset()
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_REACHING_IN = (ast.Attribute, ast.Subscript, ast.Starred, ast.Await)
_UNREAD = frozenset({"ctx", "op", "ops", "annotation", "returns", "type_comment", "kind"})
_NOT_IN_HEAD = _UNREAD | {"body", "orelse", "finalbody", "handlers", "cases"}
_KINDS = [
    kind for kind in vars(ast).values() if isinstance(kind, type) and issubclass(kind, ast.AST)
]
_READ = {kind: [name for name in kind._fields if name not in _UNREAD] for kind in _KINDS}
_HEAD = {kind: [name for name in kind._fields if name not in _NOT_IN_HEAD] for kind in _KINDS}
_BUILT_IN = frozenset(
    {*dir(builtins), *dir(str), *dir(dict), "dumps", "deepcopy", "cast", "dedent"}
)
_KEEPS_ITS_ARGUMENTS = _BUILT_IN | signs.MUTATORS | signs.OBSERVERS


class Step:
    """One simple statement, or the head of a compound one. `self.x` counts as one name."""

    __slots__ = (
        "calls",
        "changes",
        "hands",
        "heat",
        "node",
        "parent",
        "reads",
        "touches",
        "writes",
    )

    def __init__(self, node: ast.stmt, parent: Step | None) -> None:
        self.node = node
        self.parent = parent
        self.reads: set[str] = set()
        self.writes: set[str] = set()  # Names that it binds.
        self.changes: set[str] = set()  # Names whose contents it changes.
        self.hands: set[str] = set()  # Names that it passes to a call.
        self.touches = _NO_NAMES  # Those of them, if the call is made for its effect.
        self.calls: set[str] = set()
        self.heat = Heat.NONE

    @property
    def sends(self) -> bool:
        return any(map(is_sending, self.calls))


@lru_cache(maxsize=16384)
def is_sending(name: str) -> bool:
    return bool(signs.SENDING_NAME.search(name)) and not signs.BUILDING_NAME.search(name)


def steps_of(
    body: Iterable[ast.stmt], nested: bool, in_builder: bool, parent: Step | None = None
) -> list[Step]:
    """With `nested`, an inner function is one step that does all that its body does."""
    steps: list[Step] = []
    for node in body:
        if type(node) is ast.Expr and _only_observes(node.value):
            continue
        step = Step(node, parent)
        steps.append(step)
        if isinstance(node, DEFINITIONS):
            if nested and not isinstance(node, ast.ClassDef):
                _scan(step, [*node.body, *node.decorator_list, *node.args.defaults], in_builder)
            step.writes = {node.name}
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            step.writes = {(name.asname or name.name).partition(".")[0] for name in node.names}
        else:
            _scan(step, [getattr(node, name) for name in _HEAD[type(node)]], in_builder)
            _note_effect(step)
            if hasattr(node, "body") or type(node) is ast.Match:
                steps += steps_of(_inner_statements(node), nested, in_builder, step)
    return steps


def _inner_statements(node: ast.stmt) -> list[ast.stmt]:
    clauses = getattr(node, "handlers", None) or getattr(node, "cases", ())
    return [
        *getattr(node, "body", ()),
        *(inner for clause in clauses for inner in clause.body),
        *getattr(node, "orelse", ()),
        *getattr(node, "finalbody", ()),
    ]


def _only_observes(node: ast.expr) -> bool:
    """A docstring, or a line of logging that calls nothing else that matters."""
    if not isinstance(node, ast.Call):
        return isinstance(node, ast.Constant)
    inner = (ast.Call, ast.Await, ast.Attribute, ast.Subscript)
    prints_a_result = callee_name(node) in ("print", "echo") and any(
        isinstance(arg, inner) for arg in node.args
    )
    return callee_name(node) in signs.OBSERVERS and not prints_a_result


def root_of(node: ast.AST) -> str:
    """The variable that an expression such as `a[0].b` reaches into."""
    while type(node) is not ast.Name:
        if type(node) is ast.Attribute and getattr(node.value, "id", "") == "self":
            return f"self.{node.attr}"
        if isinstance(node, _REACHING_IN):
            node = node.value
        elif type(node) is ast.Call and getattr(node.func, "attr", "") in ("get", "setdefault"):
            node = getattr(node.func, "value", node.func)
        else:
            return ""
    return node.id


def callee_name(call: ast.Call) -> str:
    function = call.func
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def _note_effect(step: Step) -> None:
    node = step.node
    if type(node) is ast.AugAssign:
        step.changes.add(root_of(node.target))
        step.reads.add(root_of(node.target))
    if type(node) is not ast.Expr:
        return
    call = node.value.value if isinstance(node.value, ast.Await) else node.value
    if not isinstance(call, ast.Call) or callee_name(call) in signs.OBSERVERS:
        return
    if callee_name(call) in signs.MUTATORS and step.changes:
        return
    touched = {root_of(value) for value in (*call.args, *(k.value for k in call.keywords))}
    if isinstance(call.func, ast.Attribute):
        receiver = call.func.value
        inherited = isinstance(receiver, ast.Call) and callee_name(receiver) == "super"
        touched.add(ANY_ATTRIBUTE if inherited else root_of(receiver))
    step.touches = frozenset(touched - {""})


def _scan(step: Step, waiting: list[Any], in_builder: bool) -> None:
    """One pass without recursion, since every statement near a prompt comes through here."""
    reads, writes = step.reads, step.writes
    notable: list[ast.AST] = []
    for node in waiting:
        kind = type(node)
        if kind is ast.Name:
            (reads if type(node.ctx) is ast.Load else writes).add(node.id)
        elif kind is ast.Constant:
            if type(node.value) is str and len(node.value) >= signs.SOME_TEXT:
                notable.append(node)
        elif kind is ast.Attribute:
            if type(node.value) is ast.Name and node.value.id == "self":
                (reads if type(node.ctx) is ast.Load else writes).add(f"self.{node.attr}")
                continue
            waiting.append(node.value)
            if type(node.ctx) is not ast.Load:
                step.changes.add(root_of(node))
            elif node.attr in signs.SDK_METHODS or node.attr.isupper():
                notable.append(node)
        elif kind is ast.Call:
            given = node.args + [k.value for k in node.keywords if k.arg not in signs.IDLE_KEYWORDS]
            waiting.append(node.func)
            waiting += given
            notable.append(node)
            _note_call(step, node, given)
        elif kind is list:
            waiting += node
        else:
            for name in _READ.get(kind, ()):
                waiting.append(getattr(node, name, None))
            if kind is ast.Dict or kind is ast.JoinedStr or kind is ast.BinOp:
                notable.append(node)
            elif kind is ast.Subscript and type(node.ctx) is not ast.Load:
                step.changes.add(root_of(node))
            elif kind is ast.Yield or kind is ast.YieldFrom:
                step.changes.add(YIELDED)
    if notable:
        step.heat = heat_of(step.node, notable, reads, writes, in_builder)


def _note_call(step: Step, call: ast.Call, given: list[ast.expr]) -> None:
    name = callee_name(call)
    step.calls.add(name)
    method = call.func if isinstance(call.func, ast.Attribute) else None
    if name not in _KEEPS_ITS_ARGUMENTS:
        for value in given:
            if type(value) is ast.Name:
                step.hands.add(value.id)
            else:
                inner = getattr(value, "elts", None) or getattr(value, "values", None) or [value]
                step.hands.update(map(root_of, inner))
        if method and is_sending(name):
            step.hands.add(root_of(method.value))
    elif (
        method
        and name in signs.MUTATORS
        and (receiver := root_of(method.value)) not in ("", "self")
    ):
        step.changes.add(receiver)
