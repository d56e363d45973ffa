"""What the recorded requests of one prompt to one model have in common."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace

from prefixlint.model.layout import Block, Layout, Segment, Zone
from prefixlint.model.profile import Caching, Profile
from prefixlint.model.values import GENERATED, Cause, Hole, Lifetime, Unknown
from prefixlint.providers.boundaries import writes
from prefixlint.providers.layout import lay_out
from prefixlint.providers.retention import SECONDS, lasting_ttls, renewal, retention_of
from prefixlint.structure.costs import Load
from prefixlint.structure.plans import history_start
from prefixlint.structure.traffic.alignment import Alignment, Filling


@dataclass(slots=True, eq=False)
class _Measured(Segment):
    """A hole with the mean size of what filled it."""

    size: int = 0

    @property
    def tokens(self) -> int:
        return self.size

    @property
    def sized(self) -> bool:
        return True


@dataclass(slots=True)
class _Tally:
    count: int = 0
    tokens: float = 0
    values: set[int] = field(default_factory=set)

    def add(self, filling: Filling) -> None:
        self.count += 1
        self.tokens += filling.tokens
        self.values.add(filling.digest)

    @property
    def mean(self) -> float:
        return self.tokens / self.count if self.count else 0


class Measures:
    def __init__(self, name: str | None, model: Profile | None, is_best: bool) -> None:
        self.name = name  # Of the model or deployment, as it was logged.
        self.model = model
        self.is_best = is_best  # If not, another prompt shows more of the same requests.
        self._paths: Counter[Layout] = Counter()
        self._holes: defaultdict[Segment, _Tally] = defaultdict(_Tally)
        self._ahead, self._openings, self._later = _Tally(), _Tally(), _Tally()
        self._messages_after: defaultdict[Layout, Counter[Segment | None]] = defaultdict(Counter)
        self._keys: set[int] = set()
        self._turns: set[int] = set()
        self._rewritten = 0  # Tokens.
        self._times = array("d")

    @property
    def calls(self) -> int:
        return self._paths.total()

    @property
    def path(self) -> Layout:
        """The one through the code that most of the requests took."""
        return self._paths.most_common(1)[0][0]

    def add(self, path: Layout, found: Alignment, key: str | None, time: float | None) -> None:
        self._paths[path] += 1
        for segment, filling in found.holes.items():
            self._holes[segment].add(filling)
        self._ahead.add(found.ahead)
        (self._later if found.continues else self._openings).add(Filling(found.messages, 0))
        if found.messages:
            self._messages_after[path][found.messages_after] += 1
        if found.continues and found.turns_before not in self._turns:
            self._rewritten += found.messages
        self._turns.add(found.turns)
        self._keys.add(hash(key))
        if time is not None:
            self._times.append(time)

    def load(self, layout: Layout) -> Load:
        turns = self.calls / self._conversations()
        load = Load(
            self.calls,
            turns,
            opening_tokens=self._openings.mean,
            cold_calls=max(sum(self._expiries(layout)), 1),
        )
        if not self._later.count:
            return load
        growth = max(self._later.mean - self._openings.mean, 0) / (turns / 2)
        rewritten = self._rewritten / max(self._later.tokens, 1)
        return load._replace(turn_tokens=growth, rewritten=rewritten)

    def layout(self) -> Layout:
        """The prompt on the logged model, with the sizes and lifetimes that were seen."""
        path, conversations = self.path, self._conversations()
        layout = lay_out(path.request, self.model)
        written = dict(_addresses(path))
        originals = [written[address] for address, _ in _addresses(layout)]
        layout.segments = [
            self._measured(segment, self._holes[original], conversations)
            if original in self._holes
            else segment
            for segment, original in zip(layout.segments, originals, strict=True)
        ]
        after = self._messages_after[path].most_common(1)
        self._add_messages(layout, originals.index(after[0][0]) + 1 if after and after[0][0] else 0)
        if self._ahead.tokens:
            unseen = _unseen(layout, Zone.UNSEEN, Cause.OPAQUE, "tools and system text")
            unseen.block.role = "system"
            _insert(layout, 0, self._measured(unseen, self._ahead, conversations))
        return layout

    def _add_messages(self, layout: Layout, position: int) -> None:
        """They stand for the history or the unknown messages, where the code has any."""
        segments = layout.segments
        open_ones = [n for n, s in enumerate(segments) if _is_open(s) and s.hole]
        for n in open_ones:
            segments[n] = _sized(segments[n], 0, Lifetime.CONSTANT)
        size = (self._openings.tokens + self._later.tokens) / self.calls
        if layout.has_history:
            start = history_start(segments)
            segments[start] = _sized(segments[start], size, Lifetime.SESSION)
        elif size:
            grows = bool(self._later.count)
            zone, cause = (Zone.HISTORY, Cause.HISTORY) if grows else (Zone.UNSEEN, Cause.OPAQUE)
            lifetime = Lifetime.SESSION if grows else Lifetime.CALL
            messages = _sized(_unseen(layout, zone, cause, "other messages"), size, lifetime)
            if open_ones:
                segments[open_ones[0]] = messages
            else:
                _insert(layout, position, messages)

    def _conversations(self) -> int:
        """Without a history, the calls that share their first lasting value are one."""
        if self._later.count:
            return max(self._openings.count, 1)
        lasting = (Lifetime.UNKNOWN, Lifetime.SESSION)
        holes = (s for s in self.path.segments if s in self._holes and s.lifetime in lasting)
        counts = (len(self._keys), *(len(self._holes[segment].values) for segment in holes))
        return next((count for count in counts if count > 1), 1)

    def _measured(self, segment: Segment, seen: _Tally, conversations: int) -> Segment:
        assert segment.hole
        lifetime, values = segment.lifetime, len(seen.values)
        lasts = values <= conversations < seen.count
        if not seen.tokens and values == 1:
            lifetime = Lifetime.CONSTANT  # The code that fills it did not run.
        elif lifetime is Lifetime.CALL:
            # A clock may not tick within a short recording.
            is_sure = segment.hole.value.cause in GENERATED and self.path.has_history
            lifetime = Lifetime.SESSION if lasts and self._later.count and not is_sure else lifetime
        elif lifetime is Lifetime.UNKNOWN and values == 1:
            lifetime = Lifetime.PROCESS if seen.count > 1 else lifetime
        elif lifetime is Lifetime.UNKNOWN or (values > conversations and lifetime > Lifetime.DAY):
            lifetime = Lifetime.SESSION if lasts else Lifetime.CALL
        return _sized(segment, seen.mean, lifetime)

    def _expiries(self, layout: Layout) -> Iterator[bool]:
        """For each dated call, whether the cache has expired since the one before."""
        model = layout.model
        if model is None:
            return
        if model.caching is Caching.PREFIX:
            ttl = retention_of(layout, model)
        else:
            ttl = lasting_ttls(model, [write.ttl for write in writes(layout)] or [None])[0]
        expires = float("-inf")
        for time in self._times:
            yield (is_cold := time > expires)
            expires = time + SECONDS[ttl] if is_cold else max(expires, time + renewal(model, ttl))


def _is_open(segment: Segment) -> bool:
    return segment.block.zone in (Zone.HISTORY, Zone.UNSEEN)


def _addresses(layout: Layout) -> Iterator[tuple[Hashable, Segment]]:
    """Names for its segments that hold on any model, although their order may not."""
    counts: Counter[Hashable] = Counter()
    for segment in layout.segments:
        counts[segment.block.path] += 1
        yield (segment.block.path, counts[segment.block.path]), segment


def _sized(segment: Segment, size: float, lifetime: Lifetime) -> Segment:
    assert segment.hole
    hole = replace(segment.hole, value=replace(segment.hole.value, lifetime=lifetime))
    return _Measured(segment.block, "", segment.place, hole, round(size))


def _unseen(layout: Layout, zone: Zone, cause: Cause, name: str) -> Segment:
    place = layout.request.place
    value = Unknown(place, cause=cause)
    return Segment(Block(zone, value, ()), "", place, Hole(value, place, name))


def _insert(layout: Layout, position: int, segment: Segment) -> None:
    layout.segments.insert(position, segment)
    for marker in layout.markers:
        marker.end += marker.end > position
