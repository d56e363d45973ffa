"""A request from the moment that it is sent until its reply ends, when it becomes a line."""

from __future__ import annotations

import atexit
import json
import os
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple

from .callers import callers
from .endpoints import model_request
from .failures import contained
from .replies import summarise

FORMAT_VERSION = 1
_LONGEST_REPLY = 64 * 2**20  # Bytes.

_unfinished: dict[Exchange, bool] = {}
_being_sent: ContextVar[Exchange | None] = ContextVar("prefixlint_exchange", default=None)


class Destination(NamedTuple):
    write: Callable[[str], None]
    folder: str


class Exchange:
    def __init__(self, destination: Destination, url: str, body: dict[str, Any]) -> None:
        self.body = body
        self.status: int | None = None
        self.decode: Callable[[bytes], bytes] = bytes  # Undoes the reply's content encoding.
        self._destination = destination
        self._received = bytearray()
        self._error: str | None = None
        self._line: dict[str, Any] = {
            "prefixlint": FORMAT_VERSION,
            "timestamp": round(time.time(), 6),
            "url": url,
            "caller": [],
        }
        if test := os.environ.get("PYTEST_CURRENT_TEST"):
            self._line["test"] = test.rpartition(" (")[0] or test
        _unfinished[self] = True

    def note_callers(self) -> None:
        if not self._line["caller"]:
            with contained:
                self._line["caller"] = callers(self._destination.folder)

    def receive(self, data: object) -> None:
        if isinstance(data, (bytes, bytearray)) and len(self._received) < _LONGEST_REPLY:
            self._received += data

    def fail(self, error: BaseException) -> None:
        status = getattr(error, "status", None)  # aiohttp can be told to raise on a refusal.
        self.status = status if isinstance(status, int) else None
        self._error = type(error).__name__
        self.finish()

    def finish(self) -> None:
        """Only the first call writes. It takes no lock, as the garbage collector may call it."""
        if not _unfinished.pop(self, False):
            return
        usage: dict[str, Any] = {}
        reply: dict[str, Any] = {"error": self._error} if self._error else {}
        with contained:
            if self._received:
                usage, reply = summarise(self.decode(bytes(self._received)))
        self._received.clear()
        if self.body.get("store") is False:
            reply.pop("output", None)  # No later request can continue from it.
        ending = {"status": self.status, "usage": usage or None, "response": reply}
        with contained:
            line = {**self._line, **ending, "body": self.body}
            self._destination.write(json.dumps(line, separators=(",", ":")) + "\n")


class Sending:
    """Stands around a client's send. `describe` gives the method, the URL and the content."""

    def __init__(
        self, destination: Destination, describe: Callable[[], tuple[str, str, object]]
    ) -> None:
        self._outer = outer = _being_sent.get()
        self._exchange = None
        with contained:
            found = model_request(*describe())
            # One client may run on another, or call itself to follow a redirect.
            if found and not (outer and outer.status is None and outer.body == found[1]):
                self._exchange = Exchange(destination, *found)

    def __enter__(self) -> Exchange | None:
        if self._exchange:
            _being_sent.set(self._exchange)
            self._exchange.note_callers()
        return self._exchange

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._exchange:
            _being_sent.set(self._outer)
            self._exchange.note_callers()  # A thread may have started before it was awaited.
            if error is not None:
                self._exchange.fail(error)


def finish_all() -> None:
    """Writes the requests whose replies were left open."""
    for exchange in list(_unfinished):
        exchange.finish()


atexit.register(finish_all)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unfinished.clear)
