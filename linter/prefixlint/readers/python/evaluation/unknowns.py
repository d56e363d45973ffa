"""Makes unknown values, and works out how long they live."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from prefixlint.model.personal_fields import personal_field
from prefixlint.model.secrets import secret_field
from prefixlint.model.source import Place
from prefixlint.model.values import (
    NO_TRAITS,
    Cause,
    Choice,
    Const,
    Disorder,
    Fields,
    Hole,
    Items,
    Lifetime,
    Literal,
    Run,
    Sensitive,
    Text,
    Traits,
    Unknown,
    Unordered,
    Value,
)
from prefixlint.providers.catalog import profile_of
from prefixlint.readers.python.evaluation.names import Meaning, is_about_model, meaning_of
from prefixlint.readers.python.evaluation.objects import External, Instance, Method, Phase, SetItems
from prefixlint.readers.python.evaluation.state import next_key

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_MAX_SCANNED = 200
_MAX_NAME = 60
_LONGEST_MODEL_NAME = 48
_GUESSED = (Cause.INPUT, Cause.PARAMETER, Cause.LOOP_ITEM, Cause.LOOKUP, Cause.IDENTITY)
_VAGUE = (Cause.OPAQUE, Cause.HISTORY)
_BY_MEANING = {
    Meaning.HISTORY: (Lifetime.CALL, Cause.HISTORY),
    Meaning.QUESTION: (Lifetime.CALL, Cause.INPUT),
    Meaning.IDENTITY: (Lifetime.SESSION, Cause.IDENTITY),
}


def altered(unknown: Unknown, **changes: Any) -> Unknown:
    """A quicker `dataclasses.replace`, which leaves a plain unknown."""
    copy = Unknown(
        unknown.place,
        unknown.lifetime,
        unknown.cause,
        unknown.name,
        unknown.traits,
        unknown.key,
        unknown.tick,
        unknown.inputs,
        unknown.used,
    )
    for name, value in changes.items():
        setattr(copy, name, value)
    return copy


def with_traits(unknown: Unknown, **traits: Any) -> Unknown:
    return altered(unknown, traits=unknown.traits._replace(**traits))


def opaque(m: Machine, place: Place, name: str = "") -> Unknown:
    return Unknown(place, Lifetime.UNKNOWN, Cause.OPAQUE, name, NO_TRAITS, next_key(), m.tick)


def born(m: Machine, place: Place, cause: Cause, lifetime: Lifetime = Lifetime.CALL) -> Unknown:
    """A value that is made here. When the code is evaluated matters as much as what it is."""
    if m.phase is Phase.IMPORT:
        lifetime = min(lifetime, Lifetime.PROCESS)
    elif m.phase is Phase.CONSTRUCTION and lifetime is Lifetime.CALL:
        lifetime = Lifetime.UNKNOWN if cause in (Cause.LOOKUP, Cause.REPLY) else Lifetime.SESSION
    elif any(test.subject.traits.set_once and not holds for test, holds in m.assumptions):
        lifetime = min(lifetime, Lifetime.SESSION)
    tick = m.tick if m.backdated is None else m.backdated
    return Unknown(place, lifetime, cause, "", NO_TRAITS, next_key(), tick)


def unknowns_in(m: Machine, values: Iterable[Value]) -> Iterator[Unknown]:
    waiting: list[Value | Hole] = list(values)
    for value in islice(waiting, _MAX_SCANNED):
        if type(value) is Const:
            continue
        if isinstance(value, Hole):
            yield value.value
            continue
        if type(value) is not Text:
            value = m.view(value)
        if isinstance(value, Text):
            for part in value.parts:
                if not isinstance(part, Literal):
                    waiting.append(part)
        elif isinstance(value, Unknown):
            yield value
        elif isinstance(value, Choice):
            waiting += (value.then, value.otherwise)
        elif isinstance(value, Run):
            waiting += (value.source, *value.items)
        elif isinstance(value, Instance):
            if value.arguments:
                waiting += value.arguments.values
            else:
                waiting.append(value.origin or opaque(m, value.place))
        elif isinstance(value, Items):
            waiting += value.items[:_MAX_SCANNED]
            if isinstance(value, SetItems) and len(value.items) > 1:
                traits = Traits(unordered=Unordered(Disorder.SET, value.place))
                yield Unknown(value.place, Lifetime.PROCESS, traits=traits)
        elif isinstance(value, Fields):
            waiting += [*value.entries.values(), *([value.rest] if value.rest else [])]
        elif isinstance(value, Method):
            waiting.append(value.receiver)


def derived(m: Machine, values: Iterable[Value], place: Place, faithful: bool = False) -> Unknown:
    """The result of some function of these values.

    A `faithful` function is one that we know: it adds no change of its own, and the order and the
    privacy of its input survive it.
    """
    values = list(values)
    return combination_of(values, unknowns_in(m, values), place, faithful)


def combination_of(
    values: list[Value], sources: Iterable[Unknown], place: Place, faithful: bool = False
) -> Unknown:
    """`sources` are the unknowns in the values."""
    result = Unknown(place, Lifetime.CONSTANT if faithful else Lifetime.UNKNOWN, key=next_key())
    about_model = any(map(_names_model, values))
    rank = (result.lifetime, False, False)
    for source in sources:
        has_a_cause = source.cause not in _VAGUE
        if (source.lifetime, has_a_cause, source.tick > result.tick) > rank:
            rank = (source.lifetime, has_a_cause, False)
            result.place, result.tick = source.place, source.tick
            result.lifetime, result.cause = source.lifetime, source.cause
            result.name = source.name if faithful else ""
        if source.inputs:
            result.inputs |= source.inputs
        if source.traits is not NO_TRAITS:
            about_model |= source.traits.about_model
            result.traits = _combined(result.traits, source.traits, faithful)
    if about_model:
        result.traits = result.traits._replace(about_model=True)
    return result


def _combined(ours: Traits, theirs: Traits, faithful: bool) -> Traits:
    edited, thread = ours.edited or theirs.edited, ours.thread or theirs.thread
    if not faithful:
        return Traits(edited=edited, thread=thread) if edited or thread else NO_TRAITS
    return Traits(
        edited=edited,
        thread=thread,
        unordered=ours.unordered or theirs.unordered,
        personal=ours.personal or theirs.personal,
        secret=ours.secret or theirs.secret,
        digest=ours.digest or theirs.digest,
        cut=ours.cut or theirs.cut,
    )


def _names_model(value: Value) -> bool:
    if isinstance(value, Choice):
        return _names_model(value.then) or _names_model(value.otherwise)
    last = value.parts[-1] if isinstance(value, Text) and value.parts else None
    if not isinstance(last, Literal):
        return False
    return len(last.text) < _LONGEST_MODEL_NAME and bool(profile_of(last.text))


def part_of(whole: Unknown, name: str, place: Place) -> Unknown:
    """An attribute or an entry. It keeps its owner's lifetime, unless its name knows better."""
    dotted = f"{whole.name}.{name}"[-_MAX_NAME:] if whole.name else name
    traits = whole.traits
    if traits is not NO_TRAITS:
        traits = Traits(about_model=traits.about_model)
    part = altered(whole, name=dotted, key=hash((whole.key, name)), traits=traits, used=None)
    if whole.lifetime <= Lifetime.UNKNOWN:
        part.place = place
    meaning = meaning_of(name)
    if whole.cause in _GUESSED and meaning is Meaning.SETTING:
        part.lifetime, part.cause = Lifetime.UNKNOWN, Cause.OPAQUE
    elif whole.cause in _GUESSED and meaning in (Meaning.IDENTITY, Meaning.HISTORY):
        part.lifetime, part.cause = _BY_MEANING[meaning]
    elif whole.cause is Cause.HISTORY and meaning in (Meaning.SETTING, Meaning.IDENTITY, None):
        part.lifetime, part.cause = Lifetime.UNKNOWN, Cause.OPAQUE
    elif whole.cause is Cause.HISTORY and meaning is Meaning.HISTORY:
        part.traits = whole.traits
    return christened(part, dotted, place)


