"""Reads and writes attributes."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import Choice, Const, Fields, Text, Unknown, Value, text_of
from prefixlint.readers.python.code.definitions import PROPERTIES
from prefixlint.readers.python.evaluation import classes, dispatch, lasting, scopes
from prefixlint.readers.python.evaluation.hinting import declared
from prefixlint.readers.python.evaluation.merging import leaves, or_else
from prefixlint.readers.python.evaluation.objects import (
    ABSENT,
    NONE,
    Closure,
    Definition,
    External,
    Handle,
    Imported,
    Instance,
    Method,
    PathText,
    Phase,
    call_with,
)
from prefixlint.readers.python.evaluation.unknowns import derived, opaque, part_of, with_name
from prefixlint.readers.python.frameworks.sdks import sdk_method
from prefixlint.readers.python.library import clocks, mappings, paths
from prefixlint.readers.python.sites import windows

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


def attribute(m: Machine, owner: Value, name: str, place: Place) -> Value:
    if isinstance(owner, Choice):
        return m.each(owner, lambda each: attribute(m, each, name, place))
    owner = dispatch.typed(m, owner, name)
    if isinstance(owner, Instance):
        found = instance_attribute(m, owner, name, place)
        return found or classes.unseen_attribute(owner, name, place)
    contents = m.view(owner)
    match contents:
        case Unknown() if send := sdk_method(contents, name, place):
            return send
        case External(options=Fields(entries={"globals": shared})) if name == "globals":
            return shared
        case External() if not contents.path.endswith(")") or contents.options:
            path = f"{contents.path}.{name}"
            return declared(m, path, place) or scopes.external(path, place, contents.options)
        case Unknown():
            return clocks.attribute(contents, name) or part_of(contents, name, place)
        case Imported():
            return scopes.member_of_module(m, contents.path, name, place)
        case Definition():
            return _class_attribute(m, contents, name, place)
        case Fields() if name in contents.entries or contents.rest:
            return mappings.get(m, owner, text_of(name, place), None, place)
        case Handle() if name in contents.data:
            return contents.data[name]
        case Handle():
            return Method(owner, name, place)
        case Fields() if hasattr(dict, name):
            return Method(owner, name, place)
        case PathText() if found := paths.attribute(m, contents, name, place):
            return found
        case Text() | Const() if name == "value":  # An enum's member stands for its value.
            return contents
        case Closure() if name in ("__name__", "name"):
            return text_of(contents.function.name, place)
        case Text() if hasattr(str, name):
            return Method(owner, name, place)
    return with_name(derived(m, [contents], place), name, place)


def _class_attribute(m: Machine, definition: Definition, name: str, place: Place) -> Value:
    receiver = definition.after
    if isinstance(receiver, Instance):
        inherited = classes.member(m, receiver.cls, name, definition.cls)
        return _bound(m, inherited, receiver, place) or opaque(m, place, name)
    found = classes.member(m, definition.cls, name)
    if isinstance(found, Closure) and "classmethod" in found.function.decorators:
        return replace(found, receiver=definition)
    if found:
        return found
    return text_of(definition.cls.name, place) if name == "__name__" else opaque(m, place, name)


def _bound(m: Machine, member: Value | None, instance: Instance, place: Place) -> Value | None:
    if not isinstance(member, Closure) or not member.function.owner:
        return member
    decorators = member.function.decorators
    if "staticmethod" in decorators:
        return member
    receiver = Definition(instance.cls, place) if "classmethod" in decorators else instance
    method = Closure(member.function, member.place, member.outer, receiver)
    return m.invoke(method, call_with(place)) if decorators & PROPERTIES else method


def instance_attribute(m: Machine, instance: Instance, name: str, place: Place) -> Value | None:
    cls = instance.cls
    hinted = m.world.hints.lifetimes and name not in cls.methods
    if hinted and (found := declared(m, f"{cls.module.name}.{cls.name}.{name}", place)):
        return found
    contents = m.view(instance.whole)
    assert isinstance(contents, Fields)
    value = contents.entries.get(name)
    if value is None or (value is instance.whole.entries.get(name) and not m.probing):
        return _as_found(m, instance, name, place) or _forwarded(m, instance, name, place)
    value = m.narrow(value)
    if ABSENT not in leaves(value):
        return value
    found_before = _as_found(m, instance, name, place)
    return or_else(value, found_before or classes.unseen_attribute(instance, name, place))


def _forwarded(m: Machine, instance: Instance, name: str, place: Place) -> Value | None:
    hook = None if name.startswith("_") else classes.member(m, instance.cls, "__getattr__")
    method = _bound(m, hook, instance, place)
    return method and m.invoke(method, call_with(place, text_of(name, place)))


def _as_found(m: Machine, instance: Instance, name: str, place: Place) -> Value | None:
    """An attribute that this evaluation has not assigned to."""
    options = dispatch.implementations(m, instance, name, place)
    if options is instance:
        return _of_class(m, instance, name, place)

    def found(each: Value) -> Value:
        assert isinstance(each, Instance)
        return _of_class(m, each, name, place) or classes.unseen_attribute(each, name, place)

    return m.each(options, found)


def _of_class(m: Machine, instance: Instance, name: str, place: Place) -> Value | None:
    if (instance, name) in m.once:
        return m.narrow(m.once[instance, name])
    line = classes.lineage(m, instance.cls)
    if any(name in cls.methods for cls in line):
        return _bound(m, classes.member(m, instance.cls, name), instance, place)
    if instance.general and not dispatch.redefines(m, instance, name):
        return _of_class(m, instance.general, name, place)
    m.recorder.saw_attribute(instance, name)
    m.once[instance, name] = opaque(m, place, name)  # In case working it out needs it.
    value = (
        instance.entries.get(name)
        or classes.initial_attribute(m, instance, name)
        or classes.member(m, instance.cls, name)
    )
    if isinstance(value, Unknown):
        is_given = "self" in value.inputs and "." not in value.name
        value = with_name(value, f"{instance.cls.name}.{name}", value.place, per_object=is_given)
    outlives_call = (
        instance.phase is not Phase.CALL and m.phase is not Phase.IMPORT and instance.wanted is None
    )
    if outlives_call:
        initial = value or classes.unseen_attribute(instance, name, place)
        value = lasting.attribute_over_time(m, instance, name, initial)
    if value is None:
        del m.once[instance, name]
    else:
        m.once[instance, name] = value
    return value


def store(m: Machine, owner: Value, name: str, value: Value, place: Place) -> None:
    def put(each: Value) -> Value:
        each = dispatch.typed(m, each, name)
        if windows.has_window(m, value):
            windows.note_stored(m, attribute(m, each, name, place), value)
        if isinstance(each, Instance):
            contents = m.view(each.whole)
            assert isinstance(contents, Instance)
            m.write(
                m.heap, each.whole, replace(contents, entries={**contents.entries, name: value})
            )
        elif isinstance(m.view(each), Fields) or type(each) is Unknown:
            mappings.store(m, each, text_of(name, place), value, place)
        return NONE

    m.each(owner, put)
