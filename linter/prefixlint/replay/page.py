"""A replay as one HTML page."""

from prefixlint.replay import sections
from prefixlint.replay.simulation import Ending
from prefixlint.replay.summary import Summary
from prefixlint.reports.page import render_page
from prefixlint.reports.tables import money, percent

ROWS = 200


def replay_page(summary: Summary, ending: Ending, rows: int | None) -> str:
    heights = (column.tokens / column.requests for column in summary.columns)
    return render_page(
        "prefixlint.replay",
        "replay.html",
        summary=summary,
        ending=ending,
        rows=rows,
        sections=sections,
        percent=percent,
        money=money,
        tallest=max(heights, default=0) or 1,
    )
