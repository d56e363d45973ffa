"""Follows names outwards: to the functions that use them, and to the users of those."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from prefixlint.readers.python.callers import functions_mentioning, modules_using
from prefixlint.readers.python.code.definitions import MODULE_BODY, Class, Function, last_name
from prefixlint.readers.python.code.index import Index
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.outcomes import called_as

_MAX_HOPS = 3
_MAX_FILES = 30  # A name that more files mention is too common to say anything.
_MAX_LINES = 60  # A longer function without a prompt of its own is not taken to pass one on.


class Name(NamedTuple):
    name: str
    home: Path
    owner: str = ""


def name_of(function: Function) -> Name:
    owner = function.owner.name if function.owner and function.name != "__init__" else ""
    return Name(called_as(function), function.module.path, owner)


def users(
    index: Index, names: list[Name], hops: int = _MAX_HOPS, however_many: bool = False
) -> Iterator[Function]:
    seen = set(names)
    for _ in range(hops):
        further = []
        index.mentions.expect(len(names))
        for name in names:
            if not however_many and len(index.mentions.of(name.name)) > _MAX_FILES:
                continue
            for module in modules_using(index, *name):
                found = list(functions_mentioning(module, name.name))
                for function in found:
                    yield function
                    further += passed_on_by(function, name.name)
                for cls in _keepers(module, name.name, found):
                    yield from (method for method in cls.methods.values() if method.looks_hot)
                    further.append(Name(cls.name, module.path))
        names = [name for name in dict.fromkeys(further) if name not in seen]
        seen.update(names)


def heirs(index: Index, bases: list[Name]) -> Iterator[Function]:
    """The methods of the classes that derive from these."""
    waiting = list(bases)
    for base in waiting:
        deriving = re.compile(rb"class \w+\([^:]*\b%b\b" % re.escape(base.name.encode()))
        for path in index.mentions.of(base.name):
            if deriving.search(index.files.data(path)) and isinstance(
                module := index.module(path), Module
            ):
                for cls in module.classes:
                    if (
                        base.name in map(last_name, cls.node.bases)
                        and (heir := Name(cls.name, path)) not in waiting
                    ):
                        waiting.append(heir)
                        yield from (method for method in cls.methods.values() if method.looks_hot)


def passed_on_by(function: Function, word: str) -> list[Name]:
    """The names under which what a function or a module reads goes further."""
    module = function.module
    if function.name != MODULE_BODY:
        passes = function.line_count <= _MAX_LINES or function.looks_hot
        return [name_of(function)] if passes else []
    found = []
    for name, statements in module.writers.items():
        lines = (
            range(node.lineno, (node.end_lineno or 0) + 1)
            for node in statements
            if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ImportFrom)
        )
        if any(word in module.source.line(line) for each in lines for line in each):
            found.append(Name(name, module.path))
    return found


def _keepers(module: Module, name: str, using: list[Function]) -> Iterator[Class]:
    """The classes that may keep something for their methods: as an attribute, or from a base."""
    storing = {function.owner for function in using if function.owner and _stores(function, name)}
    for cls in module.classes:
        if cls in storing or name in cls.declared_with:
            yield cls


def _stores(method: Function, name: str) -> bool:
    assignment = rf"self\.\w+[^=\n]*=.*{re.escape(name)}"
    return method.name == "__init__" or bool(re.search(assignment, method.text))
