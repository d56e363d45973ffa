"""Methods that say, by their name, what kind of thing an unknown value is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prefixlint.model.values import (
    GENERATED,
    Cause,
    Disorder,
    Hole,
    Lifetime,
    Literal,
    Run,
    Text,
    Unknown,
    Value,
    string,
)
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.merging import is_notable
from prefixlint.readers.python.evaluation.objects import NONE, Call, TupleItems
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    born,
    derived,
    member_of,
    unknowns_in,
    with_traits,
)
from prefixlint.readers.python.frameworks.sdks import sdk_method
from prefixlint.readers.python.library import (
    clocks,
    list_methods,
    lists,
    mappings,
    ordering,
    sql,
    templates,
    texts,
)
from prefixlint.readers.python.library.constants import as_data
from prefixlint.readers.python.sites.contents import Contents

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_SAME_TEXT = frozenset(
    {"strip", "lstrip", "rstrip", "lower", "upper", "casefold", "title", "capitalize", "encode"}
    | {"decode", "replace", "removeprefix", "removesuffix", "split", "rsplit", "partition"}
    | {"splitlines", "get_secret_value", "model_dump", "model_dump_json", "json", "dict", "copy"}
    | {"startswith", "endswith", "isoformat", "strftime", "hex", "with_options"}
)
_GROWING = frozenset({"append", "extend", "insert", "appendleft"})
_SPLITS = frozenset({"split", "rsplit", "partition", "rpartition"})
_CLIENTS = ("request", "websocket")
_LISTINGS = frozenset({"glob", "rglob", "iterdir"})


def call(m: Machine, owner: Unknown, name: str, call: Call) -> Value | None:
    place, first = call.place, call.argument(0)
    if method := sdk_method(owner, name, place):
        return m.invoke(method, call)
    if rows := sql.call(m, owner, name, call):
        return rows
    if clocked := clocks.method(owner, name, call):
        return clocked
    if name == "add" and len(call.args) == 1 and owner.traits.thread:
        name = "append"
    if name in _SPLITS and owner.traits.personal and string(first) == "@":
        domain = with_traits(altered(member_of(owner, "domain"), name=""), personal=None)
        return TupleItems((owner, *[domain] * (2 if "partition" in name else 1)), place)
    shrinks = name in ("pop", "popleft") and histories.is_history(owner)
    if shrinks or (name in _GROWING and call.args):
        stand_in = m.adopt(_as_history(m, owner, call), as_list=True)
        m.recorder.watch(lambda: stand_in)
        return list_methods.call(m, stand_in, name, call)
    if name in ("update", "setdefault"):
        return mappings.call(m, m.adopt(owner, as_list=False), name, call)
    match name:
        case "get" | "pop" if first and len(call.args) <= 2 and not call.keywords.entries:
            return m.each(first, lambda key: mappings.get(m, owner, key, call.argument(1), place))
        case "items":
            pair = TupleItems((member_of(owner, "key"), member_of(owner)), place)
            return m.new_list([Run(owner, (pair,), place)], place)
        case "json" | "form" | "body" | "receive_text" | "receive_json" if owner.name in _CLIENTS:
            return altered(born(m, place, Cause.INPUT), inputs=owner.inputs)
        case "encode":
            return owner
        case "replace" if first and len(call.args) == 2 and _is_generated(m, call.args[1]):
            if not string(first) or Contents(first).literals[1:]:
                return owner  # One of a list of placeholders, which this text need not have.
            # Wherever the placeholder is, the rest of the text comes after it.
            parts = texts.parts_of(m, call.args[1], place)
            return Text((*parts, Literal("\n", place), Hole(owner, place, owner.name)), place)
        case "copy" if histories.is_history(owner) and not call.values:
            return m.new_list(lists.members(m, owner, place), place)
        case "keys" | "values" | "copy":
            return altered(owner, key=hash((owner.key, name)))
        case "format" | "render" | "substitute" | "safe_substitute":
            if not call.values:
                return owner
            filled = derived(m, [owner, *templates.surely_used(call)], place)
            steady = [owner] if is_notable(filled) and not is_notable(owner) else []
            return Text(tuple(Hole(each, place) for each in (*steady, filled)), place)
        case "get_template" | "from_string" if first:
            return templates.of_environment(m, owner, name, call)
        case "hexdigest" | "digest":
            length = owner.traits.length if name == "hexdigest" and not call.args else 0
            return with_traits(owner, digest=True, personal=None, secret=None, length=length)
        case "read_text" | "read":
            return with_traits(derived(m, [owner], place), from_file=True)
        case "sort":
            lists.set_items(m, owner, ordering.in_order(m, owner, call))
            return NONE
    if name in _LISTINGS:
        return ordering.unordered_list(m, Disorder.FILE_SYSTEM, call._replace(receiver=owner))
    if name in _SAME_TEXT:
        same = derived(m, [owner, *call.args], place, modelled=True)
        same.name = "" if name.endswith("with") else owner.name
        same.key = hash((owner.key, name, *(repr(as_data(m, arg)) for arg in call.args)))
        return same
    return None


def _as_history(m: Machine, owner: Unknown, call: Call) -> Unknown:
    """A list out of sight that takes a turn is a history."""
    if histories.is_history(owner):
        return owner
    added = lists.members(m, call.args[-1], call.place) if call.name == "extend" else call.args[-1:]
    if not histories.are_turns(m, added):
        return owner
    return altered(owner, lifetime=Lifetime.CALL, cause=Cause.HISTORY)


def _is_generated(m: Machine, value: Value) -> bool:
    return any(each.cause in GENERATED for each in unknowns_in(m, [value]))
