"""Mistral's SDK, which takes Chat bodies under names of its own."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from prefixlint.providers.compatible.hosts import MISTRAL
from prefixlint.readers.python.frameworks import sdks

if TYPE_CHECKING:
    from prefixlint.readers.python.library.builtins import Function

PACKAGES = ("mistralai",)
SENDS = tuple(
    f"chat.{name}{ending}" for name in ("complete", "stream", "parse") for ending in ("", "_async")
)
FUNCTIONS: dict[str, Function] = {
    "Mistral": partial(sdks.client, "mistralai.Mistral"),
    **dict.fromkeys(SENDS, partial(sdks.send_chat, MISTRAL)),
}
