"""Moves the findings in logs to the lines of the project that they come from."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from prefixlint.model.finding import Finding, Related
from prefixlint.model.group import Difference
from prefixlint.model.source import Span, Spelled
from prefixlint.project.deduplication import position_of
from prefixlint.project.discovery import is_root
from prefixlint.project.suppressions import Suppressions
from prefixlint.project.tracing.authors import WRITTEN, Authors, Trace
from prefixlint.providers.comparison import compare
from prefixlint.providers.transcript import Transcript
from prefixlint.readers.files import Files


def traced(findings: Iterable[Finding], files: Files, suppressions: Suppressions) -> list[Finding]:
    """Gives each finding in a log its `source`, where a comment can suppress it.

    Its span stays in the log, which is how baselines and fixes know it.
    """
    authors = Authors(files) if is_root(files.root) or files.root == Path.cwd() else None
    kept = []
    for finding in findings:
        if authors and (trace := _trace(finding, authors)):
            finding.source = trace.span
            callers = (Related(span, "called") for span in dict.fromkeys(trace.callers))
            finding.related = (Related(trace.span, trace.verb), *finding.related, *callers)
            if suppressions.covers(finding):
                continue
        kept.append(finding)
    return kept


def _trace(finding: Finding, authors: Authors) -> Trace | None:
    layout = finding.layout
    if layout is None or not layout.request.logged:
        return None
    # A marker has no text of its own, but the value that spoils it has.
    span = next((r.span for r in finding.related if r.label == "born"), finding.span)
    if isinstance(span, Spelled) and not _drops_turns(finding):
        return authors.locate(span.whole, span.cut.start, span.cut.stop, layout.request.callers)
    return authors.locate("", 0, 0, layout.request.callers)


def _drops_turns(finding: Finding) -> bool:
    """Whoever wrote the turn that moved up is not to blame."""
    if finding.peer is None or finding.layout is None:
        return False
    pair, _ = compare(Transcript(finding.peer), Transcript(finding.layout), "")
    return pair.divergence is not None and pair.divergence.kind is Difference.DROPPED_TURNS


def at_source(findings: Sequence[Finding]) -> list[Finding]:
    """As they are shown: one for each fault, even if both the code and a log reveal it."""
    shown = [finding for finding in findings if finding.source is None]
    levels = {_line_of(finding.rule, finding.span): finding.severity for finding in shown}
    shown += (
        finding
        for finding in _moved(findings)
        if finding.severity > levels.get(_line_of(finding.rule, finding.span), 0)
    )
    return sorted(shown, key=position_of)


def _moved(findings: Iterable[Finding]) -> Iterator[Finding]:
    seen: set[Hashable] = set()
    for finding in sorted(findings, key=lambda finding: -finding.severity):
        if finding.source is None:
            continue
        trace, *others = finding.related
        is_written = trace.label == WRITTEN
        # One line may send many faults. Their figures differ from request to request.
        callers = finding.layout and finding.layout.request.callers
        fault = None if is_written else (callers, re.sub(r"[\d,]", "", finding.message))
        if (key := (_line_of(finding.rule, finding.source), fault)) not in seen:
            seen.add(key)
            yield replace(
                finding,
                span=finding.source,
                label=(finding.label or "written here") if is_written else "sent from here",
                related=(Related(finding.span, "recorded"), *_beyond(finding.span, others)),
            )


def _beyond(span: Span, related: Iterable[Related]) -> Iterator[Related]:
    """The others on a log's line, which holds a whole request, would add nothing."""
    return (other for other in related if _line_of("", other.span) != _line_of("", span))


def _line_of(rule: str, span: Span) -> Hashable:
    return rule, span.source.path, span.first.line
