"""FastAPI gives a parameter what the function in its `Depends` returns."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from prefixlint.model.values import Unknown, Value
from prefixlint.readers.python.code.definitions import Function, last_name
from prefixlint.readers.python.code.slicing import Goal
from prefixlint.readers.python.evaluation import classes, entries, subscripts
from prefixlint.readers.python.evaluation.objects import Closure, Definition

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


def _dependency(m: Machine, function: Function, parameter: ast.arg, unseen: Value) -> Value | None:
    written = [function.defaults.get(parameter.arg), parameter.annotation]
    if isinstance(parameter.annotation, ast.Name):  # An alias of an annotated type.
        aliases = function.module.writers.get(parameter.annotation.id, ())
        written += (getattr(alias, "value", None) for alias in aliases)
    calls = (node for each in written if each for node in ast.walk(each) if type(node) is ast.Call)
    call = next((each for each in calls if last_name(each) in ("Depends", "Security")), None)
    if call is None or not call.args:
        return None
    with m.inside(m.new_frame(function.module)):
        provider = m.evaluate(call.args[0])
    if isinstance(provider, Definition):
        return classes.unseen_instance(provider.cls, unseen.place)
    if not isinstance(provider, Closure) or (provider.function, "providing") in m.once:
        return None
    m.once[provider.function, "providing"] = provider
    result = entries.enter(m, provider.function, Goal(result=True))
    del m.once[provider.function, "providing"]
    if m.world.body(provider.function).yields:
        result = subscripts.item_at(m, result, 0, unseen.place)
    if type(result) is Unknown and parameter.annotation:
        m.annotations.setdefault(result.key, (parameter.annotation, function.module))
    return result


PACKAGES = ()
ARGUMENT = _dependency
