"""The requests of several logs, in the order that they were sent."""

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from prefixlint.model.request import Request
from prefixlint.model.source import UnreadableError
from prefixlint.readers.logs import ordering
from prefixlint.readers.logs.batches import Answers, with_reply
from prefixlint.readers.logs.bodies import request_of
from prefixlint.readers.logs.entries import Envelope
from prefixlint.readers.logs.nodes import Node
from prefixlint.readers.logs.recognition import found_in
from prefixlint.readers.logs.sharing import SharedValues
from prefixlint.readers.logs.streaming import (
    STDIN,
    Answered,
    Line,
    Origin,
    Problem,
    Progress,
    Raw,
    Skipped,
    lines_of,
    stream,
)
from prefixlint.readers.syntax.data_places import Nowhere
from prefixlint.readers.syntax.json_values import TOO_DEEP

T = TypeVar("T")
_WINDOW = 0.25  # Of what is held of a pipe. A file can be read again, and less is quicker.
_BATCH = 400_000  # Characters.
_CHARACTERS_PER_ITEM = 2000


class Logged(NamedTuple):
    """The request's values have no places."""

    origin: Origin
    request: Request
    envelope: Envelope
    characters: int


Item = Logged | Problem | Skipped


class _Survey(NamedTuple):
    """What a first reading of a file shows."""

    times: "array[float]"
    batch_ids: dict[int, str]  # By the number of the entry.


def read_logs(paths: Sequence[Path], progress: Progress = int) -> Iterator[Item]:
    """It raises `ordering.OutOfOrderError` for a pipe that cannot be sorted."""
    answers = Answers()
    surveys = [_survey(path, answers) for path in paths]
    logs, starts, end = [], [], -math.inf
    for path, survey in zip(paths, surveys, strict=True):
        lines = stream(path, progress)
        if survey is None:
            logs.append(ordering.sorted_nearby(_answered_from(answers, lines), end))
            starts.append(-math.inf)
            continue
        if survey.batch_ids:
            lines = _answered(survey, answers, lines)
        # A log with no times follows the one before it.
        times = ordering.filled_in(survey.times, end)
        logs.append(ordering.sorted_by(times, lines))
        starts.append(min(times))
        end = max(times)
    yield from _items(ordering.merged(logs, starts))
    yield from answers.left_over()


def read_once(path: Path, progress: Progress = int) -> Iterator[Item]:
    """Quicker, for a file that is nearly in order. Else it raises `ordering.OutOfOrderError`."""

    def lines() -> Iterator[Line]:
        for _, line in ordering.sorted_nearby(stream(path, progress), -math.inf, _WINDOW):
            if type(line) is Answered:  # Its request may have gone by.
                raise ordering.OutOfOrderError(line.origin)
            yield line

    return _items(lines())


def read_entries(entries: Iterable[object], path: Path) -> Iterator[Item]:
    """For the lines of a log that are in memory. They keep their order."""
    for number, entry in enumerate(entries, 1):
        origin = Origin(path, number)
        lines = list(lines_of(found_in(Node(entry, Nowhere(path))), origin, len(repr(entry))))
        yield from _items(lines or [Skipped(origin)])


def _survey(path: Path, answers: Answers) -> _Survey | None:
    if path == STDIN or not path.is_file():  # A pipe cannot be read twice.
        return None
    survey = _Survey(array("d"), {})
    for number, line in enumerate(stream(path, int)):
        survey.times.append(ordering.time_of(line))
        if isinstance(line, Answered):
            answers.add(line)
        elif isinstance(line, Raw) and line.envelope.batch_id:
            survey.batch_ids[number] = line.envelope.batch_id
    return survey


def _answered(survey: _Survey, answers: Answers, lines: Iterator[Line]) -> Iterator[Line]:
    """The survey gets the replies' times at once, and the lines their replies as they come."""
    replies = {number: answers.take(name) for number, name in survey.batch_ids.items()}
    for number, reply in replies.items():
        if reply and reply.time is not None and math.isnan(survey.times[number]):
            survey.times[number] = reply.time
    return (with_reply(line, replies.get(number)) for number, line in enumerate(lines))


def _answered_from(answers: Answers, lines: Iterator[Line]) -> Iterator[Line]:
    for line in lines:
        if isinstance(line, Answered):
            answers.add(line)
        yield with_reply(line, answers.take(line.envelope.batch_id)) if type(line) is Raw else line


def _items(lines: Iterable[Line]) -> Iterator[Item]:
    values = SharedValues()

    def item_of(line: Raw) -> Item:
        try:
            request = request_of(values.body(line.body), line.envelope)
        except (UnreadableError, ValueError):
            return Problem(line.origin, TOO_DEEP)
        return Logged(line.origin, request, line.envelope, line.characters)

    for batch in in_batches(line for line in lines if not isinstance(line, Answered)):
        yield from [item_of(line) if isinstance(line, Raw) else line for line in batch]


def in_batches(items: Iterable[T]) -> Iterator[list[T]]:
    """Each step is a good deal quicker on several requests in a row, while its code is cached."""
    batch, characters = [], 0
    for item in items:
        batch.append(item)
        characters += getattr(item, "characters", 0) + _CHARACTERS_PER_ITEM
        if characters > _BATCH:
            yield batch
            batch, characters = [], 0
    yield batch
