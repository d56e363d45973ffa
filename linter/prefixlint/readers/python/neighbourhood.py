"""For a few named files of a large project: the seeds whose requests those files have a part in.

They are all seeds of a whole run too, and are followed in the same way, so nothing is reported
that a whole run would not report.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from prefixlint.model.patterns import regex
from prefixlint.model.source import UnreadableError
from prefixlint.readers.python.callers import functions_mentioning, modules_using
from prefixlint.readers.python.code.definitions import MODULE_BODY, Class, Function
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.evaluation.world import World
from prefixlint.readers.python.outcomes import called_as
from prefixlint.readers.screening import Kind, kind_of

_MAX_HOPS = 3
_MAX_FILES = 30  # A name that more files mention is too common to say anything.
_MAX_LINES = 60  # A longer function without a prompt of its own is not taken to pass one on.
_MATERIAL_NAME = regex(r"prompt|template|instruction|system|tool|messages|cache", re.IGNORECASE)
_END_OF_SIGNATURE = regex(r"\) *(?:->(?P<returns>[^:]+))?:")
_TEXT_TYPE = regex(r"\W*(?:\w+\.)?(?:optional\W+)?(?:str|list|set|sequence|date)", re.IGNORECASE)
_LONG_STATEMENT = 300  # Characters.


class Name(NamedTuple):
    name: str
    home: Path
    owner: str = ""


def seeds_around(world: World, named: Iterable[Path]) -> list[Function]:
    near: dict[Function, None] = {}
    for path in named:
        if kind_of(path) is Kind.PYTHON and isinstance(module := world.index.module(path), Module):
            near.update(dict.fromkeys(_around_module(world, module)))
        elif kind_of(path) is not Kind.PYTHON:
            readers = list(_naming(world, path))
            onward = [name for function, word in readers for name in _passed_on_by(function, word)]
            near.update(
                dict.fromkeys([*(function for function, _ in readers), *_users(world, onward)])
            )
    seeds = [function for function in near if function.looks_hot]
    # A function that only hands a value on is found from the one that fills or sends a prompt.
    for function in near:
        if not function.looks_hot and _MATERIAL_NAME.search(function.text):
            words = _words(function.text)
            seeds += _hot_imports(world, function.module, words)
            seeds += _hot_in(function.module, words)
    return seeds


def _around_module(world: World, module: Module) -> Iterator[Function]:
    offered = [
        _name_of(function)
        for function in module.functions
        if function.looks_hot or _MATERIAL_NAME.search(function.name)
    ]
    offered += [
        Name(name, module.path)
        for name, statements in module.writers.items()
        if _holds_material(module, name, statements)
    ]
    yield from _users(world, offered)
    helpers = map(_name_of, filter(_gives_out_text, module.functions))
    yield from _users(world, [name for name in helpers if name not in offered], hops=1)
    # Others may send the same text or tools in another way.
    shared = [
        Name(imported, home)
        for home, imported, _ in _imports(world, module)
        if imported.isupper() and _MATERIAL_NAME.search(imported + home.stem)
    ]
    yield from _users(world, shared, hops=1)
    yield from _hot_imports(world, module, _words(module.source.text))


def _gives_out_text(function: Function) -> bool:
    """Whether its result may go straight into another file's prompt, whatever its name."""
    if function.name.startswith("_") or function.keeps_books or "return " not in function.text:
        return False
    # By the text, since a parse could report an error that a whole run does not.
    signature = _END_OF_SIGNATURE.search(function.text)
    return not signature or not signature["returns"] or bool(_TEXT_TYPE.match(signature["returns"]))


def _hot_imports(world: World, module: Module, words: set[str]) -> Iterator[Function]:
    """The imported functions that fill or send a prompt, of those that are among the words."""
    for source, imported, local in _imports(world, module):
        if local not in words or imported.isupper():
            continue
        home = _behind_package(world, source, imported)
        may_matter = _MATERIAL_NAME.search(imported + home.stem) or _may_send(world, home)
        if may_matter and isinstance(other := world.index.module(home), Module):
            has_members = not imported or imported[0].isupper()
            yield from _hot_in(other, words if has_members else {imported})


