"""Studies what the functions that change an attribute or a global do to it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from prefixlint.model.values import (
    Cause,
    Edited,
    Fields,
    Hole,
    Items,
    Lifetime,
    Run,
    Text,
    Traits,
    Unknown,
    Value,
)
from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.evaluation import entries, histories, origins
from prefixlint.readers.python.evaluation.budget import BODY_STEPS, GRACE_STEPS, OutOfStepsError
from prefixlint.readers.python.evaluation.merging import flattened, leaves
from prefixlint.readers.python.evaluation.objects import Phase, next_key
from prefixlint.readers.python.evaluation.repetition import samples
from prefixlint.readers.python.evaluation.state import PathRaisesError
from prefixlint.readers.python.sites.freezing import freeze, remap

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

# Follows one writer, with a stand-in for the earlier state, and returns the state that it leaves.
Study = Callable[["Machine", Function, Unknown], Value]

_PROBE = "<probe>"  # The thread of the stand-in.
_MAX_WRITERS = 16


class Writes(NamedTuple):
    """What the functions that change something do to it, each followed by itself."""

    added: tuple[Value, ...] = ()
    grows: bool = False
    turns: bool = False
    edited: Edited | None = None
    assigned: tuple[Value, ...] = ()


def writes_of(m: Machine, writers: Sequence[Function], study: Study) -> Writes:
    found = Writes()
    for writer in writers[_MAX_WRITERS:]:
        m.cut(entries.place_of(writer), f"`{writer.name}` is one of too many that change one value")
    for writer in writers[:_MAX_WRITERS]:
        place = entries.place_of(writer)
        edited_before = found.edited
        stand_in = Unknown(
            place, Lifetime.CALL, Cause.HISTORY, traits=Traits(thread=_PROBE), key=next_key()
        )
        with m.spawn(writer.module, Phase.CALL) as probe:
            probe.probing, probe.call_limit, probe.step_limit = True, GRACE_STEPS, BODY_STEPS
            try:
                with suppress(PathRaisesError):
                    outcome = freeze(probe, study(probe, writer, stand_in))
                    found = _with_outcome(probe, found, outcome, stand_in)
            except OutOfStepsError:
                m.cut(place, f"what `{writer.name}` stores is past the budget, and is unknown")
                found = found._replace(grows=True)
            found = found._replace(edited=found.edited or probe.recorder.edits.get(_PROBE))
        if _runs_on_demand(writer, writers):
            found = found._replace(edited=edited_before)
    return found


def _runs_on_demand(writer: Function, writers: Sequence[Function]) -> bool:
    """How often it edits is for its caller to show, or it is a compaction, which is rare."""
    called = any(
        writer.name in step.calls
        for other in writers
        if other is not writer
        for step in other.steps
    )
    return called or histories.is_compaction(writer)


def _with_outcome(probe: Machine, found: Writes, outcome: Value, stand_in: Unknown) -> Writes:
    for leaf in leaves(outcome):
        members = _members(leaf)
        earlier = list(filter(_is_earlier_state, members))
        if not earlier:
            found = found._replace(assigned=(*found.assigned, remap(leaf, origins.as_stored)))
            continue
        added = [each for each in members if each not in earlier]
        if not histories.are_turns(probe, added):
            added = [remap(each, _without_inputs) for each in added]
        under_unseen_keys = leaf.rest.items if isinstance(leaf, Fields) and leaf.rest else ()
        held = (each for value in (*members, *under_unseen_keys) for each in leaves(value))
        kept = (each for value in held for each in _members(value))
        sources = map(_source_of, filter(_is_earlier_state, kept))
        edits = (source.traits.edited for source in sources if source)
        unchanged = isinstance(leaf, Unknown) and leaf.key == stand_in.key
        found = found._replace(
            added=samples([*found.added, *added, *under_unseen_keys]),
            grows=found.grows or not unchanged,
            turns=found.turns or histories.are_turns(probe, added),
            edited=found.edited or next(filter(None, edits), None),
        )
    return found


def _without_inputs(unknown: Unknown) -> Unknown:
    """A writer's parameters are none of the entry's."""
    return replace(unknown, inputs=frozenset())


def _members(state: Value) -> list[Value]:
    if isinstance(state, Items):
        return list(flattened(state.items))
    if type(state) is Fields and state.rest:
        return [state.rest, *state.entries.values()]
    return [state]


def _source_of(value: Value) -> Unknown | None:
    if isinstance(value, Run):
        return value.source
    return value if isinstance(value, Unknown) else None


def _is_earlier_state(value: Value) -> bool:
    if isinstance(value, Text):
        return any(isinstance(part, Hole) and _is_earlier_state(part.value) for part in value.parts)
    source = _source_of(value)
    return source is not None and source.traits.thread == _PROBE
