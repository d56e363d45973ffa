"""Spans with the attributes of OpenTelemetry's GenAI conventions."""

from collections.abc import Iterator

from prefixlint.readers.logs.entries import Entry, Envelope, Flaw, Found, Loss
from prefixlint.readers.logs.formats.attributes import Attributes
from prefixlint.readers.logs.nodes import Json, decoded, listing, mapping, opens_json, text
from prefixlint.readers.logs.replies import counted

_OPERATIONS = (None, "chat", "generate_content")
_MESSAGES, _SYSTEM = "gen_ai.input.messages", "gen_ai.system_instructions"
_TOOLS = "gen_ai.tool.definitions"
_TOTAL = ("input_tokens", "prompt_tokens")
_READ = ("cache_read.input_tokens", "cache_read_input_tokens")
_WRITTEN = (
    "cache_write.input_tokens",
    "cache_creation.input_tokens",
    "cache_creation_input_tokens",
)
_MEDIA = ("blob", "uri", "file")


def recognises(attributes: Attributes) -> bool:
    model = text(attributes.value("gen_ai.request.model"))
    is_chat = attributes.value("gen_ai.operation.name") in _OPERATIONS
    return bool(model) and is_chat and "embed" not in model


def read(attributes: Attributes, envelope: Envelope) -> Iterator[Found]:
    given = {name: attributes.node(name).decoded() for name in (_MESSAGES, _SYSTEM, _TOOLS)}
    if cut := next((name for name, node in given.items() if opens_json(node.data)), None):
        yield Flaw(f"`{cut}` is invalid JSON, or cut short", given[cut].place, broken=True)
        return
    turns, system, tools = given.values()
    if not listing(turns.data):
        cause = f"the span has no `{_MESSAGES}`; turn on the capture of message content"
        yield Flaw(cause, turns.place)
        return
    is_responses = attributes.value("openai.api.type") == "responses"
    messages = [_message(mapping(turn)) for turn in turns.data]
    opening = system.data if isinstance(system.data, str) else _parts(system.data)
    beside = {"model": attributes.node("gen_ai.request.model")}
    if opening and is_responses:
        beside["instructions"] = system.rebuilt(opening)
    elif opening:
        turns, messages = attributes.span, [{"role": "system", "content": opening}, *messages]
    beside["input" if is_responses else "messages"] = turns.rebuilt(messages)
    if listing(tools.data):
        beside["tools"] = tools.rebuilt([decoded(tool) for tool in tools.data])
    names = (_TOTAL, _READ, _WRITTEN)
    usage = counted(*(attributes.value(*(f"gen_ai.usage.{n}" for n in name)) for name in names))
    lost = (Loss.MARKERS, Loss.OPTIONS) + (() if "tools" in beside else (Loss.TOOLS,))
    if attributes.value("openai.api.type") is None:
        lost += (Loss.INSTRUCTIONS,)
    reply = envelope.reply._replace(usage=usage)
    envelope = envelope._replace(reply=reply, losses=lost, translated=True)
    yield Entry(attributes.span.rebuilt({}), beside, envelope)


def _message(turn: Json) -> Json:
    parts = listing(turn.get("parts"))
    answers_a_call = any(mapping(part).get("type") == "tool_call_response" for part in parts)
    role = "tool" if answers_a_call else turn.get("role")
    return {"role": role, "content": _parts(parts) or turn.get("content")}


def _parts(parts: object) -> list[Json]:
    return [_part(mapping(part)) for part in listing(parts)]


def _part(part: Json) -> Json:
    if part.get("type") == "text":
        return {"type": "text", "text": part.get("content", part.get("text"))}
    return {**part, "type": "file"} if part.get("type") in _MEDIA else part
