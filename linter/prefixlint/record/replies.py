"""Takes the usage out of a reply: JSON, server-sent events, or Amazon's event stream."""

from __future__ import annotations

import base64
import json
import struct
from collections.abc import Iterator
from typing import Any

from .endpoints import unzipped

_HOLDERS = ("response", "message", "metadata", "interaction", "x_groq")
_PRELUDE, _CHECKSUM = 12, 4  # Bytes around the headers and payload of one of Amazon's events.


def summarise(data: bytes) -> tuple[dict[str, Any], dict[str, Any]]:
    """The usage, and the reply's `id`, `model` and `output`. Later events update earlier ones."""
    usage: dict[str, Any] = {}
    reply: dict[str, Any] = {}
    for event in _events(unzipped(data)):
        for holder in (event, *map(event.get, _HOLDERS)):
            if not isinstance(holder, dict):
                continue
            counts = holder.get("usage") or holder.get("usageMetadata")
            if isinstance(counts, dict):
                usage.update((key, value) for key, value in counts.items() if value is not None)
            reply.update((k, holder[k]) for k in ("id", "model") if isinstance(holder.get(k), str))
            if "expireTime" in holder:  # A stored cache, which later requests name.
                reply["id"] = holder.get("name")
            if isinstance(holder.get("output"), list):
                reply["output"] = holder["output"]
    return usage, reply


def _events(data: bytes) -> Iterator[dict[str, Any]]:
    if data.startswith(b"\0"):
        events = map(_unwrapped, _amazon_payloads(data))
        return (event for event in events if isinstance(event, dict))
    whole = _json(data)
    if whole is None:
        # Most events of a long answer hold a word and nothing else.
        lines = [line[5:] for line in data.splitlines() if line.startswith(b"data:")]
        whole = [_json(line) for n, line in enumerate(lines) if n == 0 or _may_count(line)]
    listed = whole if isinstance(whole, list) else [whole]
    return (event for event in listed if isinstance(event, dict))


def _may_count(line: bytes) -> bool:
    return line.count(b'"usage') > line.count(b'"usage":null')


def _json(data: bytes) -> Any:
    try:
        return json.loads(data)
    except ValueError:
        return None  # An error page, or a stream that was cut off.


def _amazon_payloads(data: bytes) -> Iterator[bytes]:
    start = 0
    while start + _PRELUDE <= len(data):
        length, headers = struct.unpack_from(">II", data, start)
        yield data[start + _PRELUDE + headers : start + length - _CHECKSUM]
        start += max(length, _PRELUDE)


def _unwrapped(payload: bytes) -> Any:
    """InvokeModel wraps the model's own event in base64."""
    event = _json(payload)
    wrapped = isinstance(event, dict) and "bytes" in event
    return _json(base64.b64decode(event["bytes"])) if wrapped else event
