"""State that outlives a call: what an attribute or a global may hold after earlier calls."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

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
from prefixlint.readers.python.code import index
from prefixlint.readers.python.code.definitions import (
    CONSTRUCTORS,
    MODULE_BODY,
    Class,
    Function,
    Symbol,
)
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.code.slicing import Goal
from prefixlint.readers.python.code.summaries import Summaries
from prefixlint.readers.python.evaluation import classes, entries, histories, origins
from prefixlint.readers.python.evaluation.merging import either, is_notable, leaves
from prefixlint.readers.python.evaluation.names import Meaning, meaning_of
from prefixlint.readers.python.evaluation.objects import (
    ABSENT,
    Call,
    External,
    Handle,
    Instance,
    PathText,
    Phase,
    Window,
    next_key,
)
from prefixlint.readers.python.evaluation.repetition import is_number, with_history
from prefixlint.readers.python.evaluation.unknowns import (
    altered,
    born,
    opaque,
    unexplained,
    with_traits,
)
from prefixlint.readers.python.evaluation.writers import Study, Writes, writes_of
from prefixlint.readers.python.sites.material import has_system_message

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_MAX_ASSIGNED = 3


def attribute_over_time(m: Machine, instance: Instance, name: str, initial: Value) -> Value:
    attribute = f"self.{name}"
    if m.probing:
        return initial
    writers = _writers(m, instance.cls.symbol, name)
    if rewritten := _rewritten_by_tool(m, instance.cls.symbol, name, initial):
        return rewritten
    if not writers:
        return origins.attribute(m, initial, instance.cls, name)

    def study(probe: Machine, writer: Function, stand_in: Unknown) -> Value:
        subject = classes.unseen_instance(instance.cls, stand_in.place)
        subject.entries[name] = stand_in
        entries.enter(probe, writer, Goal(changed=frozenset({attribute})), subject)
        return probe.attribute(subject, name, stand_in.place)

    m.recorder.watch(lambda: m.attribute(instance, name, instance.place))
    made = instance.place.span().key if instance.arguments else instance.cls.module.path
    # A global is worked out by a machine of its own, whose epochs mean nothing to this one.
    since = 0 if instance.phase is Phase.IMPORT else instance.epoch
    value = _over_time(m, instance.cls, name, initial, writers, study, since, made)
    if meaning_of(name) is Meaning.HISTORY:
        for method in instance.cls.methods.values():
            if any(attribute in step.reads for step in method.steps):
                histories.note_pruning(m, method, [value])
    return origins.attribute(m, value, instance.cls, name)


def _writers(m: Machine, owner: Symbol, name: str, in_place: bool = True) -> list[Function]:
    found = (
        m.world.function(symbol)
        for symbol, changes in m.world.ask(index.writers, owner, name)
        if symbol.last_name not in (*CONSTRUCTORS, MODULE_BODY) and (in_place or not changes)
    )
    return list(filter(None, found))


def global_over_time(m: Machine, module: Module, name: str, initial: Value) -> Value:
    if m.probing:
        return initial
    if rewritten := _rewritten_by_tool(m, Symbol(module.file, ""), name, initial):
        return rewritten
    is_imported = isinstance(initial, External) and not initial.options
    is_fixed = is_imported or isinstance(initial, Const | Text)
    writers = _writers(m, Symbol(module.file, ""), name, in_place=not is_fixed)
    if not writers and not _is_empty(initial):
        return initial

    def study(probe: Machine, writer: Function, stand_in: Unknown) -> Value:
        probe.once[module, name] = stand_in
        entries.enter(probe, writer, Goal(changed=frozenset({name})))
        return probe.rebound.get((module, name), stand_in)

    m.recorder.watch(lambda: m.rebound.get((module, name), m.once[module, name]))
    return _over_time(m, module, name, initial, writers, study, since=0, home=module.path)


def _rewritten_by_tool(m: Machine, owner: Symbol, name: str, initial: Value) -> Value | None:
    """A text, or the file at a path, that a function writes which the model is offered."""
    if not isinstance(initial, Text):
        return None
    is_path = isinstance(initial, PathText)
    writers = (w for w, in_place in m.world.ask(index.writers, owner, name) if in_place == is_path)
    if not any(_is_tool(m, writer) for writer in writers):
        return None
    if not is_path:
        return altered(born(m, initial.place, Cause.TOOL_TEXT), name=name)

    def act(m: Machine, _: Handle, method: str, call: Call) -> Value | None:
        return born(m, call.place, Cause.TOOL_TEXT) if method == "read_text" else None

    return Handle("file", {"path": opaque(m, initial.place)}, initial.place, act)


def _is_tool(m: Machine, symbol: Symbol) -> bool:
    function = (
        None if symbol.last_name in (*CONSTRUCTORS, MODULE_BODY) else m.world.function(symbol)
    )
    described = rf"""name["']?\s*[:=]\s*["']{symbol.last_name}["']"""
    return function is not None and (
        any("tool" in decorator for decorator in function.decorators)
        or m.world.ask(Summaries.is_called_beside_a_send, symbol)
        or m.world.ask(Summaries.mentions, described)
    )


def _is_empty(value: Value) -> bool:
    """An empty global is there to be filled, if not by this module then by another."""
    if isinstance(value, Items):
        return not value.items
    return type(value) is Fields and not value.entries


def _over_time(
    m: Machine,
    owner: Class | Module,
    name: str,
    initial: Value,
    writers: Sequence[Function],
    study: Study,
    since: int,
    home: object,
) -> Value:
    """`since` is the epoch at which the state began, and `home` tells its owner from others."""
    place = initial.place
    writes = m.world.remember(
        ("writes", owner, name, len(writers)), lambda: writes_of(m, writers, study), Writes()
    )
    turns = writes.turns or meaning_of(name) is Meaning.HISTORY
    lifetime, cause = (Lifetime.CALL, Cause.HISTORY) if turns else (Lifetime.UNKNOWN, Cause.OPAQUE)
    thread = f"{home}{owner.name}.{name}" if turns else None
    source = Unknown(
        place,
        lifetime,
        cause,
        name,
        Traits(edited=writes.edited if turns else None, thread=thread),
        next_key(),
        since,
    )
    if writes.grows and (tally := _tally(m, initial, name)):
        return tally if _counts_calls(m, writers) else unexplained(tally)
    lists = [
        value for value in (*leaves(initial), *writes.assigned) if isinstance(m.view(value), Items)
    ]
    contents, run = m.view(initial), Run(source, writes.added, place)
    # A list that is replaced by a conversation, as a whole, is that conversation.
    kept = all(map(_is_a_whole_history, writes.assigned))
    may_grow = writes.grows or (_is_empty(initial) and kept)
    if may_grow and (lists or turns) and not isinstance(contents, Fields | Text):
        return _grown(m, initial if initial in lists else None, lists, run)
    if may_grow and type(contents) is Fields:
        run.source = with_traits(source, edited=writes.edited)
        m.heap[initial] = replace(contents, rest=contents.rest or run)
        return initial
    if writes.grows:  # An object, of which one attribute may be a history that is cut.
        return unexplained(with_traits(source, edited=writes.edited))
    for dropped in filter(is_notable, writes.assigned[_MAX_ASSIGNED:]):
        m.cut(dropped.place, f"`{name}` is given too many values, and this one is left out")
    return _reassigned(initial, writes.assigned, name, isinstance(owner, Module))


def _is_a_whole_history(value: Value) -> bool:
    """Or a copy of one."""
    match value:
        case Items(items=[Run(source=source)]) if not source.traits.partial:
            value = source
    return histories.is_history(value) and not histories.is_edited(value)


def _counts_calls(m: Machine, writers: Sequence[Function]) -> bool:
    """Whether it goes up on the way to a request, and not only when turns are trimmed."""
    running = {frame.function for frame in m.stack}
    steps = (step for each in running if each for step in each.steps if step.parent is None)
    called = {name for step in steps for name in step.calls}
    return any(each in running or (each.name in called and len(each.steps) < 3) for each in writers)


def _tally(m: Machine, initial: Value, name: str) -> Unknown | None:
    """A number that calls add to, or a mapping of such numbers."""
    start = m.view(initial)
    if type(start) is Fields and start.rest and start.rest.items:
        start = start.rest.items[0]
    if is_number(start):
        place = initial.place
        return Unknown(place, Lifetime.CALL, Cause.COUNTER, name, key=next_key(), epoch=m.epoch)
    return None


def _grown(m: Machine, original: Value | None, starts: list[Value], run: Run) -> Value:
    contents = m.view(starts[0]) if starts else Items((), run.place)
    assert isinstance(contents, Items)
    if isinstance(contents, Window):
        traits = run.source.traits._replace(edited=Edited(Edit.SLIDES, contents.place))
        run = replace(run, source=replace(run.source, traits=traits))
    grown = with_history(contents, run)
    if run.source.traits.thread and not has_system_message(m, contents):
        m.recorder.bare_threads.add(run.source.traits.thread)
    if original is None:
        return grown
    m.heap[original] = grown  # Not journalled: it holds on every branch.
    return original


def _reassigned(initial: Value, assigned: Sequence[Value], name: str, is_global: bool) -> Value:
    value = initial
    unset = (isinstance(initial, Const) and initial.value is None) or string(initial) == ""
    # A value that starts out missing is set once, as most globals are but for texts.
    is_flag = is_global and not isinstance(initial, Text)
    lifetime = Lifetime.UNKNOWN if unset or is_flag else Lifetime.CALL
    traits = Traits(set_once=unset)
    for other in assigned[:_MAX_ASSIGNED]:
        subject = Unknown(other.place, lifetime, Cause.SETTING, name, traits, next_key())
        value = other if value is ABSENT else either(Condition(subject, other.place), other, value)
    return value
