"""State that outlives a call: what an attribute or a global may hold after earlier calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from prefixlint.model.source import Place
from prefixlint.model.values import (
    Cause,
    Condition,
    Const,
    Edit,
    Edited,
    Fields,
    Items,
    Lifetime,
    Run,
    Text,
    Traits,
    Unknown,
    Value,
    string,
)
from prefixlint.readers.python.code.definitions import Class, Function
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.code.slicing import Goal
from prefixlint.readers.python.evaluation import classes, entries, histories
from prefixlint.readers.python.evaluation.budget import VALUE_CALL_STEPS, OutOfStepsError
from prefixlint.readers.python.evaluation.merging import either, flattened, leaves
from prefixlint.readers.python.evaluation.names import Meaning, may_hold_material, meaning_of
from prefixlint.readers.python.evaluation.objects import ABSENT, External, Instance, Phase, Window
from prefixlint.readers.python.evaluation.repetition import samples, with_history
from prefixlint.readers.python.evaluation.state import PathRaisesError, next_key
from prefixlint.readers.python.sites.freezing import freeze, remap

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_COMPACTIONS = ("compact", "summar", "compress")
_PROBE = "<probe>"
_MAX_WRITERS = 8


class Writes(NamedTuple):
    """What the functions that change something do to it, each followed by itself."""

    added: tuple[Value, ...] = ()
    grows: bool = False
    turns: bool = False
    edited: Edited | None = None
    assigned: tuple[Value, ...] = ()


def attribute_over_time(m: Machine, instance: Instance, name: str, initial: Value) -> Value:
    attribute = f"self.{name}"
    writers = [
        method
        for cls in classes.lineage(m, instance.cls)
        for method in cls.changers.get(attribute, ())
        if method.name not in classes.CONSTRUCTORS
    ]
    if not writers or m.probing:
        return initial

    def study(probe: Machine, writer: Function, stand_in: Unknown) -> Value:
        subject = classes.unseen_instance(probe, instance.cls, stand_in.place)
        subject.entries[name] = stand_in
        entries.enter(probe, writer, Goal(changed=frozenset({attribute})), subject)
        return probe.attribute(subject, name, stand_in.place)

    m.recorder.watch(lambda: m.attribute(instance, name, instance.place))
    made = instance.place.span().key if instance.arguments else instance.cls.module.path
    # A global is worked out by a machine of its own, whose ticks mean nothing to this one.
    since = 0 if instance.phase is Phase.IMPORT else instance.tick
    value = _over_time(m, instance.cls, name, initial, writers, study, (since, made))
    for method in instance.cls.methods.values() if meaning_of(name) is Meaning.HISTORY else ():
        if attribute in method.text:
            histories.note_pruning(m, method, [value])
    return value


def global_over_time(m: Machine, module: Module, name: str, initial: Value) -> Value:
    if m.probing:
        return initial
    is_fixed = isinstance(initial, Const | Text) or (
        isinstance(initial, External) and not initial.options
    )
    writers = module.functions_changing(name, in_place=not is_fixed)
    if not writers and not _is_empty(initial):
        return initial

    def study(probe: Machine, writer: Function, stand_in: Unknown) -> Value:
        probe.once[module, name] = stand_in
        entries.enter(probe, writer, Goal(changed=frozenset({name})))
        return probe.rebound.get((module, name), stand_in)

    m.recorder.watch(lambda: m.rebound.get((module, name), m.once[module, name]))
    return _over_time(m, module, name, initial, writers, study, (0, module.path))


def _is_empty(value: Value) -> bool:
    """An empty global is there to be filled, if not by this module then by another."""
    return (isinstance(value, Items) and not value.items) or (
        type(value) is Fields and not value.entries
    )


Study = Callable[["Machine", Function, Unknown], Value]


def _over_time(
    m: Machine,
    owner: Class | Module,
    name: str,
    initial: Value,
    writers: Sequence[Function],
    study: Study,
    origin: tuple[int, object],
) -> Value:
    place, (since, home) = initial.place, origin
    writes = m.world.remember(
        ("writes", owner, name), lambda: _writes(m, name, writers, study, place), Writes()
    )
    turns = writes.turns or meaning_of(name) is Meaning.HISTORY
    lifetime, cause = (Lifetime.CALL, Cause.HISTORY) if turns else (Lifetime.UNKNOWN, Cause.OPAQUE)
    thread = f"{home}{owner.name}.{name}" if turns else None
    source = Unknown(
        place, lifetime, cause, name, Traits(edited=writes.edited, thread=thread), next_key(), since
    )
    if writes.grows and (tally := _tally(m, initial, name)):
        return tally
    lists = [
        value for value in (*leaves(initial), *writes.assigned) if isinstance(m.view(value), Items)
    ]
    if (
        (writes.grows or not writers)
        and (lists or turns)
        and not isinstance(m.view(initial), Fields | Text)
    ):
        return _grown(
            m,
            initial if lists and initial in lists else None,
            lists,
            Run(source, writes.added, place),
        )
    contents = m.view(initial)
    if type(contents) is Fields and (writes.grows or not writers):
        m.heap[initial] = replace(contents, rest=contents.rest or Run(source, writes.added, place))
        return initial
    if writes.grows:
        return replace(source, lifetime=Lifetime.UNKNOWN, cause=Cause.OPAQUE)
    return _reassigned(initial, writes.assigned, name)


def _tally(m: Machine, initial: Value, name: str) -> Unknown | None:
    """A number that calls add to, or a mapping of such numbers."""
    start = m.view(initial)
    if type(start) is Fields and start.rest and start.rest.items:
        start = start.rest.items[0]
    if isinstance(start, Const) and type(start.value) in (int, float):
        place = initial.place
        return Unknown(place, Lifetime.CALL, Cause.COUNTER, name, key=next_key(), tick=m.tick)
    return None


def _grown(m: Machine, original: Value | None, starts: list[Value], run: Run) -> Value:
    contents = m.view(starts[0]) if starts else Items((), run.place)
    assert isinstance(contents, Items)
    if isinstance(contents, Window):
        run = replace(
            run,
            source=replace(
                run.source,
                traits=run.source.traits._replace(edited=Edited(Edit.SLIDES, contents.place)),
            ),
        )
    grown = with_history(contents, run)
    if original is None:
        return grown
    m.heap[original] = grown  # Not journalled: it holds on every branch.
    return original


def _reassigned(initial: Value, assigned: Sequence[Value], name: str) -> Value:
    value = initial
    unset = (isinstance(initial, Const) and initial.value is None) or string(initial) == ""
    for other in assigned[:3]:
        # A value that starts out missing is set once; any other may be switched at any time.
        subject = Unknown(
            other.place,
            Lifetime.UNKNOWN if unset else Lifetime.CALL,
            Cause.SETTING,
            name,
            Traits(set_once=unset),
            key=next_key(),
        )
        value = other if value is ABSENT else either(Condition(subject, other.place), other, value)
    return value


def _writes(
    m: Machine, name: str, writers: Sequence[Function], study: Study, place: Place
) -> Writes:
    found = Writes()
    for writer in writers[:_MAX_WRITERS]:
        edited_before = found.edited
        stand_in = Unknown(
            place, Lifetime.CALL, Cause.HISTORY, traits=Traits(thread=_PROBE), key=next_key()
        )
        with m.spawn(writer.module, Phase.CALL) as probe:
            probe.probing, probe.step_limit = True, VALUE_CALL_STEPS
            probe.brief = not may_hold_material(name)
            try:
                with suppress(PathRaisesError):
                    outcome = freeze(probe, study(probe, writer, stand_in))
                    found = _with_outcome(probe, found, outcome, stand_in)
            except OutOfStepsError:
                found = found._replace(grows=True)
            found = found._replace(edited=found.edited or probe.recorder.edits.get(_PROBE))
        if _runs_on_demand(writer, writers):
            found = found._replace(edited=edited_before)
    return found


def _runs_on_demand(writer: Function, writers: Sequence[Function]) -> bool:
    """How often it edits is for its caller to show, or it is a compaction, which is rare."""
    called = any(f"self.{writer.name}(" in other.text for other in writers if other is not writer)
    return called or any(word in writer.name for word in _COMPACTIONS)


def _with_outcome(probe: Machine, found: Writes, outcome: Value, stand_in: Unknown) -> Writes:
    for leaf in leaves(outcome):
        members = (
            list(flattened(leaf.items))
            if isinstance(leaf, Items)
            else [leaf.rest, *leaf.entries.values()]
            if type(leaf) is Fields and leaf.rest
            else [leaf]
        )
        earlier = [each for each in members if each and _is_earlier_state(each)]
        if not earlier:
            found = found._replace(assigned=(*found.assigned, remap(leaf, _as_set_earlier)))
            continue
        sources = [each.source if isinstance(each, Run) else each for each in earlier]
        edits = (source.traits.edited for source in sources if isinstance(source, Unknown))
        added = [each for each in members if each and each not in earlier]
        found = found._replace(
            added=samples(
                [
                    *found.added,
                    *added,
                    *(leaf.rest.items if isinstance(leaf, Fields) and leaf.rest else ()),
                ]
            ),
            grows=found.grows
            or (leaf is not stand_in and getattr(leaf, "key", None) != stand_in.key),
            turns=found.turns or histories.are_turns(probe, added),
            edited=found.edited or next(filter(None, edits), None),
        )
    return found


def _is_earlier_state(value: Value) -> bool:
    parts = (
        [getattr(part, "value", None) for part in value.parts]
        if isinstance(value, Text)
        else [value]
    )
    sources = (part.source if isinstance(part, Run) else part for part in parts)
    return any(isinstance(source, Unknown) and source.traits.thread == _PROBE for source in sources)


def _as_set_earlier(unknown: Unknown) -> Unknown:
    """How often the function that stored it is called is not known."""
    if unknown.lifetime is not Lifetime.CALL and unknown.cause is not Cause.PARAMETER:
        return replace(unknown, inputs=frozenset())
    if unknown.cause is Cause.HISTORY:
        return replace(unknown, inputs=frozenset(), tick=0)
    once_each = unknown.cause in (Cause.CLOCK, Cause.UUID, Cause.RANDOM)
    lifetime, cause = (
        (Lifetime.SESSION, unknown.cause) if once_each else (Lifetime.UNKNOWN, Cause.OPAQUE)
    )
    return replace(
        unknown,
        lifetime=lifetime,
        cause=cause,
        inputs=frozenset(),
        traits=unknown.traits._replace(declared=True),
    )
