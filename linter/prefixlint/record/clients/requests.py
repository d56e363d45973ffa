"""requests."""

from __future__ import annotations

from functools import wraps
from typing import Any

from ..exchanges import Destination, Sending
from ..failures import contained
from .urllib3 import follow


def watch(requests: Any, destination: Destination) -> None:
    send = requests.Session.send

    @wraps(send)
    def recorded(self: Any, request: Any, **options: Any) -> Any:
        with Sending(destination, lambda: (request.method, request.url, request.body)) as exchange:
            response = send(self, request, **options)
        if exchange:
            with contained:
                exchange.status = response.status_code
                if response._content is False:
                    follow(response.raw, exchange)
                else:
                    exchange.receive(response.content)
                    exchange.finish()
        return response

    requests.Session.send = recorded
