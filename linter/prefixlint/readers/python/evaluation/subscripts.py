"""Reads, writes and deletes items and slices."""

from __future__ import annotations

import ast
from functools import partial
from typing import TYPE_CHECKING, TypeGuard

from prefixlint.model.source import Place
from prefixlint.model.values import (
    Cause,
    Const,
    Fields,
    Items,
    Run,
    Text,
    Unknown,
    Value,
    string,
)
from prefixlint.readers.python.code.pruning import (
    counted_from_end,
    is_halved,
    replaces_its_list,
    takes_older_part,
)
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.decisions import test_of
from prefixlint.readers.python.evaluation.merging import leaves
from prefixlint.readers.python.evaluation.objects import (
    NONE,
    Definition,
    External,
    Handle,
    Instance,
    Splice,
    call_with,
)
from prefixlint.readers.python.evaluation.sizes import Size
from prefixlint.readers.python.evaluation.unknowns import derived, member_of, used_at, with_traits
from prefixlint.readers.python.library import clocks, lists, mappings, texts
from prefixlint.readers.python.sites import messages, windows

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


def load(m: Machine, node: ast.Subscript) -> Value:
    owner, place = m.evaluate(node.value), m.place(node)
    if isinstance(node.slice, ast.Slice):
        bounds = node.slice
        return m.each(owner, lambda each: _slice(m, each, bounds, place))
    key = m.evaluate(node.slice)
    return m.each(owner, lambda each: m.each(texts.spread(key), lambda k: entry(m, each, k, place)))


def entry(m: Machine, owner: Value, key: Value, place: Place) -> Value:
    contents = m.view(owner)
    if isinstance(contents, Definition) or (isinstance(contents, External) and _is_type(contents)):
        return contents  # A generic type, such as `Agent[Deps, str]`.
    if isinstance(contents, Handle | External | Instance):
        return m.call_method(owner, "__getitem__", call_with(place, key))
    if isinstance(key, Const) and isinstance(key.value, int) and not isinstance(contents, Fields):
        return item_at(m, owner, key.value, place)
    if isinstance(contents, Items):
        return lists.any_member(m, contents, key, place)
    return mappings.get(m, owner, key, None, place)


def _is_type(external: External) -> bool:
    return not external.path.endswith(")") and external.path != "os.environ"


def item_at(m: Machine, owner: Value, index: int, place: Place) -> Value:
    def pick(sequence: Value) -> Value:
        contents = m.view(sequence)
        if isinstance(contents, Unknown):
            return member_of(contents, index)
        if isinstance(contents, Items):
            return _walk_to(m, contents.items, index, place)
        known = string(contents)
        if known and -len(known) <= index < len(known):
            return texts.literal(known[index], place)
        return derived(m, [contents], place, modelled=True)

    return m.each(owner, pick)


def _walk_to(m: Machine, items: tuple[Value, ...], index: int, place: Place) -> Value:
    ordered = items if index >= 0 else items[::-1]
    for step, item in enumerate(ordered[: index + 1 if index >= 0 else -index]):
        if isinstance(item, Splice):
            at = step if index >= 0 else len(items) - 1 - step
            sides = (
                partial(_walk_to, m, flat, index, place) for flat in lists.both_ways(items, at)
            )
            return m.branch(test_of(item.condition), *sides)
        if isinstance(item, Run):
            return lists.sample_of(m, item, index)
    return items[index] if -len(items) <= index < len(items) else derived(m, items, place)


def _bound(m: Machine, node: ast.expr | None) -> Value:
    return m.narrow(m.evaluate(node)) if node else NONE


def _number(bound: Value) -> int | None:
    return bound.value if isinstance(bound, Const) and isinstance(bound.value, int) else None


def _slice(m: Machine, owner: Value, node: ast.Slice, place: Place) -> Value:
    lower, upper, step = (_bound(m, part) for part in (node.lower, node.upper, node.step))
    contents = m.view(owner)
    if _number(step) == -1 and node.lower is node.upper is None and isinstance(contents, Items):
        return m.new_list(contents.items[::-1], place)
    to_the_end = node.upper is None or (_number(upper) or 0) < 0
    edit = histories.window(m, _kept(m, node.lower, lower), place) if to_the_end else None
    function = m.frame.function
    body = function and function.node
    if edit and body and (takes_older_part(body, node) or is_halved(body, node.lower)):
        edit = None
    start, stop = _number(lower), _number(upper)
    start_known = node.lower is None or start is not None
    stop_known = node.upper is None or stop is not None
    if start_known and stop_known and not node.step:
        part = part_between(m, owner, start, stop, place)
    elif isinstance(contents, Items):
        part = m.new_list([lists.some_of(m, contents.items, place)], place)
    else:
        whole = contents if isinstance(contents, Unknown) else derived(m, [contents], place)
        part = with_traits(whole, length=0, cut=node.lower is None)
    if node.lower or node.upper:
        part = histories.changed(m, part, lambda source: with_traits(source, partial=True))
    if node.lower is None and (_is_negated(node.upper) or (stop or 0) < 0):
        return histories.changed(m, part, lambda source: with_traits(source, position=True))
    if start and start > 0 and node.upper is None and (not body or replaces_its_list(body, node)):
        edit = histories.dropping(m, start, place)
    return histories.edited(m, part, edit)


