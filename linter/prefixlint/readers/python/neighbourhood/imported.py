"""What a module takes from others that may fill or send a prompt, or be one."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from prefixlint.model.patterns import regex
from prefixlint.readers.python.code.definitions import Function, last_name
from prefixlint.readers.python.code.index import Index
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.neighbourhood.offered import MATERIAL_NAME
from prefixlint.readers.python.neighbourhood.users import Name

_PROMPTING_NAME = regex(r"prompt|llm|anthropic|openai|summar")
_SENDING_WORDS = ("completions", "responses", "litellm", "anthropic", "invoke", "system_prompt")


class _Import(NamedTuple):
    home: Path
    name: str  # Empty for the file itself.
    local: str


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def constants(index: Index, module: Module) -> list[Name]:
    return [
        Name(name, home)
        for home, name, _ in _imports(index, module)
        if name.isupper() and MATERIAL_NAME.search(name + home.stem)
    ]


def hot_imports(index: Index, module: Module, words: set[str]) -> Iterator[Function]:
    """The imported functions that fill or send a prompt, of those that are among the words."""
    for source, name, local in _imports(index, module):
        if local not in words or name.isupper():
            continue
        home = _behind_package(index, source, name)
        may_matter = MATERIAL_NAME.search(name + home.stem) or any(
            index.mentions.includes(home, word) for word in _SENDING_WORDS
        )
        if may_matter and isinstance(other := index.module(home), Module):
            has_members = not name or name[0].isupper()
            yield from hot_in(other, words if has_members else {name})


def hot_in(module: Module, names: set[str]) -> Iterator[Function]:
    for function in module.functions:
        if function.name in names and function.looks_hot:
            yield function


def hot_by_name(index: Index, module: Module) -> Iterator[Function]:
    """What it calls under the name of a prompt or a model, however it came by it."""
    called = set(re.findall(r"\w+(?=\()", module.source.text))
    names = sorted(name for name in called if _PROMPTING_NAME.search(name))
    index.mentions.expect(len(names))
    for name in names:
        for path in index.mentions.of(name):
            if f"def {name}(".encode() in index.files.data(path) and isinstance(
                other := index.module(path), Module
            ):
                yield from hot_in(other, {name})


def hot_inherited(index: Index, module: Module) -> Iterator[Function]:
    """The methods that its classes inherit, through any number of other files."""
    waiting = list(module.classes)
    for cls in waiting:
        bases = set(map(last_name, cls.node.bases))
        homes = [(cls.module.path, name) for name in sorted(bases)]
        for source, name, local in _imports(index, cls.module) if bases else ():
            if local in bases:
                homes.append((_behind_package(index, source, name), name))
        for home, name in homes:
            if isinstance(other := index.module(home), Module):
                waiting += [c for c in other.classes if c.name == name and c not in waiting]
        yield from (method for method in cls.methods.values() if method.looks_hot)


def _behind_package(index: Index, path: Path, name: str) -> Path:
    """The file that a package's `__init__.py` takes a name from."""
    if name and path.stem == "__init__" and isinstance(package := index.module(path), Module):
        return next((each.home for each in _imports(index, package) if each.local == name), path)
    return path


def _imports(index: Index, module: Module) -> Iterator[_Import]:
    for node in {node: None for statements in module.writers.values() for node in statements}:
        if isinstance(node, ast.ImportFrom) and (
            home := index.resolve(node.module or "", node.level, module.path)
        ):
            for alias in node.names:
                inner = index.beneath(home, alias.name)
                local = alias.asname or alias.name
                yield _Import(inner, "", local) if inner else _Import(home, alias.name, local)
