"""The output of a Batch, at OpenAI and at Anthropic."""

from collections.abc import Iterator

from prefixlint.readers.logs.entries import Answer, Found
from prefixlint.readers.logs.nodes import Json, Node, text
from prefixlint.readers.logs.replies import read_reply

_KEYS = frozenset({"id", "custom_id", "response", "result", "error"})


def recognises(data: Json) -> bool:
    return "custom_id" in data and len(data) > 1 and _KEYS.issuperset(data)


def read(line: Node) -> Iterator[Found]:
    outcome = line.first("response", "result")
    status = "error" if line.data.get("error") else outcome.first("status_code", "type").data
    reply = read_reply(outcome.first("body", "message").data, status)
    yield Answer(text(line.data["custom_id"]), reply, line.place)
