"""A key and its value as they are written: a keyword, a dict or JSON entry, or `d[key] = value`."""

import ast
from dataclasses import dataclass

from prefixlint.fixes.fix import Edit
from prefixlint.fixes.syntax.brackets import (
    Brackets,
    json_brackets,
    past_parentheses,
    python_brackets,
)
from prefixlint.fixes.syntax.code import Code, code_of, is_plain
from prefixlint.fixes.syntax.lines import closes_line, contains, deletion, opens_line, skip_layout
from prefixlint.model.source import Span
from prefixlint.model.values import Fields, Items, Value
from prefixlint.readers.screening import Kind, kind_of


@dataclass(frozen=True, slots=True)
class Entry:
    key: Span
    value: Span  # With its parentheses.
    whole: Span
    brackets: Brackets | None  # None for an assignment.

    @property
    def has_inner_comment(self) -> bool:
        """One between the key and the value, which moving the value would lose."""
        return "#" in self.key.source.text[self.whole.start : self.value.start]

    @property
    def holds_comment(self) -> bool:
        return False

    def remove(self) -> list[Edit]:
        assert self.brackets
        spans = [member.span for member in self.brackets.members]
        return self.brackets.remove(spans.index(self.whole))


@dataclass(frozen=True, slots=True)
class PythonEntry(Entry):
    code: Code
    node: ast.expr  # The value.
    holder: ast.Call | ast.Dict | ast.Assign

    @property
    def holds_comment(self) -> bool:
        return "#" in self.whole.text

    def remove(self) -> list[Edit]:
        if self.brackets:
            return Entry.remove(self)
        fields = ast.iter_fields(self.code.parents[self.holder])
        is_only = any(block == [self.holder] for _, block in fields)
        if is_only or not (opens_line(self.whole) and closes_line(self.whole)):
            return [Edit(self.whole, "pass")]
        return [deletion(self.whole)]

    def operand(self) -> str:
        """The value's text, in parentheses if an operator beside it could take it apart."""
        is_atom = is_plain(self.node) or isinstance(self.node, ast.Call | ast.JoinedStr)
        is_enclosed = self.value != self.code.span(self.node)
        return self.value.text if is_atom or is_enclosed else f"({self.value.text})"


def entry_of(fields: Value | None, key: str) -> Entry | None:
    if not isinstance(fields, Fields) or key not in fields.keys or key not in fields.entries:
        return None
    span = fields.keys[key].span()
    if code := code_of(span.source):
        return python_entry(code, span)
    brackets = brackets_of(fields)
    for member in brackets.members if brackets else ():
        if contains(member.span, span):
            return Entry(span, _value_after(span, member.span), member.span, brackets)
    return None


def python_entry(code: Code, key: Span) -> PythonEntry | None:
    for node in code.starting_at(key):
        parent = code.parents[node]
        if isinstance(node, ast.keyword) and isinstance(parent, ast.Call) and node.arg == key.text:
            return _member(code, key, node.value, parent)
        if not isinstance(node, ast.Constant) or code.span(node) != key:
            continue
        if isinstance(parent, ast.Dict) and node in parent.keys:
            return _member(code, key, parent.values[parent.keys.index(node)], parent)
        match code.parents.get(parent):
            case ast.Assign(targets=[ast.Subscript() as target]) as statement if target is parent:
                whole = code.span(statement)
                value = _value_after(code.span(target), whole)
                return PythonEntry(key, value, whole, None, code, statement.value, statement)
    return None


def _member(
    code: Code, key: Span, value: ast.expr, holder: ast.Call | ast.Dict
) -> PythonEntry | None:
    brackets = python_brackets(code, holder)
    for span, _ in brackets.members if brackets else ():
        if contains(span, key):
            return PythonEntry(key, _value_after(key, span), span, brackets, code, value, holder)
    return None


def _value_after(key: Span, whole: Span) -> Span:
    text = key.source.text
    sign = skip_layout(text, past_parentheses(text, key.end))
    return Span(key.source, skip_layout(text, sign + 1), whole.end)


def brackets_of(value: Value) -> Brackets | None:
    """Those of a list or a mapping that is spelled out at its place."""
    span = value.place.span()
    if kind_of(span.source.path) is Kind.JSON:
        opening = "[" if isinstance(value, Items) else "{"
        return json_brackets(span) if span.source.text.startswith(opening, span.start) else None
    code = code_of(span.source)
    node = code.expression(span) if code else None
    if code and isinstance(node, ast.Dict) and isinstance(value, Fields):
        return python_brackets(code, node)
    if code and isinstance(node, ast.List | ast.Tuple) and isinstance(value, Items):
        return python_brackets(code, node)
    return None
