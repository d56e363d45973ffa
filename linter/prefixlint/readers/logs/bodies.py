"""Tells a request body from other data, and makes a request of it."""

from prefixlint.model.request import Api, Request, Route
from prefixlint.model.values import Fields, Items, Run, Unknown, field, string
from prefixlint.providers.catalog import is_other_vendor, profile_of
from prefixlint.providers.scopes import is_loopback
from prefixlint.providers.vendors import APIS, PLAIN_API
from prefixlint.readers.logs.entries import Envelope, Loss
from prefixlint.readers.logs.nodes import Json
from prefixlint.readers.shapes import api_of_body, api_of_url, route_of_model, route_of_url

_OTHER_ENDPOINTS = (
    "/embeddings",
    "/moderations",
    "/count_tokens",
    "/input_tokens",
    "Tokens",
    "-tokens",
)
_SIGNS = frozenset(sign for api in APIS for sign in api.signs)
_TURN_KEYS = tuple(
    dict.fromkeys(("messages", *(str(api.written_path((api.turns_key,))[0]) for api in APIS)))
)
_CONTENT_KEYS = frozenset({"role", "call_id", *(api.content_key for api in APIS)} - {"content"})


def request_of(body: Fields, envelope: Envelope) -> Request:
    is_chat = envelope.translated and "messages" in body.entries and "system" not in body.entries
    api = api_of_url(envelope.url) or (PLAIN_API if is_chat else api_of_body(body))
    api = api.for_body(body)
    body = api.canonical(body)
    route = route_of_url(envelope.url)
    if route is Route.VENDOR or (route.translates and _stands_in(envelope.url, body, api)):
        route = Route.GATEWAY if envelope.translated else route_of_model(body, api)
    if envelope.losses:
        body.rest = Run(Unknown(body.place), (), body.place)
        if Loss.INSTRUCTIONS in envelope.losses:
            _drop_possible_instructions(body)
    return Request(
        api,
        body,
        body.place,
        route=route,
        recorded=True,
        logged=envelope.is_traffic,
        whole=not envelope.losses,
        callers=envelope.callers,
        test=envelope.test,
        unlogged=tuple([loss.value for loss in envelope.losses]),
    )


def _stands_in(url: str, body: Fields, api: Api) -> bool:
    """A local mock or proxy has nothing to translate, where only this vendor uses the API."""
    model = (
        None if api.lent or not is_loopback(url) else profile_of(string(body.get("model")) or "")
    )
    return model is not None and api in model.vendor.apis


def _drop_possible_instructions(body: Fields) -> None:
    """Where they would go last, nothing is known of the system message that stands for them."""
    model = profile_of(string(body.get("model")) or "")
    key = "messages" if "messages" in body.entries else "input"
    turns = body.get(key)
    if not (model and model.instructions_last and isinstance(turns, Items) and turns.items):
        return
    if string(field(turns.items[0], "role")) == "system":
        body.entries[key] = Items(turns.items[1:], turns.place)


def is_request(data: Json, url: str, model: object) -> bool:
    """`model` is the body's own, or else the one that its log names."""
    if "object" in data or "choices" in data or url.partition("?")[0].endswith(_OTHER_ENDPOINTS):
        return False
    content = content_of(data)
    if isinstance(content, list) and any(map(_is_turn, content)):
        is_known = isinstance(model, str) or not _SIGNS.isdisjoint(data)
        return is_known or _is_cached(data) or api_of_url(url) is not None
    cached = _is_cached(data)
    if content is None:
        continued = any(key in data for key in ("instructions", "previous_response_id"))
        if (api := api_of_url(url)) and api.stores_cache:
            return isinstance(model, str)
        stored = isinstance(data.get("prompt"), dict) and (cached or isinstance(model, str))
        return stored or (isinstance(model, str) and (cached or continued) and _is_model(model))
    if "messages" in data and content != []:
        return False
    hinted = cached or "instructions" in data or "tools" in data or api_of_url(url) is not None
    return cached or (isinstance(model, str) and (hinted or _is_model(model)))


def content_of(data: Json) -> object:
    for key in _TURN_KEYS:
        if key in data:
            return data[key]
    return None


def _is_cached(data: Json) -> bool:
    return any(key.startswith("prompt_cache_") for key in data)


def _is_turn(item: object) -> bool:
    return isinstance(item, dict) and not _CONTENT_KEYS.isdisjoint(item)


def _is_model(name: str) -> bool:
    return "embed" not in name and (profile_of(name) is not None or is_other_vendor(name))
