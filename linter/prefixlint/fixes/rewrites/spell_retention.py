"""Corrects `in-memory`, which the API refuses, to `in_memory`."""

import ast

from prefixlint.fixes.fix import Edit, Fix
from prefixlint.fixes.proofs.flow import Flow, sdk_calls
from prefixlint.fixes.proofs.strings import only_becomes
from prefixlint.fixes.scope import Scope, is_among, is_in_call
from prefixlint.fixes.syntax.code import Code, code_of, last_name
from prefixlint.fixes.syntax.entries import PythonEntry, entry_of
from prefixlint.fixes.syntax.lines import contains
from prefixlint.fixes.syntax.names import defaults_of, reads, target_of
from prefixlint.model.finding import Finding
from prefixlint.model.layout import Layout
from prefixlint.model.source import Span
from prefixlint.model.values import string
from prefixlint.providers.parameters import RETENTION

WRONG, RIGHT = "in-memory", "in_memory"


def offer(finding: Finding, layout: Layout, scope: Scope) -> Fix | None:
    body = layout.request.body
    value, entry = body.get(RETENTION), entry_of(body, RETENTION)
    if not value or not entry or entry.key != finding.span or string(value) != WRONG:
        return None
    literal = value.place.span()
    users = scope.users(layout, literal, lambda each: [_value_place(each)])
    if not users or not all(map(_takes_it, users)) or literal.text.count(WRONG) != 1:
        return None
    code = code_of(literal.source)
    if code and not is_in_call(literal, layout):
        mentions = scope.mentioning(WRONG, literal)
        if any(_compares(each) for each in mentions):
            return None
        if not contains(entry.value, literal) and not _only_feeds(code, literal, users, scope):
            return None
    hyphen = literal.start + literal.text.index(WRONG) + WRONG.index("-")
    edit = Edit(Span(literal.source, hyphen, hyphen + 1), "_")
    safe = _is_proven(code, literal, users, scope) if code else not scope.is_loaded(literal)
    return Fix(f"Spell it `{RIGHT}`", safe, (edit,))


def _is_proven(code: Code, literal: Span, users: list[Layout], scope: Scope) -> bool:
    """The string is this parameter of the SDK and nothing else, so it is refused as it is."""
    node, calls = code.expression(literal), sdk_calls(code, users)
    entries = (entry_of(user.request.body, RETENTION) for user in users)
    sent = {
        entry.node
        for entry in entries
        if isinstance(entry, PythonEntry)
        and entry.code is code
        and Flow(code, scope, calls).is_confined(entry.holder)
    }
    return node is not None and only_becomes(code, node, sent, scope)


def _value_place(layout: Layout) -> Span | None:
    value = layout.request.body.get(RETENTION)
    return value.place.span() if value else None


def _takes_it(layout: Layout) -> bool:
    """Another vendor's model behind a gateway has values of its own."""
    if layout.model is None:
        return not layout.request.route.translates
    return RIGHT not in layout.model.refused_retentions


def _compares(code: Code) -> bool:
    """Whether the code tests for the old spelling, or lists it among the allowed ones."""
    for node, parent in code.parents.items():
        if isinstance(node, ast.Constant) and node.value == WRONG:
            is_key = isinstance(parent, ast.Dict) and node in parent.keys
            tests = ast.Compare | ast.MatchValue | ast.Tuple | ast.List | ast.Set | ast.Subscript
            if is_key or isinstance(parent, tests):
                return True
    return False


def _only_feeds(code: Code, literal: Span, users: list[Layout], scope: Scope) -> bool:
    """Whether the literal is a constant or a default whose every use is this parameter."""
    node = code.expression(literal)
    parent = code.parents[node] if node else None
    if node and last_name(parent) in ("getenv", "get") and isinstance(parent, ast.Call):
        node, parent = parent, code.parents[parent]
    entries = filter(None, (entry_of(user.request.body, RETENTION) for user in users))
    values = [entry.value for entry in entries]
    if node and any(contains(value, code.span(node)) for value in values):
        return True
    name = last_name(target_of(code, node)) if node else ""
    files = scope.mentioning(name, literal) if name else [code]
    if isinstance(parent, ast.arguments) and node:
        name = next(p.arg for p, default in defaults_of(parent).items() if default is node)
    elif isinstance(parent, ast.keyword):
        name, files = parent.arg or "", [c for v in values if (c := code_of(v.source))]
    renamed = any(
        isinstance(each, ast.alias) and each.name == name and each.asname
        for file in files
        for each in file.parents
    )
    uses = [file.span(use) for file in files for use in reads(file.tree, name)]
    return bool(uses) and not renamed and all(is_among(use, values) for use in uses)
