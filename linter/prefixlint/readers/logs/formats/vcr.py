"""Cassettes of VCR.py, and of its namesakes for Ruby, R and Go."""

from collections.abc import Iterator

from prefixlint.readers.logs.entries import Envelope, Flaw, Found, Reply
from prefixlint.readers.logs.formats.exchanges import exchange, header, is_sent_to_a_model
from prefixlint.readers.logs.nodes import Json, Node, text
from prefixlint.readers.logs.replies import read_reply
from prefixlint.readers.logs.times import seconds_of

_LISTS = ("interactions", "http_interactions")


def recognises(data: Json) -> bool:
    return any(isinstance(data.get(key), list) for key in _LISTS)


def read(cassette: Node) -> Iterator[Found]:
    test = cassette.place.source.path.as_posix()
    for interaction in cassette.first(*_LISTS).members():
        request, response = interaction.at("request"), interaction.at("response")
        url = text(request.first("uri", "url").data)
        if not is_sent_to_a_model(request, url, _content(request)):
            continue
        body, reply = _content(request), _reply(response)
        if isinstance(body.data, bytes):
            try:
                body = body.rebuilt(body.data.decode())
            except UnicodeDecodeError:
                yield Flaw("the request's body is not text", body.place)
                continue
        date = interaction.at("recorded_at").data or header(response.at("headers").data, "date")
        # The reply's own time is when the work began, and the header's when it was done.
        time = reply.time or seconds_of(date)
        yield from exchange(body, Envelope(time, url, reply, test=test))


def _content(message: Node) -> Node:
    body = message.first("parsed_body", "body", "content")
    is_boxed = isinstance(body.data, dict) and "string" in body.data
    return body.at("string") if is_boxed else body


def _reply(response: Node) -> Reply:
    status = response.at("status").first("code", "status_code").data
    encoding = header(response.at("headers").data, "content-encoding")
    code = status or response.first("status_code", "code", "status").data
    return read_reply(_content(response).data, code, encoding)