def _is_negated(node: ast.expr | None) -> TypeGuard[ast.UnaryOp]:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)


def _is_counter(value: Value) -> TypeGuard[Unknown]:
    return isinstance(value, Unknown) and value.cause is Cause.COUNTER


def _kept(m: Machine, node: ast.expr | None, lower: Value) -> Value | None:
    """How many of the last members a lower bound keeps, if it counts from the end."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and _is_negated(node.left):
        product = ast.copy_location(ast.BinOp(node.left.operand, node.op, node.right), node)
        node = ast.UnaryOp(ast.USub(), product)  # `-pairs * 2` negates only `pairs`.
    if _is_negated(node):
        count = m.evaluate(node.operand)
        return None if _is_counter(count) else count
    if (number := _number(lower)) is not None:
        return Const(-number, lower.place) if number < 0 else None
    if _is_counter(lower) and m.sizes.get(lower.key) == Size(lower.key):
        return None  # A plain length leaves out a head, and counts nothing from the end.
    from_length = _is_counter(lower) and lower.traits.position
    function = m.frame.function
    if not from_length and function and (size := counted_from_end(function.node, node)):
        count = m.evaluate(size) if isinstance(size, ast.Name | ast.Attribute) else NONE
        return None if count is NONE or _is_counter(count) else count
    if from_length and isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        count = m.evaluate(node.right)
        return lower if _is_counter(count) else count
    return lower if from_length else None


def part_between(
    m: Machine, owner: Value, start: int | None, stop: int | None, place: Place
) -> Value:
    def cut(sequence: Value) -> Value:
        contents = m.view(sequence)
        if isinstance(contents, Text):
            return texts.sliced(m, contents, start, stop, place)
        if isinstance(contents, Items):
            items = lists.between(m, contents.items, start, stop, place)
            return m.own(type(contents)(items, place))
        if isinstance(contents, Unknown):
            return clocks.cut(contents, start, stop)
        return derived(m, [contents], place)

    return m.each(owner, cut)


def store(m: Machine, target: ast.Subscript, value: Value) -> None:
    owner, place = m.evaluate(target.value), m.place(target.slice)
    if isinstance(target.slice, ast.Slice):
        bounds = target.slice

        def put_all(each: Value) -> Value:
            return _replace_slice(m, each, bounds, lists.members(m, value, place), m.place(target))

        m.each(owner, put_all)
        return
    key = m.evaluate(target.slice)
    value = used_at(value, m.place(target))
    if string(key) == "content" and (turns := _opened_by(m, owner, target.value)):
        opening = m.own(messages.message("system", value, place))
        lists.replace_item(m, turns, 0, opening)
        return

    def put(each: Value) -> Value:
        contents = m.view(each)
        if windows.has_window(m, value):
            windows.note_stored(m, m.each(key, lambda k: entry(m, each, k, place)), value)
        indexed = _number(key) is not None and isinstance(contents, Unknown)
        if isinstance(contents, Items) or indexed:
            lists.replace_item(m, each, _number(key), value)
        elif isinstance(contents, Fields | Unknown):
            m.each(key, lambda k: mappings.store(m, each, k, value, place))
        return NONE

    m.each(owner, put)


def _opened_by(m: Machine, turn: Value, node: ast.expr) -> Value | None:
    """The history whose unseen first turn this is. Only system text is written there anew."""
    is_unseen = any(isinstance(m.view(each), Unknown) for each in leaves(turn))
    match node:
        case ast.Subscript(owner, ast.Constant(0)) if is_unseen:
            options = (each for each in leaves(m.evaluate(owner)) if _starts_unseen(m, each))
            return next(options, None)
    return None


def _starts_unseen(m: Machine, turns: Value) -> bool:
    return any(map(histories.is_list_of_turns, lists.contents_of(m, turns)[:1]))


def delete(m: Machine, target: ast.Subscript) -> None:
    owner, place, bounds = m.evaluate(target.value), m.place(target), target.slice
    if isinstance(bounds, ast.Slice):
        m.each(owner, lambda each: _replace_slice(m, each, bounds, (), place))
    else:
        m.call_method(owner, "pop", call_with(place, m.evaluate(bounds)))


def _replace_slice(
    m: Machine, owner: Value, node: ast.Slice, new: tuple[Value, ...], place: Place
) -> Value:
    items = lists.members(m, owner, place)
    lower, upper = _bound(m, node.lower), _bound(m, node.upper)
    start, stop = _number(lower) or 0, _number(upper)
    head = lists.between(m, items, None, start, place) if start else ()
    tail: tuple[Value, ...] = ()
    if node.upper is not None:
        tail = lists.between(m, items, start if stop is None else stop, None, place)
    kept = _kept(m, node.upper, upper)
    if new:
        edit = None
    elif kept or stop is None:
        edit = histories.window(m, kept, place)
    else:
        edit = histories.dropping(m, stop - start, place)
    edit = edit and edit._replace(spares_head=start > 0)
    rest = histories.edited(m, Items(tail, place), edit)
    left = (*head, *new, *lists.members(m, rest, place))
    windows.note_cut(m, owner, Items(left, place))
    lists.set_items(m, owner, left)
    return NONE
