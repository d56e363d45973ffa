"""Short stretches of prompt text, and the files whose text is not shown at all."""

from dataclasses import replace
from pathlib import Path

from prefixlint.model.rule import UNREADABLE_FILE
from prefixlint.project.report import Report
from prefixlint.readers.compressed import suffix_of
from prefixlint.readers.screening import YAML_SUFFIXES, Kind, kind_of
from prefixlint.reports.display import Mask

_CONTEXT = 120  # Characters: room for a value of several words, with its label.
_LONGEST_WORD = 4000  # A web token is one word, and is only recognised whole.


def with_excerpts(report: Report) -> Report:
    """The report as `--excerpts` asks for it."""
    findings = [
        replace(finding, message=f"{finding.message} ({finding.quote})")
        if finding.quote
        else finding
        for finding in report.findings
    ]
    return report._replace(findings=findings, excerpts=True)


def withheld_files(report: Report) -> set[Path]:
    """The logs, and the data files that may be logs but could not be read."""
    if report.excerpts:
        return set()
    compared = (side for f in report.findings for side in (f.layout, f.peer) if side)
    requests = (layout.request for layout in (*report.layouts, *compared))
    unread = (f.span.source.path for f in report.findings if f.rule == UNREADABLE_FILE)
    return {
        *(request.place.source.path for request in requests if request.logged),
        *(path for path in unread if _may_be_log(path)),
    }


def _may_be_log(path: Path) -> bool:
    return kind_of(path) in (Kind.JSON, None) or suffix_of(path) in YAML_SUFFIXES


def excerpt(text: str, start: int, end: int, mask: Mask) -> str:
    """A masked slice, with an ellipsis where it is cut."""
    start = max(start, 0)
    shown = masked_slice(text, start, end, mask)
    return f"{'…' if start else ''}{shown}{'…' if end < len(text) else ''}"


def masked_slice(text: str, start: int, end: int, mask: Mask) -> str:
    """`text[start:end]` on one line. It is masked first: half a value may go unrecognised."""
    left, right = max(start - _CONTEXT, 0), end + _CONTEXT
    furthest_left = max(left - _LONGEST_WORD, 0)
    left = max(text.rfind(" ", furthest_left, left), furthest_left)
    space = text.find(" ", right, right + _LONGEST_WORD)
    right = space if space >= 0 else right + _LONGEST_WORD
    shown = mask(text[left:right])[start - left : end - left]
    # A line break or a no-break space may be the very difference that is being shown.
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in shown)
