"""JSON and JSON Lines as values with places."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from prefixlint.model.patterns import regex
from prefixlint.model.source import Source, Span, UnreadableError
from prefixlint.model.values import Const, Fields, Items, Value, text_of
from prefixlint.readers.compressed import suffix_of
from prefixlint.readers.syntax.data_places import DataPlace
from prefixlint.readers.syntax.json_places import JsonPlace

MAX_DEPTH = 200
TOO_DEEP = f"JSON nested more than {MAX_DEPTH} levels deep"
LINE_SUFFIXES = frozenset({".jsonl", ".ndjson"})

_DECODER = json.JSONDecoder()
_NEXT_VALUE = regex(r"[^\s\ufeff]")  # Joined files carry a BOM in the middle.
_TWO_OBJECTS = regex(r"\}[ \t]*\n[\s\ufeff]*\{")  # No single value has this.


class Document(NamedTuple):
    """One top-level value of a file."""

    data: object
    place: JsonPlace


def holds_several(source: Source) -> bool:
    """Whether it is JSON Lines, by its name or by its shape."""
    return suffix_of(source.path) in LINE_SUFFIXES or bool(_TWO_OBJECTS.search(source.text))


def documents(source: Source) -> Iterator[Document | UnreadableError]:
    """Each top-level value. After a broken line of JSON Lines, reading goes on with the next."""
    text, position = source.text, 0
    by_line, by_shape = suffix_of(source.path) in LINE_SUFFIXES, False
    while found := _NEXT_VALUE.search(text, position):
        start = found.start()
        line_end = text.find("\n", start)
        line_end = len(text) if line_end < 0 else line_end
        # A line is read alone, unless it only opens a value that is spread over several.
        alone = by_line and text[start:line_end].strip() not in ("{", "[")
        chunk, origin = (text[start:line_end], start) if alone else (text, 0)
        try:
            data, end = _DECODER.raw_decode(chunk, start - origin)
        except (ValueError, RecursionError) as error:
            yield _unreadable(error, source, origin, start)
            position = line_end if alone else text.find("\n{", start)
            by_shape = by_shape or alone or holds_several(source)
            if position < 0 or not by_shape:
                return
        else:
            position = origin + end
            yield Document(data, JsonPlace(Span(source, start, position)))


def _unreadable(error: Exception, source: Source, origin: int, start: int) -> UnreadableError:
    if isinstance(error, json.JSONDecodeError):
        start = origin + error.pos
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        cause = f"invalid JSON: {problem[0].lower()}{problem[1:]}"
    elif isinstance(error, RecursionError):
        cause = TOO_DEEP
    else:
        cause = "invalid JSON: a number is too long"
    return UnreadableError(cause, Span(source, start, min(start + 1, len(source.text))))


def to_value(data: object, place: DataPlace, depth: int = 0) -> Value:
    if isinstance(data, str):
        return text_of(data, place.of_text(data))
    if depth > MAX_DEPTH:
        raise UnreadableError(TOO_DEEP, place.span())
    if isinstance(data, dict):
        fields = Fields({}, {}, place)
        for key, entry in data.items():
            inner = place.child(key)
            fields.entries[key] = to_value(entry, inner, depth + 1)
            fields.keys[key] = inner.key()
        return fields
    if isinstance(data, list):
        items = (to_value(item, place.child(i), depth + 1) for i, item in enumerate(data))
        return Items(tuple(items), place)
    assert data is None or isinstance(data, bool | int | float)
    return Const(data, place)


def read_json(source: Source) -> Value:
    """The first value of a data file."""
    for document in documents(source):
        if isinstance(document, UnreadableError):
            raise document
        return to_value(*document)
    raise UnreadableError("invalid JSON: the file is empty", Span(source, 0, 0))
