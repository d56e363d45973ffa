"""Rewrites cache options for the model of `--migrate-to`. Today's model may refuse the result."""

import ast
from collections.abc import Sequence

from prefixlint.fixes.blocks import is_mapping, with_marker, with_value
from prefixlint.fixes.fix import Edit, Fix
from prefixlint.fixes.rewrites.drop_retention import is_optional, removal
from prefixlint.fixes.scope import Scope, key_places
from prefixlint.fixes.syntax.code import is_plain
from prefixlint.fixes.syntax.entries import Entry, PythonEntry, entry_of
from prefixlint.fixes.syntax.spelling import Data
from prefixlint.model.finding import Finding
from prefixlint.model.layout import Layout, Marker
from prefixlint.model.profile import Caching
from prefixlint.model.values import Fields, field, string
from prefixlint.project.migration.intent import DAY, loses_day, regains_day
from prefixlint.providers.parameters import OPTIONS, RETENTION
from prefixlint.providers.retention import longer_ttl


def retention(finding: Finding, layout: Layout, scope: Scope) -> Fix | None:
    entry = entry_of(layout.request.body, RETENTION)
    senders = _senders(layout, entry, RETENTION, scope)
    if entry is None or not senders or not all(map(_does_without_retention, senders)):
        return None
    ttl, *others = {_wanted_ttl(each) for each in senders}
    if others:
        return None
    if ttl is None:
        return _fix(f"Remove `{RETENTION}`", removal(entry, layout))
    plans = [_with_ttl(entry, each, ttl) for each in senders]
    is_agreed = all(plan == plans[0] for plan in plans)
    return _fix(f"Ask for a `{ttl}` ttl", plans[0] if is_agreed else [])


def refused(finding: Finding, layout: Layout, scope: Scope) -> Fix | None:
    """For a model, or a deployment, that has no options or no breakpoints."""
    if marker := next((m for m in layout.markers if m.place.span() == finding.span), None):
        return _without_marker(marker, layout, scope)
    entry = entry_of(layout.request.body, OPTIONS)
    senders = _senders(layout, entry, OPTIONS, scope)
    if entry is None or entry.key != finding.span or not senders:
        return None
    # Without its option, a prewarm would become a request that is answered.
    if any(each.caching is not Caching.PREFIX or each.prewarms for each in senders):
        return None
    if all(regains_day(each) and RETENTION not in each.request.body.keys for each in senders):
        return _fix(f"Ask for `{DAY}` retention", _replaced(entry, OPTIONS, RETENTION, DAY))
    return _fix(f"Remove `{OPTIONS}`", removal(entry, layout))


def _fix(title: str, edits: Sequence[Edit]) -> Fix | None:
    return Fix(title, False, tuple(edits)) if edits else None


def _senders(layout: Layout, entry: Entry | None, key: str, scope: Scope) -> list[Layout]:
    """The requests that get the parameter from this entry, if all of them move."""
    if entry is None or not is_optional(entry, layout, scope):
        return []
    # A value that is chosen here, as in `"24h" if keep else None`, would lose its choice.
    if isinstance(entry, PythonEntry) and not _is_fixed(entry.node):
        return []
    senders = scope.senders(layout, entry, key) or []
    moves = all(each.request.migration and each.certain_model for each in senders)
    return senders if moves and all(each.request.body.get(key) for each in senders) else []


def _is_fixed(node: ast.expr) -> bool:
    return all(map(_is_fixed, node.values)) if isinstance(node, ast.Dict) else is_plain(node)


def _does_without_retention(layout: Layout) -> bool:
    """A value that is only known at run time shows no intent to carry over."""
    asked = string(layout.request.body.get(RETENTION))
    return asked is not None and layout.model is not None and asked not in layout.model.retentions


def _wanted_ttl(layout: Layout) -> str | None:
    is_chosen = field(layout.request.body, OPTIONS, "ttl") is not None
    return longer_ttl(layout.request.api) if loses_day(layout) and not is_chosen else None


def _with_ttl(entry: Entry, layout: Layout, ttl: str) -> list[Edit]:
    body = layout.request.body
    if OPTIONS not in body.keys:
        return _replaced(entry, RETENTION, OPTIONS, {"ttl": ttl})
    options, given = body.get(OPTIONS), entry_of(body, OPTIONS)
    if not isinstance(options, Fields) or options.rest or "ttl" in options.entries:
        return []
    beside = entry_of(options, next(iter(options.entries), ""))
    if not (given and beside and beside.brackets) or beside.brackets.span.end != given.value.end:
        return []
    return [*with_marker(beside, {"ttl": ttl}), *removal(entry, layout)]


def _replaced(entry: Entry, key: str, new_key: str, value: Data) -> list[Edit]:
    """A framework may put a prefix of its own ahead of the key."""
    if key not in entry.key.text:
        return []
    return [Edit(entry.key, entry.key.text.replace(key, new_key)), with_value(entry, value)]


def _without_marker(marker: Marker, layout: Layout, scope: Scope) -> Fix | None:
    entry = entry_of(marker.on, marker.key)
    if entry is None or not is_mapping(entry) or entry.holds_comment:
        return None
    users = scope.users(layout, entry.key, lambda each: key_places(each.request.body, marker.key))
    models = [each.certain_model for each in users or ()]
    if not models or any(model is None or model.takes_markers for model in models):
        return None
    if scope.may_be_read(entry, marker.key, layout):
        return None
    return _fix(f"Remove `{marker.key}`", entry.remove())
