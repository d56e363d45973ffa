"""Finds the project's default model, for a request that depends on one and shows none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from prefixlint.model.patterns import regex
from prefixlint.model.request import Route
from prefixlint.model.source import Span, UnreadableError
from prefixlint.model.values import Cause, Condition, Lifetime, Unknown, string, text_of
from prefixlint.providers.catalog import profile_of
from prefixlint.providers.parameters import OPTIONS, RETENTION
from prefixlint.readers.python.code.summaries import Summaries
from prefixlint.readers.python.evaluation.merging import either, leaves
from prefixlint.readers.python.evaluation.objects import next_key
from prefixlint.readers.python.sites.capture import Capture
from prefixlint.readers.python.sites.contents import Contents

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

# A name, a field or a key about a model, and the literal that it is set to or falls back on.
_NAMED = r"""^[ \t]*["']?[\w.]*(?i:model|llm)\w*["']?(?:: [\w\[\]| ]+)?(?: = |=(?![^\n]*,$)|: )"""
_FALLBACK = r"""(?:[\w.]+\((?:["']\w+["'], |default=)?)?"""
_OPTION = r"""["']--[\w-]*model["'],[^()]*?default="""
_SETTING = regex(rf"""(?m)((?:{_NAMED}|{_OPTION}){_FALLBACK})["']?(?:\w+:)?([\w./-]*\d[\w.-]*)""")
SETTINGS_FILES = (".toml", ".yaml", ".yml")
_MAX_CANDIDATES = 3  # More are a catalogue, and no defaults.


def with_default_model(m: Machine, capture: Capture, contents: Contents) -> Capture:
    body, api = capture.body, capture.api
    model = body.get("model")
    own = api and api.marking and api.marking.key
    has_options = any(map(body.get, (OPTIONS, RETENTION))) or own in contents.marker_keys
    has_options |= bool(api and api.family) and capture.route is Route.VENDOR  # For its minimum.
    if m.world.hints.assumes_model:
        return capture
    if not has_options or api is None or not model or any(map(string, leaves(model))):
        return capture
    for file, start, end in m.world.ask(_defaults, api.name, capture.place.source.path.as_posix()):
        m.world.note(path := Path(file))
        span = Span(m.world.files.source(path), start, end)
        given = Unknown(span, Lifetime.PROCESS, Cause.SETTING, key=next_key())
        model = either(Condition(given, span), model, text_of(span.text, span))
    return replace(capture, body=replace(body, entries={**body.entries, "model": model}))


def _defaults(index: Summaries, api: str, sender: str) -> tuple[tuple[str, int, int], ...]:
    """Those beside the call, or else those of the settings. Another backend's are not its own."""
    ranks: list[dict[str, tuple[str, int, int]]] = [{}, {}, {}]
    for file, found in _settings(index, sender):
        profile = profile_of(found[2])
        if profile and api in (each.name for each in profile.vendor.apis):
            rank = 0 if file == sender else 1 if "default" in found[1].lower() else 2
            ranks[rank].setdefault(found[2], (file, *found.span(2)))
    nearest = next(filter(None, ranks), {})
    return tuple(nearest.values()) if len(nearest) <= _MAX_CANDIDATES else ()


def _settings(index: Summaries, sender: str) -> Iterator[tuple[str, re.Match[str]]]:
    files = index.imports.files
    for path in files.listing:
        file = path.as_posix()
        facts = index.facts.get(file)
        senders = (
            {k.partition(".")[0] for k, f in facts.functions.items() if f.sends} if facts else ()
        )
        is_code = facts is not None and len(senders) <= (file == sender)
        if (is_code or path.suffix in SETTINGS_FILES) and not index.imports.is_test(file):
            with suppress(UnreadableError):
                if file not in index.settings:
                    index.settings[file] = list(_SETTING.finditer(files.source(path).text))
                yield from ((file, each) for each in index.settings[file])
