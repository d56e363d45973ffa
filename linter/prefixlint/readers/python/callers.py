"""Finds, by name, the functions that may call a function or use a global."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from prefixlint.model.patterns import regex
from prefixlint.readers.python.code.definitions import MODULE_BODY, Function
from prefixlint.readers.python.code.index import Index
from prefixlint.readers.python.code.modules import Module

_RENAMING = regex(r" as +(\w+)")
_PARTIAL = regex(r"\n(\w+) = (?:functools\.)?partial\(\s*(?:\w+\.)*\Z")
_LONGEST_PARTIAL = 160  # Characters, up to the name of the function.
_WORD_PART = regex(r"\w")
_INTRODUCTIONS = ("def ", "class ", "import ")
_BINDING = regex(r"\s*(?:=(?!=)|: \w)")
_DISTINCTIVE = 3  # A name that no more files than this mention is taken to mean one thing.


def users_of(index: Index, name: str, home: Path, owner: str = "") -> Iterator[Function]:
    for module in modules_using(index, name, home, owner):
        yield from functions_mentioning(module, name)


def modules_using(index: Index, name: str, home: Path, owner: str = "") -> Iterator[Module]:
    """The name's own file comes first. Tests do not count: their arguments are samples."""
    paths = [path for path in index.mentions.of(name) if path == home or not index.is_test(path)]
    paths = _nearest_to(index, owner or name, home, paths)
    if owner:
        paths = _without_namesakes(index, name, home, owner, paths)
    module_name = home.parent.name if home.stem == "__init__" else home.stem
    hints = [module_name, owner or home.parent.name]
    if len(paths) > _DISTINCTIVE:
        paths = [
            path
            for path in paths
            if path == home or any(index.mentions.includes(path, hint) for hint in hints)
        ]
    for path in sorted(paths, key=lambda path: path != home):
        module = index.module(path)
        if isinstance(module, Module):
            yield module


def is_left_over(index: Index, function: Function) -> bool:
    """Whether the project imports a function's module, and yet never names the function."""
    home = function.module.path
    if function.name == MODULE_BODY or function.owner or function.decorators:
        return False
    named_again = function.module.source.text.count(function.name) > 1
    if named_again or index.mentions.of(function.name) != [home]:
        return False
    importing = re.compile(rb"\bfrom (?:[\w.]*\.)?%b import " % re.escape(home.stem.encode()))
    return any(
        path != home and importing.search(index.files.data(path))
        for path in index.mentions.of(home.stem)
    )


def _nearest_to(index: Index, name: str, home: Path, paths: list[Path]) -> list[Path]:
    """Services in one repository often have the same files. Each uses the copy beside it."""
    same_named = (path for path in paths if path.name == home.name and path != home)
    copies = [path for path in same_named if _defines(index, path, name)]
    elsewhere = {folder for copy in copies for folder in copy.parents} - {*home.parents}
    return [path for path in paths if elsewhere.isdisjoint(path.parents)] if elsewhere else paths


def _without_namesakes(
    index: Index, method: str, home: Path, owner: str, paths: list[Path]
) -> list[Path]:
    """Many classes may have a method of one name. Code with one of its own at hand uses that."""
    near = {
        path
        for path in _nearest_to(index, method, home, paths)
        if not (method.startswith("_") and _defines(index, path, method))
    }
    return [path for path in paths if path in near or index.mentions.includes(path, owner)]


def _defines(index: Index, path: Path, name: str) -> bool:
    definition = rb"\b(?:def|class) %b\b" % re.escape(name.encode())
    return bool(re.search(definition, index.files.data(path)))


def functions_mentioning(module: Module, name: str) -> Iterator[Function]:
    text = module.source.text
    names = {name}
    for at in module.occurrences(name):
        if renamed := _RENAMING.match(text, at + len(name)):
            names.add(renamed[1])
        if wrapped := _PARTIAL.search(text, max(0, at - _LONGEST_PARTIAL), at):
            names.add(wrapped[1])
    for function in module.functions_at(at for each in names for at in module.occurrences(each)):
        if _uses(function, name, names):
            yield function
    if any(not names.isdisjoint(step.calls | step.reads) for step in module.top.steps):
        yield module.top


def _uses(function: Function, name: str, names: set[str]) -> bool:
    """By the text, since most of those that mention a name are never followed."""
    if any(not _WORD_PART.match(after) for after in function.text.split(f".{name}")[1:]):
        return True
    code = function.code
    for each in names:
        for before, after in pairwise(code.split(each)):
            is_whole = not _WORD_PART.match(before[-1:]) and not _WORD_PART.match(after)
            if is_whole and not before.endswith(_INTRODUCTIONS) and not _BINDING.match(after):
                return True
    return False
