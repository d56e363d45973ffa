"""Empties the functions of a module, so that only those that matter are ever parsed.

It goes by indentation. Where that misleads, inside brackets, a closing bracket is left behind and
the outline does not parse.
"""

import ast

from prefixlint.model.patterns import regex
from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.syntax.positions import Located, node_span
from prefixlint.readers.syntax.python_tree import MAX_PYTHON_LENGTH, parse_python
from prefixlint.readers.syntax.spelling import STRING, any_number, outside_brackets, up_to

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LINE = up_to(r"\n") + r"\n"
_GAP = any_number(r"[ \t\f]*+(?:#[^\n]*+)?\n")
_DEF = r"[ \t]*+(?:async[ \t]++)?def[ \t]"
_SIGNATURE = outside_brackets(r":\n") + ":"
_INDENTED = r"(?P=indent)[ \t]"
_FUNCTION = regex(
    "(?s)"
    + any_number(f"(?!{_DEF}){_LINE}")
    + rf"(?P<indent>[ \t]*+){_DEF}[ \t]*+\w*+(?P<signature>{_SIGNATURE}){_LINE}"
    + rf"(?:{_GAP}{_INDENTED}[ \t]*+r?(?:{STRING})[ \t]*+\n)?"  # The docstring stays.
    + rf"(?:{_GAP}{_INDENTED}[ \t]*+(?P<body>{_LINE}{any_number(_GAP + _INDENTED + _LINE)}))?"
)


def parse_outline(source: Source) -> ast.Module | None:
    """None where it takes the whole text to tell what is there, or what is wrong."""
    if len(source.text) > MAX_PYTHON_LENGTH:
        return None
    try:
        return parse_python(Source(source.path, _outline(source.text)))
    except UnreadableError:
        return None


def parse_function(source: Source, function: Located) -> ast.FunctionDef | ast.AsyncFunctionDef:
    """One that was emptied, without its decorators."""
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
            return node
    cause = "a function could not be told from its neighbours"
    raise UnreadableError(cause, node_span(source, function))


def _outline(text: str) -> str:
    """The text with `()` for each signature and body, over the same lines."""
    kept, at = [], 0
    text += "\n"
    while found := _FUNCTION.match(text, at):
        start, end = found.span("body")
        if start < 0:
            kept.append(found[0])
        else:
            opening, closing = found.span("signature")
            kept += (text[at:opening], "(", "\n" * text.count("\n", opening, closing), "):")
            kept += (text[closing:start], "(", "\n" * (text.count("\n", start, end) - 1), ")\n")
        at = found.end()
    return "".join(kept) + text[at:]


def is_emptied(body: list[ast.stmt]) -> bool:
    return any(
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Tuple) for node in body[:2]
    )
