"""Switches recording on. Little is loaded until the program imports an HTTP client."""

from __future__ import annotations

import os
from importlib import import_module

from .imports import when_imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType

FILE_VARIABLE = "PREFIXLINT_RECORD_FILE"
FOLDER_VARIABLE = "PREFIXLINT_RECORD_FOLDER"
_WATCHERS = {
    "httpx": "httpx",
    "httpx2": "httpx",
    "requests": "requests",
    "aiohttp": "aiohttp",
    "botocore.httpsession": "botocore",
}


def record(write: Callable[[str], None], folder: str) -> None:
    """Hands `write` a line for each request. Files under `folder` get relative paths."""

    def watch(client: ModuleType) -> None:
        from .exchanges import Destination

        watcher = import_module(f".clients.{_WATCHERS[client.__name__]}", __package__)
        watcher.watch(client, Destination(write, folder))

    when_imported(_WATCHERS, watch)


def record_to_file() -> None:
    path = os.environ.get(FILE_VARIABLE)
    if path:
        record(lambda line: append(path, line), os.environ.get(FOLDER_VARIABLE, ""))


def append(path: str, text: str) -> None:
    """One write, so that processes do not mix their lines, and no descriptor stays open."""
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
    descriptor = os.open(path, flags, 0o600)
    try:
        rest = text.encode()
        while rest:
            rest = rest[os.write(descriptor, rest) :]
    finally:
        os.close(descriptor)
