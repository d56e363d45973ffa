"""What a report keeps of a replay: a few requests, the causes of misses, and the timeline."""

from collections.abc import Hashable, Sized
from dataclasses import astuple, dataclass, field
from operator import add

from prefixlint.model.changes import Kind, changed_value
from prefixlint.model.layout import JsonPath
from prefixlint.model.profile import Profile
from prefixlint.project.tracing.authors import Trace
from prefixlint.providers.pricing import Prices
from prefixlint.readers.logs.streaming import Origin
from prefixlint.replay.differences import Difference
from prefixlint.replay.misses import Miss
from prefixlint.replay.results import Result
from prefixlint.replay.timeline import NO_CAUSE, Timeline
from prefixlint.replay.wording import Shown, Wording, show_miss

_COLUMNS = 120
_THIRTY_DAYS = 30 * 86_400


@dataclass(slots=True)
class Cause:
    """The misses with one reason at one place, and the first of them."""

    number: int
    first: Origin
    example: Shown
    source: Trace | None
    count: int = 0
    lost_tokens: int = 0
    cost: float = 0
    dollars: float | None = None
    by_model: dict[str, tuple[Profile, float]] = field(default_factory=dict)


@dataclass(slots=True)
class Column:
    """Consecutive requests, for a chart."""

    requests: int = 0
    read: int = 0
    written: int = 0
    tokens: int = 0


class Summary:
    """`rows` limits each list of requests, and None keeps them all."""

    def __init__(self, wording: Wording, rows: int | None) -> None:
        self.wording = wording
        self.requests: list[tuple[Result, Shown | None]] = []
        self.disagreeing: list[Result] = []
        self.compared = self.disagreements = 0
        self.columns: list[Column] = []
        self.timeline = Timeline()
        self._rows = rows
        self._per_column = 1
        self._causes: dict[Hashable, Cause] = {}

    def add(self, result: Result) -> Result:
        miss = result.miss
        self.wording.key(result.key)  # Keys are numbered as they appear.
        if self._has_room(self.requests):
            shown = miss and show_miss(miss, self.wording.excerpts)
            self.requests.append((result._replace(miss=None), shown))  # A miss holds whole texts.
        self.timeline.add(result, self._blame(result, miss).number if miss else NO_CAUSE)
        self.compared += result.is_predicted and result.recorded is not None
        if result.disagrees:
            self.disagreements += 1
            if self._has_room(self.disagreeing):
                self.disagreeing.append(result._replace(miss=None))
        if result.is_predicted:
            self._chart(result)
        return result

    def causes(self, prices: Prices) -> list[Cause]:
        """The dearest first: in money if each has a price, and else in tokens' worth."""
        causes = list(self._causes.values())
        for cause in causes:
            parts = [prices.dollars(n, name, model) for name, (model, n) in cause.by_model.items()]
            cause.dollars = None if None in parts else sum(filter(None, parts))
        is_priced = all(cause.dollars is not None for cause in causes)
        return sorted(
            causes, key=lambda cause: -((cause.dollars or 0) if is_priced else cause.cost)
        )

    def logs_in_30_days(self) -> float | None:
        seconds = self.timeline.seconds
        return _THIRTY_DAYS / seconds if seconds else None

    def _has_room(self, kept: Sized) -> bool:
        return self._rows is None or len(kept) < self._rows

    def _blame(self, result: Result, miss: Miss) -> Cause:
        key: Hashable = miss.reason, "" if miss.reason == "expired" else miss.detail
        if miss.blames_difference and (difference := miss.difference):
            place = result.model, result.callers[:1], _stretch(difference.path)
            key = miss.reason, place, _kind(difference), difference.dropped_turns
        if (cause := self._causes.get(key)) is None:
            shown = show_miss(miss, self.wording.excerpts)
            source = self.wording.source(miss, result.callers)
            cause = self._causes[key] = Cause(len(self._causes), result.origin, shown, source)
        cost = result.lost_cost
        cause.count += 1
        cause.lost_tokens += miss.lost_tokens
        cause.cost += cost
        _, so_far = cause.by_model.get(result.model, (None, 0))
        cause.by_model[result.model] = result.profile, so_far + cost
        return cause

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


def _stretch(path: JsonPath) -> JsonPath:
    """A history parts at a later turn each time, and a list of tools anywhere, for one cause."""
    return (path[0], "later", *path[2:]) if path[1:2] not in ((), (0,)) else path


def _kind(difference: Difference) -> Kind | None:
    """Enough to tell a clock from an id in the same message."""
    if difference.kind or difference.offset is None:
        return difference.kind
    value = changed_value(difference.was, difference.now, difference.offset)
    return value and (Kind.TIME if value.kind is Kind.TIME else Kind.ID)
