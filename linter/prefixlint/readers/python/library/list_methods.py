"""The methods of lists, deques and sets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import Const, Items, Run, Value, string
from prefixlint.readers.python.evaluation import histories, subscripts
from prefixlint.readers.python.evaluation.objects import NONE, Call, SetItems, is_open
from prefixlint.readers.python.evaluation.unknowns import derived
from prefixlint.readers.python.library import lists, ordering
from prefixlint.readers.python.sites import windows

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


def call(m: Machine, owner: Value, name: str, call: Call) -> Value | None:
    place, first = call.place, call.argument(0)
    items = lists.contents_of(m, owner)
    if isinstance(m.view(owner), SetItems):
        return _set_method(m, owner, items, name, call)
    match name:
        case "append" if first:
            lists.set_items(m, owner, (*items, first))
        case "extend" if first:
            lists.set_items(m, owner, (*items, *lists.members(m, first, call.first_place or place)))
        case "appendleft" if first:
            lists.set_items(m, owner, (first, *items))
        case "insert" if len(call.args) == 2:
            _insert(m, owner, items, call)
        case "pop" | "popleft":
            return _pop(m, owner, items, 0 if name == "popleft" else _index(first, -1), call)
        case "remove" if first:
            _remove(m, owner, items, first, call)
        case "clear":
            lists.set_items(m, owner, ())
        case "reverse":
            lists.set_items(m, owner, items[::-1])
        case "sort":
            lists.set_items(m, owner, ordering.in_order(m, owner, call))
        case "copy":
            return m.new_list(items, place)
        case "index" | "count":
            return derived(m, [owner, *call.args], place)
        case _:
            return None
    return NONE


def _index(value: Value | None, default: int) -> int | None:
    if value is None:
        return default
    return value.value if isinstance(value, Const) and isinstance(value.value, int) else None


def _insert(m: Machine, owner: Value, items: tuple[Value, ...], call: Call) -> None:
    index = _index(m.narrow(call.args[0]), 0)
    if index is None:
        m.recorder.lose(owner)
        return
    open_at = [i for i, item in enumerate(items) if is_open(item)]
    if index < 0 and open_at and len(items) + index <= open_at[-1]:
        index = open_at[-1] + 1  # Near the end of a run is, for the cache, after it.
    elif index > 0 and open_at:
        index = min(index, open_at[0])
    lists.set_items(m, owner, (*items[:index], call.args[1], *items[index:]))


def _pop(
    m: Machine, owner: Value, items: tuple[Value, ...], index: int | None, call: Call
) -> Value:
    if index is None or not items:
        return lists.one_of(m, items, call.place)
    taken = subscripts.item_at(m, owner, index, call.place)
    passed = items[: index + 1] if index >= 0 else items[index:]
    spelled_out = not any(map(is_open, passed))
    if spelled_out and -len(items) <= index < len(items):
        remaining = list(items)
        del remaining[index]
        items = tuple(remaining)
    edit = histories.dropping(m, 1, call.place) if index >= 0 else None
    edit = edit and edit._replace(spares_head=index > 0)
    left = histories.edited(m, Items(items, call.place), edit)
    windows.note_cut(m, owner, left)
    lists.set_items(m, owner, lists.contents_of(m, left))
    return taken


def _remove(
    m: Machine, owner: Value, items: tuple[Value, ...], unwanted: Value, call: Call
) -> None:
    keys = [lists.key_of(item) for item in items]
    if lists.key_of(unwanted) in keys:
        index = keys.index(lists.key_of(unwanted))
        lists.set_items(m, owner, (*items[:index], *items[index + 1 :]))
    elif not any(map(histories.is_history, items)):
        lists.set_items(m, owner, (lists.some_of(m, items, call.place),))


def _set_method(
    m: Machine, owner: Value, items: tuple[Value, ...], name: str, call: Call
) -> Value | None:
    place = call.place
    others = call.args
    if name not in ("add", "discard", "remove"):
        others = lists.distinct(each for arg in call.args for each in lists.members(m, arg, place))
    if name in ("add", "update", "union"):
        result = lists.distinct((*items, *others))
    elif name in ("discard", "remove", "difference", "difference_update", "intersection"):
        result = _subset(m, items, others, name == "intersection", place)
    elif name == "copy":
        result = items
    else:
        return derived(m, [owner, *call.args], place)
    if name in ("union", "difference", "intersection", "copy"):
        return lists.new_set(m, result, place)
    lists.set_items(m, owner, result)
    return NONE


def _subset(
    m: Machine, items: tuple[Value, ...], others: tuple[Value, ...], common: bool, place: Place
) -> tuple[Value, ...]:
    """The items that are among the others or, if not `common`, those that are not."""
    if all(isinstance(each, Const) or string(each) is not None for each in (*items, *others)):
        named = set(map(lists.key_of, others))
        return tuple(each for each in items if (lists.key_of(each) in named) == common)
    source = derived(m, [*items, *others], place, modelled=True)
    return (Run(source, lists.some_of(m, items, place).items, place),)
