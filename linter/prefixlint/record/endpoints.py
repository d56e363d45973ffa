"""Tells a request to a model from other traffic, and leaves its credentials behind."""

from __future__ import annotations

import gzip
import json
import re
from typing import Any
from urllib.parse import urlsplit

REDACTED = "[redacted]"
_VERSION = r"(?:/openai)?(?:/deployments/[^/]+|/v\d\w{0,8})?"
_MODEL = r"(?:/v\d\w{0,8}|/publishers/[^/]+)?/(?:models|tunedModels|endpoints)/[^/]+"
_TURNS = ("input", "instructions", "previous_response_id", "conversation", "prompt")
# Other services use such paths too, so the body must have one key out of each group.
_ENDPOINTS = [
    (re.compile(f"(?:{path})/?$"), groups)
    for path, *groups in (
        (f"{_VERSION}/chat/completions", ("messages",)),
        (f"{_VERSION}/responses(?:/compact)?", ("model", "prompt"), _TURNS),
        (f"{_VERSION}/messages", ("model",), ("messages",)),
        (f"{_VERSION}/interactions", ("model",), ("input",)),
        (f"{_VERSION}/cachedContents", ("model",)),
        ("/model/.+/converse(?:-stream)?", ("messages", "promptVariables")),
        ("/model/.+/invoke(?:-with-response-stream)?", ("messages",)),
        (f"{_MODEL}(?::|%3A)(?:streamG|g)enerateContent", ("contents",)),
        (f"{_MODEL}(?::|%3A)(?:streamR|r)awPredict", ("messages",)),
    )
]
_PROMPT_KEYS = frozenset({"messages", "input", "contents", "system", "instructions"})
_CREDENTIAL = re.compile(
    r"(?:(?:api|access|secret|private|subscription)_?key(?:_?id)?|headers|secret|password"
    r"|(?:^|(?:auth|authorization|access|session|refresh|bearer|api|ad)_?)token|credentials?"
    r"|authorization|authentication|auth_?config|connection_?string)$",
    re.IGNORECASE,
)


def model_request(method: str, url: str, content: object) -> tuple[str, dict[str, Any]] | None:
    """The address and the body to store. A gateway may have a key anywhere else in its URL."""
    if method.upper() != "POST":
        return None
    path = urlsplit(url).path
    for pattern, groups in _ENDPOINTS:
        if found := pattern.search(path):
            body = _parsed(content)
            if isinstance(body, dict) and all(body.keys() & group for group in groups):
                kept = {k: v if k in _PROMPT_KEYS else _redacted(k, v) for k, v in body.items()}
                return _origin(url) + found[0], kept
    return None


def _parsed(content: object) -> object:
    """A copy, since the application may go on to change a list that it has sent."""
    if isinstance(content, dict):
        content = json.dumps(content, default=str)
    elif hasattr(content, "getvalue"):
        content = content.getvalue()
    if not isinstance(content, (bytes, bytearray, str)):
        return None  # Reading a file or an iterator would use it up.
    try:
        return json.loads(unzipped(content) if isinstance(content, bytes) else content)
    except ValueError:
        return None


def unzipped(data: bytes) -> bytes:
    return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data


def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if parts.netloc else ""


def _redacted(key: str, value: object) -> object:
    """Remote tools and data sources have their credentials in the body."""
    if key == "properties":  # A schema's fields, of which one may well be called `password`.
        return value
    if isinstance(value, (str, dict, list)) and _CREDENTIAL.search(key.replace("-", "_")):
        return REDACTED
    if isinstance(value, dict):
        return {name: _redacted(name, member) for name, member in value.items()}
    if isinstance(value, list):
        return [_redacted(key, member) for member in value]
    is_address = isinstance(value, str) and key.lower().endswith(("url", "_base", "endpoint"))
    return (_origin(str(value)) or value) if is_address else value
