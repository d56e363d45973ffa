"""Reads a vendor's reply: whole or streamed, compressed or not."""

import base64
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from prefixlint.providers.usage import Usage, read_usage
from prefixlint.readers.compressed import GZIP_ERRORS, unzipped
from prefixlint.readers.logs.entries import Reply
from prefixlint.readers.logs.nodes import Json, decoded, listing, mapping, text
from prefixlint.readers.logs.times import time_in

_USAGE_KEYS = ("usage", "usageMetadata", "usage_metadata", "amazon-bedrock-invocationMetrics")
_HOLDERS = (
    "response",
    "message",
    "metadata",
    "interaction",
)  # Of the reply, in an event of a stream.
_FAILURES = frozenset({"error", "errored", "failed", "failure", "expired", "canceled"})
_FIRST_ERROR_STATUS = 400
_LARGEST = 64 * 2**20  # Bytes, unpacked.
_FRAME_HEAD = struct.Struct(">III")
_FRAME_TAIL = 4
_NO_REPLY = Reply()


def read_reply(content: object, status: object = None, encoding: str = "") -> Reply:
    """`encoding` is the header's, which often stays on content that is stored unpacked."""
    if not content:
        return Reply(failed=True) if is_failure(status) else _NO_REPLY
    try:
        reply = _merged(_events(content, encoding))
    except (*GZIP_ERRORS, ValueError):
        return Reply(failed=is_failure(status), unreadable=True)
    usage = next(filter(None, (usage_of(reply.get(key)) for key in _USAGE_KEYS)), None)
    usage = usage or read_usage(reply)  # Some hosts have the counts at the top level.
    return Reply(
        usage,
        is_failure(status) or bool(reply.get("error") and not usage),
        time_in([reply]).time,
        text(reply.get("model") or reply.get("modelVersion")),
        text(reply.get("id") or reply.get("name")),
        reply.get("output"),
    )


def is_failure(status: object) -> bool:
    if (code := number(status)) is not None:
        return code >= _FIRST_ERROR_STATUS
    return text(status).lower() in _FAILURES


def number(value: object) -> int | None:
    """A count or a status, which some logs write as a string."""
    if isinstance(value, str | float):
        with suppress(ValueError, OverflowError):
            return int(float(value.partition(" ")[0] if isinstance(value, str) else value))
    return value if type(value) is int else None


def usage_of(counts: object) -> Usage | None:
    return read_usage(_with_numbers(decoded(counts))) if counts else None


def counted(total: object, read: object, written: object) -> Usage | None:
    """For the formats whose total should hold the other two. Some emitters leave them out."""
    whole, cached, stored = number(total), number(read), number(written)
    if whole is None or (cached is None and stored is None):
        return None
    parts = (cached or 0) + (stored or 0)
    return Usage(whole if whole >= parts else whole + parts, cached or 0, stored)


def _with_numbers(counts: object, depth: int = 2) -> object:
    if isinstance(counts, dict) and depth:
        return {
            key: value if type(value) is int else _with_numbers(value, depth - 1)
            for key, value in counts.items()
        }
    return number(counts) if isinstance(counts, str) else counts


def _events(content: object, encoding: str) -> Iterable[Any]:
    if isinstance(content, bytes):
        content = _unpacked(content, encoding)
        if content.startswith(b"\0"):
            return _frames(content)
        content = content.decode()
    content = decoded(content)
    if not isinstance(content, str):
        return listing(content) or [content]
    data = [line[5:] for line in content.split("\n") if line.startswith("data:")]
    # All but a few events hold only a piece of the answer.
    final = (event for event in data[1:] if '"usage' in event or '"error"' in event)
    return map(decoded, (*data[:1], *final))


def _unpacked(content: bytes, encoding: str) -> bytes:
    if encoding != "br" or content.startswith((b"{", b"data:", b"event:")):
        return unzipped(content, _LARGEST)
    import brotli  # type: ignore[import-untyped]

    try:
        return bytes(brotli.Decompressor().process(content, output_buffer_limit=_LARGEST))
    except brotli.error as error:
        raise ValueError from error


def _frames(content: bytes) -> Iterator[Any]:
    """The events of AWS's binary stream."""
    start = 0
    while start + _FRAME_HEAD.size <= len(content):
        size, headers, _ = _FRAME_HEAD.unpack_from(content, start)
        payload = content[start + _FRAME_HEAD.size + headers : start + size - _FRAME_TAIL]
        event = decoded(payload.decode())
        inner = text(mapping(event).get("bytes"))
        yield decoded(base64.b64decode(inner).decode()) if inner else event
        start += max(size, _FRAME_HEAD.size)


def _merged(events: Iterable[Any]) -> Json:
    """Later events correct earlier ones, count by count."""
    reply: Json = {}
    for event in map(mapping, events):
        holders = () if "model" in event else (mapping(event.get(key)) for key in _HOLDERS)
        for part in (event, *holders):
            for key, value in part.items():
                if key in _USAGE_KEYS and key in reply:
                    given = {name: n for name, n in mapping(value).items() if n is not None}
                    reply[key] = mapping(reply[key]) | given
                elif value is not None:
                    reply[key] = value
    return reply
