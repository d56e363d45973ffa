"""Langfuse's observations: from the API, a batch export, or a downloaded trace."""

from collections.abc import Iterator

from prefixlint.providers.markers import MARKER_KEYS
from prefixlint.providers.usage import Usage
from prefixlint.readers.logs.beside import fields_beside
from prefixlint.readers.logs.entries import Entry, Envelope, Flaw, Found, Loss, Reply
from prefixlint.readers.logs.nodes import Json, Node, decoded, listing, mapping, text
from prefixlint.readers.logs.replies import counted, number, usage_of
from prefixlint.readers.logs.times import time_in

_MODELS = ("model", "providedModelName", "provided_model_name")
_PLACED = ("model", "messages", "input")
_READ = ("input_cached_tokens", "input_cache_read", "cache_read_input_tokens")
_WRITTEN = ("input_cache_write_tokens", "input_cache_creation", "cache_creation_input_tokens")
_OTHER_INPUTS = ("input_audio_tokens", "input_audio")


def recognises(data: Json) -> bool:
    return data.get("type") == "GENERATION"


def read(observation: Node) -> Iterator[Found]:
    model, given = observation.first(*_MODELS), observation.at("input").decoded()
    if not model.data or "embed" in text(model.data):  # It only encloses the call.
        return
    beside = {"model": model, **fields_beside(observation.rebuilt({}), [observation])}
    if isinstance(given.data, dict):
        beside |= {key: given.at(key) for key in given.data if key not in _PLACED}
        given = given.first("messages", "input")

    if not given.data or isinstance(given.data, dict):
        yield Flaw("the generation's input was not recorded as messages", given.place)
        return
    metadata = observation.at("metadata").decoded()
    turns, tools = _without_tools(given)
    tools = tools or [decoded(tool) for tool in listing(metadata.at("tools").data)]
    if tools and "tools" not in beside:
        beside["tools"] = observation.rebuilt(tools)
    is_chat = all("role" in mapping(turn) for turn in listing(turns.data) or [None])
    beside["messages" if is_chat else "input"] = turns
    reply = Reply(_usage(observation, metadata), observation.data.get("level") == "ERROR")
    time = time_in([observation.data]).time
    envelope = Envelope(time, "", reply, losses=_losses(beside), translated=True)
    yield Entry(observation.rebuilt({}), beside, envelope)


def _without_tools(turns: Node) -> tuple[Node, list[object]]:
    """The LangChain handler appends each tool as a message."""
    kept, tools = list(listing(turns.data)), list[object]()
    while kept and (last := mapping(kept[-1])).keys() == {"role", "content"}:
        if last["role"] != "tool" or not isinstance(last["content"], dict):
            break
        tools.insert(0, kept.pop()["content"])
    return Node(kept, turns.place) if tools else turns, tools


def _losses(fields: dict[str, Node]) -> tuple[Loss, ...]:
    turns = listing(fields["messages" if "messages" in fields else "input"].data)
    opens_with_system = bool(turns) and mapping(turns[0]).get("role") == "system"
    lost = {
        Loss.MARKERS: not any(map(_is_marked, (*turns, *listing(_data(fields, "system"))))),
        Loss.OPTIONS: True,
        Loss.TOOLS: "tools" not in fields,
        Loss.INSTRUCTIONS: opens_with_system and "instructions" not in fields,
    }
    return tuple(loss for loss, is_lost in lost.items() if is_lost)


def _data(fields: dict[str, Node], key: str) -> object:
    return fields[key].data if key in fields else None


def _is_marked(turn: object) -> bool:
    holders = (turn, *listing(mapping(turn).get("content")))
    return any(key in mapping(holder) for holder in holders for key in MARKER_KEYS)


def _usage(observation: Node, metadata: Node) -> Usage | None:
    details = observation.first("usageDetails", "usage_details").decoded()
    read, written = details.first(*_READ).data, details.first(*_WRITTEN).data
    # `input` is what is left when each detail is taken out.
    parts = (details.at("input").data, read, written, details.first(*_OTHER_INPUTS).data)
    total = sum(number(part) or 0 for part in parts)
    if "input" not in mapping(details.data):
        return usage_of(details.data)
    from_vercel = metadata.at("attributes", "ai.usage.cachedInputTokens").data
    return counted(total, read, written) or counted(total, from_vercel, None)
