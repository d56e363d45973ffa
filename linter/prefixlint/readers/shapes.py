"""Tells from a body's shape and its URL which API it is meant for, and who answers."""

from functools import lru_cache

from prefixlint.model.request import Api, Route
from prefixlint.model.values import Fields, string
from prefixlint.providers.catalog import is_other_vendor, profile_of
from prefixlint.providers.scopes import route_of_url
from prefixlint.providers.vendors import APIS

__all__ = ["api_of_body", "api_of_url", "route_of_model", "route_of_url"]


@lru_cache(maxsize=256)
def api_of_url(url: str) -> Api | None:
    return next((api for api in APIS if api.answers_at(url)), None)


def api_of_body(body: Fields) -> Api:
    for api in APIS:
        if api.recognises(body):
            break
    return api


def route_of_model(body: Fields, api: Api) -> Route:
    """One vendor's model on another's API, or a prefix in a name, means a gateway."""
    if not api.proxied:
        return Route.VENDOR
    return _route_of_name(string(body.get("model")) or "", api)


@lru_cache(maxsize=256)
def _route_of_name(name: str, api: Api) -> Route:
    model = profile_of(name)
    foreign = is_other_vendor(name) or (model and api.lent and api not in model.vendor.apis)
    return Route.GATEWAY if foreign or "/" in name else Route.VENDOR
