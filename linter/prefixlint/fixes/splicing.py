"""Applies edits to a file's bytes, and leaves every other byte as it is."""

import ast
import codecs
import re
import warnings
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path

from prefixlint.fixes.fix import Edit
from prefixlint.model.patterns import regex
from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.screening import is_python
from prefixlint.readers.syntax.decoding import decode, encoding_of
from prefixlint.readers.syntax.json_values import documents
from prefixlint.readers.syntax.python_tree import parse_python

_LINE_END = regex(r"\r\n?|\n")


class RefusedError(Exception):
    """Why a file is not fixed."""


def exact_codec(path: Path, data: bytes) -> str:
    """A codec that treats a BOM as a character, so that it and the byte order survive."""
    encoding = encoding_of(path, data)
    if encoding in ("utf-16", "utf-32"):
        is_little = data.startswith(codecs.BOM_UTF16_LE)  # UTF-32's begins with the same bytes.
        return f"{encoding}-{'le' if is_little else 'be'}"
    return encoding.removesuffix("-sig")


def splice(path: Path, data: bytes, edits: Iterable[Edit]) -> bytes:
    """`edits` do not overlap. Those at one offset go in in the order given."""
    codec = exact_codec(path, data)
    raw = data.decode(codec)
    if raw.encode(codec) != data:
        raise RefusedError(f"{codec} would write its other characters differently")
    bom = int(raw.startswith("\ufeff"))
    # The offsets, in the source's text, of the line ends that take two characters in the file.
    doubled = [found.start() - bom - n for n, found in enumerate(re.finditer("\r\n", raw))]
    pieces: list[str] = []
    at = 0
    for span, text in sorted(edits, key=lambda edit: edit.span.key):
        start, end = (bom + each + bisect_left(doubled, each) for each in (span.start, span.end))
        pieces += raw[at:start], _with_line_ends(text, raw, start, end)
        at = end
    result = "".join([*pieces, raw[at:]]).encode(codec)
    if _faults(decode(path, result)) > _faults(decode(path, data)):
        raise RefusedError("the result would not parse")
    return result


def _with_line_ends(text: str, raw: str, start: int, end: int) -> str:
    """A line that is kept keeps its end, and a new one ends as the line that it goes into."""
    if "\n" not in text:
        return text
    nearest = _LINE_END.search(raw, start) or _LINE_END.search(raw)
    usual = nearest[0] if nearest else "\n"
    kept = dict(re.findall(r"([^\r\n]*+)(\r\n?|\n)", raw[start:end]))
    *lines, last = text.split("\n")
    return "".join(line + kept.get(line, usual) for line in lines) + last


def _faults(source: Source) -> int:
    """Broken JSON values; for Python, 1 if it needs a newer interpreter and 2 if none reads it."""
    if not is_python(source.path):
        return sum(isinstance(document, UnreadableError) for document in documents(source))
    with warnings.catch_warnings(action="ignore"):
        try:
            ast.parse(source.text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            try:
                parse_python(source)
            except UnreadableError:
                return 2
            return 1
    return 0
