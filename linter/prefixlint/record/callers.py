"""Finds the lines of the application that led to a request."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from pathlib import PurePath
from types import FrameType
from typing import Any

_MOST = 4  # Of the application's own lines, and as many of installed packages.
_MOST_TASKS = 20
_STANDARD_LIBRARY = PurePath(os.__file__).parent
_RECORDER = PurePath(__file__).parent
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
# The application may be an installed package too, so only these are known to be none of it.
_LIBRARIES = frozenset(
    """agents aiobotocore aiohttp anthropic anyio backoff boto3 botocore click ddtrace google groq
    httpx httpx2 instructor langchain langfuse langgraph langsmith litellm llama_index logfire
    mistralai openai openinference opentelemetry pluggy prefixlint pydantic_ai pydantic_graph
    pytest _pytest requests sentry_sdk tenacity typer vcr wrapt""".split()  # noqa: SIM905
)


def callers(folder: str) -> list[dict[str, object]]:
    """Innermost first."""
    found: list[dict[str, object]] = []
    room = {True: _MOST, False: _MOST}
    for frame in chain(_running(), _waiting()):
        file, installed = _file(frame.f_code.co_filename, folder)
        if file and room[installed]:
            room[installed] -= 1
            found.append({"file": file, "line": frame.f_lineno, "function": frame.f_code.co_name})
        if not room[False]:
            break
    return found


@lru_cache(maxsize=4096)
def _file(name: str, folder: str) -> tuple[str | None, bool]:
    """The path to store, if it may be the application's, and whether it is installed."""
    path = PurePath(name)
    if name.startswith("<") or _RECORDER in path.parents:
        return None, False
    for parent in path.parents:
        if parent.name in _PACKAGE_FOLDERS:
            inside = path.relative_to(parent)
            package = inside.parts[0]
            known = package in _LIBRARIES or package.startswith("langchain_")
            return None if known else inside.as_posix(), True
    if _STANDARD_LIBRARY in path.parents:
        return None, False
    return (
        path.relative_to(folder) if PurePath(folder) in path.parents else path
    ).as_posix(), False


def _running() -> Iterator[FrameType]:
    """It stops at an event loop, since the line that started the loop says nothing of a task."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__") not in ("asyncio.events", "asyncio.runners"):
        yield frame
        frame = frame.f_back


def _waiting() -> Iterator[FrameType]:
    """Frameworks send from tasks and threads of their own, and the application awaits those."""
    asyncio = sys.modules.get("asyncio")
    future = asyncio.current_task() if asyncio and asyncio._get_running_loop() else _pooled()
    seen = {future}
    while asyncio and future and len(seen) < _MOST_TASKS:
        woken = (each for each in _woken_by(future) if asyncio.isfuture(each) and each not in seen)
        future = next(woken, None)
        seen.add(future)
        frames = []
        awaited = future.get_coro() if future and hasattr(future, "get_coro") else None
        while frame := getattr(awaited, "cr_frame", None) or getattr(awaited, "ag_frame", None):
            frames.append(frame)
            awaited = getattr(awaited, "cr_await", None) or getattr(awaited, "ag_await", None)
        yield from reversed(frames)


def _pooled() -> Any:
    """The future of the job that this thread of a pool is running."""
    for frame in _running():
        is_pool = frame.f_globals.get("__name__") == "concurrent.futures.thread"
        if is_pool and (future := getattr(frame.f_locals.get("self"), "future", None)):
            return future
    return None


def _woken_by(future: Any) -> Iterator[Any]:
    """What its callbacks hold: a waiting task, a task group's parent, or the future of `gather`."""
    of_a_task = [callback for callback, _ in getattr(future, "_callbacks", None) or ()]
    for callback in of_a_task or getattr(future, "_done_callbacks", []):
        owner = getattr(callback, "__self__", None)
        yield getattr(owner, "_parent_task", owner)
        yield from getattr(callback, "args", ())
        for cell in getattr(callback, "__closure__", None) or ():
            try:
                yield cell.cell_contents
            except ValueError:  # It is not filled yet.
                continue
