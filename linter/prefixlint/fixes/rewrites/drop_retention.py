"""Drops `prompt_cache_retention="24h"` where every possible model ignores it."""

import ast
import re

from prefixlint.fixes.fix import Fix
from prefixlint.fixes.scope import Scope, is_in_call, passes_on
from prefixlint.fixes.syntax.code import is_plain, last_name
from prefixlint.fixes.syntax.entries import Entry, PythonEntry, entry_of, python_entry
from prefixlint.model.finding import Finding
from prefixlint.model.layout import Layout
from prefixlint.model.profile import Caching
from prefixlint.model.source import Span
from prefixlint.model.values import string
from prefixlint.providers.parameters import RETENTION

# The frameworks' classes and methods, for which the parameter is optional.
_FRAMEWORK = r"\w*ModelSettings|(Azure)?ChatOpenAI|init_chat_model|bind|a?invoke|a?stream"


def offer(finding: Finding, layout: Layout, scope: Scope) -> Fix | None:
    entry = entry_of(layout.request.body, RETENTION)
    senders = scope.senders(layout, entry, RETENTION) if entry else None
    if not entry or not senders or not all(map(_can_do_without, senders)):
        return None
    if isinstance(entry, PythonEntry):
        optional = passes_on(entry, layout) or re.fullmatch(_FRAMEWORK, last_name(entry.holder))
        if not optional or not is_plain(entry.node) or "#" in entry.whole.text:
            return None
        if scope.may_be_read(entry, entry.key.text.strip("'\""), layout):
            return None
        entry = _emptied_extra_body(entry, layout) or entry
    return Fix(f"Remove `{RETENTION}`", True, tuple(entry.remove()))


def _can_do_without(layout: Layout) -> bool:
    body, model = layout.request.body, layout.certain_model
    if body.get(RETENTION) is None:
        return True
    # Entries that are out of sight can replace a dict's model, though not a keyword.
    named = body.keys.get("model")
    is_settled = not body.rest or (named is not None and is_in_call(named.span(), layout))
    ignores = model is not None and not model.assumed and model.caching is Caching.BREAKPOINTS
    return ignores and is_settled and string(body.get(RETENTION)) == "24h"


def _emptied_extra_body(entry: PythonEntry, layout: Layout) -> Entry | None:
    code, brackets = entry.code, entry.brackets
    keyword = code.parents[entry.holder]
    if not (isinstance(keyword, ast.keyword) and keyword.arg == "extra_body" and brackets):
        return None
    written = code.span(keyword)
    if len(brackets.members) > 1 or "#" in written.text or not is_in_call(written, layout):
        return None
    return python_entry(code, Span(code.source, written.start, written.start + len(keyword.arg)))
