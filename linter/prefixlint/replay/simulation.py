"""Sends logged requests through the cache, one at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from prefixlint.model.profile import Profile
from prefixlint.model.request import Caller
from prefixlint.model.values import string
from prefixlint.providers.catalog import Catalog, is_other_vendor
from prefixlint.providers.invalidation import REQUESTS_A_MINUTE_PER_KEY
from prefixlint.providers.layout import lay_out
from prefixlint.providers.pricing import Prices
from prefixlint.providers.scopes import cache_scope
from prefixlint.providers.usage import Usage
from prefixlint.readers.logs.files import Item, Logged
from prefixlint.readers.logs.streaming import Origin, Problem, Skipped
from prefixlint.replay.cache import Cache, Outcome
from prefixlint.replay.losses import Losses, explain_despite, is_predictable, that_matter
from prefixlint.replay.misses import Miss, explain, read_nearly_all
from prefixlint.replay.notices import OF_LOSS, Notice
from prefixlint.replay.prompt import Destination, Prompt, prompt_of
from prefixlint.replay.recent import Recent, signed
from prefixlint.replay.stored import StoredCaches
from prefixlint.replay.threads import Resumed, Threads
from prefixlint.replay.totals import Rate, Stream, Totals, summed

_TOLERANCE = 0.1  # Of a request's tokens. Sizes are estimates, so shares are compared.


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
    profile: Profile
    best_read: int
    time: float | None
    test: str
    callers: tuple[Caller, ...]
    losses: Losses
    is_predicted: bool  # If not, only the size in `predicted` means anything.

    @property
    def lost_cost(self) -> float:
        """What the tokens that it should have read cost over reading them."""
        tokens, read, _ = self.predicted
        price = self.profile.read_price
        paid = (self.cost - read * price) / (tokens - read) if tokens > read else 1
        return self.miss.lost_tokens * (paid - price) if self.miss else 0

    @property
    def disagrees(self) -> bool:
        ours, theirs = self.predicted, self.recorded
        if theirs is None or not self.is_predicted:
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
    best_case: Totals | None  # Where entries that last as long as they can would give more.
    recorded: Rate
    gated: Rate  # As predicted, but as recorded where the log leaves something out.
    replayed: int  # With the requests that could not be predicted.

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
        self._stored = StoredCaches()
        self._recent = Recent()
        self._recorded, self._gated, self._replayed = Rate(), Rate(), 0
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
            elif item.envelope.reply.failed:
                self._note(Notice.FAILED, item.origin)
            elif result := self._send(item):
                yield result

    def ending(self) -> Ending:
        streams = self._ledger.streams(self._prices)
        as_logged = summed(self._as_logged.streams(self._prices)) if self._as_logged else None
        unknown = [_unknown_model(name, tally) for name, tally in self._unknown.items()]
        prewarms = self._ledger.cache.unread_prewarms
        problems = self._problems + unknown
        varies = any(stream.read_at_best for stream in streams)
        best = summed(stream.at_best(self._prices) for stream in streams) if varies else None
        return Ending(
            summed(streams),
            streams,
            as_logged,
            prewarms,
            self._notices,
            problems,
            best,
            self._recorded,
            self._gated,
            self._replayed,
        )

    def _send(self, logged: Logged) -> Result | None:
        self._advance(logged)
        resumed = self._threads.resume(logged)._replace(stored=self._stored.tokens_for(logged))
        written_name = string(logged.request.body.get("model"))
        name, model = written_name, self._model_of(logged)
        if self._model:
            self._send_as_logged(logged, resumed, model, name)
            name = self._model
            model = self._catalog.named(name, logged.request.route)
        if model is None:
            if is_other_vendor(written_name):
                self._note(Notice.OTHER_VENDOR, logged.origin)
            else:
                self._unknown.setdefault(written_name, Tally(logged.origin)).count += 1
            return None
        prompt = _prompt(logged, resumed, model, name)
        self._stored.note(logged, prompt.tokens)
        # What one model returned says nothing about another.
        result = self._result(
            logged, prompt, logged.envelope.usage if name == written_name else None
        )
        self._count(result)
        for notice in _notices(logged, resumed, prompt, result):
            self._note(notice, logged.origin)
        return result

    def _model_of(self, logged: Logged) -> Profile | None:
        """The reply tells which model stands behind a deployment or an alias."""
        model = self._catalog.model_of(logged.request)
        if (model is None or model.assumed) and logged.envelope.reply.model:
            return self._catalog.named(logged.envelope.reply.model, logged.request.route) or model
        return model

    def _send_as_logged(
        self, logged: Logged, resumed: Resumed, model: Profile | None, name: str | None
    ) -> None:
        losses = logged.envelope.losses
        if self._as_logged and model and is_predictable(that_matter(losses, model), model):
            self._as_logged.send(_prompt(logged, resumed, model, name), self._now, logged)
        else:
            self._as_logged = None  # A part of the traffic is no fair comparison.

    def _result(self, logged: Logged, prompt: Prompt, recorded: Usage | None) -> Result:
        envelope, model = logged.envelope, prompt.model
        losses = envelope.losses and that_matter(envelope.losses, model)
        if is_predicted := is_predictable(losses, model):
            outcome = self._ledger.send(prompt, self._now, logged)
        else:
            outcome = Outcome(0, {}, 0, prompt.tokens, None, 0)
        sent, miss = signed(logged.origin, prompt), None
        if losses:
            miss = explain_despite(losses, prompt, outcome, self._recent.closest(sent), recorded)
        elif not read_nearly_all(prompt, outcome):
            miss = explain(prompt, outcome, self._recent.closest(sent))
        self._recent.add(sent, logged.characters)
        return Result(
            logged.origin,
            prompt.name,
            prompt.key,
            prompt.prewarm,
            Usage(prompt.tokens, outcome.read, sum(outcome.written.values())),
            outcome.written,
            outcome.cost,
            miss,
            recorded,
            model,
            outcome.best_read,
            envelope.time,
            envelope.test,
            envelope.callers,
            losses,
            is_predicted,
        )

    def _count(self, result: Result) -> None:
        self._replayed += 1
        if result.recorded:
            self._recorded.add(result.recorded)
        if result.losses and result.recorded:
            self._gated.add(result.recorded)
        elif result.is_predicted:
            self._gated.add(result.predicted)

    def _advance(self, logged: Logged) -> None:
        """The clock starts at the first dated line, and never runs backwards."""
        if (time := logged.envelope.time) is None:
            return
        if self._start is None:
            self._start = time
        self._now = max(self._now, time - self._start)

    def _note(self, notice: Notice, origin: Origin) -> None:
        if notice not in self._notices:
            self._notices[notice] = Tally(origin)
        self._notices[notice].count += 1


def _prompt(logged: Logged, resumed: Resumed, model: Profile, name: str | None) -> Prompt:
    envelope = logged.envelope
    region = cache_scope(envelope.url, envelope.region)
    destination = Destination(name or model.name, region, envelope.test)
    return prompt_of(
        lay_out(resumed.request, model), model, destination, resumed.inherited, resumed.stored
    )


def _notices(logged: Logged, resumed: Resumed, prompt: Prompt, result: Result) -> Iterator[Notice]:
    if result.time is None:
        yield Notice.UNDATED
    if resumed.notice:
        yield resumed.notice
    if not prompt.sized:
        yield Notice.UNSIZED
    if logged.envelope.reply.unreadable:
        yield Notice.UNREAD_REPLY
    for loss in result.losses:
        yield OF_LOSS[loss]
    if not result.is_predicted:
        yield Notice.UNPREDICTED


def _unknown_model(name: str | None, tally: Tally) -> Problem:
    others = f", nor {tally.count - 1:,} more like it" if tally.count > 1 else ""
    if name:
        why = f"say under `deployments` which model `{name}` is"
    else:
        why = "it names no model; set `model` in the configuration"
    return Problem(tally.first, f"not replayed{others}: {why}, or pass --model")
