"""A replay for the terminal."""

from collections.abc import Iterator

from click import style

from prefixlint.replay import sections
from prefixlint.replay.report import Replay
from prefixlint.replay.summary import Cause
from prefixlint.reports.display import counted, printable
from prefixlint.reports.tables import table_lines

ROWS = 20
_CHART_WIDTH = 60
_WORTH_A_CHART = 6  # Requests.
_BARS = "▁▂▃▄▅▆▇█"


def replay_text(replay: Replay, rows: int | None) -> Iterator[str]:
    summary, ending, causes = replay.summary, replay.ending, replay.causes
    if not summary.requests:
        yield from _remarks(replay, rows)
        yield "No request was replayed."
        return
    colours = ["yellow" if miss else None for _, miss in summary.requests]
    yield from table_lines(sections.request_table(summary.requests), colours)
    yield from _rest(ending.replayed - len(summary.requests), "request")
    for cause in causes[:rows]:
        yield from _cause(cause, replay)
        yield ""
    if rows and len(causes) > rows:
        yield from _rest(len(causes) - rows, "cause")
    if summary.compared:
        agreeing = summary.compared - summary.disagreements
        yield f"The prediction agrees with {agreeing:,} of {summary.compared:,} recorded usages."
        if summary.disagreements:
            yield "These disagree:"
            yield from table_lines(sections.disagreement_table(summary.disagreeing))
        yield from _rest(summary.disagreements - len(summary.disagreeing), "request")
    if streams := ending.streams[:rows]:
        yield from table_lines(sections.stream_table(streams, replay.wording))
        yield from _rest(len(ending.streams) - len(streams), "key")
    if ending.replayed >= _WORTH_A_CHART and summary.timeline.is_traffic:
        yield from _course(replay)
        yield ""
    yield from _remarks(replay, rows)
    yield from (style(verdict, bold=True) for verdict in sections.verdicts(ending))


def _cause(cause: Cause, replay: Replay) -> Iterator[str]:
    miss = cause.example
    title = style(sections.miss_title(miss), fg="yellow", bold=True)
    yield f"{title}: {sections.cause_size(cause)}"
    for line in (sections.cause_example(cause), *sections.cause_details(cause, replay)):
        yield f"  {printable(line)}"
    if miss.path and replay.wording.excerpts:
        yield style(f"  - {printable(miss.was or '(none)')}", fg="red")
        yield style(f"  + {printable(miss.now or '(none)')}", fg="green")


def _course(replay: Replay) -> Iterator[str]:
    periods = replay.summary.timeline.periods(_CHART_WIDTH)
    covered = sections.span_of(replay, periods[0].start)
    yield f"Hit rate over {covered}, from {_BARS[0]} 0% to {_BARS[-1]} 100%:"
    for name, rates in (
        ("predicted", [period.predicted for period in periods]),
        ("recorded", [period.recorded for period in periods]),
    ):
        bars = (" " if rate is None else _BARS[round(min(rate, 1) * 7)] for rate in rates)
        if line := "".join(bars).rstrip():
            yield f"  {name:<9}  {line}"
    for fall in replay.falls:
        headline, reason = map(printable, sections.fall_lines(*fall))
        yield style(headline, fg="yellow", bold=True)
        yield f"  {reason}"


def _rest(number: int, noun: str) -> Iterator[str]:
    if number:
        yield f"… and {counted(number, f'more {noun}')}; --all lists them"
    yield ""


def _remarks(replay: Replay, rows: int | None) -> Iterator[str]:
    for warning in sections.warnings(replay, rows):
        yield f"{style('warning', fg='yellow', bold=True)}: {printable(warning)}"
    for notice in sections.notices(replay.ending):
        yield f"{style('note', fg='cyan', bold=True)}: {printable(notice)}"
