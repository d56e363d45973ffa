"""Ollama's library, whose `chat` takes a body in Chat's shape."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.values import Value, string
from prefixlint.providers.compatible.hosts import OLLAMA
from prefixlint.readers.python.evaluation.objects import Call
from prefixlint.readers.python.frameworks import sdks

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function


def _client(m: Machine, call: Call) -> Value | None:
    is_paid = "ollama.com" in (string(call.argument(0, "host")) or "")
    return None if is_paid else sdks.client("ollama.Client", m, call)


PACKAGES = COMMON_NAMES = ("ollama",)
SENDS = ("ollama.chat",)
FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(("Client", "AsyncClient"), _client),
    "chat": partial(sdks.send_chat, OLLAMA),
}
