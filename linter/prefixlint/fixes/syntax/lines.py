"""The line around a span."""

import re

from prefixlint.fixes.fix import Edit
from prefixlint.model.source import Span

_LAYOUT = re.compile(r"(?:\s|\\\n|#.*)*+")


def skip_layout(text: str, at: int) -> int:
    """The offset past the spaces, line ends and comments that start at `at`."""
    found = _LAYOUT.match(text, at)
    return found.end() if found else at


def ahead_of(span: Span) -> Span:
    """From the start of the span's first line up to the span."""
    return Span(span.source, span.source.text.rfind("\n", 0, span.start) + 1, span.start)


def behind(span: Span) -> Span:
    """From the span up to the end of its last line."""
    end = span.source.text.find("\n", span.end)
    return Span(span.source, span.end, len(span.source.text) if end < 0 else end)


def opens_line(span: Span) -> bool:
    return not ahead_of(span).text.strip()


def closes_line(span: Span) -> bool:
    """Whether at most a comment follows."""
    return behind(span).text.lstrip()[:1] in ("", "#")


def indentation(span: Span) -> str:
    ahead = ahead_of(span).text
    return ahead[: len(ahead) - len(ahead.lstrip())]


def contains(outer: Span, inner: Span) -> bool:
    same_file = outer.source.path == inner.source.path
    return same_file and outer.start <= inner.start and inner.end <= outer.end


def deletion(span: Span) -> Edit:
    """Takes the space that the text leaves, or its whole lines. A comment beside it stays."""
    source, ahead, rest = span.source, ahead_of(span), behind(span)
    start, end = span.start, span.end
    if opens_line(span) and not rest.text.strip():
        is_last_line = rest.end == len(source.text)
        start, end = max(ahead.start - is_last_line, 0), rest.end + (not is_last_line)
    elif not opens_line(span) and rest.text.lstrip()[:1] in ("", "#", ")", "]", "}"):
        start = ahead.start + len(ahead.text.rstrip())
    else:
        end = rest.end - len(rest.text.lstrip())
    return Edit(Span(source, start, end), "")
