"""A replay as one HTML page."""

from collections.abc import Sequence

from prefixlint.replay import sections
from prefixlint.replay.report import Replay
from prefixlint.replay.wording import moment
from prefixlint.reports.page import render_page
from prefixlint.reports.tables import money, percent

ROWS = 200
_PERIODS = 120


def replay_page(replay: Replay, rows: int | None) -> str:
    summary = replay.summary
    heights = (column.tokens / column.requests for column in summary.columns)
    periods = summary.timeline.periods(_PERIODS) if summary.timeline.is_traffic else []
    start, seconds = periods[0].start if periods else None, summary.timeline.seconds
    times = [fall.time for fall, _ in replay.falls if fall.time]
    return render_page(
        "prefixlint.replay",
        "replay.html",
        replay=replay,
        summary=summary,
        ending=replay.ending,
        rows=rows,
        sections=sections,
        percent=percent,
        money=money,
        moment=moment,
        tallest=max(heights, default=0) or 1,
        periods=periods,
        predicted=_points([period.predicted for period in periods]),
        recorded=_points([period.recorded for period in periods]),
        falls=[round(100 * (time - start) / seconds, 2) for time in times] if start else [],
    )


def _points(rates: Sequence[float | None]) -> str:
    """A line of steps in a square of 100 by 100."""
    width = 100 / (len(rates) or 1)
    return " ".join(
        f"{edge * width:.2f},{100 * (1 - min(rate, 1)):.1f}"
        for number, rate in enumerate(rates)
        if rate is not None
        for edge in (number, number + 1)
    )
