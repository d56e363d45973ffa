"""A request body, bare or wrapped in what an application or `prefixlint record` logs with it."""

from collections.abc import Iterator, Sequence

from prefixlint.model.request import Caller
from prefixlint.providers.parameters import CACHE_PARAMETERS
from prefixlint.providers.scopes import model_in_url
from prefixlint.readers.logs.beside import fields_beside, unread_part
from prefixlint.readers.logs.bodies import content_of, is_request
from prefixlint.readers.logs.entries import Entry, Envelope, Flaw, Found, Reply
from prefixlint.readers.logs.nodes import Json, Node, listing, mapping, opens_json, text
from prefixlint.readers.logs.replies import is_failure, number, read_reply, usage_of
from prefixlint.readers.logs.times import time_in
from prefixlint.readers.shapes import api_of_url

RECORDING_VERSION = 1
_BODIES = ("body", "request", "request_body", "requestBody", "params", "kwargs", "payload")
_WRAPPERS = (*_BODIES, "json", "requests")
_REPLIES = ("response", "response_body", "responseBody")
_TRIED = frozenset({*_WRAPPERS, *_REPLIES})
_STATUSES = ("status", "status_code", "statusCode", "http_status")
_URLS = ("url", "uri", "endpoint")
_MAX_WRAPPING = 5
_OWN_FIELDS = frozenset(
    {"model", "messages", "input", "system", "instructions", "tools", "max_tokens", "stream"}
    | {"temperature", "tool_choice", *CACHE_PARAMETERS}
)
_NO_ENVELOPE = Envelope(is_traffic=False)


def bare(node: Node) -> Entry | None:
    """A body with nothing around it or among its fields, which no other reader need look at."""
    data: Json = node.data
    is_bare = _OWN_FIELDS.issuperset(data) and isinstance(model := data.get("model"), str) and model
    return Entry(node, {}, _NO_ENVELOPE) if is_bare and is_request(data, "", model) else None


def read(node: Node, around: tuple[Node, ...] = ()) -> Iterator[Found]:
    data: Json = node.data
    if (number(data.get("prefixlint")) or 0) > RECORDING_VERSION:
        yield Flaw("it was written by a newer prefixlint", node.place, broken=True)
        return
    holders = [*(outer.data for outer in around), data]
    url = text(_first(holders[::-1], _URLS))
    model = data.get("model") or _model_around(holders, url, is_flat=not around)
    # Beside a wrapped body, `input` or `prompt` only repeats a part of it.
    wraps = not data.keys().isdisjoint(_WRAPPERS) and len(around) < _MAX_WRAPPING
    if wraps and (inner := list(_wrapped(node, _WRAPPERS, around, url))):
        yield from inner
    elif is_request(data, url, model):
        yield from _entry(node, around, url, model)
    elif len(around) < _MAX_WRAPPING and time_in(holders).time is not None:
        # In what is plainly a log, a request may stand under any name.
        names = (key for key, value in data.items() if isinstance(value, dict | str))
        yield from _wrapped(node, [key for key in names if key not in _TRIED], around, url)


def _wrapped(
    node: Node, keys: Sequence[str], around: tuple[Node, ...], url: str
) -> Iterator[Found]:
    for key in (key for key in keys if key in node.data):
        inner = node.at(key).decoded()
        if isinstance(inner.data, dict):
            yield from read(inner, (*around, node))
        elif opens_json(inner.data) and _was_a_body(inner.data, key, url):
            name = f"`{key}`" if key in _WRAPPERS else "a string"  # Others are the log's text.
            yield Flaw(f"{name} holds JSON that is invalid or cut short", inner.place, broken=True)
        for member in inner.members():
            if isinstance(member.data, dict):
                yield from read(member)


def _was_a_body(written: str, key: str, url: str) -> bool:
    if key in _WRAPPERS:
        return api_of_url(url) is not None or '"model"' in written
    return '"model"' in written and '"role"' in written


def _first(holders: list[Json], keys: tuple[str, ...]) -> object:
    for holder in holders:
        for key in keys:
            if (value := holder.get(key)) is not None:
                return value
    return None


def _model_around(holders: list[Json], url: str, is_flat: bool) -> object:
    if is_flat and content_of(holders[-1]) is None:
        return None
    named = model_in_url(url) or _first(holders, ("model", "model_name", "modelId"))
    return named or _reply(holders).model or None


def _entry(body: Node, around: tuple[Node, ...], url: str, model: object) -> Iterator[Found]:
    holders = [node.data for node in (*around, body)]
    line = holders[0]
    beside = fields_beside(body, around)
    if model and not body.data.get("model"):
        beside["model"] = body.rebuilt(model)
    reply = _reply(holders)
    time, bad_key = time_in([*holders, mapping(line.get("metadata")) if around else {}])
    if bad_key:
        cause = f"`{bad_key}` is neither a Unix time nor an ISO 8601 date"
        yield Flaw(cause, body.place, is_fatal=False)
    is_traffic = time is not None or bad_key is not None or "usage" in line
    envelope = Envelope(
        reply.time if time is None else time,
        url,
        reply,
        region=text(line.get("region")),
        test=text(line.get("test")),
        callers=_callers(line.get("caller")),
        batch_id=text(line.get("custom_id")),
        is_traffic=is_traffic or not line.keys().isdisjoint(_REPLIES),
    )
    entry = Entry(body, beside, envelope)
    yield entry._replace(unread=unread_part(body, around, entry.data))


def _reply(holders: list[Json]) -> Reply:
    content = _first(holders, _REPLIES)
    outer = mapping(content)
    reply = read_reply(outer.get("body") or content, _first([outer], _STATUSES))
    usage = usage_of(_first(holders, ("usage",))) or reply.usage
    failed = is_failure(_first(holders, _STATUSES)) or bool(holders[0].get("error") and not usage)
    return reply._replace(usage=usage, failed=reply.failed or failed) if usage or failed else reply


def _callers(written: object) -> tuple[Caller, ...]:
    frames = map(mapping, listing(written))
    return tuple(
        Caller(frame["file"], line)
        for frame in frames
        if text(frame.get("file")) and (line := number(frame.get("line")))
    )
