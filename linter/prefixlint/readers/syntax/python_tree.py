"""Parses Python of any version into the host's `ast` nodes."""

import ast
import re
import warnings

from prefixlint.model.source import Source, Span, UnreadableError
from prefixlint.readers.screening import Kind, is_relevant
from prefixlint.readers.syntax.bridge.limits import UnclosedBracketError, check_limits
from prefixlint.readers.syntax.bridge.scanning import top_level_statements

MAX_PYTHON_LENGTH = 10_000_000  # Characters. A tree takes about 30 bytes for each.

# The host's parser says that it is out of stack with either of the last two.
_REFUSALS = (SyntaxError, ValueError, RecursionError, MemoryError)


def parse_python(source: Source, broken: list[UnreadableError] | None = None) -> ast.Module:
    """With `broken`, a cell that does not parse is left out, and noted there if it can matter."""
    if len(source.text) > MAX_PYTHON_LENGTH:
        cause = f"it has more than {MAX_PYTHON_LENGTH:,} characters of code"
        raise UnreadableError(cause, Span(source, 0, 0))
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source.text)
        except _REFUSALS:
            pass
        _check_characters(source)
        from prefixlint.readers.syntax.cells import cells_of

        if cells := cells_of(source):
            return ast.Module([node for cell in cells for node in _parse_cell(cell, broken)], [])
        return _parse_by_statement(source)


def _parse_cell(cell: Span, broken: list[UnreadableError] | None) -> list[ast.stmt]:
    from prefixlint.readers.syntax.cells import as_python

    source = cell.source
    alone = Source(source.path, "\n" * (cell.first.line - 1) + as_python(cell.text))
    try:
        return _parse_by_statement(alone).body
    except UnreadableError as error:
        start, end = (
            min(source.offset(*at), cell.end) for at in (error.span.first, error.span.last)
        )
        in_file = UnreadableError(error.cause, Span(source, start, end))
    if broken is None:
        raise in_file
    if is_relevant(Kind.PYTHON, cell.text.encode()):
        broken.append(in_file)
    return []


def _check_characters(source: Source) -> None:
    if found := re.search("[\0\ud800-\udfff]", source.text):
        what = "a NUL byte" if found[0] == "\0" else "half of a surrogate pair"
        raise UnreadableError(f"it contains {what}", Span(source, *found.span()))


def _parse_by_statement(source: Source) -> ast.Module:
    """libcst is many times slower than the host, so it gets only what the host refuses."""
    parsed = []
    for start, end in top_level_statements(source.text):
        written = Span(source, start, end)
        try:
            module = ast.parse(written.text)
        except _REFUSALS:
            module = _parse_newer(written)
        parsed.append((module, written.first.line - 1))
    body = [node for module, above in parsed for node in ast.increment_lineno(module, above).body]
    return ast.Module(body, [])


def _parse_newer(written: Span) -> ast.Module:
    try:
        check_limits(written)
    except UnclosedBracketError as error:
        host = _host_error(written)
        raise (host if host and host.span.start >= error.line_start else error.plain()) from None

    from prefixlint.readers.syntax.bridge.parsing import parse_with_libcst

    try:
        return parse_with_libcst(written)
    except UnreadableError as error:
        # The host words errors better. But if libcst got further, the host met newer syntax.
        # An error at the very start is about the whole statement, as one of size is.
        host = _host_error(written)
        is_same = host and written.start < error.span.start <= host.span.end
        raise (host if host and is_same else error) from None


def _host_error(written: Span) -> UnreadableError | None:
    source = written.source
    try:
        ast.parse("\n" * (written.first.line - 1) + written.text)  # Its messages name lines.
    except SyntaxError as error:
        start = _offset(source, error.lineno or written.first.line, error.offset)
        end = _offset(source, error.end_lineno or 1, error.end_offset)
        return UnreadableError(error.msg, Span(source, start, max(start, end)))
    except _REFUSALS:
        pass
    return None


def _offset(source: Source, line: int, column: int | None) -> int:
    """The host's columns may lie past the end of their line."""
    line = min(line, len(source.line_starts) - 1)
    return source.offset(line, min(column or 1, len(source.line(line)) + 1))
