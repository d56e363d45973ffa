"""What each statement of a body reads, writes and calls."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from prefixlint.readers.python.code import signs
from prefixlint.readers.python.code.likeness import Likeness, likeness_of, own_name

ANY_ATTRIBUTE = "self.*"
YIELDED = "<yielded>"
Names = frozenset[str]
NO_NAMES: Names = frozenset()
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_REACHING_IN = (ast.Attribute, ast.Subscript, ast.Starred, ast.Await)
_UNREAD = frozenset({"ctx", "op", "ops", "annotation", "returns", "type_comment", "kind"})
_NOT_IN_HEAD = _UNREAD | {"body", "orelse", "finalbody", "handlers", "cases"}
_KINDS = [
    kind for kind in vars(ast).values() if isinstance(kind, type) and issubclass(kind, ast.AST)
]
_READ = {kind: [name for name in kind._fields if name not in _UNREAD] for kind in _KINDS}
_HEAD = {kind: [name for name in kind._fields if name not in _NOT_IN_HEAD] for kind in _KINDS}
_NOTABLE = frozenset({ast.Dict, ast.JoinedStr, ast.BinOp, ast.Set, ast.SetComp})
BUILT_IN = frozenset({*dir(builtins), *dir(str), *dir(dict), "dumps", "deepcopy", "cast", "dedent"})
_KEEPS_ITS_ARGUMENTS = BUILT_IN | signs.MUTATORS | signs.OBSERVERS


@dataclass(slots=True, eq=False)
class Step:
    """One simple statement, or the head of a compound one. `self.x` counts as one name."""

    node: ast.stmt
    parent: Step | None
    reads: Names = NO_NAMES
    writes: Names = NO_NAMES  # Names that it binds.
    changes: Names = NO_NAMES  # Names whose contents it changes.
    hands: Names = NO_NAMES  # Names that it passes to a call.
    touches: Names = NO_NAMES  # Those of them, if the call is made for its effect.
    calls: Names = NO_NAMES
    sends: bool = False  # By the name of a call, which is all there is for code out of sight.
    likeness: Likeness = Likeness.NONE
    nodes: Sequence[ast.expr] = ()  # Its calls, attributes, joins, dicts, sets and notable strings.
    inner: Sequence[Step] = ()  # Of an inner function.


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
                _scan(step, [*node.decorator_list, *node.args.defaults], in_builder)
                _sum_up(step, steps_of(node.body, nested, in_builder))
            step.writes = _as_names(node.name)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            bound = [(name.asname or name.name).partition(".")[0] for name in node.names]
            step.writes = _as_names(*bound)
        else:
            _scan(step, [getattr(node, name) for name in _HEAD[type(node)]], in_builder)
            _note_effect(step)
            if hasattr(node, "body") or type(node) is ast.Match:
                steps += steps_of(_inner_statements(node), nested, in_builder, step)
    return steps


def expression_step(node: ast.expr) -> Step:
    step = Step(ast.Expr(node), None)
    _scan(step, [node], False)
    return step


def with_inner(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        if step.inner:
            yield from with_inner(step.inner)


def _sum_up(function: Step, inner: list[Step]) -> None:
    function.inner = inner
    function.reads = function.reads.union(*[step.reads for step in inner])
    function.changes = function.changes.union(*[step.changes for step in inner])
    function.hands = function.hands.union(*[step.hands for step in inner])
    function.calls = function.calls.union(*[step.calls for step in inner])
    function.sends = any(step.sends for step in (function, *inner))
    function.likeness = max(step.likeness for step in (function, *inner))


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
    return own_name(call.func)


def _note_effect(step: Step) -> None:
    node = step.node
    if type(node) is ast.AugAssign:
        step.changes |= {root_of(node.target)}
        step.reads |= {root_of(node.target)}
    if type(node) is not ast.Expr:
        return
    call = node.value.value if isinstance(node.value, ast.Await) else node.value
    if not isinstance(call, ast.Call) or callee_name(call) in signs.OBSERVERS:
        return
    if callee_name(call) in signs.MUTATORS and step.changes:
        return
    touched = [root_of(value) for value in (*call.args, *(k.value for k in call.keywords))]
    receiver = getattr(call.func, "value", None)
    is_inherited = isinstance(receiver, ast.Call) and callee_name(receiver) == "super"
    touched.append(ANY_ATTRIBUTE if is_inherited else _receiver(call))
    step.touches = _as_names(*filter(None, touched))


def _scan(step: Step, waiting: list[Any], in_builder: bool) -> None:
    """One pass without recursion, since every statement of a project comes through here."""
    reads: list[str] = []
    writes: list[str] = []
    changes: list[str] = []
    hands: list[str] = []
    calls: list[str] = []
    notable: list[ast.expr] = []
    for node in waiting:
        kind = type(node)
        if kind is ast.Name:
            (reads if type(node.ctx) is ast.Load else writes).append(node.id)
        elif kind is ast.Constant:
            if type(node.value) is str and signs.is_notable(node.value):
                notable.append(node)
        elif kind is ast.Attribute:
            notable.append(node)
            first = node
            while type(first.value) is ast.Attribute:
                first = first.value
            if type(first.value) is ast.Name and first.value.id == "self":
                (reads if type(first.ctx) is ast.Load else writes).append(f"self.{first.attr}")
            else:
                waiting.append(first.value)
            if type(node.ctx) is not ast.Load and getattr(node.value, "id", "") != "self":
                changes.append(root_of(node))
        elif kind is ast.Call:
            given = node.args
            if node.keywords:
                given = given + [k.value for k in node.keywords if k.arg not in signs.IDLE_KEYWORDS]
            waiting.append(node.func)
            waiting += given
            notable.append(node)
            calls.append(name := callee_name(node))
            if name not in _KEEPS_ITS_ARGUMENTS:
                hands += _handed(node, name, given)
            elif name in signs.MUTATORS and (receiver := _receiver(node)) not in ("", "self"):
                changes.append(receiver)
        elif kind is list:
            waiting += node
        elif node is not None:
            for name in _READ.get(kind, ()):
                waiting.append(getattr(node, name, None))
            if kind in _NOTABLE:
                notable.append(node)
            elif kind is ast.Subscript and type(node.ctx) is not ast.Load:
                changes.append(root_of(node))
                notable.append(node)
            elif kind is ast.Yield or kind is ast.YieldFrom:
                changes.append(YIELDED)
    step.reads, step.writes = _as_names(*reads), _as_names(*writes)
    if changes:
        step.changes = _as_names(*changes)
    if calls:
        step.calls, step.hands = _as_names(*calls), _as_names(*hands)
        step.sends = any(map(signs.is_sending, calls))
    if notable:
        step.nodes = notable
        step.likeness = likeness_of(step.node, notable, step.reads, step.writes, in_builder)


@lru_cache(maxsize=65536)
def _as_names(*names: str) -> Names:
    """A set is large, and many statements have equal ones."""
    return frozenset(names)


def _receiver(call: ast.Call) -> str:
    return root_of(call.func.value) if isinstance(call.func, ast.Attribute) else ""


def _handed(call: ast.Call, name: str, given: list[ast.expr]) -> list[str]:
    is_method = type(call.func) is ast.Attribute
    handed = [_receiver(call)] if is_method and signs.is_sending(name) else []
    for value in given:
        if type(value) is ast.Name:
            handed.append(value.id)
        else:
            inner = getattr(value, "elts", None) or getattr(value, "values", None) or [value]
            handed += map(root_of, inner)
    return handed
