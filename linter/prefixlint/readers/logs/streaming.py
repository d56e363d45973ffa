"""Streams the entries of one log, in the order of its lines."""

import codecs
import gzip
import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import orjson

from prefixlint.model.source import Source
from prefixlint.readers.compressed import DAMAGED, GZIP_ERRORS, GZIP_MAGIC, suffix_of
from prefixlint.readers.logs import NO_REQUEST
from prefixlint.readers.logs.entries import Answer, Entry, Envelope, Flaw, Found, Reply
from prefixlint.readers.logs.nodes import Json, Node
from prefixlint.readers.logs.recognition import found_in, found_in_file, is_yaml
from prefixlint.readers.syntax.data_places import Nowhere
from prefixlint.readers.syntax.decoding import encoding_of
from prefixlint.readers.syntax.json_values import LINE_SUFFIXES

Progress = Callable[[int], object]

STDIN = Path("-")
# No valid text holds a lone surrogate, so it can mark the bad bytes, and only their line is lost.
_BAD_BYTES = "\udfff"
codecs.register_error("prefixlint-mark", lambda e: (_BAD_BYTES, getattr(e, "end", 0)))
_BUFFER = 2**18  # Bytes.
_ONE_LINE = Path("line.jsonl")


class Origin(NamedTuple):
    path: Path
    line: int


class Raw(NamedTuple):
    """A request as plain data, which can wait for its turn in little memory."""

    origin: Origin
    body: Json
    envelope: Envelope
    characters: int


class Answered(NamedTuple):
    origin: Origin
    batch_id: str
    reply: Reply


class Problem(NamedTuple):
    """Input that could not be replayed as it was meant."""

    origin: Origin
    cause: str
    is_syntax: bool = False


class Skipped(NamedTuple):
    """Valid JSON that is no request to a chat model."""

    origin: Origin


Line = Raw | Answered | Problem | Skipped


def stream(path: Path, progress: Progress) -> Iterator[Line]:
    """A file in no known format is one problem, and not one for each of its lines."""
    lines, ahead = _lines(path, progress), list[Line]()
    for line in lines:
        ahead.append(line)
        if not isinstance(line, Skipped) and not (isinstance(line, Problem) and line.is_syntax):
            yield from chain(ahead, lines)
            return
    yield from [line for line in ahead if isinstance(line, Problem)][:1]
    yield Problem(Origin(path, 1), NO_REQUEST)


def lines_of(found: Iterable[Found], origin: Origin, characters: int) -> Iterator[Line]:
    for each in found:
        if isinstance(each, Flaw):
            yield Problem(origin, each.cause, each.is_syntax)
        elif isinstance(each, Answer):
            yield Answered(origin, each.batch_id, each.reply)
        elif each.unread:
            yield Problem(origin, each.unread.cause)
        else:
            yield Raw(origin, each.data, each.envelope, characters)


def _lines(path: Path, progress: Progress) -> Iterator[Line]:
    number = 1
    raw = sys.stdin.buffer if path == STDIN else io.FileIO(path)
    with io.BufferedReader(raw, _BUFFER) as file:  # type: ignore[type-var]
        try:
            data = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file
            encoding = encoding_of(_ONE_LINE, data.peek(4))
            text = io.TextIOWrapper(data, encoding, errors="prefixlint-mark")
            lines = _reporting(text, file, progress)
            opening = _opening(lines)
            filled = [line for line in opening if line.strip()]
            if is_yaml(path, "".join(filled)) or _is_spread(path, filled):
                yield from _whole(Source(path, "".join(chain(opening, lines))), encoding)
                return
            nowhere = Nowhere(path)
            for number, line in enumerate(chain(opening, lines), 1):
                if not line.isspace() and line.strip(" \t\n\ufeff"):
                    yield from _line(line, Origin(path, number), nowhere, encoding)
        except GZIP_ERRORS:
            yield Problem(Origin(path, number), DAMAGED)


def _line(line: str, origin: Origin, nowhere: Nowhere, encoding: str) -> list[Line]:
    if _BAD_BYTES in line:
        return [_undecodable(origin, encoding)]
    try:
        found = list(found_in(Node(orjson.loads(line), nowhere)))
    except (ValueError, RecursionError):  # The slower way is more lenient, and says why.
        found = list(found_in_file(Source(_ONE_LINE, line)))
    return list(lines_of(found, origin, len(line) // len(found))) if found else [Skipped(origin)]


def _whole(source: Source, encoding: str) -> Iterator[Line]:
    if (bad := source.text.find(_BAD_BYTES)) >= 0:
        yield _undecodable(Origin(source.path, source.position(bad).line), encoding)
        return
    for found in found_in_file(source):
        span = (found.body if isinstance(found, Entry) else found).place.span()
        yield from lines_of([found], Origin(source.path, span.first.line), span.end - span.start)


def _undecodable(origin: Origin, encoding: str) -> Problem:
    return Problem(origin, f"it holds bytes that are not valid {encoding}", is_syntax=True)


def _reporting(lines: Iterable[str], data: io.BufferedIOBase, progress: Progress) -> Iterator[str]:
    done, unreported, measurable = 0, 0, data.seekable()
    for line in lines:
        if measurable and (unreported := unreported + len(line)) > _BUFFER:
            progress(data.tell() - done)
            done, unreported = data.tell(), 0
        yield line
    progress(data.tell() - done if measurable else 0)


def _opening(lines: Iterable[str]) -> list[str]:
    """Up to the second line that is not blank."""
    opening, filled = [], 0
    for line in lines:
        opening.append(line)
        filled += bool(line.strip())
        if filled == 2:
            break
    return opening


def _is_spread(path: Path, lines: Sequence[str]) -> bool:
    """Whether values run over several lines, so that the file has to be read whole."""
    if not lines or lines[0].strip() in ("{", "["):
        return bool(lines)
    if suffix_of(path) in LINE_SUFFIXES or not lines[0].lstrip().startswith(("{", "[")):
        return False
    # Under any other name, a whole second line shows that the first is only broken.
    return not any(map(_is_whole_value, lines[:1] if suffix_of(path) == ".json" else lines))


def _is_whole_value(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True
