"""Turns a file's bytes into a source."""

import io
import json
import tokenize
from pathlib import Path

from prefixlint.model.source import Source, Span, UnreadableError
from prefixlint.readers.screening import is_python


def encoding_of(path: Path, data: bytes) -> str:
    """Python declares its encoding. For other files, a BOM or JSON's rule tells it."""
    if is_python(path):
        return tokenize.detect_encoding(io.BytesIO(data).readline)[0]
    return json.detect_encoding(data)


def source_from_text(path: Path, text: str) -> Source:
    return Source(path, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def decode(path: Path, data: bytes) -> Source:
    try:
        return source_from_text(path, data.decode(encoding_of(path, data)))
    except UnicodeDecodeError as error:
        readable = source_from_text(path, error.object[: error.start].decode(error.encoding))
        end = len(readable.text)
        cause = f"byte 0x{error.object[error.start]:02x} is not valid {error.encoding}"
        raise UnreadableError(cause, Span(readable, end, end)) from error
    except (SyntaxError, LookupError, UnicodeError) as error:
        cause = f"it is not in an encoding that Python accepts for source ({error})"
        raise UnreadableError(cause, Span(Source(path, ""), 0, 0)) from error
