"""Python's built-in functions."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.values import (
    Cause,
    Choice,
    Const,
    Fields,
    Items,
    Run,
    Text,
    Unknown,
    Value,
    holes,
    string,
)
from prefixlint.readers.python.evaluation import (
    attributes,
    classes,
    conditions,
    histories,
    loops,
    subscripts,
)
from prefixlint.readers.python.evaluation.merging import either, flattened
from prefixlint.readers.python.evaluation.objects import (
    NONE,
    Call,
    Definition,
    External,
    Handle,
    Instance,
    Numbers,
    SetItems,
    Splice,
    TupleItems,
    call_with,
)
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    born,
    derived,
    member_of,
    opaque,
    with_traits,
)
from prefixlint.readers.python.library import lists, mappings, ordering, paths, texts
from prefixlint.readers.python.library.constants import as_data, folded

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

Function = Callable[["Machine", Call], Value | None]
_MAX_UNROLLED_RANGE = 8
_KINDS: dict[str, tuple[type, ...]] = {
    "str": (Text,),
    "dict": (Fields,),
    "Mapping": (Fields,),
    "set": (SetItems,),
    "tuple": (TupleItems,),
    "list": (Items,),
    "List": (Items,),
    "Sequence": (Items, Text),
}


def _given(m: Machine, call: Call) -> tuple[Value, ...]:
    return lists.members(m, call.args[0], call.first_place or call.place) if call.args else ()


def _is_open(items: tuple[Value, ...]) -> bool:
    return any(isinstance(item, Run | Splice) for item in items)


def _str(m: Machine, call: Call) -> Value:
    if call.args and isinstance(call.args[0], Unknown):
        return call.args[0]
    return Text(
        texts.parts_of(m, call.args[0], call.first_place or call.place) if call.args else (),
        call.place,
    )


def _tuple(m: Machine, items: tuple[Value, ...], call: Call) -> Value:
    """A choice of whole tuples can be compared, as a version is."""
    if len(items) == 1 and isinstance(items[0], Splice):
        then, otherwise = (_tuple(m, side, call) for side in lists.both_ways(items, 0))
        return either(items[0].condition, then, otherwise)
    return m.own(TupleItems(items, call.place))


def _len(m: Machine, call: Call) -> Value:
    contents = m.view(call.args[0]) if call.args else NONE
    if isinstance(contents, Items) and not _is_open(contents.items):
        return Const(len(contents.items), call.place)
    if any(map(histories.is_history, flattened(lists.members(m, contents, call.place)))):
        return with_traits(born(m, call.place, Cause.COUNTER), position=True)
    if isinstance(contents, Text | Unknown):
        m.recorder.measured.update(hole.value.key for hole in holes(contents))
    size = folded(m, len, [contents], call.place) or derived(m, [contents], call.place)
    return with_traits(size, unordered=None) if isinstance(size, Unknown) else size


def _extreme(function: Callable[..., object], m: Machine, call: Call) -> Value:
    moving = [arg for arg in call.args if isinstance(arg, Unknown) and arg.traits.position]
    return moving[0] if moving else _pure(function, m, call)


def _pure(function: Callable[..., object], m: Machine, call: Call) -> Value:
    if len(call.args) == 1 and not call.keywords.entries:
        return m.each(
            call.args[0], lambda each: folded(m, function, [each], call.place) or _summary(m, call)
        )
    known = None if call.keywords.entries else folded(m, function, list(call.args), call.place)
    return known or _summary(m, call)


def _summary(m: Machine, call: Call) -> Value:
    return with_traits(derived(m, call.args, call.place, faithful=True), unordered=None)


def _range(m: Machine, call: Call) -> Value:
    bounds = [as_data(m, arg) for arg in call.args]
    if (
        bounds
        and len(bounds) <= 2
        and all(type(bound) is int and abs(bound) <= _MAX_UNROLLED_RANGE for bound in bounds)
    ):
        return m.own(
            Numbers(tuple(Const(number, call.place) for number in range(*bounds)), call.place)
        )
    source = altered(derived(m, call.args, call.place, faithful=True), cause=Cause.COUNTER)
    moving = any(isinstance(arg, Unknown) and arg.traits.position for arg in call.args)
    shown = (
        (with_traits(altered(member_of(source), cause=Cause.OPAQUE), position=True),)
        if moving
        else ()
    )
    return m.new_list([Run(source, shown, call.place)], call.place)


def _enumerate(m: Machine, call: Call) -> Value:
    start = as_data(m, call.argument(1, "start") or Const(0, call.place))

    def numbered(items: tuple[Value, ...], known: bool) -> tuple[Value, ...]:
        made: list[Value] = []
        for index, item in enumerate(items):
            known = known and not isinstance(item, Run | Splice)
            number = (
                Const(start + index, call.place)
                if known
                else altered(counter, key=hash((counter.key, len(made))))
            )
            if isinstance(item, Splice):
                then, otherwise = (
                    Items(numbered(lists.members(m, side, call.place), False), call.place)
                    for side in (item.then, item.otherwise)
                )
                made.append(Splice(item.condition, then, otherwise, call.place))
            elif isinstance(item, Run):
                shown = numbered(item.items or (member_of(item.source),), False)
                made.append(Run(item.source, shown, item.place, item.exact))
            else:
                made.append(TupleItems((number, item), call.place))
        return tuple(made)

    items = _given(m, call)
    counter = with_traits(
        derived(m, [], call.place, faithful=True),
        position=any(map(histories.is_history, flattened(items))),
    )
    return m.new_list(numbered(items, type(start) is int), call.place)


def _zip(m: Machine, call: Call) -> Value:
    columns = [lists.members(m, arg, call.place) for arg in call.args]
    if not any(map(_is_open, columns)):
        return m.new_list(
            [TupleItems(row, call.place) for row in zip(*columns, strict=False)], call.place
        )
    runs = [lists.some_of(m, column, call.place) for column in columns]
    row = TupleItems(tuple(lists.sample_of(m, run, 0) for run in runs), call.place)
    return m.new_list(
        [Run(lists.some_of(m, runs, call.place).source, (row,), call.place)], call.place
    )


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
    items = lists.distinct(_given(m, call)) if call.args else ()
    if _is_open(items):
        shown = [
            each
            for item in flattened(items)
            for each in (item.items if isinstance(item, Run) else [item])
        ]
        tested = [each.condition.subject for each in shown if isinstance(each, Choice)]
        return derived(m, [*items, *tested], call.place)

    def test(item: Value) -> Value:
        truth = conditions.truth(m, item, call.place)
        return truth if wanted else conditions.negated(truth)

    found = conditions.any_of(m, [partial(test, item) for item in items])
    return found if wanted else conditions.negated(found)


def _class_name(kind: Value) -> str:
    if isinstance(kind, Definition):
        return kind.cls.name
    return kind.name if isinstance(kind, External) else ""


def _isinstance(m: Machine, call: Call) -> Value | None:
    if len(call.args) != 2:
        return None
    kinds = list(call.args[1].items) if isinstance(call.args[1], Items) else [call.args[1]]
    names = [_class_name(kind) for kind in kinds]

    def test(value: Value) -> Value:
        contents = m.view(value)
        if isinstance(value, Instance):
            return conditions.verdict(
                bool({value.cls.name, *classes.base_names(m, value.cls)} & set(names))
            )
        if isinstance(contents, Const):
            return conditions.verdict(type(contents.value).__name__ in names)
        if isinstance(contents, Text | Items | Fields) and "" not in names:
            if any(isinstance(contents, _KINDS.get(name, ())) for name in names):
                return conditions.verdict(True)
            if not isinstance(contents, Fields) or all(name in _KINDS for name in names):
                return conditions.verdict(False)
        return conditions.undecided(m, f"isinstance {names}", [value], call.place)

    return m.each(call.args[0], test)


def _getattr(m: Machine, call: Call) -> Value | None:
    if len(call.args) < 2:
        return None

    def named(name: Value) -> Value:
        known = string(name)
        return m.attribute(call.args[0], known, call.place) if known else opaque(m, call.place)

    return m.each(texts.spread(call.args[1]), named)


def _setattr(m: Machine, call: Call) -> Value:
    if len(call.args) == 3 and (name := string(call.args[1])):
        attributes.store(m, call.args[0], name, call.args[2], call.place)
    return NONE


def _super(m: Machine, call: Call) -> Value | None:
    function = m.frame.function
    if not function or not function.owner or not function.parameters:
        return None
    return Definition(function.owner, call.place, m.frame.variables.get(function.parameters[0].arg))


def _next(m: Machine, call: Call) -> Value | None:
    if not call.args or isinstance(call.args[0], External):
        return None
    if isinstance(call.args[0], Handle):
        return m.call_method(call.args[0], "__next__", call_with(call.place))
    return subscripts.item_at(
        m, Items((*_given(m, call), *call.args[1:]), call.place), 0, call.place
    )


FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(("str", "repr", "format"), _str),
    **dict.fromkeys(("list", "iter"), lambda m, call: m.new_list(_given(m, call), call.place)),
    **dict.fromkeys(
        ("set", "frozenset"), lambda m, call: lists.new_set(m, _given(m, call), call.place)
    ),
    **{
        name: partial(_pure, getattr(builtins, name))
        for name in ("int", "float", "round", "abs", "sum")
    },
    **{name: partial(_extreme, getattr(builtins, name)) for name in ("min", "max")},
    "tuple": lambda m, call: _tuple(m, _given(m, call), call),
    "dict": lambda m, call: m.recorder.saw_mapping(
        mappings.merged(m, [*call.args, call.keywords], call.place)
    ),
    "bool": lambda m, call: conditions.truth(m, call.argument(0) or NONE, call.place),
    "sorted": lambda m, call: m.new_list(
        ordering.in_order(m, call.argument(0) or NONE, call), call.place
    ),
    "reversed": lambda m, call: m.new_list(_given(m, call)[::-1], call.place),
    "open": lambda m, call: paths.opened(call.argument(0, "file") or NONE, call.place),
    "input": lambda m, call: born(m, call.place, Cause.INPUT),
    "print": lambda m, call: NONE,
    **dict.fromkeys(("hasattr", "callable", "type", "id"), lambda m, call: opaque(m, call.place)),
    "len": _len,
    "range": _range,
    "enumerate": _enumerate,
    "zip": _zip,
    "map": partial(_mapped, False),
    "filter": partial(_mapped, True),
    "any": partial(_any, True),
    "all": partial(_any, False),
    "isinstance": _isinstance,
    "getattr": _getattr,
    "setattr": _setattr,
    "super": _super,
    "next": _next,
}
