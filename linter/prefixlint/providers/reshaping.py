"""Moves a body's fields to their usual keys. In code, any of them may be one of two values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from prefixlint.model.source import Place
from prefixlint.model.terms import KeyPath
from prefixlint.model.values import Choice, Const, Fields, Run, Unknown, Value


def hoisted(body: Fields, paths: Mapping[str, Sequence[KeyPath]]) -> Fields:
    """Each key gets the value at the first of its paths that has one."""
    moved = {path[0] for alternatives in paths.values() for path in alternatives}
    entries = {key: value for key, value in body.entries.items() if key not in moved}
    keys = {key: place for key, place in body.keys.items() if key not in moved}
    result = Fields(entries, keys, body.place, body.rest)
    for key, alternatives in paths.items():
        for path in alternatives:
            if found := _at(body, path, body.place, result):
                entries[key], result.keys[key] = found
                break
    return result


def _at(value: Value, path: KeyPath, key: Place, body: Fields) -> tuple[Value, Place] | None:
    """A holder that is out of sight leaves the body open."""
    if not path:
        return None if isinstance(value, Const) and value.value is None else (value, key)
    if isinstance(value, Choice):
        then, otherwise = (_at(side, path, key, body) for side in (value.then, value.otherwise))
        if (either := then or otherwise) is None or then == otherwise:
            return either
        absent = Const(None, value.place), key
        sides = (then or absent)[0], (otherwise or absent)[0]
        return Choice(value.condition, *sides, value.place), either[1]
    if isinstance(value, Unknown):
        body.rest = body.rest or Run(value, (), value.place)
    if not isinstance(value, Fields):
        return None
    if (entry := value.entries.get(path[0])) is None:
        body.rest = body.rest or value.rest
        return None
    return _at(entry, path[1:], value.keys.get(path[0], entry.place), body)


def changed(body: Fields, key: str, change: Callable[[Value], Value]) -> Fields:
    if (value := body.get(key)) is None:
        return body
    return replace(body, entries={**body.entries, key: _each(value, change)})


def _each(value: Value, change: Callable[[Value], Value]) -> Value:
    if not isinstance(value, Choice):
        return change(value)
    return replace(value, then=_each(value.then, change), otherwise=_each(value.otherwise, change))


def with_schema(tool: Value, schema: Value | None, *former_keys: str) -> Value:
    """A tool's definition with its schema under `parameters`."""
    if not isinstance(tool, Fields) or schema is None:
        return tool
    kept = {key: value for key, value in tool.entries.items() if key not in former_keys}
    return replace(tool, entries={**kept, "parameters": schema})
