"""Tells from a body's shape which API it is meant for."""

from prefixlint.model.request import Api, Route
from prefixlint.model.values import Fields, string
from prefixlint.providers.catalog import is_other_vendor

_ENDPOINTS = (
    ("/responses/compact", Api.COMPACT),
    ("/responses", Api.RESPONSES),
    ("/chat/completions", Api.CHAT),
    ("/messages", Api.ANTHROPIC),
)


def api_of_url(url: str) -> Api | None:
    path = url.partition("?")[0].rstrip("/")
    return next((api for ending, api in _ENDPOINTS if path.endswith(ending)), None)


def route_of_url(url: str) -> Route:
    host = url.partition("://")[2].partition("/")[0]
    if ".azure." in host or "/openai/deployments/" in url:
        return Route.AZURE
    own = not host or host.endswith(("api.openai.com", "api.anthropic.com"))
    return Route.VENDOR if own else Route.GATEWAY


def api_of_body(body: Fields) -> Api:
    if "messages" not in body.entries:
        return Api.RESPONSES
    model = (string(body.get("model")) or "").lower()
    claude = "claude" in model and "/" not in model
    return Api.ANTHROPIC if claude or "system" in body.entries else Api.CHAT


def route_of_model(body: Fields, api: Api) -> Route:
    """A name such as `anthropic/claude-...` on OpenAI's API means that a gateway answers."""
    model = string(body.get("model")) or ""
    foreign = is_other_vendor(model) or ("claude" in model.lower() and api is not Api.ANTHROPIC)
    return Route.GATEWAY if foreign or "/" in model else Route.VENDOR
