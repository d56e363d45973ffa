"""Drops `prompt_cache_retention="24h"` where every possible model ignores it."""

import ast
import re

from prefixlint.fixes.fix import Edit, Fix
from prefixlint.fixes.proofs.flow import Flow, sdk_calls
from prefixlint.fixes.proofs.keys import values_given
from prefixlint.fixes.proofs.strings import literals
from prefixlint.fixes.scope import Scope, is_in_call, passes_on
from prefixlint.fixes.syntax.code import Code, is_plain, last_name
from prefixlint.fixes.syntax.entries import Entry, PythonEntry, entry_of, python_entry
from prefixlint.fixes.syntax.names import bindings
from prefixlint.model.finding import Finding
from prefixlint.model.layout import Layout
from prefixlint.model.profile import Caching
from prefixlint.model.source import Span
from prefixlint.model.values import string
from prefixlint.providers.parameters import RETENTION

Names = set[str | None]

_TITLE = f"Remove `{RETENTION}`"
# The frameworks' classes and methods, for which the parameter is optional.
_FRAMEWORK = r"\w*ModelSettings|(Azure)?ChatOpenAI|init_chat_model|bind|a?invoke|a?stream"


def offer(finding: Finding, layout: Layout, scope: Scope) -> Fix | None:
    entry = entry_of(layout.request.body, RETENTION)
    senders = scope.senders(layout, entry, RETENTION) if entry else None
    if not entry or not senders or not all(map(_can_do_without, senders)):
        return None
    if not isinstance(entry, PythonEntry):
        return Fix(_TITLE, not scope.is_loaded(entry.key), tuple(entry.remove()))
    if not is_plain(entry.node) or not is_optional(entry, layout, scope):
        return None
    new = {string(each.request.body.get("model")) for each in senders if _ignores_it(each)}
    safe = _is_proven(entry, senders, new, scope)
    if not safe and not all(_has_fixed_model(each, new, scope) for each in senders):
        return None
    return Fix(_TITLE, safe, tuple(removal(entry, layout)))


def is_optional(entry: Entry, layout: Layout, scope: Scope) -> bool:
    """Whether nothing but the request misses the parameter once it is gone."""
    if not isinstance(entry, PythonEntry):
        return True
    optional = passes_on(entry, layout) or re.fullmatch(_FRAMEWORK, last_name(entry.holder))
    if not optional or entry.holds_comment:
        return False
    return not scope.may_be_read(entry, entry.key.text.strip("'\""), layout)


def removal(entry: Entry, layout: Layout) -> list[Edit]:
    outer = _emptied_extra_body(entry, layout) if isinstance(entry, PythonEntry) else None
    return (outer or entry).remove()


def _ignores_it(layout: Layout) -> bool:
    model = layout.certain_model
    return model is not None and not model.assumed and model.caching is Caching.BREAKPOINTS


def _can_do_without(layout: Layout) -> bool:
    body = layout.request.body
    if body.get(RETENTION) is None:
        return True
    # Entries that are out of sight can replace a dict's model, though not a keyword.
    named = body.keys.get("model")
    is_settled = not body.rest or (named is not None and is_in_call(named.span(), layout))
    return _ignores_it(layout) and is_settled and string(body.get(RETENTION)) == "24h"


def _is_proven(entry: PythonEntry, senders: list[Layout], new: Names, scope: Scope) -> bool:
    """It goes only to calls that spell out a new model, and hides no other retention."""
    code = entry.code
    flow = Flow(code, scope, sdk_calls(code, senders))
    if literals(code, entry.node, scope) != {"24h"} or not flow.is_confined(entry.holder):
        return False
    # A keyword cannot be given twice, so `**options` beside it changes nothing.
    hidden = list(values_given(flow, RETENTION, flow.writers - flow.calls))
    if any(value is not entry.node for value in hidden):
        return False
    for call in flow.calls:
        keyword: list[ast.expr | None] = [
            each.value for each in call.keywords if each.arg == "model"
        ]
        models = keyword or list(values_given(flow, "model", flow.writers - flow.calls | {call}))
        if not models or not all(_is_one_of(code, model, new, scope) for model in models):
            return False
    return bool(flow.calls)


def _is_one_of(code: Code, model: ast.expr | None, names: Names, scope: Scope) -> bool:
    found = literals(code, model, scope) if model else None
    return found is not None and found <= names


def _has_fixed_model(layout: Layout, new: Names, scope: Scope) -> bool:
    """Any caller can fill a parameter, and any subclass an attribute, with an older model."""
    if layout.request.body.get(RETENTION) is None:
        return True
    model = entry_of(layout.request.body, "model")
    if not isinstance(model, PythonEntry):
        return False
    code, node = model.code, model.node
    name = node.value if isinstance(node, ast.Attribute) else node
    match bindings(code, name.id, name) if isinstance(name, ast.Name) else []:
        case [ast.alias()]:
            return True
    return _is_one_of(code, node, new, scope)


def _emptied_extra_body(entry: PythonEntry, layout: Layout) -> Entry | None:
    code, brackets = entry.code, entry.brackets
    keyword = code.parents[entry.holder]
    if not (isinstance(keyword, ast.keyword) and keyword.arg == "extra_body" and brackets):
        return None
    written = code.span(keyword)
    if len(brackets.members) > 1 or "#" in written.text or not is_in_call(written, layout):
        return None
    return python_entry(code, Span(code.source, written.start, written.start + len(keyword.arg)))
