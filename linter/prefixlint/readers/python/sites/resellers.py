"""Finds a reseller that a project offers, and its models that need a marker."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from prefixlint.model.request import Route
from prefixlint.model.source import Span
from prefixlint.model.values import Condition, Unknown, string, text_of
from prefixlint.providers.vendors import ROUTES
from prefixlint.readers.python.code.summaries import Summaries
from prefixlint.readers.python.evaluation.merging import either, leaves
from prefixlint.readers.python.evaluation.objects import next_key
from prefixlint.readers.python.sites.capture import Capture

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_RESELLERS = tuple(route for route in ROUTES if route.marked_models)


def reseller_of(m: Machine, model: str) -> Route | None:
    """For an address that is a setting: the one that spells a model so, if the project names it."""
    spelling = (route for route in _RESELLERS if model.startswith(route.marked_models))
    addresses = ((route, "|".join(map(re.escape, route.domains))) for route in spelling)
    return next(
        (route for route, any_of in addresses if m.world.ask(Summaries.mentions, any_of)), None
    )


def with_offered_model(m: Machine, capture: Capture) -> Capture:
    """An agent whose user picks the reseller's model may be given any that the project lists."""
    body, route = capture.body, capture.route
    model = body.get("model")
    if not route or route not in _RESELLERS or not model or not body.get("tools"):
        return capture
    names = [string(each) for each in leaves(model)]
    if None not in names or any(
        name.startswith(route.marked_models) for name in filter(None, names)
    ):
        return capture
    listed = m.world.ask(_first_listed, route.marked_models)
    if listed is None:
        return capture
    file, start, end = listed
    m.world.note(path := Path(file))
    span = Span(m.world.files.source(path), start, end)
    picked = Condition(Unknown(span, key=next_key()), span)
    model = either(picked, model, text_of(span.text, span))
    return replace(capture, body=replace(body, entries={**body.entries, "model": model}))


def _first_listed(index: Summaries, prefix: str) -> tuple[str, int, int] | None:
    """As a whole string on a line of code. Help texts and comments give examples."""
    literal = rf"""(?m)^[^#\n]*?["']({re.escape(prefix)}[\w.-]+)["']"""
    for path in index.mentioning(literal):
        found = re.search(literal, index.imports.files.source(path).text)
        if found and not index.imports.is_test(path.as_posix()):
            return path.as_posix(), *found.span(1)
    return None
