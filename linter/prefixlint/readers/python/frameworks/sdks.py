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
from prefixlint.providers.parameters import CACHE_PARAMETERS
from prefixlint.providers.settings import BEARS_ON_CACHE
from prefixlint.readers.python.evaluation.objects import NONE, Call, External, Handle
from prefixlint.readers.python.evaluation.unknowns import born
from prefixlint.readers.python.frameworks import instructor
from prefixlint.readers.python.library import lists, mappings, texts
from prefixlint.readers.python.sites.capture import Stage
from prefixlint.readers.shapes import route_of_url

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_CLIENT = regex(
    r"(?:openai|anthropic)\.(?:[\w.]+\.)?\w*(?:OpenAI|Anthropic\w*|Client)|langfuse\.openai\.\w+"
)
_RESOURCE = regex(
    r"(?:^|\.)(responses|completions|messages|batches|response|decisions)(?:\.with_\w+_response)?$"
)
_RESOURCES = "responses completions messages batches response decisions"
_RAW = "with_raw_response with_streaming_response"
_METHODS = ("create", "parse", "stream", "compact", "create_with_completion", "tool_runner")
PACKAGES = ("openai", "anthropic")
SENDS = tuple(f"{each}.{name}" for each in f"{_RESOURCES} {_RAW}".split() for name in _METHODS)
_VENDOR = "(?i)openai|anthropic"
_APIS = {
    "responses": Api.RESPONSES,
    "response": Api.RESPONSES,
    "completions": Api.CHAT,
    "decisions": Api.DECISIONS,
    "messages": Api.ANTHROPIC,
}


def is_client(path: str) -> bool:
    return bool(_CLIENT.fullmatch(path))


def request_fields(m: Machine, given: Fields) -> Fields:
    """The fields that bear on caching, with those of `extra_body` among them."""
    fields = mappings.merged(m, [given, given.get("extra_body") or NONE], given.place)
    fields.entries = {key: value for key, value in fields.entries.items() if key in BEARS_ON_CACHE}
    return fields


def sdk_method(resource: Unknown, name: str, place: Place) -> Handle | None:
    if name not in _METHODS:
        return None
    spelled = resource.path if isinstance(resource, External) else resource.name
    found = _RESOURCE.search(spelled)
    if not found and not spelled.startswith("instructor."):
        return None
    kind = found[1] if found else "completions"
    api = Api.COMPACT if name == "compact" else _APIS.get(kind)
    client = resource if isinstance(resource, External) else None
    return Handle("sdk", {}, place, partial(_send, api, kind, client))


def _send(
    api: Api | None,
    kind: str,
    client: External | None,
    m: Machine,
    _handle: Handle,
    _method: str,
    call: Call,
) -> Value | None:
    positional = call.args[:1] if kind == "response" else ()
    body = mappings.merged(m, [*positional, call.keywords], call.place)
    route = route_of(client.path if client else "", client.options if client else None)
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
    if "prompt" in body.entries and api in (Api.CHAT, Api.RESPONSES):
        return api is Api.RESPONSES
    if api is Api.DECISIONS:
        return "input" in body.entries and bool(body.entries.keys() & {"model", "questions"})
    if body.entries.keys() & {"model", "messages", "input", "instructions", *CACHE_PARAMETERS}:
        return True
    if body.rest is None:
        return False
    ours = client is not None and client.path.startswith(("openai", "anthropic"))
    return ours or api is Api.CHAT or bool(re.search(_VENDOR, m.frame.module.source.text))


def _send_batch(m: Machine, given: Fields, place: Place) -> None:
    for entry in lists.members(m, given.get("requests") or NONE, place):
        for shown in samples_of(entry):
            if params := mappings.as_fields(m, shown).get("params"):
                body = mappings.as_fields(m, params)
                m.recorder.capture(Stage.CALL, Api.ANTHROPIC, body, place)


def route_of(client: str, options: Fields | None) -> Route | None:
    """None where a base URL is set and not known."""
    base = options and (options.get("base_url") or options.get("api_base"))
    spelled = texts.Flat(base).string if isinstance(base, Text) else ""
    has_azure_path = texts.GAP in spelled and "/openai/v1" in spelled
    if has_azure_path or "azure" in f"{client}{spelled}".lower():
        return Route.AZURE
    if not base or isinstance(base, Const):
        return Route.VENDOR
    known = string(base)
    return route_of_url(known) if known else None
