"""Shares the requests of a log out among the prompts of the code."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from prefixlint.model.layout import Layout
from prefixlint.model.profile import Profile
from prefixlint.model.request import STORED_TURN_KEYS
from prefixlint.model.values import string
from prefixlint.providers.catalog import Catalog, is_other_vendor
from prefixlint.providers.layout import lay_out
from prefixlint.providers.parameters import KEY
from prefixlint.readers.logs.files import Logged
from prefixlint.structure.prompts import Prompt
from prefixlint.structure.traffic.alignment import align
from prefixlint.structure.traffic.matching import Matcher
from prefixlint.structure.traffic.measures import Measures
from prefixlint.structure.traffic.units import units_of


class Survey:
    def __init__(self, prompts: Sequence[Prompt], catalog: Catalog) -> None:
        self._catalog = catalog
        in_code = [p for p in prompts if not p.in_tests and not p.layouts[0].request.recorded]
        self._worst = {layout: prompt.layouts[0] for prompt in in_code for layout in prompt.layouts}
        self._units = {layout: units_of(layout) for layout in self._worst}
        self._matcher = Matcher(list(self._worst))
        self._measures: defaultdict[Hashable, dict[str | None, Measures]] = defaultdict(dict)
        self._first: float | None = None
        self.seconds = 0.0  # From the first dated request to the last.
        self.requests = self.matched = self.undated = 0

    def add(self, logged: Logged) -> None:
        """Requests must come in the order of their times."""
        request, time = logged.request, logged.envelope.time
        self.requests += 1
        if time is None:
            self.undated += 1
        else:
            self._first = time if self._first is None else self._first
            self.seconds = time - self._first
        sent = lay_out(request, None)
        units = units_of(sent)
        paths = self._matcher.match(sent, units)
        self.matched += bool(paths)
        stored = 0
        if (usage := logged.envelope.usage) and any(map(request.body.get, STORED_TURN_KEYS)):
            stored = max(usage.input_tokens - sum(segment.tokens for segment in sent.segments), 0)
        name, key = string(request.body.get("model")), string(request.body.get(KEY))
        for path in paths:
            is_best = path is paths[0]
            by_model = self._measures[self._worst[path], is_best]
            if name not in by_model:
                by_model[name] = Measures(name, self._model_of(logged, path), is_best)
            found = align(self._units[path], units)
            by_model[name].add(path, found._replace(messages=found.messages + stored), key, time)

    def of(self, prompt: Prompt) -> list[Measures]:
        """One for each model that it was sent to."""
        worst = prompt.layouts[0]
        return list((self._measures[worst, True] or self._measures[worst, False]).values())

    def _model_of(self, logged: Logged, path: Layout) -> Profile | None:
        """The reply tells which model stands behind a deployment or an alias."""
        request = logged.request
        names = [string(request.body.get("model")), logged.envelope.reply.model]
        known = (self._catalog.named(name, request.route) for name in names if name)
        model = next(filter(None, known), None if is_other_vendor(names[0]) else path.model)
        migration = path.request.migration
        moves = migration and model and model.vendor is migration.new.vendor
        return migration.new if migration and moves else model
