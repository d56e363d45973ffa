"""The names of cache parameters, and what a schema refuses in one."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from prefixlint.model.source import Place
from prefixlint.model.terms import Schema
from prefixlint.model.values import (
    Fields,
    Hole,
    Literal,
    Part,
    Text,
    Unknown,
    Value,
    field,
    plain,
    string,
)

KEY = "prompt_cache_key"
OPTIONS = "prompt_cache_options"
RETENTION = "prompt_cache_retention"
CACHE_PARAMETERS = (KEY, OPTIONS, RETENTION)
MAX_KEY_LENGTH = 64
# Entries that no API has. They say what a framework or a vendor does with a request.
GENERATED_KEY = "<generated key>"  # In a body: the cache key that the framework makes up.
STORED_CACHE = "<stored cache>"  # In a body: the cache, made earlier, that opens its prompt.
SINGLE_USE = "<single use>"  # In a body: where that cache is made, if it serves no other call.
REFUSAL = "<refusal>"  # In a parameter: why the framework raises on it.


class Violation(NamedTuple):
    name: str  # Dotted, as in `prompt_cache_options.ttl`.
    problem: str
    place: Place


def violations(schema: Schema, name: str, value: Value, place: Place) -> Iterator[Violation]:
    """What the API refuses in the known part of a parameter, whose key is at `place`."""
    if refusal := field(value, REFUSAL):
        yield Violation(name, string(refusal) or "", refusal.place)
        return
    data = _known_part(value)
    if data is ...:
        return
    for key, keyword, problem in _validate(json.dumps([schema, data])):
        if keyword == "required" and _has_unknown_entries(value):
            continue
        if key and isinstance(value, Fields):
            yield Violation(f"{name}.{key}", problem, value.keys.get(key, place))
        else:
            yield Violation(name, problem, place)


def _has_unknown_entries(value: Value) -> bool:
    if not isinstance(value, Fields):
        return False
    return value.rest is not None or any(plain(entry) is ... for entry in value.entries.values())


def _known_part(value: Value | None) -> object:
    match value:
        case Fields():
            known = {key: _known_part(field(value, key)) for key in value.entries}
            return {key: data for key, data in known.items() if data not in (None, ...)}
        case Text() if plain(value) is ...:
            # The literal parts and the digests alone may already make a key too long.
            fixed = "".join(map(_least_text, value.parts))
            return fixed if len(fixed) > MAX_KEY_LENGTH else ...
        case Unknown() if value.traits.length > MAX_KEY_LENGTH:
            return _least_text(value.as_hole())
    data = plain(value)
    return [] if isinstance(data, list) else data


def _least_text(part: Part) -> str:
    if isinstance(part, Hole):
        return "0" * part.value.traits.length
    return part.text if isinstance(part, Literal) else ""


@lru_cache(maxsize=512)
def _validate(document: str) -> list[tuple[str, str, str]]:
    schema, data = json.loads(document)
    if _plainly_valid(schema, data):
        return []
    from jsonschema import Draft202012Validator  # Slow to import, and rarely needed.

    found = []
    for error in Draft202012Validator(schema).iter_errors(data):
        keyword = str(error.validator)
        if keyword == "additionalProperties":
            strays = [key for key in data if key not in schema["properties"]]
            found += [(key, keyword, "is not a key that this API takes") for key in strays]
        else:
            key = str(error.path[0]) if error.path else ""
            found.append((key, keyword, _describe(keyword, error.validator_value, error.instance)))
    return found


def _plainly_valid(schema: Schema, data: object) -> bool:
    """Spares the usual spellings the import of the validator."""
    if isinstance(data, dict) and "properties" in schema:
        return all(key in data for key in schema.get("required", ())) and all(
            _plainly_valid(schema["properties"].get(key, {}), entry) for key, entry in data.items()
        )
    return isinstance(data, str) and (
        data in schema.get("enum", ()) or len(data) <= schema.get("maxLength", -1)
    )


def _describe(keyword: str, wanted: Any, got: Any) -> str:
    match keyword:
        case "enum":
            return f"must be {' or '.join(map(json.dumps, wanted))}, not {json.dumps(got)[:40]}"
        case "required":
            return f"needs `{wanted[0]}`"
        case "maxLength":
            return f"has at least {len(got)} characters, and the limit is {wanted}"
    return f"must be {'an' if wanted == 'object' else 'a'} {wanted}"
