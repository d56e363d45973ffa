"""Python's built-in functions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.values import (
    Cause,
    Const,
    Fields,
    Items,
    Lifetime,
    Text,
    Unknown,
    Value,
    field,
    holes,
    string,
)
from prefixlint.readers.python.evaluation import (
    attributes,
    classes,
    conditions,
)
from prefixlint.readers.python.evaluation.merging import flattened
from prefixlint.readers.python.evaluation.objects import (
    NONE,
    Call,
    Definition,
    External,
    Handle,
    Instance,
    SetItems,
    TupleItems,
    is_open,
)
from prefixlint.readers.python.evaluation.secrecy import concealed
from prefixlint.readers.python.evaluation.sizes import Size
from prefixlint.readers.python.evaluation.unknowns import (
    born,
    derived,
    opaque,
    with_traits,
)
from prefixlint.readers.python.library import iteration, lists, mappings, paths, texts
from prefixlint.readers.python.library.constants import folded
from prefixlint.readers.python.sites import messages
from prefixlint.readers.python.sites.edits import histories_in

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

Function = Callable[["Machine", Call], Value | None]
_MAX_DIGITS = 1_000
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


def _str(m: Machine, call: Call) -> Value:
    if call.args and isinstance(call.args[0], Unknown):
        return call.args[0]
    parts = texts.parts_of(m, call.args[0], call.first_place or call.place) if call.args else ()
    return Text(parts, call.place)


def _len(m: Machine, call: Call) -> Value:
    contents = m.view(call.args[0]) if call.args else NONE
    if isinstance(contents, Items) and not any(map(is_open, contents.items)):
        return Const(len(contents.items), call.place)
    if turns := histories_in(list(flattened(lists.members(m, contents, call.place)))):
        # The older part is counted for a summary, which is made once in a while.
        lifetime = Lifetime.UNKNOWN if turns[0].source.traits.partial else Lifetime.CALL
        length = born(m, call.place, Cause.COUNTER, lifetime)
        m.sizes[length.key], m.counted[length.key] = Size(length.key), turns[0]
        return with_traits(
            length, position=True, of_history=True, filtered=turns[0].source.traits.filtered
        )
    if isinstance(contents, Text | Unknown):
        m.recorder.measured.update(hole.value.key for hole in holes(contents))
    size = folded(m, len, [contents], call.place) or derived(m, [contents], call.place)
    return with_traits(size, unordered=None) if isinstance(size, Unknown) else size


def _extreme(function: Callable[..., object], m: Machine, call: Call) -> Value:
    moving = [arg for arg in call.args if isinstance(arg, Unknown) and arg.traits.position]
    match call.args:
        case [Const(value=0 | 1), Unknown() as size] | [Unknown() as size, Const(value=0 | 1)]:
            if function is max:  # Only a floor, which a size is above.
                return size
    return moving[0] if moving else _pure(function, m, call)


def _pure(function: Callable[..., object], m: Machine, call: Call) -> Value:
    if len(call.args) == 1 and not call.keywords.entries:
        return m.each(
            call.args[0], lambda each: folded(m, function, [each], call.place) or _summary(m, call)
        )
    known = None if call.keywords.entries else folded(m, function, list(call.args), call.place)
    return known or _summary(m, call)


def _round(number: float, digits: int | None = None) -> float:
    if digits is not None and digits < -_MAX_DIGITS:
        raise OverflowError  # Python would first work out that power of ten.
    return round(number, digits)


def _summary(m: Machine, call: Call) -> Value:
    return with_traits(derived(m, call.args, call.place, modelled=True), unordered=None)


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
            own = {value.cls.name, *classes.base_names(m, value.cls)}
            return conditions.verdict(not own.isdisjoint(names))
        if isinstance(contents, Const):
            return conditions.verdict(type(contents.value).__name__ in names)
        roles = [messages.role_of_class(name) for name in names]
        if all(roles) and (role := string(field(contents, "role"))):
            return conditions.verdict(role in roles)
        if isinstance(contents, Text | Items | Fields) and "" not in names:
            if any(isinstance(contents, _KINDS.get(name, ())) for name in names):
                return conditions.verdict(True)
            if not isinstance(contents, Fields) or all(name in _KINDS for name in names):
                return conditions.verdict(False)
        if isinstance(contents, Handle) and "__mro__" in contents.data:
            is_one = not set(names).isdisjoint((string(contents.data["__mro__"]) or "").split())
            if is_one or all(name.startswith("Chat") for name in names):
                return conditions.verdict(is_one)
        return conditions.undecided(m, f"isinstance {names}", [value], call.place)

    return m.each(call.args[0], test)


def _getattr(m: Machine, call: Call) -> Value | None:
    if len(call.args) < 2:
        return None

    def named(name: Value) -> Value:
        known = string(name)
        if not known:
            return opaque(m, call.place)
        return concealed(m.attribute(call.args[0], known, call.place), known)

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


def _dict(m: Machine, call: Call) -> Value:
    return m.recorder.saw_mapping(mappings.from_arguments(m, call))


FUNCTIONS: dict[str, Function] = {
    **iteration.FUNCTIONS,
    **dict.fromkeys(("str", "repr", "format"), _str),
    **dict.fromkeys(("hasattr", "callable", "type", "id"), lambda m, call: opaque(m, call.place)),
    **{pure.__name__: partial(_pure, pure) for pure in (int, float, abs, sum)},
    "round": partial(_pure, _round),
    "min": partial(_extreme, min),
    "max": partial(_extreme, max),
    "dict": _dict,
    "bool": lambda m, call: conditions.truth(m, call.argument(0) or NONE, call.place),
    "open": lambda m, call: paths.opened(call.argument(0, "file") or NONE, call.place),
    "input": lambda m, call: born(m, call.place, Cause.INPUT),
    "print": lambda m, call: NONE,
    "len": _len,
    "isinstance": _isinstance,
    "getattr": _getattr,
    "setattr": _setattr,
    "super": _super,
}