def member_of(collection: Unknown, label: object = "") -> Unknown:
    """An item keeps its collection's lifetime."""
    traits = collection.traits
    if traits is not NO_TRAITS:
        traits = Traits(
            personal=traits.personal, secret=traits.secret, about_model=traits.about_model
        )
    member = altered(collection, key=hash((collection.key, "[]", label)), traits=traits, used=None)
    if label == -1 and collection.cause is Cause.HISTORY:
        member.cause = Cause.INPUT  # The newest turn is the question.
    return member


@lru_cache(maxsize=16384)
def _told_by(name: str) -> tuple[Meaning | None, str | None, str | None, bool]:
    last = name.rpartition(".")[2]
    return meaning_of(last), personal_field(name), secret_field(name), is_about_model(last)


def christened(value: Unknown, name: str, place: Place, per_object: bool = False) -> Unknown:
    """The value under a new name, with what that name says of it."""
    meaning, personal, secret, about_model = _told_by(name)
    tells = (meaning and meaning in _BY_MEANING) or personal or secret or about_model
    if isinstance(value, External) and (value.options or not tells):
        return value
    named = altered(value, name=name)
    if not tells:
        return named
    if value.lifetime is Lifetime.UNKNOWN and meaning in _BY_MEANING and not value.traits.declared:
        assert meaning is not None
        named.lifetime, named.cause = _BY_MEANING[meaning]
        if per_object and meaning is Meaning.QUESTION:
            named.lifetime = Lifetime.SESSION
    elif meaning is Meaning.HISTORY and value.cause in (Cause.INPUT, Cause.LOOKUP, Cause.IDENTITY):
        named.lifetime, named.cause = _BY_MEANING[meaning]
    traits = value.traits
    if (personal or secret or about_model) and not traits.digest:
        named.traits = traits._replace(
            personal=traits.personal or (Sensitive(personal, place) if personal else None),
            secret=traits.secret or (Sensitive(secret, place) if secret else None),
            about_model=traits.about_model or about_model,
        )
    return named


def used_at(value: Value, place: Place) -> Value:
    if type(value) is not Unknown:
        return value
    copy = altered(value)
    copy.used = place
    return copy
