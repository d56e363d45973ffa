"""The built-in functions that go through a collection."""

from __future__ import annotations

from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from prefixlint.model.values import (
    Cause,
    Choice,
    Const,
    Items,
    Run,
    Unknown,
    Value,
)
from prefixlint.readers.python.evaluation import (
    conditions,
    histories,
    loops,
    subscripts,
)
from prefixlint.readers.python.evaluation.merging import either, flattened
from prefixlint.readers.python.evaluation.objects import (
    NONE,
    Call,
    External,
    Handle,
    Numbers,
    Splice,
    TupleItems,
    call_with,
    is_open,
)
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    derived,
    member_of,
    with_traits,
)
from prefixlint.readers.python.library import lists, ordering
from prefixlint.readers.python.library.constants import as_data

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function

_MAX_UNROLLED_RANGE = 8


def _given(m: Machine, call: Call) -> tuple[Value, ...]:
    return lists.members(m, call.args[0], call.first_place or call.place) if call.args else ()


def _tuple(m: Machine, items: tuple[Value, ...], call: Call) -> Value:
    """A choice of whole tuples can be compared, as a version is."""
    if len(items) == 1 and isinstance(items[0], Splice):
        then, otherwise = (_tuple(m, side, call) for side in lists.both_ways(items, 0))
        return either(items[0].condition, then, otherwise)
    return m.own(TupleItems(items, call.place))


def _range(m: Machine, call: Call) -> Value:
    place, bounds = call.place, [as_data(m, arg) for arg in call.args]
    small = all(type(bound) is int and abs(bound) <= _MAX_UNROLLED_RANGE for bound in bounds)
    if small and len(bounds) in (1, 2):
        return m.own(Numbers(tuple(Const(number, place) for number in range(*bounds)), place))
    source = altered(derived(m, call.args, place, modelled=True), cause=Cause.COUNTER)
    shown: tuple[Value, ...] = ()
    if any(isinstance(arg, Unknown) and arg.traits.position for arg in call.args):
        shown = (with_traits(altered(member_of(source), cause=Cause.OPAQUE), position=True),)
    return m.new_list([Run(source, shown, place)], place)


def _enumerate(m: Machine, call: Call) -> Value:
    start = as_data(m, call.argument(1, "start") or Const(0, call.place))

    def numbered(items: tuple[Value, ...], known: bool) -> tuple[Value, ...]:
        made: list[Value] = []
        for index, item in enumerate(items):
            known = known and not is_open(item)
            if isinstance(item, Splice):
                then, otherwise = (
                    Items(numbered(lists.members(m, side, call.place), False), call.place)
                    for side in (item.then, item.otherwise)
                )
                made.append(Splice(item.condition, then, otherwise, call.place))
            elif isinstance(item, Run):
                shown = numbered(item.items or (member_of(item.source),), False)
                made.append(Run(item.source, shown, item.place, item.exact))
            elif known:
                made.append(TupleItems((Const(start + index, call.place), item), call.place))
            else:
                number = altered(counter, key=hash((counter.key, index)))
                made.append(TupleItems((number, item), call.place))
        return tuple(made)

    items = _given(m, call)
    counter = with_traits(
        derived(m, [], call.place, modelled=True),
        position=any(map(histories.is_list_of_turns, flattened(items))),
    )
    return m.new_list(numbered(items, type(start) is int), call.place)


def _zip(m: Machine, call: Call) -> Value:
    place = call.place
    columns = [lists.members(m, arg, place) for arg in call.args]
    if not any(map(is_open, chain(*columns))):
        return m.new_list([TupleItems(row, place) for row in zip(*columns, strict=False)], place)
    runs = [lists.some_of(m, column, place) for column in columns]
    row = TupleItems(tuple(lists.sample_of(m, run, 0) for run in runs), place)
    return m.new_list([Run(lists.some_of(m, runs, place).source, (row,), place)], place)


def _mapped(keep: bool, m: Machine, call: Call) -> Value | None:
    if len(call.args) != 2:
        return None
    function, place = call.args[0], call.place
    made = m.new_list((), place)

    def take(item: Value) -> None:
        result = item if isinstance(function, Const) else m.invoke(function, call_with(place, item))
        wanted = conditions.truth(m, result, place) if keep else conditions.verdict(True)
        m.branch(
            wanted,
            lambda: m.call_method(made, "append", call_with(place, item if keep else result)),
            lambda: NONE,
        )

    loops.iterate(m, call.args[1], place, take)
    return made


def _any(wanted: bool, m: Machine, call: Call) -> Value:
    items = lists.distinct(_given(m, call))
    if any(map(is_open, items)):
        shown = lists.samples(flattened(items))
        tested = [each.condition.subject for each in shown if isinstance(each, Choice)]
        return derived(m, [*items, *tested], call.place)

    def test(item: Value) -> Value:
        truth = conditions.truth(m, item, call.place)
        return truth if wanted else conditions.negated(truth)

    found = conditions.any_of(m, [partial(test, item) for item in items])
    return found if wanted else conditions.negated(found)


def _next(m: Machine, call: Call) -> Value | None:
    if not call.args or isinstance(call.args[0], External):
        return None
    if isinstance(call.args[0], Handle):
        return m.call_method(call.args[0], "__next__", call_with(call.place))
    with_default = Items((*_given(m, call), *call.args[1:]), call.place)
    return subscripts.item_at(m, with_default, 0, call.place)


def _list(m: Machine, call: Call) -> Value:
    return m.new_list(_given(m, call), call.place)


def _set(m: Machine, call: Call) -> Value:
    return lists.new_set(m, _given(m, call), call.place)


def _sorted(m: Machine, call: Call) -> Value:
    return m.new_list(ordering.in_order(m, call.argument(0) or NONE, call), call.place)


FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(("list", "iter"), _list),
    **dict.fromkeys(("set", "frozenset"), _set),
    "tuple": lambda m, call: _tuple(m, _given(m, call), call),
    "sorted": _sorted,
    "reversed": lambda m, call: m.new_list(_given(m, call)[::-1], call.place),
    "range": _range,
    "enumerate": _enumerate,
    "zip": _zip,
    "map": partial(_mapped, False),
    "filter": partial(_mapped, True),
    "any": partial(_any, True),
    "all": partial(_any, False),
    "next": _next,
}
