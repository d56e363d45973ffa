"""The standard library's containers and iterators, and its ways to copy them."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from prefixlint.model.values import (
    Cause,
    Choice,
    Const,
    Fields,
    Items,
    Run,
    Unknown,
    Value,
)
from prefixlint.readers.python.evaluation import classes
from prefixlint.readers.python.evaluation.histories import SMALLEST_WINDOW
from prefixlint.readers.python.evaluation.objects import (
    NONE,
    Call,
    Handle,
    Instance,
    Window,
    call_with,
)
from prefixlint.readers.python.evaluation.unknowns import altered, born, opaque
from prefixlint.readers.python.library import (
    lists,
    mappings,
)
from prefixlint.readers.python.library.builtins import Function
from prefixlint.readers.python.library.constants import as_data

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_MAX_COPY_DEPTH = 12


def _copied(m: Machine, value: Value, depth: int) -> Value:
    contents = m.view(value)
    if depth < 0 or isinstance(value, Instance):
        return value
    m.spend()
    if isinstance(contents, Choice):
        then, otherwise = (_copied(m, side, depth) for side in (contents.then, contents.otherwise))
        return replace(contents, then=then, otherwise=otherwise)
    if isinstance(contents, Run):
        return replace(contents, items=tuple(_copied(m, item, depth) for item in contents.items))
    if isinstance(contents, Items):
        items = tuple(_copied(m, item, depth - 1) for item in contents.items)
        return m.own(replace(contents, items=items))
    if isinstance(contents, Fields):
        # What a turn says is the same words in the copy.
        entries = {
            key: entry if isinstance(entry, Unknown) else _copied(m, entry, depth - 1)
            for key, entry in contents.entries.items()
        }
        return m.own(replace(contents, entries=entries))
    if isinstance(contents, Unknown):
        return altered(contents, key=hash((contents.key, "copy")))
    return value


def _replaced(m: Machine, call: Call) -> Value:
    def change(original: Value) -> Value:
        if isinstance(original, Instance):
            return classes.with_changes(m, original, call.keywords)
        return mappings.merged(m, [original, call.keywords], call.place)

    return m.each(call.argument(0) or NONE, change)


def _deque(m: Machine, call: Call) -> Value:
    limit = call.argument(1, "maxlen")
    size = as_data(m, limit) if limit else None
    kind = Items if size is None or (type(size) is int and size < SMALLEST_WINDOW) else Window
    return m.own(kind(lists.members(m, call.argument(0) or NONE, call.place), call.place))


def _defaultdict(m: Machine, call: Call) -> Value:
    shown = (m.invoke(call.args[0], call_with(call.place)),) if call.args else ()
    return m.own(Fields({}, {}, call.place, Run(opaque(m, call.place), shown, call.place)))


def _tally(m: Machine, call: Call) -> Value | None:
    if call.values:
        return None
    zero = Const(0, call.place)
    return m.own(Fields({}, {}, call.place, Run(opaque(m, call.place), (zero,), call.place)))


def _fromkeys(m: Machine, call: Call) -> Value:
    return m.new_list(lists.members(m, call.argument(0) or NONE, call.place), call.place)


def _count(m: Machine, call: Call) -> Value:
    def act(m: Machine, _: Handle, name: str, use: Call) -> Value | None:
        return born(m, use.place, Cause.COUNTER) if name == "__next__" else None

    return Handle("count", {}, call.place, act)


def _chain(m: Machine, call: Call) -> Value:
    members = [each for arg in call.args for each in lists.members(m, arg, call.place)]
    return m.new_list(members, call.place)


FUNCTIONS: dict[str, Function] = {
    "copy.copy": lambda m, call: _copied(m, call.argument(0) or NONE, 0),
    "copy.deepcopy": lambda m, call: _copied(m, call.argument(0) or NONE, _MAX_COPY_DEPTH),
    "copy.replace": _replaced,
    "dataclasses.replace": _replaced,
    "dataclasses.asdict": mappings.from_arguments,
    "types.SimpleNamespace": mappings.from_arguments,
    "collections.OrderedDict": mappings.from_arguments,
    "collections.deque": _deque,
    "collections.defaultdict": _defaultdict,
    "collections.Counter": _tally,
    "builtins.dict.fromkeys": _fromkeys,
    "itertools.count": _count,
    "itertools.chain": _chain,
}
