"""Follows a streamed reply of urllib3, on which requests and botocore are built."""

from __future__ import annotations

import weakref
from collections.abc import Iterator
from typing import Any

from ..exchanges import Exchange


def follow(raw: Any, exchange: Exchange) -> None:
    read, close, stream = raw.read, raw.close, getattr(raw, "stream", None)
    streaming = False  # `stream` calls `read` for some replies, and not for others.

    def tapped_read(*args: Any, **options: Any) -> Any:
        data = read(*args, **options)
        if not streaming:
            exchange.receive(data)
            size = args[0] if args else options.get("amt")
            if size is None or len(data) < size:
                exchange.finish()
        return data

    def tapped_stream(*args: Any, **options: Any) -> Iterator[bytes]:
        nonlocal streaming
        streaming = True
        try:
            for chunk in stream(*args, **options):  # type: ignore[misc]
                exchange.receive(chunk)
                yield chunk
        finally:
            exchange.finish()

    def tapped_close() -> None:
        exchange.finish()
        close()

    raw.read, raw.close = tapped_read, tapped_close
    if stream:
        raw.stream = tapped_stream
    weakref.finalize(raw, exchange.finish)
