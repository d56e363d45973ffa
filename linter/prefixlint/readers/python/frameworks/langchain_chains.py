"""LangChain's chains: `prompt | model | parser`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prefixlint.model.values import Fields, Items, Run, Value
from prefixlint.readers.python.evaluation.objects import NONE, Call, Handle, call_with
from prefixlint.readers.python.evaluation.unknowns import derived

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

INVOCATIONS = frozenset({"invoke", "ainvoke", "stream", "astream", "run", "__call__"})


def piped(call: Call) -> Handle:
    links = [link for arg in call.args for link in (_links(arg) or [arg])]
    return Handle("chain", {"links": Items(tuple(links), call.place)}, call.place, _act)


def _links(value: Value) -> tuple[Value, ...]:
    links = value.data.get("links") if isinstance(value, Handle) else None
    return links.items if isinstance(links, Items) else ()


def _act(m: Machine, chain: Handle, name: str, call: Call) -> Value | None:
    if name == "__or__":
        return piped(call)
    if name == "pipe":
        return piped(call_with(call.place, chain, *call.args))
    if name.startswith("with_"):
        return chain
    if name not in INVOCATIONS:
        return None
    place = call.place
    value = call.argument(0, "input") or (call.keywords if call.keywords.entries else NONE)
    for link in _links(chain):
        steps = m.view(link)
        if type(steps) is Fields:  # Each entry is computed from the input.
            value = Fields({key: derived(m, [value], place) for key in steps.entries}, {}, place)
        elif (
            isinstance(link, Handle)
            and link.kind.endswith("prompt")
            and not isinstance(m.view(value), Fields)
        ):
            value = m.call_method(
                link,
                "invoke",
                call_with(place, Fields({}, {}, place, Run(derived(m, [value], place), (), place))),
            )
        else:
            value = m.call_method(link, "invoke", call_with(place, value))
    return value
