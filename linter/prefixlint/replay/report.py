"""A finished replay, as every format is given it."""

from typing import NamedTuple

from prefixlint.providers.pricing import Prices
from prefixlint.replay.results import Ending
from prefixlint.replay.summary import Cause, Summary
from prefixlint.replay.timeline import Fall
from prefixlint.replay.wording import Wording


class Replay(NamedTuple):
    summary: Summary
    ending: Ending
    causes: list[Cause]  # The dearest first.
    falls: list[tuple[Fall, Cause | None]]
    logs_in_30_days: float | None

    @property
    def wording(self) -> Wording:
        return self.summary.wording


def concluded(summary: Summary, ending: Ending, prices: Prices) -> Replay:
    causes = summary.causes(prices)
    numbered = {cause.number: cause for cause in causes}
    falls = [(fall, numbered.get(fall.cause)) for fall in summary.timeline.falls()]
    return Replay(summary, ending, causes, falls, summary.logs_in_30_days())
