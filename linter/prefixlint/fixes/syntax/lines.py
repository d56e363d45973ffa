"""The line around a span. Minified JSON is one huge line, so lines are not copied."""

from prefixlint.fixes.fix import Edit
from prefixlint.model.patterns import regex
from prefixlint.model.source import Span
from prefixlint.readers.syntax.offsets import match_end

_LAYOUT = regex(r"(?>(?:\s|\\\n|#.*)*)")
_SPACES = regex(r"[ \t]*")


def skip_layout(text: str, at: int) -> int:
    """The offset past the spaces, line ends and comments that start at `at`."""
    return match_end(_LAYOUT, text, at)


def ahead_of(span: Span) -> Span:
    """From the start of the span's first line up to the span."""
    return Span(span.source, span.source.offset(span.first.line), span.start)


def behind(span: Span) -> Span:
    """From the span up to the end of its last line."""
    return Span(span.source, span.end, span.source.line_starts[span.last.line] - 1)


def opens_line(span: Span) -> bool:
    return len(indentation(span)) == span.first.column - 1


def closes_line(span: Span) -> bool:
    """Whether at most a comment follows."""
    return _next_mark(span) in ("", "\n", "#")


def indentation(span: Span) -> str:
    start = ahead_of(span).start
    return span.source.text[start : min(match_end(_SPACES, span.source.text, start), span.start)]


def _next_mark(span: Span) -> str:
    at = match_end(_SPACES, span.source.text, span.end)
    return span.source.text[at : at + 1]


def contains(outer: Span, inner: Span) -> bool:
    same_file = outer.source.path == inner.source.path
    return same_file and outer.start <= inner.start and inner.end <= outer.end


def deletion(span: Span) -> Edit:
    """Takes the space that the text leaves, or its whole lines. A comment beside it stays."""
    text, start, end = span.source.text, span.start, span.end
    if opens_line(span) and _next_mark(span) == "\n":
        start, end = ahead_of(span).start, behind(span).end + 1
    elif opens_line(span) and _next_mark(span) == "":  # The last line, which has no line end.
        start, end = max(ahead_of(span).start - 1, 0), len(text)
    elif not opens_line(span) and (closes_line(span) or _next_mark(span) in ")]}"):
        while text[start - 1] in " \t":
            start -= 1
    else:
        end = match_end(_SPACES, text, end)
    return Edit(Span(span.source, start, end), "")
