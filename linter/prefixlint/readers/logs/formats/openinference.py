"""Spans with OpenInference's attributes."""

from collections.abc import Iterator

from prefixlint.readers.logs.beside import fields_beside
from prefixlint.readers.logs.bodies import is_request
from prefixlint.readers.logs.entries import Entry, Envelope, Flaw, Found, Loss
from prefixlint.readers.logs.formats.attributes import Attributes, numbered
from prefixlint.readers.logs.nodes import Json, decoded, mapping, opens_json
from prefixlint.readers.logs.replies import counted, read_reply

_COUNTS = ("prompt", "prompt_details.cache_read", "prompt_details.cache_write")
_REDACTED = "__REDACTED__"


def recognises(attributes: Attributes) -> bool:
    return bool(attributes.value("openinference.span.kind") == "LLM")


def read(attributes: Attributes, envelope: Envelope) -> Iterator[Found]:
    usage = counted(*(attributes.value(f"llm.token_count.{name}") for name in _COUNTS))
    reply = read_reply(attributes.value("output.value"))
    reply = reply._replace(usage=usage or reply.usage, failed=envelope.reply.failed)
    envelope = envelope._replace(reply=reply)
    given = attributes.node("input.value").decoded()
    if is_request(mapping(given.data), "", mapping(given.data).get("model")):
        yield Entry(given, {}, envelope)
        return
    # From a framework, the value holds that framework's objects.
    flat = attributes.listed("llm.input_messages")
    if opens_json(given.data):  # The same limit has cut the messages.
        yield Flaw("`input.value` is invalid JSON, or cut short", given.place, broken=True)
    elif not flat or any(_REDACTED in message.values() for message in flat):
        yield Flaw("the span's messages were not recorded", given.place)
    else:
        yield _flattened(attributes, flat, envelope)


def _flattened(attributes: Attributes, flat: list[Json], envelope: Envelope) -> Entry:
    span, parameters = attributes.span, attributes.node("llm.invocation_parameters").decoded()
    given = mapping(parameters.data)
    body: Json = {
        "model": given.get("model") or attributes.value("llm.model_name"),
        "messages": [_message(message) for message in flat],
    }
    if tools := attributes.listed("llm.tools"):
        body["tools"] = [decoded(tool.get("tool.json_schema")) for tool in tools]
    rebuilt = span.rebuilt(body)
    beside = fields_beside(rebuilt, [parameters] if given else [])
    for among_the_messages in ("system", "instructions"):
        beside.pop(among_the_messages, None)
    losses = (Loss.MARKERS, Loss.OPTIONS, Loss.INSTRUCTIONS)
    return Entry(rebuilt, beside, envelope._replace(losses=losses, translated=True))


def _message(flat: Json) -> Json:
    parts = [
        {"type": "text", "text": part["message_content.text"]}
        if "message_content.text" in part
        else {"type": "image", **part}
        for part in numbered(flat, "message.contents")
    ]
    message = {"role": flat.get("message.role"), "content": parts or flat.get("message.content")}
    calls = numbered(flat, "message.tool_calls")
    return {**message, "tool_calls": calls} if calls else message
