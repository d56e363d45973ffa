"""A replay as one HTML page."""

from collections.abc import Sequence
from itertools import pairwise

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
        predicted=_line([period.predicted for period in periods]),
        recorded=_line([period.recorded for period in periods]),
        falls=[round(100 * (time - start) / seconds, 2) for time in times] if start else [],
    )


def _line(rates: Sequence[float | None]) -> str:
    """An SVG path of steps in a square of 100 by 100. It is broken where there is no request."""
    width, steps = 100 / (len(rates) or 1), []
    for number, (before, rate) in enumerate(pairwise([None, *rates])):
        if rate is not None:
            opening = f"M{number * width:.2f} " if before is None else "V"
            steps.append(f"{opening}{100 * (1 - min(rate, 1)):.1f}H{(number + 1) * width:.2f}")
    return "".join(steps)
