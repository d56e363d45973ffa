"""Sends logged requests through the cache, one at a time."""

from collections.abc import Iterable, Iterator

from prefixlint.model.profile import Profile
from prefixlint.model.values import string
from prefixlint.providers.catalog import Catalog, is_other_vendor
from prefixlint.providers.layout import lay_out
from prefixlint.providers.pricing import Prices
from prefixlint.providers.scopes import cache_scope
from prefixlint.providers.usage import Usage
from prefixlint.readers.logs.files import Item, Logged, in_batches
from prefixlint.readers.logs.streaming import Origin, Problem, Skipped
from prefixlint.replay.cache import Cache, Outcome
from prefixlint.replay.losses import explain_despite, is_predictable, that_matter
from prefixlint.replay.misses import explain, read_nearly_all
from prefixlint.replay.notices import OF_LOSS, Notice
from prefixlint.replay.prompt import Destination, Prompt, prompt_of
from prefixlint.replay.recent import Recent, Sent
from prefixlint.replay.results import Ending, Result, Tally
from prefixlint.replay.stored import StoredCaches
from prefixlint.replay.threads import Resumed, Threads
from prefixlint.replay.totals import Rate, Stream, summed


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
        for batch in in_batches(items):
            usable = [item for item in batch if type(item) is Logged]
            ready = iter([self._prepare(one) for one in usable if not one.envelope.reply.failed])
            results = []
            for item in batch:
                if isinstance(item, Problem):
                    self._problems.append(item)
                elif isinstance(item, Skipped):
                    self._note(Notice.NO_REQUEST, item.origin)
                elif item.envelope.reply.failed:
                    self._note(Notice.FAILED, item.origin)
                elif result := self._send(item, *next(ready)):
                    results.append(result)
            yield from results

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

    def _prepare(self, logged: Logged) -> tuple[Resumed, Prompt | None]:
        resumed = self._threads.resume(logged)
        if stored := self._stored.tokens_for(logged):
            resumed = resumed._replace(stored=stored)
        if name := self._model:
            model = self._catalog.named(name, logged.request.route)
        else:
            name, model = string(logged.request.body.get("model")), self._model_of(logged)
        if model is None:
            return resumed, None
        prompt = _prompt(logged, resumed, model, name)
        self._stored.note(logged, prompt.tokens)
        return resumed, prompt

    def _send(self, logged: Logged, resumed: Resumed, prompt: Prompt | None) -> Result | None:
        self._advance(logged)
        written_name = string(logged.request.body.get("model"))
        if self._model:
            self._send_as_logged(logged, resumed, self._model_of(logged), written_name)
        if prompt is None:
            if is_other_vendor(written_name):
                self._note(Notice.OTHER_VENDOR, logged.origin)
            else:
                self._unknown.setdefault(written_name, Tally(logged.origin)).count += 1
            return None
        # What one model returned says nothing about another.
        recorded = logged.envelope.usage if self._model in (None, written_name) else None
        result = self._result(logged, prompt, recorded)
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
        sent, miss = Sent(logged.origin, prompt), None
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
