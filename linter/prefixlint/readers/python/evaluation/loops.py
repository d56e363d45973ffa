"""Follows loops: a fixed list item by item, and anything else once for all its rounds."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import (
    Cause,
    Choice,
    Const,
    Edit,
    Edited,
    Fields,
    Items,
    Lifetime,
    Run,
    Unknown,
    Value,
)
from prefixlint.readers.python.code.pruning import budget_of, sorts_its_walk
from prefixlint.readers.python.evaluation import conditions, histories
from prefixlint.readers.python.evaluation.budget import (
    MAX_SAMPLES,
    MAX_UNROLLED,
    MAX_UNROLLED_SENDS,
)
from prefixlint.readers.python.evaluation.decisions import as_condition, test_of
from prefixlint.readers.python.evaluation.merging import flattened, map_leaves
from prefixlint.readers.python.evaluation.objects import (
    BROKE,
    CONTINUED,
    EXIT,
    FALSE,
    GOING,
    NONE,
    RESULT,
    UNSET,
    Instance,
    Numbers,
    Splice,
    TupleItems,
)
from prefixlint.readers.python.evaluation.repetition import after_rounds, before_a_later_round
from prefixlint.readers.python.evaluation.state import Change, Changes, PathRaisesError
from prefixlint.readers.python.evaluation.unknowns import altered, born, member_of, opaque
from prefixlint.readers.python.library import lists
from prefixlint.readers.python.sites.contents import Contents
from prefixlint.readers.python.sites.freezing import freeze
from prefixlint.readers.python.sites.recorder import MarkingLoop

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

Body = Callable[[Value], object]


def unless_left(m: Machine, action: Callable[[], object]) -> None:
    """Goes on along the paths that have not returned, broken or continued."""

    def resume() -> Value:
        m.write(m.frame.variables, EXIT, GOING)
        action()
        return NONE

    going = map_leaves(m.frame.variables[EXIT], lambda left: conditions.verdict(left is GOING))
    m.branch(going, resume, lambda: NONE)


def _resume_after(m: Machine, jump: Value) -> None:
    variables = m.frame.variables
    if variables[EXIT] is not GOING:
        resumed = map_leaves(variables[EXIT], lambda left: GOING if left is jump else left)
        m.write(variables, EXIT, resumed)


def run_for(m: Machine, node: ast.For | ast.AsyncFor) -> None:
    def body(item: Value) -> None:
        m.assign(node.target, item)
        m.execute(node.body)

    iterable, place = m.evaluate(node.iter), m.place(node.iter)
    if sorts_its_walk(node):
        iterable = opaque(m, place)
    if size := budget_of(node):
        kept = m.evaluate(size)
        is_spent = isinstance(kept, Const) and not kept.value  # It counts down to nothing.
        edit = histories.window(m, opaque(m, place) if is_spent else kept, place)
        iterable = histories.edited(m, iterable, edit)
    sending = m.frame.slice is not None and node in m.frame.slice.sending
    if sending and isinstance(iterable, Numbers):
        iterable = born(m, place, Cause.COUNTER)
    outer = m.rounds
    if not sending:
        m.rounds *= _least_rounds(iterable)
    try:
        iterate(m, iterable, place, body, node.orelse)
    finally:
        m.rounds = outer


def _least_rounds(iterable: Value) -> int:
    """Of a `range` with fixed bounds. A long one is not spelled out."""
    match iterable:
        case Numbers():
            return len(iterable.items)
        case Items(items=[Run(source=source)]) if source.cause is Cause.COUNTER:
            varies = source.traits.position or source.lifetime >= Lifetime.DAY
            return 1 if varies else MAX_UNROLLED_SENDS
    return 1


def run_while(m: Machine, node: ast.While) -> None:
    def round_() -> None:
        truth = conditions.test(m, node.test)
        if isinstance(truth, Choice):
            m.decisions.assume(*as_condition(truth))
        if truth is not FALSE:
            m.execute(node.body)

    if history := _indexed_history(m, node):
        repeat(m, Run(history.source, (NONE,), history.place), lambda _: round_())
    else:
        keep_repeating(m, m.place(node.test), round_)
    _resume_after(m, BROKE)


def _indexed_history(m: Machine, node: ast.While) -> Run | None:
    """In `while i < len(turns)`, the rounds go with the turns, as those of a `for` loop do."""
    is_sending = m.frame.slice is not None and node in m.frame.slice.sending
    match node.test:
        case ast.Compare(ast.Name(), [ast.Lt()], [end]) if not is_sending:
            length = m.evaluate(end)
            return m.counted.get(length.key) if isinstance(length, Unknown) else None
    return None


def iterate(
    m: Machine, iterable: Value, place: Place, body: Body, orelse: Sequence[ast.stmt] = ()
) -> None:
    items = lists.members_here(m, iterable, place)
    if len(items) > MAX_UNROLLED:
        items = (lists.some_of(m, items, place),)
    _walk(m, _with_few_choices(items), body, place)
    if orelse and not any(isinstance(item, Run) for item in items):
        m.execute(orelse)
    _resume_after(m, BROKE)


def _with_few_choices(items: Sequence[Value], allowed: int = MAX_SAMPLES) -> list[Value]:
    """Each choice doubles what a loop makes of it. Past a few, only the longer side is taken."""
    kept: list[Value] = []
    for item in items:
        if not isinstance(item, Splice):
            kept.append(item)
            continue
        sides = [
            side.items if isinstance(side, Items) else () for side in (item.then, item.otherwise)
        ]
        allowed -= 1
        if allowed < 0:
            kept += _with_few_choices(max(sides, key=len), 0)
        else:
            then, otherwise = (
                Items(tuple(_with_few_choices(side, min(allowed, 1))), item.place) for side in sides
            )
            kept.append(Splice(item.condition, then, otherwise, item.place))
    return kept


def _walk(m: Machine, items: Sequence[Value], body: Body, place: Place) -> Value:
    sent = m.recorder.sends
    m.iterating.append(place)
    try:
        for item in items:
            left = m.frame.variables[EXIT]
            if left is GOING:
                _take(m, item, body)
            elif isinstance(left, Choice):
                unless_left(m, partial(_take, m, item, body))
            if m.recorder.sends - sent >= MAX_UNROLLED_SENDS:
                break
    finally:
        m.iterating.pop()
    return NONE


def _take(m: Machine, item: Value, body: Body) -> None:
    m.spend()
    if isinstance(item, Splice):
        sides = (
            partial(_walk, m, lists.members(m, side, item.place), body, m.iterating[-1])
            for side in (item.then, item.otherwise)
        )
        m.branch(test_of(item.condition), *sides)
    elif isinstance(item, Run):
        repeat(m, item, body)
    else:
        body(item)
        _resume_after(m, CONTINUED)


def repeat(m: Machine, run: Run, body: Body) -> None:
    """A loop that sends is followed again, so that its requests see what earlier rounds left."""
    checkpoint, sent = m.recorder.checkpoint(), m.recorder.sends
    began, spent = m.mark().epoch, m.steps
    epoch = began if run.source.lifetime is Lifetime.CALL else run.source.epoch
    item = altered(member_of(run.source), epoch=epoch)
    shown = run.items or (item,)
    with _watching_markers(m, run, m.iterating[-1] if m.iterating else run.place) as rounds:
        rounds.append(changes := _one_round(m, shown, body, began))
    sending = m.recorder.sends > sent
    carried = _carried(changes) if sending else []
    promotes = sending and _becomes_per_call(run)
    pairs = _later_pairs(run) if sending else ()
    if (carried or promotes or pairs) and (m.steps < m.call_limit or not m.loops):
        m.recorder.rewind(checkpoint)
        m.call_limit += m.steps - spent
        began = m.mark().epoch
        for change in carried:
            m.write(change.scope, change.key, before_a_later_round(m, change, began, run.place))
        item = altered(item, epoch=m.epoch)
        if promotes:
            item.lifetime = Lifetime.CALL
            item.cause = Cause.COUNTER if item.cause is Cause.COUNTER else Cause.LOOP_ITEM
        pairs = tuple(
            TupleItems(tuple(_of_a_round(m, part) for part in pair.items), pair.place)
            for pair in pairs
        )
        changes = _one_round(m, pairs or run.items or (item,), body, began)
        for change in carried:
            m.recorder.stored(changes.get((id(change.scope), change.key), change).new)
        for change in _carried(changes) if m.recorder.closing_edits else ():
            _note_closing_window(m, freeze(m, change.new))
    if histories.is_history(run):
        _note_edits(m, run, shown, changes)
    for change in changes.values():
        kept = sending or change.key in (EXIT, RESULT)
        m.write(change.scope, change.key, change.new if kept else after_rounds(m, change, run))


@contextmanager
def _watching_markers(m: Machine, run: Run, place: Place) -> Iterator[list[Changes]]:
    """Keeps the markers that a loop puts on every turn, unless it counts them or stops early."""
    recorder, traits = m.recorder, run.source.traits
    outer, known = recorder.marking_loop, len(recorder.on_every_turn)
    # A turn that is in sight may carry a flag that only a few of them have.
    flagged = any(
        isinstance(each, Instance) or len(getattr(each, "entries", ())) > 2
        for each in flattened(run.items)
    )
    covers_all = histories.is_history(run) and not (traits.partial or traits.edited or flagged)
    over_calls = run.source.last_name == "tool_calls" and not run.source.traits.partial
    loop = MarkingLoop(len(m.assumptions), place, over_calls)
    recorder.marking_loop = loop if covers_all or over_calls else None
    if covers_all and run.source.name.endswith(".messages") and not run.source.traits.thread:
        recorder.marked_payload = run
    rounds: list[Changes] = []
    try:
        yield rounds
    finally:
        recorder.marking_loop = outer
        changes = [change for each in rounds for change in each.values()]
        if not rounds or any(_counts_or_stops(change) for change in changes):
            del recorder.on_every_turn[known:]


def _counts_or_stops(change: Change) -> bool:
    if change.key == EXIT:
        return change.new is not GOING
    return change.old is not UNSET and isinstance(change.old, Const)


def _carried(changes: Changes) -> list[Change]:
    """What one round hands to the next."""
    return [
        change
        for change in changes.values()
        if change.old is not UNSET and change.key not in (EXIT, RESULT)
    ]


def _becomes_per_call(run: Run) -> bool:
    """Whether its item differs between calls only because each round sends."""
    source = run.source
    fixed = source.lifetime is Lifetime.CONSTANT and source.cause is not Cause.COUNTER
    return not run.items and not fixed and source.lifetime is not Lifetime.CALL


def _later_pairs(run: Run) -> tuple[Items, ...]:
    """What `enumerate`, `zip` and `items` yield over a collection that is not fixed."""
    fixed = run.source.lifetime is Lifetime.CONSTANT or run.exact or histories.is_history(run)
    return () if fixed else tuple(item for item in run.items if isinstance(item, TupleItems))


def _of_a_round(m: Machine, part: Value) -> Value:
    if not isinstance(part, Unknown):
        return part
    cause = Cause.COUNTER if part.lifetime is Lifetime.CONSTANT else Cause.LOOP_ITEM
    return altered(part, lifetime=Lifetime.CALL, cause=cause, epoch=m.epoch)


def keep_repeating(m: Machine, place: Place, action: Callable[[], object]) -> None:
    """A loop that runs over nothing."""
    repeat(m, Run(opaque(m, place), (NONE,), place), lambda _: action())


def _one_round(m: Machine, items: Sequence[Value], body: Body, began: int) -> Changes:
    mark = m.mark()
    m.loops.append(began)
    try:
        _walk(m, items, body, items[0].place)
    except PathRaisesError:
        m.undo(mark)
    finally:
        m.loops.pop()
    return m.undo(mark)


def _note_closing_window(m: Machine, carried: Value) -> None:
    """A cut at the end of a round only shows in the next one, which is not followed."""
    for each in filter(histories.is_edited, Contents(carried).unknowns):
        edit, thread = each.traits.edited, each.traits.thread
        if edit and thread and edit.kind is Edit.SLIDES and edit.place in m.recorder.closing_edits:
            m.recorder.edits.setdefault(thread, edit)


def _note_edits(m: Machine, run: Run, shown: Sequence[Value], changes: Changes) -> None:
    """Turns that are changed in place, once they are far enough from the end."""
    turns = {m.identity(item) for item in shown}
    for change in changes.values():
        if change.key in turns and isinstance(change.new, Fields):
            edit = histories.positional_edit(m, change.new)
            before, after = (list(histories.wording(m, turn)) for turn in (change.old, change.new))
            if not edit and before != after and run.source.traits.position:
                edit = Edited(Edit.REWRITTEN, histories.content_of(change.new).place)
            if edit and not histories.is_rare(m):
                m.recorder.edits[run.source.traits.thread] = edit
