"""Follows statements."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from prefixlint.model.values import Cause, Choice, Items, Unknown, Value
from prefixlint.readers.python.code.definitions import MODULE_BODY
from prefixlint.readers.python.code.likeness import own_name
from prefixlint.readers.python.evaluation import (
    attributes,
    calls,
    conditions,
    loops,
    operators,
    scopes,
    subscripts,
)
from prefixlint.readers.python.evaluation.objects import (
    BROKE,
    CONTINUED,
    EXIT,
    GOING,
    NONE,
    RESULT,
    RETURNED,
    Closure,
    Definition,
    Phase,
    call_with,
)
from prefixlint.readers.python.evaluation.state import PathRaisesError, ReachedError
from prefixlint.readers.python.evaluation.unknowns import opaque, unexplained, with_name

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_EXITS = frozenset({ast.Return, ast.Raise, ast.Break, ast.Continue})


def execute(m: Machine, body: Sequence[ast.stmt]) -> None:
    frame = m.frame
    kept = frame.slice.kept if frame.slice else None
    is_module = frame.is_module
    for index, node in enumerate(body):
        if kept is not None and node not in kept and type(node) not in _EXITS:
            continue
        left = frame.variables[EXIT]
        if left is not GOING:
            if isinstance(left, Choice):
                loops.unless_left(m, partial(execute, m, body[index:]))
            return
        m.spend()
        if frame.slice and node is frame.slice.until:
            raise ReachedError(frame)
        if is_module and not m.iterating:
            m.imported_until = m.mark().epoch
        if handler := _HANDLERS.get(type(node)):
            handler(m, node)


def _block(m: Machine, body: Sequence[ast.stmt]) -> Value:
    if body:
        execute(m, body)
    return NONE


def _value_of(m: Machine, statement: ast.stmt, node: ast.expr) -> Value:
    """A call that is followed only for the request it makes is spared working out its result."""
    call = node.value if isinstance(node, ast.Await) else node
    if m.frame.slice and statement not in m.frame.slice.valued and isinstance(call, ast.Call):
        return calls.evaluate_call(m, call, wants_result=False)
    return m.evaluate(node)


def assign(m: Machine, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        if isinstance(value, Unknown):
            value = with_name(value, target.id, m.place(target))
        m.recorder.saw_text(value, target.id)
        scopes.bind(m, target.id, value)
    elif isinstance(target, ast.Attribute):
        m.recorder.saw_text(value, target.attr)
        m.recorder.saw_turns(value)
        attributes.store(m, m.evaluate(target.value), target.attr, value, m.place(target))
    elif isinstance(target, ast.Subscript):
        subscripts.store(m, target, value)
    elif isinstance(target, ast.Tuple | ast.List):
        _unpack(m, target.elts, value)


def _unpack(m: Machine, targets: list[ast.expr], value: Value) -> None:
    star = next((i for i, t in enumerate(targets) if isinstance(t, ast.Starred)), len(targets))
    picked = []
    for index, target in enumerate(targets):
        place = m.place(target)
        if index == star:
            stop = index + 1 - len(targets) or None
            picked.append(subscripts.part_between(m, value, index, stop, place))
        else:
            position = index if index < star else index - len(targets)
            picked.append(subscripts.item_at(m, value, position, place))
    for target, item in zip(targets, picked, strict=True):
        assign(m, target.value if isinstance(target, ast.Starred) else target, item)


def _assign(m: Machine, node: ast.Assign | ast.AnnAssign) -> None:
    if node.value is None:
        return
    value = _value_of(m, node, node.value)
    if isinstance(node, ast.AnnAssign) and type(value) is Unknown:
        m.annotations.setdefault(value.key, (node.annotation, m.frame.module))
    for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
        assign(m, target, value)


def _augment(m: Machine, node: ast.AugAssign) -> None:
    current, added = m.evaluate(node.target), m.evaluate(node.value)
    place = m.place(node.value)
    has_list = isinstance(m.view(current), Items) or isinstance(m.view(added), Items)
    if has_list and isinstance(node.op, ast.Add):
        m.call_method(current, "extend", call_with(place, added))
    else:
        left, right = (current, m.place(node.target)), (added, place)
        assign(m, node.target, operators.apply(m, node.op, left, right, m.place(node)))


def _expression(m: Machine, node: ast.Expr) -> None:
    call = node.value.value if isinstance(node.value, ast.Await) else node.value
    if isinstance(call, ast.Call):
        calls.evaluate_call(m, call, wants_result=False)
    elif not isinstance(call, ast.Constant):
        m.evaluate(call)


def _return(m: Machine, node: ast.Return) -> None:
    frame = m.frame
    if node.value is None:
        m.write(frame.variables, RESULT, NONE)
    elif frame.slice is None or node in frame.slice.kept:
        value = _value_of(m, node, node.value)
        m.recorder.saw_text(value, frame.function.name if frame.function else "")
        m.write(frame.variables, RESULT, value)
    m.write(frame.variables, EXIT, RETURNED)


def _raise(m: Machine, node: ast.Raise) -> None:
    raise PathRaisesError


def _if(m: Machine, node: ast.If) -> None:
    makes = _keep_for_a_session(m, node)
    truth = conditions.test(m, node.test)
    then = partial(_making if makes else _block, m, node.body)
    m.branch(truth, then, partial(_block, m, node.orelse))


def _keep_for_a_session(m: Machine, node: ast.If) -> bool:
    """In `if kept is None: kept = make()`, what is looked up and what is made outlast the call."""
    match node.test:
        case ast.Compare(ast.Name(id=name), [ast.Is()], [ast.Constant(value=None)]) | ast.UnaryOp(
            ast.Not(), ast.Name(id=name)
        ) if type(kept := m.frame.variables.get(name)) is Unknown and m.phase is Phase.CALL:
            made = (
                each
                for each in node.body
                if type(each) is ast.Assign and type(each.value) is ast.Call
            )
            is_parameter = m.frame.function and name in m.frame.function.parameter_names
            if not is_parameter and any(own_name(each.targets[0]) == name for each in made):
                is_turns = kept.cause is Cause.HISTORY
                m.write(
                    m.frame.variables,
                    name,
                    kept if is_turns else unexplained(kept),
                )
                return True
    return False


def _making(m: Machine, body: Sequence[ast.stmt]) -> Value:
    outer, m.phase = m.phase, Phase.CONSTRUCTION
    try:
        return _block(m, body)
    finally:
        m.phase = outer


def _match(m: Machine, node: ast.Match) -> None:
    subject = m.evaluate(node.subject)

    def from_case(index: int) -> Value:
        if index == len(node.cases):
            return NONE
        case = node.cases[index]
        truth = conditions.matches(m, subject, case)
        return m.branch(truth, partial(_block, m, case.body), partial(from_case, index + 1))

    from_case(0)


def _with(m: Machine, node: ast.With | ast.AsyncWith) -> None:
    for item in node.items:
        value = m.evaluate(item.context_expr)
        if item.optional_vars:
            assign(m, item.optional_vars, value)
    execute(m, node.body)


def _try(m: Machine, node: ast.Try | ast.TryStar) -> None:
    """The body is taken to succeed. Handlers are followed only for the requests that they make."""
    before = m.mark()
    try:
        execute(m, node.body)
    except PathRaisesError:
        if not node.handlers:
            raise
        m.retract(before)
        execute(m, node.handlers[0].body)
    else:
        for handler in node.handlers if m.frame.recording else ():
            _follow_handler(m, handler)
        execute(m, node.orelse)
    execute(m, node.finalbody)


def _follow_handler(m: Machine, handler: ast.ExceptHandler) -> None:
    if m.frame.slice and m.frame.slice.kept.isdisjoint(handler.body):
        return
    mark, was_handling = m.mark(), m.handling_error
    m.write(m.frame.variables, EXIT, GOING)
    if handler.name:
        m.write(m.frame.variables, handler.name, opaque(m, m.place(handler), handler.name))
    m.handling_error = True
    try:
        execute(m, handler.body)
    except PathRaisesError:
        pass
    finally:
        m.handling_error = was_handling
        m.undo(mark)


def _define(m: Machine, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
    frame = m.frame
    nested = frame.function is not None and frame.function.name != MODULE_BODY
    closure = Closure(frame.module.function(node), m.place(node), frame if nested else None)
    if nested:
        m.recorder.defined(closure)
    m.write(frame.variables, node.name, closure)


def _define_class(m: Machine, node: ast.ClassDef) -> None:
    m.write(m.frame.variables, node.name, Definition(m.frame.module.class_of(node), m.place(node)))


def _delete(m: Machine, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Subscript):
            subscripts.delete(m, target)


_HANDLERS: dict[type, Callable[[Machine, Any], None]] = {
    ast.Assign: _assign,
    ast.AnnAssign: _assign,
    ast.AugAssign: _augment,
    ast.Expr: _expression,
    ast.Return: _return,
    ast.Raise: _raise,
    ast.Break: lambda m, _: m.write(m.frame.variables, EXIT, BROKE),
    ast.Continue: lambda m, _: m.write(m.frame.variables, EXIT, CONTINUED),
    ast.If: _if,
    ast.Match: _match,
    ast.For: loops.run_for,
    ast.AsyncFor: loops.run_for,
    ast.While: loops.run_while,
    ast.With: _with,
    ast.AsyncWith: _with,
    ast.Try: _try,
    ast.TryStar: _try,
    ast.FunctionDef: _define,
    ast.AsyncFunctionDef: _define,
    ast.ClassDef: _define_class,
    ast.Import: scopes.run_import,
    ast.ImportFrom: scopes.run_import,
    ast.Delete: _delete,
}
