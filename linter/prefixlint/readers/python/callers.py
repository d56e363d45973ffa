"""Finds, by name, the functions that may call a function or use a global."""

import re
from collections.abc import Iterator
from pathlib import Path

from prefixlint.readers.python.code.index import Index
from prefixlint.readers.python.code.modules import Function, Module

_DISTINCTIVE = 3  # A name that no more files than this mention is taken to mean one thing.


def users_of(index: Index, name: str, home: Path, owner: str = "") -> Iterator[Function]:
    """Those in the name's own file come first. Tests do not count: their arguments are samples."""
    paths = [path for path in index.mentioning(name) if path == home or not index.is_test(path)]
    hints = [owner, home.parent.name if home.stem == "__init__" else home.stem]
    hints += [] if owner else [home.parent.name]
    if len(paths) > _DISTINCTIVE:
        paths = [
            path
            for path in paths
            if path == home or any(index.mentions(path, hint) for hint in hints if hint)
        ]
    for path in sorted(paths, key=lambda path: path != home):
        module = index.module(path)
        if isinstance(module, Module):
            yield from functions_mentioning(module, name, member=bool(owner))


def functions_mentioning(module: Module, name: str, member: bool = False) -> Iterator[Function]:
    spelled = re.escape(name)
    aliases = [] if member else re.findall(rf"{spelled} as (\w+)", module.source.text)
    if "partial(" in module.source.text:
        bound = rf"(?m)^(\w+) = (?:functools\.)?partial\(\s*(?:\w+\.)*{spelled}\b"
        aliases += re.findall(bound, module.source.text)
    names = {name, f"self.{name}", *aliases}
    for function in module.functions:
        text = function.text
        if any(each in text for each in names) and _uses(function, names, f".{name}"):
            yield function
    if _uses(module.top, names, None):
        yield module.top


def _uses(function: Function, names: set[str], attribute: str | None) -> bool:
    steps = function.steps
    if any(not names.isdisjoint(step.calls) or not names.isdisjoint(step.reads) for step in steps):
        return True
    return (
        attribute is not None and re.search(rf"{re.escape(attribute)}\b", function.text) is not None
    )
