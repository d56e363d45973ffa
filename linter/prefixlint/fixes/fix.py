"""What a fix is."""

from typing import NamedTuple

from prefixlint.model.source import Span


class Edit(NamedTuple):
    """Offsets and text are those of a `Source`: `\\n` ends a line, and there is no BOM."""

    span: Span
    text: str


class Fix(NamedTuple):
    title: str
    safe: bool
    edits: tuple[Edit, ...]


def before(span: Span, text: str) -> Edit:
    return Edit(Span(span.source, span.start, span.start), text)


def after(span: Span, text: str) -> Edit:
    return Edit(Span(span.source, span.end, span.end), text)
