"""Turns what a test hands over into the JSON that an SDK would have sent."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from prefixlint.readers.logs.bodies import content_of
from prefixlint.readers.logs.nodes import mapping

_ABSENT = ("NotGiven", "Omit")  # The classes of the SDKs' stand-ins for a missing argument.


def _arguments_of(body: object) -> Any:
    if isinstance(body, str | bytes):
        with suppress(ValueError):
            return json.loads(body)
    return body.kwargs if _is_call(body) else body  # type: ignore[attr-defined]


def _is_call(body: object) -> bool:
    return isinstance(body, tuple) and hasattr(body, "kwargs")


def were_overwritten(bodies: Sequence[object]) -> bool:
    """A mock keeps the application's own list, which then shows its last state in every call."""
    for earlier, later in pairwise(bodies):
        turns, following = map(_turns_of, (earlier, later))
        if earlier is not later and isinstance(turns, list) and turns and turns is following:
            is_answered = mapping(_as_json(turns[-1])).get("role") == "assistant"
            if is_answered or _is_call(later):
                return True
    return False


def _turns_of(body: object) -> object:
    arguments = _arguments_of(body)
    return content_of(dict(arguments)) if isinstance(arguments, Mapping) else None


def body_of(given: object) -> object:
    body = _as_json(_arguments_of(given))
    if isinstance(body, dict) and isinstance(extra := body.pop("extra_body", None), dict):
        body.update(extra)
    return body


def _as_json(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        given = (item for item in value.items() if type(item[1]).__name__ not in _ABSENT)
        return {str(key): _as_json(member) for key, member in given}
    if isinstance(value, type):  # An output's schema, as pydantic's or by its name.
        return getattr(value, "model_json_schema", lambda: value.__qualname__)()
    if hasattr(type(value), "model_dump"):  # A reply's message that went back into the history.
        return _as_json(value.model_dump(mode="json", exclude_unset=True))
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [_as_json(member) for member in value]
    return str(value)
