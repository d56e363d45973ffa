"""Parses Python into the standard library's tree."""

import ast
import warnings

from prefixlint.model.source import Source, Span, UnreadableError


def parse_python(source: Source) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source.text)
    except SyntaxError as error:
        start = source.offset(error.lineno or 1, error.offset or 1)
        raise UnreadableError(error.msg, Span(source, start, start)) from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise UnreadableError(str(error), Span(source, 0, 0)) from error
