"""Call sites: the vendors' SDKs, recognised by the shape of the call, whoever made the client."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.patterns import regex
from prefixlint.model.request import Api, Route
from prefixlint.model.source import Place
from prefixlint.model.values import (
    Cause,
    Const,
    Fields,
    Text,
    Unknown,
    Value,
    samples_of,
    string,
)
from prefixlint.providers.anthropic import MESSAGES
from prefixlint.providers.openai import (
    AZURE,
    CHAT,
    COMPACT,
    DECISIONS,
    RESPONSES,
)
from prefixlint.providers.parameters import CACHE_PARAMETERS
from prefixlint.providers.scopes import route_of_client, route_of_url
from prefixlint.providers.settings import BEARS_ON_CACHE
from prefixlint.providers.vendors import ROUTES
from prefixlint.readers.python.evaluation.merging import leaves
from prefixlint.readers.python.evaluation.objects import NONE, Call, External, Handle, next_key
from prefixlint.readers.python.evaluation.unknowns import born
from prefixlint.readers.python.frameworks import instructor, shared
from prefixlint.readers.python.library import lists, mappings, texts
from prefixlint.readers.python.sites.capture import Stage

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_CLIENT = regex(
    r"(?:openai|anthropic)\.(?:[\w.]+\.)?\w*(?:OpenAI|Anthropic\w*|Client)|langfuse\.openai\.\w+"
    r"|groq\.\w*Groq"
)
_RESOURCE = regex(
    r"(?:^|\.)(responses|completions|messages|batches|response|decisions)(?:\.with_\w+_response)?$"
)
_RESOURCES = "responses completions messages batches response decisions"
_RAW = "with_raw_response with_streaming_response"
_METHODS = ("create", "parse", "stream", "compact", "create_with_completion", "tool_runner")
PACKAGES = ("openai", "anthropic")
SENDS = tuple(f"{each}.{name}" for each in f"{_RESOURCES} {_RAW}".split() for name in _METHODS)
TYPED_DICTS = ("openai.types.", "anthropic.types.")
_VENDOR = "(?i)openai|anthropic"
_APIS = {
    "responses": RESPONSES,
    "response": RESPONSES,
    "completions": CHAT,
    "decisions": DECISIONS,
    "messages": MESSAGES,
}


def is_client(path: str) -> bool:
    return bool(_CLIENT.fullmatch(path))


def client(path: str, m: Machine, call: Call) -> External:
    return External(
        call.place, name="client", key=next_key(), path=f"{path}()", options=call.keywords
    )


def send_chat(route: Route, m: Machine, call: Call) -> Value:
    """For a host's own SDK."""
    positional = dict(zip(("model", "messages"), call.args, strict=False))
    body = shared.body_from(call.keywords, call.place, positional)
    if tools := shared.as_tools(m, body.get("tools")):
        body.entries["tools"] = tools
    m.recorder.capture(Stage.CALL, CHAT, body, call.place, route)
    return born(m, call.place, Cause.REPLY)


def request_fields(m: Machine, given: Fields, api: Api | None = None) -> Fields:
    """The fields that bear on caching, with those of `extra_body` among them."""
    fields = mappings.merged(m, [given, given.get("extra_body") or NONE], given.place)
    kept = BEARS_ON_CACHE | api.moved_keys if api and api.paths else BEARS_ON_CACHE
    fields.entries = {key: value for key, value in fields.entries.items() if key in kept}
    return fields


def sdk_method(resource: Unknown, name: str, place: Place) -> Handle | None:
    if name not in _METHODS:
        return None
    spelled = resource.path if isinstance(resource, External) else resource.name
    found = _RESOURCE.search(spelled)
    if not found and not spelled.startswith("instructor."):
        return None
    kind = found[1] if found else "completions"
    api = COMPACT if name == "compact" else _APIS.get(kind)
    client = resource if isinstance(resource, External) else None
    return Handle("sdk", {}, place, partial(_send, api, kind, client, name))


def _send(
    api: Api | None,
    kind: str,
    client: External | None,
    method: str,
    m: Machine,
    _handle: Handle,
    _method: str,
    call: Call,
) -> Value | None:
    positional = call.args[:1] if kind == "response" else ()
    body = mappings.merged(m, [*positional, call.keywords], call.place)
    route = route_of(client.path if client else "", client.options if client else None)
    if method == "stream" and isinstance(body.entries.get("stream"), Const):
        return born(m, call.place, Cause.REPLY)  # The SDKs raise a TypeError, and send nothing.
    if api is None:
        _send_batch(m, body, call.place)
    elif "response_model" in body.entries:
        instructor.send(m, api, client, body, route)
    elif _is_request(m, api, body, client):
        m.recorder.capture(Stage.CALL, api, body, call.place, route)
    else:
        return None
    return born(m, call.place, Cause.REPLY)


def _is_request(m: Machine, api: Api, body: Fields, client: External | None) -> bool:
    """Other libraries have a `messages.create` too."""
    if "prompt" in body.entries and api in (CHAT, RESPONSES):
        return api is RESPONSES
    if api is DECISIONS:
        return "input" in body.entries and bool(body.entries.keys() & {"model", "questions"})
    if body.entries.keys() & {"model", "messages", "input", "instructions", *CACHE_PARAMETERS}:
        return True
    if body.rest is None:
        return False
    ours = client is not None and client.path.startswith(("openai", "anthropic"))
    return ours or api is CHAT or bool(re.search(_VENDOR, m.frame.module.source.text))


def _send_batch(m: Machine, given: Fields, place: Place) -> None:
    for entry in lists.members(m, given.get("requests") or NONE, place):
        for shown in samples_of(entry):
            if params := mappings.as_fields(m, shown).get("params"):
                body = mappings.as_fields(m, params)
                m.recorder.capture(Stage.CALL, MESSAGES, body, place)


def route_of(client: str, options: Fields | None) -> Route | None:
    """None where a base URL is set and not known."""
    base = options and (options.get("base_url") or options.get("api_base"))
    spelled = texts.Flat(base).string if isinstance(base, Text) else ""
    has_azure_path = texts.GAP in spelled and "/openai/v1" in spelled
    if has_azure_path or "azure" in f"{client}{spelled}".lower():
        return AZURE
    own = route_of_client(client.partition("()")[0].rpartition(".")[2])
    if own or not base or isinstance(base, Const):
        return own or Route.VENDOR
    if known := string(base):
        return route_of_url(known)
    # As in `os.getenv("URL", default)` or f"{host}:11434/v1": every address in sight must agree.
    shown = (texts.Flat(leaf).string for leaf in leaves(base) if isinstance(leaf, Text))
    routes = {route_of_url(url) for url in shown}
    return routes.pop() if len(routes) == 1 and routes <= set(ROUTES) else None
