"""What a request's URL says about its host, its cache and its model."""

from functools import lru_cache
from urllib.parse import unquote

from prefixlint.model.patterns import regex
from prefixlint.model.request import Route
from prefixlint.providers.vendors import ROUTES, VENDORS

_HOST = regex(r"://(?:[^/@]*@)?(\[[^\]/]*\]|[^/:?#]*)")
_OWN_HOSTS = tuple(host for vendor in VENDORS for host in vendor.hosts)


def _host_of(url: str) -> str:
    found = _HOST.search(url)
    return found[1].lower() if found else ""


def is_loopback(url: str) -> bool:
    return _host_of(url) in ("localhost", "127.0.0.1", "[::1]")


@lru_cache(maxsize=256)
def route_of_url(url: str) -> Route:
    host = _host_of(url)
    own = not host or host.endswith(_OWN_HOSTS)
    named = (route for route in ROUTES if route.serves(host, url))
    return next(named, Route.VENDOR if own else Route.GATEWAY)


def route_of_client(path: str) -> Route | None:
    """By the dotted name of a client's class."""
    lowered = path.lower()
    return next((route for route in ROUTES if any(map(lowered.__contains__, route.clients))), None)


@lru_cache(maxsize=256)
def cache_scope(url: str, region: str = "") -> str:
    """Requests share a cache only where this is equal. It is empty for a vendor's usual address."""
    host = _host_of(url)
    return region if not host or host in _OWN_HOSTS else route_of_url(url).scope(host, url)


@lru_cache(maxsize=256)
def model_in_url(url: str) -> str | None:
    found = next(filter(None, (route.model_in(url) for route in ROUTES)), None)
    return found and unquote(found)
