"""Finds the functions that look as if they build or send a prompt. Most code is never followed."""

from __future__ import annotations

from pathlib import Path

from prefixlint.model.source import UnreadableError
from prefixlint.readers.python.callers import functions_mentioning
from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.code.signs import WORDS
from prefixlint.readers.python.evaluation.world import World
from prefixlint.readers.screening import Kind, is_relevant

_WORDS = tuple(word.encode() for word in WORDS)


def seeds_in(world: World, path: Path) -> list[Function] | UnreadableError:
    wrappers = world.hints.wrapper_names
    try:
        data = world.files.data(path)
    except UnreadableError as error:
        return error
    relevant = any(name.encode() in data for name in wrappers)
    if not relevant and not any(map(data.replace(b"\0", b"").lower().__contains__, _WORDS)):
        return []
    relevant = relevant or is_relevant(Kind.PYTHON, data)
    if not relevant and b".format(" not in data and b".render(" not in data:
        return []
    module = world.index.module(path)
    if isinstance(module, UnreadableError):
        return module if relevant else []
    hot = [function for function in (*module.functions, module.top) if function.looks_hot]
    wrapping = (each for name in wrappers for each in functions_mentioning(module, name))
    return list(dict.fromkeys([*hot, *wrapping]))
