"""A replay for the terminal."""

from collections.abc import Iterator

from click import style

from prefixlint.replay import sections
from prefixlint.replay.simulation import Ending
from prefixlint.replay.summary import Cause, Summary
from prefixlint.reports.display import counted, printable
from prefixlint.reports.tables import table_lines

ROWS = 20


def replay_text(summary: Summary, ending: Ending, rows: int | None) -> Iterator[str]:
    if not summary.requests:
        yield from _remarks(ending, rows)
        yield "No request was replayed."
        return
    colours = ["yellow" if miss else None for _, miss in summary.requests]
    yield from table_lines(sections.request_table(summary.requests), colours)
    yield from _rest(ending.totals.requests - len(summary.requests), "request")
    causes = summary.causes
    for cause in causes[:rows]:
        yield from _cause(cause)
        yield ""
    if rows and len(causes) > rows:
        yield from _rest(len(causes) - rows, "cause")
    if summary.recorded:
        agreeing = summary.recorded - summary.disagreements
        yield f"The prediction agrees with {agreeing:,} of {summary.recorded:,} recorded usages."
        if summary.disagreements:
            yield "These disagree:"
            yield from table_lines(sections.disagreement_table(summary.disagreeing))
        yield from _rest(summary.disagreements - len(summary.disagreeing), "request")
    streams = ending.streams[:rows]
    yield from table_lines(sections.stream_table(streams))
    yield from _rest(len(ending.streams) - len(streams), "key")
    yield from _remarks(ending, rows)
    yield from (style(verdict, bold=True) for verdict in sections.verdicts(ending))


def _cause(cause: Cause) -> Iterator[str]:
    miss = cause.example
    title = style(sections.miss_title(miss), fg="yellow", bold=True)
    yield f"{title}: {sections.cause_size(cause)}"
    yield f"  {printable(sections.cause_example(cause))}"
    if miss.path:
        yield style(f"  - {printable(miss.was or '(none)')}", fg="red")
        yield style(f"  + {printable(miss.now or '(none)')}", fg="green")


def _rest(number: int, noun: str) -> Iterator[str]:
    if number:
        yield f"… and {counted(number, f'more {noun}')}; --all lists them"
    yield ""


def _remarks(ending: Ending, rows: int | None) -> Iterator[str]:
    for warning in sections.warnings(ending, rows):
        yield f"{style('warning', fg='yellow', bold=True)}: {printable(warning)}"
    for notice in sections.notices(ending):
        yield f"{style('note', fg='cyan', bold=True)}: {printable(notice)}"
