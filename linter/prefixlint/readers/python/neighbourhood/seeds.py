"""For a few named files of a large project: the seeds whose requests those files have a part in.

They are all seeds of a whole run too, and are followed in the same way, so nothing is reported
that a whole run would not report.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.evaluation.world import World
from prefixlint.readers.python.neighbourhood import imported, offered
from prefixlint.readers.python.neighbourhood.templates import code_naming
from prefixlint.readers.python.neighbourhood.users import heirs, passed_on_by, users
from prefixlint.readers.python.outcomes import Entry, outcome_of
from prefixlint.readers.screening import Kind, kind_of


def seeds_around(world: World, named: Iterable[Path]) -> list[Function]:
    near: dict[Function, None] = {}
    for path in named:
        if kind_of(path) is not Kind.PYTHON:
            near.update(dict.fromkeys(_around_template(world, path)))
        elif isinstance(module := world.index.module(path), Module):
            near.update(dict.fromkeys(_around_module(world, module)))
    seeds = [function for function in near if function.looks_hot]
    # A function that only hands a value on is found from the one that fills or sends a prompt.
    for function in near:
        if offered.MATERIAL_NAME.search(function.text) and not _shows_request(world, function):
            words = imported.words_in(function.text)
            seeds += imported.hot_imports(world.index, function.module, words)
            seeds += imported.hot_in(function.module, words)
    return seeds


def _shows_request(world: World, function: Function) -> bool:
    return function.looks_hot and bool(outcome_of(world, Entry(function)).sendings)


def _around_template(world: World, template: Path) -> Iterator[Function]:
    readers = list(code_naming(world, template))
    yield from (function for function, _ in readers)
    onward = [name for function, word in readers for name in passed_on_by(function, word)]
    yield from users(world.index, onward)


def _around_module(world: World, module: Module) -> Iterator[Function]:
    index = world.index
    material = offered.material(module)
    yield from users(index, material)
    yield from users(index, offered.wrappers(index, module), hops=1, however_many=True)
    helpers = [name for name in offered.helpers(module) if name not in material]
    yield from users(index, helpers, hops=1)
    # Others may send the same text or tools in another way.
    yield from users(index, imported.constants(index, module), hops=1)
    yield from imported.hot_imports(index, module, imported.words_in(module.source.text))
    yield from imported.hot_inherited(index, module)
    yield from imported.hot_by_name(index, module)
    yield from heirs(index, offered.bases(module))
