"""Small steps that every reader of text takes."""

import re

from prefixlint.model.source import Source, Span, UnreadableError


def match_end(pattern: re.Pattern[str], text: str, at: int) -> int:
    """The offset past what the pattern matches at `at`, if it matches anything."""
    found = pattern.match(text, at)
    return found.end() if found else at


def unreadable_at(source: Source, cause: str, offset: int) -> UnreadableError:
    return UnreadableError(cause, Span(source, offset, offset))
