"""What the simulation gives for each request, and at the end."""

from dataclasses import dataclass
from typing import NamedTuple

from prefixlint.model.profile import Profile
from prefixlint.model.request import Caller
from prefixlint.providers.invalidation import REQUESTS_A_MINUTE_PER_KEY
from prefixlint.providers.usage import Usage
from prefixlint.readers.logs.streaming import Origin, Problem
from prefixlint.replay.losses import Losses
from prefixlint.replay.misses import Miss
from prefixlint.replay.notices import Notice
from prefixlint.replay.totals import Rate, Stream, Totals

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
        """What the tokens that it could have read cost over reading them."""
        tokens, read, _ = self.predicted
        model, price = self.profile, self.profile.read_price
        shared = read + self.miss.lost_tokens if self.miss else 0
        readable = shared - shared % model.step
        if readable <= read or readable < (model.minimum or 0):
            return 0
        paid = (self.cost - read * price) / (tokens - read) if tokens > read else 1
        return (readable - read) * (paid - price)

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
