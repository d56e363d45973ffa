"""Streams the requests of log files, in the order that they were sent."""

import codecs
import heapq
import io
import json
import math
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from prefixlint.model.request import Request
from prefixlint.model.source import Source, Span, UnreadableError
from prefixlint.project.discovery import STDIN
from prefixlint.readers.fixtures import read_fixture
from prefixlint.readers.syntax.decoding import encoding_of
from prefixlint.readers.syntax.json_values import LINE_SUFFIXES
from prefixlint.replay.envelope import Envelope, read_envelope

Progress = Callable[[int], object]

# No valid text holds a lone surrogate, so it can mark the bad bytes, and only their line is lost.
_BAD_BYTES = "\udfff"
codecs.register_error("prefixlint-mark", lambda e: (_BAD_BYTES, getattr(e, "end", 0)))
_ONE_LINE = Path("line.jsonl")


class Origin(NamedTuple):
    path: Path
    line: int


class Logged(NamedTuple):
    origin: Origin
    request: Request
    envelope: Envelope
    characters: int


class Problem(NamedTuple):
    """Input that could not be replayed as it was meant."""

    origin: Origin
    cause: str


class Skipped(NamedTuple):
    """Valid JSON that is no request to a chat model."""

    origin: Origin


Item = Logged | Problem | Skipped


def read_logs(paths: Sequence[Path], progress: Progress) -> Iterator[Item]:
    """Dated logs are merged, as those of several workers must be. Others follow one another."""
    starts = _starts(paths) if len(paths) > 1 else None
    logs = [_read_log(path, progress) for path in paths]
    return _merged(logs, starts) if starts else chain.from_iterable(logs)


def _starts(paths: Sequence[Path]) -> list[float] | None:
    starts = []
    for path in paths:
        if path == STDIN or not path.is_file():  # A pipe cannot be read twice.
            return None
        with closing(_read_log(path, lambda _: None)) as items:
            first = next((item for item in items if isinstance(item, Logged)), None)
        if first and first.envelope.time is None:
            return None
        starts.append((first.envelope.time or 0.0) if first else -math.inf)
    return starts


def _merged(logs: Sequence[Iterator[Item]], starts: Sequence[float]) -> Iterator[Item]:
    """Unlike `heapq.merge`, it opens a file only once its time has come."""
    waiting: list[tuple[float, int, Item | None]] = [(t, n, None) for n, t in enumerate(starts)]
    heapq.heapify(waiting)
    while waiting:
        time, number, item = heapq.heappop(waiting)
        if item:
            yield item
        if following := next(logs[number], None):
            dated = following.envelope.time if isinstance(following, Logged) else None
            heapq.heappush(waiting, (time if dated is None else dated, number, following))


def _read_log(path: Path, progress: Progress) -> Generator[Item, None, None]:
    anything = False
    for item in _items(path, progress):
        anything = anything or not isinstance(item, Skipped)
        yield item
    if not anything:
        yield Problem(Origin(path, 1), "it holds no request to a chat model")


def _items(path: Path, progress: Progress) -> Iterator[Item]:
    with io.BufferedReader(sys.stdin.buffer if path == STDIN else io.FileIO(path)) as data:  # type: ignore[type-var]
        encoding = encoding_of(_ONE_LINE, data.peek(4))
        text = io.TextIOWrapper(data, encoding, errors="prefixlint-mark")
        lines = _reporting(text, data, progress)
        opening = _opening(lines)
        if not _is_spread(path, [line for line in opening if line.strip()]):
            for number, line in enumerate(chain(opening, lines), 1):
                if line.strip(" \t\n\ufeff"):
                    found = _read(Source(_ONE_LINE, line), Origin(path, number), encoding)
                    first = next(found, Skipped(Origin(path, number)))
                    yield from chain([first], found)
            return
        whole = Source(path, "".join(chain(opening, lines)))
    yield from _read(whole, Origin(path, 1), encoding)


def _reporting(lines: Iterable[str], data: io.BufferedIOBase, progress: Progress) -> Iterator[str]:
    done, measurable = 0, data.seekable()
    for line in lines:
        if measurable and (position := data.tell()) > done:
            progress(position - done)
            done = position
        yield line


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
    if path.suffix.lower() in LINE_SUFFIXES or not lines[0].lstrip().startswith(("{", "[")):
        return False
    # Under any other name, a whole second line shows that the first is only broken.
    return not any(map(_is_whole_value, lines[:1] if path.suffix.lower() == ".json" else lines))


def _is_whole_value(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def _read(source: Source, start: Origin, encoding: str) -> Iterator[Logged | Problem]:
    def origin(offset: int) -> Origin:
        below = 0 if source.path is _ONE_LINE else source.position(offset).line - 1
        return Origin(start.path, start.line + below)

    if (bad := source.text.find(_BAD_BYTES)) >= 0:
        yield Problem(origin(bad), f"it holds bytes that are not valid {encoding}")
        return
    for record in read_fixture(source):
        if isinstance(record, UnreadableError):
            yield Problem(origin(record.span.start), record.cause)
            continue
        # Finding a request's span means parsing again, and in one line it is not needed.
        alone = source.path is _ONE_LINE
        span = Span(source, 0, len(source.text)) if alone else record.request.place.span()
        at = origin(span.start)
        envelope = read_envelope(record.envelope)
        if envelope.bad_time:
            yield Problem(at, f"`{envelope.bad_time}` is neither a Unix time nor an ISO 8601 date")
        yield Logged(at, record.request, envelope, span.end - span.start)
