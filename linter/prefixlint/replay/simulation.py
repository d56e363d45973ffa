"""Sends logged requests through the cache, one at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from prefixlint.model.profile import Profile
from prefixlint.model.request import Route
from prefixlint.model.values import string
from prefixlint.providers.catalog import Catalog, is_other_vendor
from prefixlint.providers.invalidation import REQUESTS_A_MINUTE_PER_KEY
from prefixlint.providers.layout import lay_out
from prefixlint.providers.pricing import Prices
from prefixlint.providers.usage import Usage
from prefixlint.replay.cache import Cache, Outcome
from prefixlint.replay.logs import Item, Logged, Origin, Problem, Skipped
from prefixlint.replay.misses import Miss, explain
from prefixlint.replay.notices import Notice
from prefixlint.replay.prompt import Prompt, prompt_of
from prefixlint.replay.recent import Recent
from prefixlint.replay.threads import Resumed, Threads
from prefixlint.replay.totals import Stream, Totals, summed

_TOLERANCE = 0.1  # Of a request's tokens. Sizes are estimates, so shares are compared.
_CLOCK_SKEW = 60  # Seconds.


class Result(NamedTuple):
    origin: Origin
    model: str
    key: str | None
    prewarm: bool
    predicted: Usage
    written_by_ttl: dict[str, int]
    cost: float
    miss: Miss | None
    recorded: Usage | None

    @property
    def disagrees(self) -> bool:
        ours, theirs = self.predicted, self.recorded
        if theirs is None:
            return False
        our_size, their_size = max(ours.input_tokens, 1), max(theirs.input_tokens, 1)
        return any(
            abs((predicted or 0) / our_size - real / their_size) > _TOLERANCE
            for predicted, real in zip(ours[1:], theirs[1:], strict=True)
            if real is not None
        )


@dataclass(slots=True)
class Tally:
    first: Origin
    count: int = 0


class Ledger:
    """One cache, and the sums of what went through it."""

    def __init__(self) -> None:
        self.cache = Cache()
        self._streams: dict[tuple[str, str | None], Stream] = {}

    def send(self, prompt: Prompt, now: float, logged: Logged) -> Outcome:
        outcome = self.cache.send(prompt, now, logged.origin)
        scope = prompt.name, prompt.key
        if scope not in self._streams:
            self._streams[scope] = Stream(prompt.name, prompt.model, prompt.key)
        self._streams[scope].add(prompt, outcome, None if logged.envelope.time is None else now)
        return outcome

    def streams(self, prices: Prices) -> list[Stream]:
        for stream in self._streams.values():
            stream.price(prices)
        return sorted(self._streams.values(), key=lambda stream: -stream.totals.input_tokens)


class Ending(NamedTuple):
    """What is known once the last request is through."""

    totals: Totals
    streams: list[Stream]  # Largest first.
    as_logged: Totals | None  # Where another model was asked for.
    unread_prewarms: dict[Origin, int]
    notices: dict[Notice, Tally]
    problems: list[Problem]

    @property
    def hot_keys(self) -> list[Stream]:
        hot = (s for s in self.streams if s.key and s.peak_per_minute > REQUESTS_A_MINUTE_PER_KEY)
        return sorted(hot, key=lambda stream: -stream.peak_per_minute)


class Simulation:
    """With `model`, the traffic goes to that model, and to its own as well for comparison."""

    def __init__(self, catalog: Catalog, prices: Prices, model: str | None = None) -> None:
        self._catalog = catalog
        self._prices = prices
        self._model = model
        self._ledger = Ledger()
        self._as_logged = Ledger() if model else None
        self._threads = Threads()
        self._recent = Recent()
        self._start: float | None = None
        self._now = 0.0
        self._notices: dict[Notice, Tally] = {}
        self._problems: list[Problem] = []
        self._unknown: dict[str | None, Tally] = {}

    def run(self, items: Iterable[Item]) -> Iterator[Result]:
        for item in items:
            if isinstance(item, Problem):
                self._problems.append(item)
            elif isinstance(item, Skipped):
                self._note(Notice.NO_REQUEST, item.origin)
            elif item.envelope.failed:
                self._note(Notice.FAILED, item.origin)
            elif result := self._send(item):
                yield result

    def ending(self) -> Ending:
        streams = self._ledger.streams(self._prices)
        as_logged = summed(self._as_logged.streams(self._prices)) if self._as_logged else None
        unknown = [_unknown_model(name, tally) for name, tally in self._unknown.items()]
        prewarms = self._ledger.cache.unread_prewarms
        problems = self._problems + unknown
        return Ending(summed(streams), streams, as_logged, prewarms, self._notices, problems)

    def _send(self, logged: Logged) -> Result | None:
        origin = logged.origin
        self._advance(logged)
        resumed = self._threads.resume(logged)
        written_name = string(logged.request.body.get("model"))
        name, model = written_name, self._catalog.model_of(logged.request)
        if self._model:
            if self._as_logged and model:
                self._as_logged.send(_prompt(resumed, model, name), self._now, logged)
            else:
                self._as_logged = None  # A part of the traffic is no fair comparison.
            name = self._model
            model = self._catalog.named(name, logged.request.route is Route.AZURE)
        if model is None:
            if is_other_vendor(written_name):
                self._note(Notice.OTHER_VENDOR, origin)
            else:
                self._unknown.setdefault(written_name, Tally(origin)).count += 1
            return None
        prompt = _prompt(resumed, model, name)
        outcome = self._ledger.send(prompt, self._now, logged)
        if resumed.notice:
            self._note(resumed.notice, origin)
        if not prompt.sized:
            self._note(Notice.UNSIZED, origin)
        return Result(
            origin,
            prompt.name,
            prompt.key,
            prompt.prewarm,
            Usage(prompt.tokens, outcome.read, sum(outcome.written.values())),
            outcome.written,
            outcome.cost,
            explain(prompt, outcome, self._recent.add(origin, prompt)),
            # What one model returned says nothing about another.
            logged.envelope.usage if name == written_name else None,
        )

    def _advance(self, logged: Logged) -> None:
        """The clock starts at the first dated line, and never runs backwards."""
        if (time := logged.envelope.time) is None:
            return
        if self._start is None:
            self._start = time
        if time - self._start < self._now - _CLOCK_SKEW:
            self._note(Notice.OUT_OF_ORDER, logged.origin)
        self._now = max(self._now, time - self._start)

    def _note(self, notice: Notice, origin: Origin) -> None:
        self._notices.setdefault(notice, Tally(origin)).count += 1


def _prompt(resumed: Resumed, model: Profile, name: str | None) -> Prompt:
    layout = lay_out(resumed.request, model)
    return prompt_of(layout, model, name or model.name, resumed.inherited)


def _unknown_model(name: str | None, tally: Tally) -> Problem:
    others = f", nor {tally.count - 1:,} more like it" if tally.count > 1 else ""
    if name:
        why = f"say under `deployments` which model `{name}` is"
    else:
        why = "it names no model; set `model` in the configuration"
    return Problem(tally.first, f"not replayed{others}: {why}, or pass --model")