def _hot_in(module: Module, names: set[str]) -> Iterator[Function]:
    for function in module.functions:
        if function.name in names and function.looks_hot:
            yield function


def _behind_package(world: World, path: Path, name: str) -> Path:
    """The file that a package's `__init__.py` takes a name from."""
    if name and path.stem == "__init__" and isinstance(package := world.index.module(path), Module):
        return next((home for home, _, local in _imports(world, package) if local == name), path)
    return path


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _may_send(world: World, path: Path) -> bool:
    return any(
        world.index.mentions.includes(path, word)
        for word in ("completions", "responses", "litellm", "anthropic", "invoke")
    )


def _imports(world: World, module: Module) -> Iterator[tuple[Path, str, str]]:
    """Each import's file, its name there (none for the file itself), and its name here."""
    for node in {node: None for statements in module.writers.values() for node in statements}:
        if isinstance(node, ast.ImportFrom) and (
            home := world.index.resolve(node.module or "", node.level, module.path)
        ):
            for alias in node.names:
                inner = world.index.beneath(home, alias.name)
                yield inner or home, "" if inner else alias.name, alias.asname or alias.name


def _holds_material(module: Module, name: str, statements: list[ast.stmt]) -> bool:
    assignments = [
        node for node in statements if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign)
    ]
    source = module.source
    size = sum(
        source.offset((node.end_lineno or 0) + 1) - source.offset(node.lineno)
        for node in assignments
    )
    return bool(assignments) and (size >= _LONG_STATEMENT or bool(_MATERIAL_NAME.search(name)))


def _name_of(function: Function) -> Name:
    owner = function.owner.name if function.owner and function.name != "__init__" else ""
    return Name(called_as(function), function.module.path, owner)


def _passed_on_by(function: Function, word: str) -> list[Name]:
    """The names under which what a function or a module reads goes further."""
    module = function.module
    if function.name != MODULE_BODY:
        passes = function.looks_hot or function.line_count <= _MAX_LINES
        return [_name_of(function)] if passes else []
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


def _users(world: World, names: list[Name], hops: int = _MAX_HOPS) -> Iterator[Function]:
    seen = set(names)
    for _ in range(hops):
        further = []
        world.index.mentions.expect(len(names))
        for name in names:
            if len(world.index.mentions.of(name.name)) > _MAX_FILES:
                continue
            for module in modules_using(world.index, *name):
                users = list(functions_mentioning(module, name.name))
                for function in users:
                    yield function
                    further += _passed_on_by(function, name.name)
                for cls in _keepers(module, name.name, users):
                    yield from (method for method in cls.methods.values() if method.looks_hot)
                    further.append(Name(cls.name, module.path))
        names = [name for name in dict.fromkeys(further) if name not in seen]
        seen.update(names)


def _keepers(module: Module, name: str, users: list[Function]) -> Iterator[Class]:
    """The classes that may keep something for their methods: as an attribute, or from a base."""
    storing = {user.owner for user in users if user.owner and _stores(user, name)}
    for cls in module.classes:
        if cls in storing or name in cls.declared_with:
            yield cls


def _stores(method: Function, name: str) -> bool:
    assignment = rf"self\.\w+[^=\n]*=.*{re.escape(name)}"
    return method.name == "__init__" or bool(re.search(assignment, method.text))


def _naming(world: World, template: Path) -> Iterator[tuple[Function, str]]:
    """The code that names a template, or names one that includes it."""
    stems = [template.name.partition(".")[0]]
    siblings = [path for path in world.files.listing if path.suffix == template.suffix]
    for stem in stems:
        for path in siblings if template.suffix != ".toml" else ():
            with suppress(UnreadableError):  # It is reported if it is ever read as a template.
                included = re.search(
                    rf"(?:include|extends|import|from) +\S*{re.escape(stem)}".encode(),
                    world.files.data(path),
                )
                if included and (outer := path.name.partition(".")[0]) not in stems:
                    stems.append(outer)
        longest = max(re.findall(r"\w+", stem), key=len, default="")
        for path in world.index.mentions.of(longest):
            if stem.encode() in world.files.data(path) and isinstance(
                module := world.index.module(path), Module
            ):
                yield from (
                    (function, stem)
                    for function in (*module.functions, module.top)
                    if stem in function.text
                )
