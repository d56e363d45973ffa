"""What the formats that record HTTP have in common."""

from collections.abc import Iterator

from prefixlint.providers.scopes import model_in_url
from prefixlint.readers.logs.bodies import content_of, is_request
from prefixlint.readers.logs.entries import Entry, Envelope, Flaw, Found
from prefixlint.readers.logs.nodes import Node, listing, mapping, opens_json, text
from prefixlint.readers.shapes import api_of_url

_BODILESS = ("GET", "HEAD", "OPTIONS", "DELETE")


def is_sent_to_a_model(request: Node, url: str, body: Node) -> bool:
    """A gateway may have any path, and then only a body with a model and turns tells."""
    if text(request.at("method").data).upper() in _BODILESS:
        return False
    if api_of_url(url):
        return True
    data = mapping(body.decoded().data)
    has_turns = any("role" in mapping(turn) for turn in listing(content_of(data)))
    return has_turns and bool(text(data.get("model")))


def exchange(written: Node, envelope: Envelope) -> Iterator[Found]:
    body = written.decoded()
    if not body.data:
        yield Flaw("the request's body was not recorded", body.place)
    elif opens_json(body.data):
        yield Flaw("the request's body is invalid JSON, or cut short", body.place, broken=True)
    elif isinstance(body.data, dict):
        own = body.data.get("model")
        model = own or model_in_url(envelope.url) or envelope.reply.model or None
        if is_request(body.data, envelope.url, model):
            yield Entry(body, {"model": body.rebuilt(model)} if model and not own else {}, envelope)


def header(headers: object, name: str) -> str:
    """From a mapping to values or lists of them, or from a list of names and values."""
    listed = ((pair.get("name"), pair.get("value")) for pair in map(mapping, listing(headers)))
    for key, value in (*mapping(headers).items(), *listed):
        if text(key).lower() == name:
            return text(next(iter(listing(value)), value))
    return ""
