"""httpx and httpx2. `send` lies above every transport, so mocks and cassettes are seen too."""

from __future__ import annotations

import weakref
from collections.abc import AsyncIterator, Iterator
from functools import wraps
from typing import Any

from ..exchanges import Destination, Exchange, Sending
from ..failures import contained


class _Tap:
    """A reply's stream, which copies what the application reads."""

    def __init__(self, stream: Any, exchange: Exchange) -> None:
        self._stream = stream
        self._exchange = exchange

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def __iter__(self) -> Iterator[bytes]:
        try:
            for chunk in self._stream:
                self._exchange.receive(chunk)
                yield chunk
        finally:
            self._exchange.finish()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            async for chunk in self._stream:
                self._exchange.receive(chunk)
                yield chunk
        finally:
            self._exchange.finish()

    def close(self) -> None:
        self._exchange.finish()
        self._stream.close()

    async def aclose(self) -> None:
        self._exchange.finish()
        await self._stream.aclose()


def watch(httpx: Any, destination: Destination) -> None:
    send, send_async = httpx.Client.send, httpx.AsyncClient.send
    sync_tap = type("SyncTap", (_Tap, httpx.SyncByteStream), {})
    async_tap = type("AsyncTap", (_Tap, httpx.AsyncByteStream), {})

    def follow(response: Any, exchange: Exchange, tap: type) -> None:
        exchange.status = response.status_code
        if hasattr(response, "_content"):
            exchange.receive(response.content)
            exchange.finish()
            return
        encoding = {"content-encoding": response.headers.get("content-encoding", "identity")}
        exchange.decode = lambda raw: httpx.Response(200, headers=encoding, content=raw).content
        response.stream = tap(response.stream, exchange)
        weakref.finalize(response, exchange.finish)

    @wraps(send)
    def recorded(self: Any, request: Any, *args: Any, **options: Any) -> Any:
        with Sending(destination, lambda: _describe(request)) as exchange:
            response = send(self, request, *args, **options)
        if exchange:
            with contained:
                follow(response, exchange, sync_tap)
        return response

    @wraps(send_async)
    async def recorded_async(self: Any, request: Any, *args: Any, **options: Any) -> Any:
        with Sending(destination, lambda: _describe(request)) as exchange:
            response = await send_async(self, request, *args, **options)
        if exchange:
            with contained:
                follow(response, exchange, async_tap)
        return response

    httpx.Client.send, httpx.AsyncClient.send = recorded, recorded_async


def _describe(request: Any) -> tuple[str, str, object]:
    return request.method, str(request.url), getattr(request, "_content", None)
