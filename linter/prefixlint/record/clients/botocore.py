"""botocore. aiobotocore sends through aiohttp, and is seen there."""

from __future__ import annotations

from functools import wraps
from typing import Any

from ..exchanges import Destination, Sending
from ..failures import contained
from .urllib3 import follow


def watch(httpsession: Any, destination: Destination) -> None:
    send = httpsession.URLLib3Session.send

    @wraps(send)
    def recorded(self: Any, request: Any) -> Any:
        with Sending(destination, lambda: (request.method, request.url, request.body)) as exchange:
            response = send(self, request)
        if exchange:
            with contained:
                exchange.status = response.status_code
                if request.stream_output and response.status_code < 300:
                    follow(response.raw, exchange)
                else:
                    exchange.receive(None if request.stream_output else response.content)
                    exchange.finish()
        return response

    httpsession.URLLib3Session.send = recorded
