"""What a report for people keeps of a replay, in memory that does not grow with the log."""

from collections.abc import Iterable, Sized
from dataclasses import astuple, dataclass
from operator import add

from prefixlint.model.layout import JsonPath
from prefixlint.replay.logs import Origin
from prefixlint.replay.misses import Miss
from prefixlint.replay.simulation import Result
from prefixlint.replay.wording import Shown, show_miss

_COLUMNS = 120


@dataclass(slots=True)
class Cause:
    """The misses with one reason at one place, and the first of them."""

    first: Origin
    example: Shown
    count: int = 0
    lost_tokens: int = 0


@dataclass(slots=True)
class Column:
    """Consecutive requests, for a chart."""

    requests: int = 0
    read: int = 0
    written: int = 0
    tokens: int = 0


class Summary:
    """`rows` limits each list of requests, and None keeps them all."""

    def __init__(self, results: Iterable[Result], rows: int | None) -> None:
        self.requests: list[tuple[Result, Shown | None]] = []
        self.disagreeing: list[Result] = []
        self.recorded = self.disagreements = 0
        self.columns: list[Column] = []
        self._rows = rows
        self._per_column = 1
        self._causes: dict[tuple[str, str, JsonPath], Cause] = {}
        for result in results:
            self._add(result)

    @property
    def causes(self) -> list[Cause]:
        return sorted(self._causes.values(), key=lambda cause: -cause.lost_tokens)

    def _add(self, result: Result) -> None:
        miss, bare = result.miss, result._replace(miss=None)  # A miss holds whole texts.
        if self._has_room(self.requests):
            self.requests.append((bare, show_miss(miss) if miss else None))
        if miss:
            self._blame(result.origin, miss)
        self.recorded += result.recorded is not None
        if result.disagrees:
            self.disagreements += 1
            if self._has_room(self.disagreeing):
                self.disagreeing.append(bare)
        self._chart(result)

    def _has_room(self, kept: Sized) -> bool:
        return self._rows is None or len(kept) < self._rows

    def _blame(self, origin: Origin, miss: Miss) -> None:
        detail = "" if miss.reason == "expired" else miss.detail  # Each is late by its own time.
        path = miss.difference.path if miss.difference else ()
        # A lost history parts at a later turn each time, and is still one cause.
        key = miss.reason, detail, path if miss.blames_difference else ()
        if key not in self._causes:
            self._causes[key] = Cause(origin, show_miss(miss))
        self._causes[key].count += 1
        self._causes[key].lost_tokens += miss.lost_tokens

    def _chart(self, result: Result) -> None:
        columns = self.columns
        if len(columns) == _COLUMNS and columns[-1].requests == self._per_column:
            pairs = zip(columns[::2], columns[1::2], strict=True)
            columns[:] = [Column(*map(add, astuple(a), astuple(b))) for a, b in pairs]
            self._per_column *= 2
        if not columns or columns[-1].requests == self._per_column:
            columns.append(Column())
        column = columns[-1]
        column.requests += 1
        column.tokens += result.predicted.input_tokens
        column.read += result.predicted.cached_tokens
        column.written += result.predicted.cache_write_tokens or 0
