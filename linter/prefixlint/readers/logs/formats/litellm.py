"""LiteLLM's standard logging payload, which shows a call before it is translated."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from prefixlint.readers.logs.beside import fields_beside
from prefixlint.readers.logs.entries import Entry, Envelope, Flaw, Found, Loss
from prefixlint.readers.logs.nodes import Json, Node, text
from prefixlint.readers.logs.replies import read_reply, usage_of
from prefixlint.readers.logs.times import time_in

# By the type of call, less the `a` of its asynchronous twin.
_ENDPOINTS = {
    "completion": "/chat/completions",
    "responses": "/responses",
    "nthropic_messages": "/messages",
}
_CUTS = ("litellm_truncated", "truncated by litellm", "redacted-by-litellm")


def recognises(data: Json) -> bool:
    return "call_type" in data and "messages" in data


def read(payload: Node) -> Iterator[Found]:
    data: Json = payload.data
    endpoint = _ENDPOINTS.get(text(data["call_type"]).removeprefix("a"))
    if endpoint is None or data.get("cache_hit") in (True, "True"):  # No model was asked.
        return
    turns = payload.at("messages").decoded()
    if not turns.data or any(cut in _spelled(turns.data) for cut in _CUTS):
        yield Flaw("LiteLLM left out or shortened the messages", turns.place)
        return
    beside = fields_beside(payload.rebuilt({}), [payload])
    beside["input" if endpoint == "/responses" else "messages"] = turns
    beside["model"] = payload.at("model")
    reply = read_reply(data.get("response"), data.get("status"))
    usage = reply.usage or usage_of(payload.at("metadata", "usage_object").data)
    envelope = Envelope(
        time_in([data]).time,
        _origin(text(data.get("api_base"))) + endpoint,
        reply._replace(usage=usage),
        losses=(Loss.OPTIONS,) if "model_parameters" in data else (Loss.OPTIONS, Loss.TOOLS),
        translated=True,
    )
    yield Entry(payload.rebuilt({}), beside, envelope)


def _spelled(turns: object) -> str:
    try:
        return str(turns)
    except RecursionError:
        return ""


def _origin(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return f"{parts.scheme}://{parts.netloc}" if parts.netloc else ""
