"""Brings a standard module into a Python file."""

import ast
import sys

from prefixlint.fixes.fix import Edit, after, before
from prefixlint.fixes.syntax.code import Code
from prefixlint.fixes.syntax.lines import behind, closes_line, opens_line
from prefixlint.fixes.syntax.names import bindings
from prefixlint.model.source import Span


def importing(code: Code, module: str, used_by: ast.expr) -> list[Edit] | None:
    """None if the name means something else there."""
    found = bindings(code, module, used_by)
    for binding in found:
        is_import = isinstance(code.parents[binding], ast.Import)
        if not (is_import and isinstance(binding, ast.alias) and binding.name == module):
            return None
    statements = [code.parents[binding] for binding in found]
    if any(node in statements for node in code.tree.body if node.lineno < used_by.lineno):
        return []
    if any(code.function_of(binding) for binding in found):
        return None  # A local import, which may not have run by then.
    return _new_import(code, module)


def _new_import(code: Code, module: str) -> list[Edit] | None:
    body = code.tree.body[ast.get_docstring(code.tree) is not None :]
    body = [node for node in body if _module_of(node) != "__future__"]
    line, earlier = f"import {module}", None
    for statement in body:
        name = _module_of(statement)
        if not isinstance(statement, ast.Import) or not _is_standard(name) or name > module:
            break
        earlier = code.span(statement)
    if earlier and closes_line(earlier):
        return [after(behind(earlier), f"\n{line}")]
    first = body[0]
    if not opens_line(code.span(first)):
        return None
    if _is_standard(_module_of(first)):
        gap = "\n"
    else:
        is_definition = isinstance(first, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        gap = "\n\n\n" if is_definition else "\n\n"
    return [before(_start_with_comments(code, first), line + gap)]


def _module_of(statement: ast.stmt) -> str:
    match statement:
        case ast.Import(names=[ast.alias(name=name), *_]):
            return name
        case ast.ImportFrom(module=str(name), level=0):
            return name
    return ""


def _is_standard(name: str) -> bool:
    return name.partition(".")[0] in sys.stdlib_module_names


def _start_with_comments(code: Code, statement: ast.stmt) -> Span:
    """Comments above a statement belong to it, unless they open the file, as a shebang does."""
    decorators: list[ast.expr] = getattr(statement, "decorator_list", [])
    own = line = decorators[0].lineno if decorators else statement.lineno
    while line > 1 and code.source.line(line - 1).startswith("#"):
        line -= 1
    start = code.source.offset(line if line > 2 else own)
    return Span(code.source, start, start)
