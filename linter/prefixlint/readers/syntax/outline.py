"""Empties the functions of a module, so that only those that matter are ever parsed.

It goes by indentation. Where that misleads, inside brackets, a closing bracket is left behind and
the outline does not parse.
"""

import ast
import re

from prefixlint.model.patterns import regex
from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.syntax.positions import Located, node_span
from prefixlint.readers.syntax.python_tree import MAX_PYTHON_LENGTH, parse_python

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def _any_number(pattern: str) -> str:
    return f"(?>(?:{pattern})*)"


def _quoted(mark: str) -> str:
    long, short = rf"[^{mark}\\]*+", rf"[^{mark}\\\n]*+"
    in_long = _any_number(rf"(?:\\.|{mark}(?!{mark}{mark})){long}")
    in_short = _any_number(rf"\\.{short}")
    return f"{mark}(?:{mark * 2}{long}{in_long}{mark * 3}|(?!{mark * 2}){short}{in_short}{mark})"


def _up_to(stops: str, nested: str = "") -> str:
    """Code as far as one of the characters, outside strings, comments and what is `nested`."""
    plain = rf"""[^{stops}"'#\\]*+"""
    return plain + _any_number(rf"(?:{_STRING}|#[^\n]*+|\\.{nested}){plain}")


def _brackets(depth: int) -> str:
    inside = _up_to(r"()\[\]", f"|{_brackets(depth - 1)}" if depth > 1 else "")
    return rf"[(\[]{inside}[)\]]"


_STRING = _quoted('"') + "|" + _quoted("'")
_LINE = _up_to(r"\n") + r"\n"
_GAP = _any_number(r"[ \t\f]*+(?:#[^\n]*+)?\n")
_DEF = r"[ \t]*+(?:async[ \t]++)?def[ \t]"
_SIGNATURE = _up_to(r":\n()\[\]", f"|{_brackets(6)}") + ":"
_INDENTED = r"(?P=indent)[ \t]"
_FUNCTION = regex(
    "(?s)"
    + _any_number(f"(?!{_DEF}){_LINE}")
    + rf"(?P<indent>[ \t]*+){_DEF}{_SIGNATURE}{_LINE}"
    + rf"(?:{_GAP}{_INDENTED}[ \t]*+r?(?:{_STRING})[ \t]*+\n)?"  # The docstring stays.
    + rf"(?:{_GAP}{_INDENTED}[ \t]*+(?P<body>{_LINE}{_any_number(_GAP + _INDENTED + _LINE)}))?"
)
_PROSE = regex(rf"""(?s){_STRING}|[#"'][^\n]*+""")


def without_prose(code: str) -> str:
    """Without its comments and strings, but for those that may have fields."""
    return _PROSE.sub(_unless_prose, code)


def _unless_prose(found: re.Match[str]) -> str:
    text = found[0]
    return text if text[0] != "#" and "{" in text else ""


def parse_outline(source: Source) -> ast.Module | None:
    """None where it takes the whole text to tell what is there, or what is wrong."""
    if len(source.text) > MAX_PYTHON_LENGTH:
        return None
    try:
        return parse_python(Source(source.path, _outline(source.text)))
    except UnreadableError:
        return None


def parse_body(source: Source, function: Located) -> list[ast.stmt]:
    """The statements of a function that was emptied."""
    text = source.text[
        source.offset(function.lineno) : source.offset((function.end_lineno or 0) + 1)
    ]
    # Padding keeps the line numbers, and a string is quicker to parse than blank lines.
    padding = '"""' + "\n" * (function.lineno - 2) + '"""'
    above = f"if {padding}:\n" if function.col_offset else f"{padding}\n"
    try:
        tree = parse_python(Source(source.path, above + text if function.lineno > 1 else text))
    except UnreadableError:
        tree = parse_python(source)  # For the error as it stands in the file.
    for node in ast.walk(tree):
        if isinstance(node, _FUNCTIONS) and node.lineno == function.lineno:
            return node.body
    cause = "a function could not be told from its neighbours"
    raise UnreadableError(cause, node_span(source, function))


def _outline(text: str) -> str:
    """The text with `()` for each body, over the same lines."""
    kept, at = [], 0
    text += "\n"
    while found := _FUNCTION.match(text, at):
        start, end = found.span("body")
        if start < 0:
            kept.append(found[0])
        else:
            kept += (text[at:start], "(", "\n" * (text.count("\n", start, end) - 1), ")\n")
        at = found.end()
    return "".join(kept) + text[at:]


def is_emptied(body: list[ast.stmt]) -> bool:
    return any(
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Tuple) for node in body[:2]
    )
