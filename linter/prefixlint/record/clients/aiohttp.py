"""aiohttp. Cassettes and mocks replace `_request`, so the methods above it are wrapped as well."""

from __future__ import annotations

import weakref
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

from ..exchanges import Destination, Exchange, Sending
from ..failures import contained

_followed: dict[int, Exchange] = {}  # By the id of the reply's reader, which has no attributes.


def watch(aiohttp: Any, destination: Destination) -> None:
    session = aiohttp.ClientSession
    send, request, post = session._request, session.request, session.post

    async def watched(
        reply: Awaitable[Any], client: Any, method: str, url: Any, options: dict[str, Any]
    ) -> Any:
        with Sending(destination, lambda: _describe(client, method, url, options)) as exchange:
            response = await reply
        if exchange:
            with contained:
                _follow(response, exchange)
        return response

    @wraps(send)
    async def recorded(self: Any, method: str, str_or_url: Any, **options: Any) -> Any:
        reply = send(self, method, str_or_url, **options)
        return await watched(reply, self, method, str_or_url, options)

    def unless_seen_below(manager: Any, client: Any, *described: Any) -> Any:
        if getattr(client._request, "__func__", None) is recorded:
            return manager
        is_own = type(manager).__module__.startswith("aiohttp.")
        return type(manager)(watched(manager, client, *described)) if is_own else manager

    @wraps(request)
    def recorded_request(self: Any, method: str, url: Any, **options: Any) -> Any:
        return unless_seen_below(request(self, method, url, **options), self, method, url, options)

    @wraps(post)
    def recorded_post(self: Any, url: Any, **options: Any) -> Any:
        return unless_seen_below(post(self, url, **options), self, "POST", url, options)

    session._request, session.request, session.post = recorded, recorded_request, recorded_post
    reader = aiohttp.StreamReader
    reader.feed_data = _telling(reader.feed_data, Exchange.receive)
    reader.set_exception = _telling(reader.set_exception, lambda exchange, _: exchange.finish())


def _describe(session: Any, method: str, url: Any, options: Any) -> tuple[str, str, object]:
    whole = session._build_url(url) if getattr(session, "_base_url", None) else url
    data = options.get("data")
    return method, str(whole), options.get("json") or getattr(data, "_value", data)


def _telling(method: Any, tell: Callable[[Exchange, Any], None]) -> Any:
    @wraps(method)
    def told(self: Any, *args: Any, **options: Any) -> Any:
        if args and (exchange := _followed.get(id(self))):
            tell(exchange, args[0])
        return method(self, *args, **options)

    return told


def _follow(response: Any, exchange: Exchange) -> None:
    exchange.status = response.status
    body = getattr(response, "_body", None)
    if body is not None or not hasattr(response.content, "on_eof"):
        exchange.receive(body.encode() if isinstance(body, str) else body)
        exchange.finish()
        return
    reader = response.content
    for early in getattr(reader, "_buffer", ()):
        exchange.receive(early)
    _followed[id(reader)] = exchange
    weakref.finalize(response, _forget, reader, exchange)
    reader.on_eof(exchange.finish)


def _forget(reader: object, exchange: Exchange) -> None:
    _followed.pop(id(reader), None)
    exchange.finish()
