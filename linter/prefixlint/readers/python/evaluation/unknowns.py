"""Makes unknown values, and works out how long they live."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from prefixlint.model.personal_fields import personal_field
from prefixlint.model.secrets import secret_field, secret_setting
from prefixlint.model.source import Place
from prefixlint.model.values import (
    GENERATED,
    NO_TRAITS,
    Cause,
    Choice,
    Condition,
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
from prefixlint.readers.python.code.signs import CONTENT_KEYS
from prefixlint.readers.python.evaluation.demand import GIVEN
from prefixlint.readers.python.evaluation.merging import leaves
from prefixlint.readers.python.evaluation.names import Meaning, is_about_model, meaning_of
from prefixlint.readers.python.evaluation.objects import (
    External,
    Instance,
    Method,
    Phase,
    SetItems,
    next_key,
)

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


def _copy(unknown: Unknown) -> Unknown:
    return Unknown(
        unknown.place,
        unknown.lifetime,
        unknown.cause,
        unknown.name,
        unknown.traits,
        unknown.key,
        unknown.epoch,
        unknown.inputs,
        unknown.used,
    )


def altered(unknown: Unknown, **changes: Any) -> Unknown:
    """A quicker `dataclasses.replace`, which leaves a plain unknown."""
    copy = _copy(unknown)
    for name, value in changes.items():
        setattr(copy, name, value)
    return copy


def with_traits(unknown: Unknown, **traits: Any) -> Unknown:
    return altered(unknown, traits=unknown.traits._replace(**traits))


def unexplained(unknown: Unknown) -> Unknown:
    """The same value, with nothing to show that it changes."""
    if unknown.lifetime <= Lifetime.UNKNOWN:
        return unknown
    return altered(unknown, lifetime=Lifetime.UNKNOWN, cause=Cause.OPAQUE)


def opaque(m: Machine, place: Place, name: str = "") -> Unknown:
    return Unknown(place, Lifetime.UNKNOWN, Cause.OPAQUE, name, NO_TRAITS, next_key(), m.epoch)


def born(m: Machine, place: Place, cause: Cause, lifetime: Lifetime = Lifetime.CALL) -> Unknown:
    """A value that is made here. When the code is evaluated matters as much as what it is."""
    if m.phase is Phase.IMPORT:
        lifetime = min(lifetime, Lifetime.PROCESS)
    elif m.phase is Phase.CONSTRUCTION and lifetime is Lifetime.CALL:
        lifetime = Lifetime.UNKNOWN if cause in (Cause.LOOKUP, Cause.REPLY) else Lifetime.SESSION
    elif any(not holds and _is_being_set(m, test) for test, holds in m.assumptions):
        lifetime = min(lifetime, Lifetime.SESSION)
    epoch = m.epoch if m.backdated is None else m.backdated
    return Unknown(place, lifetime, cause, "", NO_TRAITS, next_key(), epoch)


def _is_being_set(m: Machine, test: Condition) -> bool:
    """State that is set once, by a function that is running. Later code only uses what it made."""
    if not test.subject.traits.set_once:
        return False
    running = (frame.function for frame in m.stack if frame.function)
    return any(
        name in step.writes
        for each in running
        for step in each.steps
        for name in (test.subject.name, f"self.{test.subject.name}")
    )


def unknowns_in(m: Machine, values: Iterable[Value]) -> Iterator[Unknown]:
    waiting: list[Value | Hole] = list(values)
    for value in islice(waiting, _MAX_SCANNED):
        if isinstance(value, Hole):
            yield value.value
        elif type(value) is not Const:
            contents = m.view(value)
            if isinstance(contents, Unknown):
                yield contents
                continue
            waiting += _inside(m, contents)
            if type(contents) is SetItems and len(contents.items) > 1:
                traits = Traits(unordered=Unordered(Disorder.SET, contents.place))
                yield Unknown(contents.place, Lifetime.PROCESS, traits=traits)


def _inside(m: Machine, value: Value) -> Iterable[Value | Hole]:
    if isinstance(value, Text):
        return [part for part in value.parts if not isinstance(part, Literal)]
    if isinstance(value, Choice):
        return value.then, value.otherwise
    if isinstance(value, Items):
        return value.items[:_MAX_SCANNED]
    if isinstance(value, Run):
        return value.source, *value.items
    if isinstance(value, Instance):
        return (
            value.arguments.values if value.arguments else [value.origin or opaque(m, value.place)]
        )
    if isinstance(value, Fields):
        return [*value.entries.values(), *([value.rest] if value.rest else [])]
    return [value.receiver] if isinstance(value, Method) else ()


def derived(m: Machine, values: Iterable[Value], place: Place, modelled: bool = False) -> Unknown:
    """The result of some function of these values.

    A `modelled` function is one that we know: it adds no change of its own, and the order and the
    privacy of its input survive it.
    """
    values = [each if modelled else _as_history(m, each) for each in values]
    result = combination_of(values, unknowns_in(m, values), place, modelled)
    if result.traits.edited and not modelled and not any(map(partial(_holds_turns, m), values)):
        result.traits = result.traits._replace(edited=None)  # Turns in a text are its material.
    return result


def _holds_turns(m: Machine, value: Value) -> bool:
    """Whether it is a list of turns that is edited, or some state that holds one."""
    for contents in map(m.view, leaves(value)):
        if isinstance(contents, Fields) and "role" not in contents.entries:
            contents = Items(tuple(contents.entries.values()), contents.place)
        if isinstance(contents, Items):
            lists = (each for each in contents.items if not isinstance(m.view(each), Text | Fields))
            found = any(each.traits.edited for each in unknowns_in(m, lists))
        else:
            found = isinstance(contents, Unknown) and contents.traits.edited is not None
        if found:
            return True
    return False


def _as_history(m: Machine, value: Value) -> Value:
    """Unknown code that is given a conversation may return any part of it, or none."""
    contents = m.view(value)
    runs = (each for each in contents.items if type(each) is Run) if type(contents) is Items else ()
    return next((run.source for run in runs if run.source.cause is Cause.HISTORY), value)


def combination_of(
    values: list[Value], sources: Iterable[Unknown], place: Place, modelled: bool = False
) -> Unknown:
    """`sources` are the unknowns in the values."""
    result = Unknown(place, Lifetime.CONSTANT if modelled else Lifetime.UNKNOWN, key=next_key())
    about_model = any(map(_names_model, values))
    rank, of_history, polled = (result.lifetime, False, False), False, False
    for source in sources:
        of_history |= source.cause is Cause.HISTORY or source.traits.of_history
        has_a_cause = source.cause not in _VAGUE
        if (source.lifetime, has_a_cause, source.epoch > result.epoch) > rank:
            rank = (source.lifetime, has_a_cause, False)
            result.place, result.epoch = source.place, source.epoch
            result.lifetime, result.cause = source.lifetime, source.cause
            result.name, polled = source.name if modelled else "", source.traits.polled
        if source.inputs:
            # What callers give is not sought for a value that only went through unknown code.
            result.inputs |= {n for n in source.inputs if modelled or not n.startswith(GIVEN)}
        if source.traits is not NO_TRAITS:
            about_model |= source.traits.about_model
            result.traits = _combined(result.traits, source.traits, modelled)
    if result.cause in GENERATED and not modelled:
        result.traits = result.traits._replace(indirect=True)
    if polled:
        result.traits = result.traits._replace(polled=True)
    if of_history and result.cause is not Cause.HISTORY:
        result.traits = result.traits._replace(of_history=True)
    if about_model and not result.traits.about_model:
        result.traits = result.traits._replace(about_model=True)
    return result


def _combined(ours: Traits, theirs: Traits, modelled: bool) -> Traits:
    edited, thread = ours.edited or theirs.edited, ours.thread or theirs.thread
    if not modelled:  # What unknown code keeps of a history is unknown too.
        return Traits(edited=edited, thread=thread, partial=True) if edited or thread else NO_TRAITS
    return Traits(
        edited=edited,
        thread=thread,
        unordered=ours.unordered or theirs.unordered,
        personal=ours.personal or theirs.personal,
        secret=ours.secret or theirs.secret,
        digest=ours.digest or theirs.digest,
        cut=ours.cut or theirs.cut,
        from_file=ours.from_file or theirs.from_file,
        indirect=ours.indirect or theirs.indirect,
        partial=ours.partial or theirs.partial or theirs.filtered,
    )


def _names_model(value: Value) -> bool:
    if type(value) is Unknown:
        return False
    if isinstance(value, Choice):
        return _names_model(value.then) or _names_model(value.otherwise)
    last = value.parts[-1] if isinstance(value, Text) and value.parts else None
    if not isinstance(last, Literal):
        return False
    return len(last.text) < _LONGEST_MODEL_NAME and bool(profile_of(last.text))


def part_of(whole: Unknown, name: str, place: Place) -> Unknown:
    """An attribute or an entry. It keeps its owner's lifetime, unless its name knows better."""
    dotted = f"{whole.name}.{name}"[-_MAX_NAME:] if whole.name else name
    part = _copy(whole)
    part.key, part.used = hash((whole.key, name)), None
    if whole.traits is not NO_TRAITS:
        traits = whole.traits
        part.traits = Traits(
            about_model=traits.about_model, indirect=traits.indirect, polled=traits.polled
        )
    if whole.cause is Cause.RANDOM:  # A field of what was picked at random.
        part.traits = part.traits._replace(indirect=True)
    if whole.lifetime <= Lifetime.UNKNOWN:
        part.place = place
    if whole.cause in _GUESSED:
        meaning = meaning_of(name)
        if meaning is Meaning.SETTING:
            part.lifetime, part.cause = Lifetime.UNKNOWN, Cause.OPAQUE
        elif meaning in (Meaning.IDENTITY, Meaning.HISTORY):
            part.lifetime, part.cause = _BY_MEANING[meaning]
        elif whole.cause is Cause.INPUT and meaning is None and name.endswith(("_id", "_ids")):
            part = unexplained(part)  # What a request is about outlasts it.
    elif whole.cause is Cause.HISTORY:
        meaning = meaning_of(name)
        if meaning in (Meaning.SETTING, Meaning.IDENTITY, None):
            part.lifetime, part.cause = Lifetime.UNKNOWN, Cause.OPAQUE
        elif meaning is Meaning.HISTORY:
            part.traits = whole.traits
        else:
            part.traits = part.traits._replace(partial=True)
    elif (edit := whole.traits.edited) and f".{name}[" in edit.place.span().text:
        part.traits = part.traits._replace(edited=edit)
    elif whole.cause is Cause.COUNTER and name in CONTENT_KEYS:  # A turn that a count only picked.
        part.lifetime, part.cause = Lifetime.UNKNOWN, Cause.OPAQUE
    return with_name(part, dotted, place)


