"""Bodies that are posted with httpx, requests, aiohttp or urllib, whoever made the client."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.values import Cause, Text, Value, string, text_of
from prefixlint.providers.scopes import model_in_url
from prefixlint.providers.vendors import APIS
from prefixlint.readers.python.evaluation.objects import NONE, TRUE, Call, External
from prefixlint.readers.python.evaluation.unknowns import born
from prefixlint.readers.python.library import mappings, serialising, texts
from prefixlint.readers.python.sites import messages
from prefixlint.readers.python.sites.capture import Stage
from prefixlint.readers.shapes import api_of_body, api_of_url, route_of_url

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function

_CLIENTS = ("Client", "AsyncClient", "ClientSession")
_BODY_KEYWORDS = ("json", "data", "content", "body")


def client(path: str, call: Call) -> External | None:
    """One with a base URL, which says who answers."""
    if path.endswith(_CLIENTS) and "base_url" in call.keywords.entries:
        return External(call.place, name="client", path=f"{path}()", options=call.keywords)
    return None


def names_a_verb(call: Call) -> bool:
    """As in `client.stream("GET", url)`, whatever the project's own classes call `stream`."""
    return bool(call.args) and string(call.args[0]) in ("GET", "POST", "PUT", "PATCH", "DELETE")


def _post(position: int, m: Machine, call: Call) -> Value | None:
    """`position` is that of the URL."""
    url, given = call.argument(position, "url"), call.argument(position + 1, *_BODY_KEYWORDS)
    if not url or not given:
        return None
    body = m.each(given, lambda each: serialising.source_of(m, each))
    sent = m.each(texts.spread(url), lambda address: _send(m, address, body, call))
    return None if sent is NONE else born(m, call.place, Cause.REPLY)


def _send(m: Machine, address: Value, given: Value, call: Call) -> Value:
    options = call.receiver.options if isinstance(call.receiver, External) else None
    base = (options and options.get("base_url")) or NONE
    url = "".join(texts.Flat(each).string for each in (base, address) if isinstance(each, Text))
    body, named = mappings.merged(m, [given], call.place), api_of_url(url)
    if named is None:
        has_other_path = "/" in url.rpartition(texts.GAP)[2].rpartition("://")[2].rstrip("/")
        if has_other_path or "model" not in body.entries or not messages.is_request_body(m, body):
            return NONE
    if "model" not in body.entries and (model := model_in_url(url)):
        body.entries["model"] = text_of(model, address.place)
    api = (named or api_of_body(body)).for_body(body)
    # Chat services have a `/messages` too.
    is_meant = "model" in body.entries or api.turns_key in body.entries or "/v1/" in url
    if is_meant and not api.stores_cache:
        host = url.partition("://")[2].partition("/")[0]
        is_known = host and (texts.GAP not in host or string(address) or "azure" in url)
        route = route_of_url(url) if is_known else None
        m.recorder.capture(Stage.CALL, api, body, call.place, route)
        return TRUE
    return NONE


PACKAGES = ()
ENDPOINTS = tuple(
    # A short one is too common by itself.
    ending if ending.count("/") > 1 or ":" in ending else f"v1{ending}"
    for api in APIS
    for ending in api.endpoints
)
METHODS: dict[str, Function] = {
    **dict.fromkeys(("post", "Request"), partial(_post, 0)),
    **dict.fromkeys(("request", "stream", "build_request"), partial(_post, 1)),
}
