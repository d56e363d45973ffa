"""Runs libcst on one top-level statement."""

import ast
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import libcst as cst

from prefixlint.model.patterns import regex
from prefixlint.model.source import Span, UnreadableError
from prefixlint.readers.syntax.bridge.cursor import Cursor, MismatchError
from prefixlint.readers.syntax.bridge.scanning import Kind, scan
from prefixlint.readers.syntax.bridge.statements import statements

STACK_SIZE = 128 * 2**20  # Several times what libcst needs for a statement within the limits.

_STACK_SIZE_LOCK = threading.Lock()
_TEMPLATE_PREFIX = regex(r"(?<!\w)(?:r?t|tr)\Z", re.IGNORECASE)
_LIBCST_WORDING = regex(r"^parser error: | at byte range .*| on line \d+")


def parse_with_libcst(written: Span) -> ast.Module:
    """The tree of text that has passed `check_limits`. Its lines count from the text's start."""
    with ThreadPoolExecutor(1) as pool:
        with _STACK_SIZE_LOCK:  # The size is a setting of the whole process.
            usual = threading.stack_size(STACK_SIZE)
            try:
                parsing = pool.submit(_parse, written)
            finally:
                threading.stack_size(usual)
        return parsing.result()


def _parse(written: Span) -> ast.Module:
    source, text = written.source, _without_template_strings(written.text)
    cursor = Cursor(text)
    try:
        return ast.Module(statements(cursor, cst.parse_module(text).body), [])
    except cst.ParserSyntaxError as error:
        line, column = error.raw_line, error.raw_column
        cause = _LIBCST_WORDING.sub("", error.message)
    except RecursionError:
        line, column = 1, 0
        cause = "this statement is nested too deeply"
    except (SyntaxError, ValueError, MismatchError, cst.CSTLogicError) as error:
        line, column = cursor.line_and_column()
        cause = error.msg if isinstance(error, SyntaxError) else f"unsupported syntax: {error}"
    offset = min(source.offset(written.first.line + line - 1, column + 1), written.end)
    raise UnreadableError(cause[:1].lower() + cause[1:], Span(source, offset, offset))


def _without_template_strings(text: str) -> str:
    """t-strings become f-strings, whose nodes every host has. libcst fails on adjacent ones."""
    pieces: list[str] = []
    at = 0
    for kind, start, _ in scan(text):
        if kind is Kind.STRING and (
            prefix := _TEMPLATE_PREFIX.search(text, max(start - 2, 0), start)
        ):
            pieces += text[at : prefix.start()], prefix[0].lower().replace("t", "f")
            at = start
    return "".join(pieces) + text[at:]