def member_of(collection: Unknown, label: object = "") -> Unknown:
    """An item keeps its collection's lifetime."""
    traits = collection.traits
    if traits is not NO_TRAITS:
        traits = Traits(
            personal=traits.personal,
            secret=traits.secret,
            about_model=traits.about_model,
            polled=traits.polled,
        )
    member = altered(collection, key=hash((collection.key, "[]", label)), traits=traits, used=None)
    if collection.cause is Cause.HISTORY:
        member.traits = traits._replace(partial=True)
    if label == -1 and collection.cause is Cause.HISTORY:
        member.cause = Cause.INPUT  # The newest turn is the question.
    return member


@lru_cache(maxsize=16384)
def _told_by(
    name: str, is_setting: bool
) -> tuple[Meaning | None, str | None, str | None, bool] | None:
    last = name.rpartition(".")[2]
    meaning = meaning_of(last)
    of_lifetime = meaning if meaning in _BY_MEANING else None
    secret = secret_field(name) or (secret_setting(name) if is_setting else None)
    told = of_lifetime, personal_field(name), secret, is_about_model(last)
    return told if any(told) else None


def with_name(value: Unknown, name: str, place: Place, per_object: bool = False) -> Unknown:
    """The value under a new name, with what that name says of it."""
    told = _told_by(name, value.cause is Cause.SETTING)
    if type(value) is External and (value.options or not told):
        return value
    named = _copy(value)
    named.name = name
    if not told:
        return named
    meaning, personal, secret, about_model = told
    # Whose a value is, and whether it is asked anew, a name says only of an argument.
    names_a_call = meaning is Meaning.QUESTION and name.endswith("_id")
    is_argument = value.cause is Cause.PARAMETER or per_object
    may_tell = meaning is Meaning.HISTORY or is_argument or names_a_call
    is_open = value.lifetime is Lifetime.UNKNOWN and not value.traits.declared
    if meaning and may_tell and is_open and not value.traits.settled:
        named.lifetime, named.cause = _BY_MEANING[meaning]
        if per_object and meaning is Meaning.QUESTION:
            named.lifetime = Lifetime.SESSION
    elif meaning is Meaning.HISTORY and value.cause in (Cause.INPUT, Cause.LOOKUP, Cause.IDENTITY):
        named.lifetime, named.cause = _BY_MEANING[meaning]
    traits = value.traits
    if (personal or secret or (about_model and not traits.about_model)) and not traits.digest:
        named.traits = traits._replace(
            personal=traits.personal or (Sensitive(personal, place) if personal else None),
            secret=traits.secret or (Sensitive(secret, place) if secret else None),
            about_model=traits.about_model or about_model,
        )
    return named


def used_at(value: Value, place: Place) -> Value:
    if type(value) is not Unknown:
        return value
    copy = _copy(value)
    copy.used = place
    return copy
