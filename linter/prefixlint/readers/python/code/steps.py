"""What each statement of a body reads, writes and calls."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable, Iterator
from typing import Any

from prefixlint.readers.python.code import signs

ANY_ATTRIBUTE = "self.*"
YIELDED = "<yielded>"
_BODIES = frozenset({"body", "orelse", "finalbody", "handlers", "cases"})
_UNREAD = frozenset({"ctx", "op", "ops", "annotation", "returns", "type_comment", "kind"})
_BUILT_IN = frozenset(
    {*dir(builtins), *dir(str), *dir(dict), "dumps", "deepcopy", "cast", "dedent"}
)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Step:
    """One simple statement, or the head of a compound one. `self.x` counts as one name."""

    __slots__ = ("calls", "changes", "hands", "hot", "node", "parent", "reads", "touches", "writes")

    def __init__(self, node: ast.stmt, parent: Step | None) -> None:
        self.node = node
        self.parent = parent
        self.reads: set[str] = set()
        self.writes: set[str] = set()  # Names that it binds.
        self.changes: set[str] = set()  # Names whose contents it changes.
        self.touches: set[str] = set()  # Names that it hands to a call made for its effect.
        self.calls: set[str] = set()
        self.hands: set[str] = set()  # Names that it passes to a call, or calls a method of.
        self.hot = False  # It builds or sends a prompt, by the look of it.


def steps_of(body: Iterable[ast.stmt], nested: bool, parent: Step | None = None) -> Iterator[Step]:
    """With `nested`, an inner function is one step that does all that its body does."""
    for node in body:
        step = Step(node, parent)
        yield step
        if isinstance(node, DEFINITIONS):
            if nested and not isinstance(node, ast.ClassDef):
                _scan(step, [*node.body, *node.decorator_list, *node.args.defaults])
            step.writes = {node.name}
        elif isinstance(node, ast.Import | ast.ImportFrom):
            step.writes = {(name.asname or name.name).partition(".")[0] for name in node.names}
        else:
            _scan(step, _head(node))
            _note_effect(step)
            for inner in _bodies(node):
                yield from steps_of(inner, nested, step)


def _head(node: ast.stmt) -> list[Any]:
    parts: list[Any] = []
    for name in node._fields:
        child = getattr(node, name, None)
        if name not in _BODIES and name not in _UNREAD:
            parts += child if isinstance(child, list) else [child]
    return parts


def _bodies(node: ast.stmt) -> Iterator[list[ast.stmt]]:
    for name in node._fields:
        if name in ("handlers", "cases"):
            yield from (clause.body for clause in getattr(node, name))
        elif name in _BODIES:
            yield getattr(node, name)


def root_of(node: ast.AST) -> str:
    """The variable that an expression such as `a[0].b` reaches into."""
    while True:
        match node:
            case ast.Name():
                return node.id
            case ast.Attribute(value=ast.Name(id="self")):
                return f"self.{node.attr}"
            case ast.Attribute() | ast.Subscript() | ast.Starred() | ast.Await():
                node = node.value
            case ast.Call(func=ast.Attribute(attr="get" | "setdefault") as method):
                node = method.value
            case _:
                return ""


def callee_name(call: ast.Call) -> str:
    function = call.func
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def _note_effect(step: Step) -> None:
    node = step.node
    if isinstance(node, ast.AugAssign):
        step.changes.add(root_of(node.target))
        step.reads.add(root_of(node.target))
    call = node.value if isinstance(node, ast.Expr) else None
    call = call.value if isinstance(call, ast.Await) else call
    if not isinstance(call, ast.Call) or (callee_name(call) in signs.MUTATORS and step.changes):
        return
    if callee_name(call) in signs.OBSERVERS:
        step.hot = False
        step.calls.clear()
        return
    step.touches = {root_of(value) for value in (*call.args, *(k.value for k in call.keywords))}
    if isinstance(call.func, ast.Attribute):
        receiver = call.func.value
        inherited = isinstance(receiver, ast.Call) and callee_name(receiver) == "super"
        step.touches.add(ANY_ATTRIBUTE if inherited else root_of(receiver))
    step.touches.discard("")


def _scan(step: Step, waiting: list[Any]) -> None:
    """One pass without recursion, since every statement near a prompt comes through here."""
    reads = step.reads
    joins = False
    words: list[str] = []
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name):
            (reads if type(node.ctx) is ast.Load else step.writes).add(node.id)
        elif isinstance(node, ast.Constant):
            if type(node.value) is str and len(node.value) >= signs.LONG_TEXT:
                words.append("prompt")
        elif isinstance(node, ast.Attribute):
            _scan_attribute(step, node, waiting)
            words.append(node.attr)
        elif isinstance(node, ast.Call):
            joins |= _scan_call(step, node, words)
            given = [
                *node.args,
                *[k.value for k in node.keywords if k.arg not in signs.IDLE_KEYWORDS],
            ]
            waiting += (node.func, *given)
            _note_handing(step, node, given)
        elif isinstance(node, ast.AST):
            joins |= _scan_other(step, node)
            for name in node._fields:
                if name not in _UNREAD:
                    child = getattr(node, name, None)
                    waiting += child if isinstance(child, list) else [child]
    if (joins or isinstance(step.node, ast.AugAssign)) and not step.hot:
        step.hot = bool(signs.PROMPT_NAME.search(" ".join([*words, *reads, *step.writes])))


def _scan_attribute(step: Step, node: ast.Attribute, waiting: list[Any]) -> None:
    owner = node.value
    if isinstance(owner, ast.Name) and owner.id == "self":
        (step.reads if type(node.ctx) is ast.Load else step.writes).add(f"self.{node.attr}")
        return
    waiting.append(owner)
    if type(node.ctx) is not ast.Load:
        step.changes.add(root_of(node))
    elif node.attr in signs.SDK_METHODS:
        step.hot |= getattr(owner, "attr", getattr(owner, "id", "")) in signs.SDK_RESOURCES


def _scan_call(step: Step, node: ast.Call, words: list[str]) -> bool:
    """Says whether the call joins texts."""
    name = callee_name(node)
    step.calls.add(name)
    receiver = root_of(node.func.value) if isinstance(node.func, ast.Attribute) else ""
    if name in signs.MUTATORS and receiver and receiver != "self":
        step.changes.add(receiver)
    keywords = [keyword.arg or "" for keyword in node.keywords]
    words += keywords
    step.hot |= (
        name in signs.SENDING_CALLS
        or not signs.REQUEST_KEYWORDS.isdisjoint(keywords)
        or (name in signs.FILLING_METHODS and (name != "format" or not receiver.islower()))
        or (name in ("run", "stream", "iter") and bool(signs.AGENT_NAME.search(receiver)))
        or (bool(keywords) and bool(signs.PROMPT_NAME.search(name)))
    ) and not (name == "format" and _is_short_literal(node.func))
    return name in ("join", "replace", "format")


def _note_handing(step: Step, call: ast.Call, given: list[ast.expr]) -> None:
    name = callee_name(call)
    if name in signs.MUTATORS or name in signs.OBSERVERS or name in _BUILT_IN:
        return
    for value in given:
        inner = getattr(value, "elts", None) or getattr(value, "values", None) or [value]
        step.hands.update(map(root_of, inner))
    if isinstance(call.func, ast.Attribute) and signs.SENDING_NAME.search(name):
        step.hands.add(root_of(call.func.value))


def _is_short_literal(method: ast.expr) -> bool:
    text = getattr(getattr(method, "value", None), "value", None)
    return isinstance(text, str) and len(text) < signs.LONG_TEXT


def _scan_other(step: Step, node: ast.AST) -> bool:
    if isinstance(node, ast.Dict):
        keys = {key.value for key in node.keys if isinstance(key, ast.Constant)}
        step.hot |= not signs.REQUEST_KEYS.isdisjoint(keys) or {"model", "input"} <= keys
    elif isinstance(node, ast.Subscript) and type(node.ctx) is not ast.Load:
        step.changes.add(root_of(node))
    elif isinstance(node, ast.JoinedStr):
        fixed = (part.value for part in node.values if isinstance(part, ast.Constant))
        step.hot |= sum(len(str(text)) for text in fixed) >= signs.LONG_TEXT
        return True
    elif isinstance(node, ast.Yield | ast.YieldFrom):
        step.changes.add(YIELDED)
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mod)
