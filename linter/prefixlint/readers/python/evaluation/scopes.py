"""Looks names up: in enclosing functions, in the module, and through imports."""

from __future__ import annotations

import ast
import builtins
from pathlib import Path
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import Choice, Fields, Items, Unknown, Value, text_of
from prefixlint.readers.python.code.definitions import MODULE_BODY
from prefixlint.readers.python.code.index import Index
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.code.senders import GLOBAL
from prefixlint.readers.python.evaluation import classes, entries, lasting
from prefixlint.readers.python.evaluation.hinting import declared
from prefixlint.readers.python.evaluation.merging import leaves, map_leaves
from prefixlint.readers.python.evaluation.objects import (
    UNSET,
    Closure,
    Definition,
    External,
    Frame,
    Imported,
    PathText,
    Phase,
    call_with,
)
from prefixlint.readers.python.evaluation.secrecy import concealed
from prefixlint.readers.python.evaluation.unknowns import with_name
from prefixlint.readers.python.library.constants import external_constant
from prefixlint.readers.python.sites.material import is_message_list

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_NEVER_REBOUND = (Closure, Definition, Imported)


def lookup(m: Machine, name: str, place: Place) -> Value:
    frame: Frame | None = m.frame
    while frame:
        if name in frame.variables:
            return resolved(m, m.narrow(frame.variables[name]))
        function = frame.function
        if frame.owner and (member := classes.own_member(m, frame.owner, name)):
            return member
        if function and function.name != MODULE_BODY and name in function.locals:
            return _unbound(name, place, id(frame))
        frame = frame.outer
    module = m.frame.module
    if value := global_of(m, module, name):
        return value
    if name == "__file__":
        return PathText(text_of(module.path.as_posix(), place).parts, place)
    if name in ("__name__", "__package__"):
        package = module.name if module.path.stem == "__init__" else module.name.rpartition(".")[0]
        own_name = "__main__" if m.frame.is_module else module.name
        return text_of(own_name if name == "__name__" else package, place)
    if hasattr(builtins, name):
        return external(f"builtins.{name}", place)
    return _unbound(name, place, id(module))


def _unbound(name: str, place: Place, scope: int) -> Unknown:
    return with_name(Unknown(place, key=hash((scope, name))), name, place)


def external(path: str, place: Place, options: Fields | None = None) -> Value:
    if known := external_constant(path, place):
        return known
    return External(place, name=path.rpartition(".")[2], key=hash(path), path=path, options=options)


def global_of(m: Machine, module: Module, name: str) -> Value | None:
    """A global as a function sees it: as import left it, and as other functions change it."""
    if (module, name) not in m.once:
        initial = m.world.remember((module, name), lambda: _import_time(m, module, name), None)
        if initial is None:
            return None
        if isinstance(initial, _NEVER_REBOUND) or name not in module.writers:
            return initial
        if value := declared(m, f"{module.name}.{name}", initial.place):
            return value
        if m.phase is Phase.IMPORT:
            return initial
        m.once[module, name] = lasting.global_over_time(m, module, name, initial)
    if isinstance(m.once[module, name], Items) and is_message_list(m, m.once[module, name]):
        m.recorder.state_read.add(f"{GLOBAL}{name}")
    return m.narrow(m.rebound.get((module, name), m.once[module, name]))


def _import_time(outer: Machine, module: Module, name: str) -> Value | None:
    with outer.spawn(module, Phase.IMPORT) as m:
        return _bound_by_import(m, module, name)


def _bound_by_import(m: Machine, module: Module, name: str) -> Value | None:
    if name not in module.writers:
        file = m.world.ask(Index.home_of, module.file, name) if "*" in module.writers else None
        home = m.world.module(Path(file)) if file and file != module.file else None
        return global_of(m, home, name) if home else None
    statements = module.writers[name]

    def compute() -> Value:
        m.execute(statements)
        return resolved(m, m.frame.variables.get(name, UNSET))

    value = entries.at_import(m, compute, m.place(statements[0]))
    return None if value is UNSET else value


def resolved(m: Machine, value: Value) -> Value:
    """Imports are followed when a name is used, so that most modules are never parsed."""
    if isinstance(value, Imported) and value.name:
        return concealed(member_of_module(m, value.path, value.name, value.place), value.name)
    if isinstance(value, Choice) and Imported in map(type, leaves(value)):
        return map_leaves(value, lambda leaf: resolved(m, leaf))
    return value


def member_of_module(m: Machine, path: Path, name: str, place: Place) -> Value:
    inner = m.world.imports.beneath(path, name)
    module = m.world.module(path) if path.suffix else None
    imports_itself = inner is not None and (module is None or _only_imports(module, name))
    if module and not imports_itself and (value := global_of(m, module, name)):
        return value
    if module and not inner and "__getattr__" in module.functions:
        lazy = Closure(module.functions["__getattr__"], place)
        with m.inside(m.frame, Phase.IMPORT):  # It stands in for a global.
            return m.invoke(lazy, call_with(place, text_of(name, place)))
    return Imported(inner, place) if inner else _unbound(name, place, hash(path))


def _only_imports(module: Module, name: str) -> bool:
    """Whether a package binds a name just by importing its own submodule of that name."""
    return all(
        isinstance(node, ast.ImportFrom) and node.module in (None, module.name)
        for node in module.writers.get(name, ())
    )


def imported_module(m: Machine, name: str, level: int, place: Place) -> Value:
    path = m.world.imports.resolve(name, level, m.frame.module.path)
    return Imported(path, place) if path else external(name or "unknown", place)


def run_import(m: Machine, node: ast.Import | ast.ImportFrom) -> None:
    place = m.place(node)
    source = None
    if isinstance(node, ast.ImportFrom):
        source = imported_module(m, node.module or "", node.level, place)
    for alias in node.names:
        name = alias.asname or alias.name.partition(".")[0]
        if isinstance(source, Imported):
            value: Value = Imported(source.path, place, alias.name)
        elif isinstance(node, ast.ImportFrom):
            value = external(f"{node.module}.{alias.name}", place)
        else:
            value = imported_module(m, alias.name if alias.asname else name, 0, place)
        m.write(m.frame.variables, name, value)


def bind(m: Machine, name: str, value: Value) -> None:
    frame = m.frame
    if frame.function and name in frame.function.declared_global:
        while frame.outer and name not in frame.variables:
            frame = frame.outer
        if name not in frame.variables:
            global_of(m, frame.module, name)
            m.once.setdefault((frame.module, name), value)
            m.rebound.setdefault((frame.module, name), m.once[frame.module, name])
            m.write(m.rebound, (frame.module, name), value)
            return
    m.write(frame.variables, name, value)
