"""Writes and reads JSON, and reads YAML and TOML."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.source import Place, Source, UnreadableError, Verbatim
from prefixlint.model.values import Cause, Fields, Lifetime, Part, Text, Unknown, Value
from prefixlint.readers.python.evaluation.objects import NONE, Call, Handle
from prefixlint.readers.python.evaluation.secrecy import with_members_concealed
from prefixlint.readers.python.evaluation.unknowns import derived, with_traits
from prefixlint.readers.python.library import paths, texts
from prefixlint.readers.python.library.builtins import Function
from prefixlint.readers.python.library.constants import UNKNOWN, as_data
from prefixlint.readers.syntax.json_values import read_json

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


_DUMP_OPTIONS = ("indent", "sort_keys", "ensure_ascii", "separators")
_SUFFIXES = {"json": (".json",), "yaml": (".yaml", ".yml"), "toml": (".toml",)}
_LONG_ENTRY = 1_000  # Characters.


def _dumps(m: Machine, call: Call) -> Value:
    written = _written(m, call)
    m.once[_identity(written), _dumps] = call.argument(0, "obj") or NONE
    return written


def source_of(m: Machine, value: Value) -> Value:
    """What was written as this JSON. Any other value is its own source."""
    return m.once.get((_identity(value), _dumps), value)


def _identity(value: Value) -> object:
    return value.key if isinstance(value, Unknown) else value


def _written(m: Machine, call: Call) -> Value:
    value, place = call.argument(0, "obj") or NONE, call.place
    given = call.keywords.entries
    options = {key: as_data(m, given[key]) for key in _DUMP_OPTIONS if key in given}
    data, contents = as_data(m, value), m.view(value)
    if type(hidden := with_members_concealed(contents)) is Fields and hidden is not contents:
        return _entry_by_entry(m, hidden, bool(options.get("sort_keys")), place)
    known = data is not UNKNOWN and UNKNOWN not in options.values()
    if known and options.get("indent") in (None, 0, 1, 2, 3, 4):
        with suppress(TypeError, ValueError):
            return texts.literal(json.dumps(data, **options), place)
    if type(contents) is Fields and not contents.rest and _holds_long_text(contents):
        return _entry_by_entry(m, contents, bool(options.get("sort_keys")), place)
    summary = texts.summary_of(m, value, call.first_place or place)
    sorts = options.get("sort_keys") and isinstance(contents, Fields)
    return with_traits(summary, unordered=None) if sorts else summary


def _holds_long_text(mapping: Fields) -> bool:
    entries = mapping.entries.values()
    return any(isinstance(each, Text) and texts.length(each) >= _LONG_ENTRY for each in entries)


def _entry_by_entry(m: Machine, mapping: Fields, sort_keys: bool, place: Place) -> Text:
    """Keeps the order of the entries, which decides what is cached, but not their punctuation."""
    parts: list[Part] = []
    for key in sorted(mapping.entries) if sort_keys else mapping.entries:
        entry = mapping.entries[key]
        written_at = (entry.used if isinstance(entry, Unknown) else None) or place
        parts += texts.literal(f' "{key}": ', place).parts
        parts += texts.parts_of(m, entry, written_at)
    return texts.Dumped(tuple(parts), place)


def _loader(format_name: str, m: Machine, call: Call) -> Value:
    def parse(text: Value) -> Value:
        if isinstance(text, Text) and isinstance(text.place, Verbatim):
            return _data_file(m, format_name, text.place.source)
        return derived(m, [text], call.place)

    def load(given: Value) -> Value:
        if isinstance(given, Handle) and given.kind == "file":
            given = paths.read(m, given.data["path"], call.place)
        return m.each(given, parse)

    return m.each(call.argument(0) or NONE, load)


def _data_file(m: Machine, format_name: str, source: Source) -> Value:
    def parse() -> Value:
        m.world.note(source.path)
        try:
            return _reader(format_name)(source)
        except UnreadableError as error:
            # Code may only be trying a format on plain text. The file's name says what it is.
            if source.path.suffix.lower() in _SUFFIXES[format_name]:
                m.world.note(error)
            return Unknown(error.span, Lifetime.PROCESS, Cause.SETTING)

    return m.world.remember((format_name, source.path), parse, None) or NONE


def _reader(format_name: str) -> Callable[[Source], Value]:
    """Imported late, because few projects need a given format's parser."""
    if format_name == "yaml":
        from prefixlint.readers.syntax.yaml_values import read_yaml

        return read_yaml
    if format_name == "toml":
        from prefixlint.readers.syntax.toml_values import read_toml

        return read_toml
    return read_json


FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(("json.dumps", "orjson.dumps", "ujson.dumps"), _dumps),
    **dict.fromkeys(("json.load", "json.loads"), partial(_loader, "json")),
    **dict.fromkeys(("yaml.safe_load", "yaml.load", "yaml.full_load"), partial(_loader, "yaml")),
    **{
        f"{package}.{name}": partial(_loader, "toml")
        for package in ("tomllib", "tomli", "toml")
        for name in ("load", "loads")
    },
}
