"""LangChain's chains: `prompt | model | parser`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import Fields, Items, Run, Value
from prefixlint.readers.python.evaluation.objects import NONE, Call, Handle, call_with
from prefixlint.readers.python.evaluation.unknowns import derived

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

INVOCATIONS = frozenset(
    {"invoke", "ainvoke", "stream", "astream", "astream_events", "run", "__call__"}
)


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
        value = _through(m, link, value, place)
    return value


def _through(m: Machine, link: Value, given: Value, place: Place) -> Value:
    steps = m.view(link)
    if type(steps) is Fields:  # Each entry is computed from the input.
        return Fields({key: derived(m, [given], place) for key in steps.entries}, {}, place)
    is_prompt = isinstance(link, Handle) and link.kind.endswith("prompt")
    if is_prompt and not isinstance(m.view(given), Fields):  # It may fill any placeholder.
        given = Fields({}, {}, place, Run(derived(m, [given], place), (), place))
    return m.call_method(link, "invoke", call_with(place, given))
