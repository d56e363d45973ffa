"""Windows that replace the history they are cut from, and so show only in the next request."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from prefixlint.model.values import Edit, Edited, Items, Run, Unknown, Value
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.decisions import Assumption
from prefixlint.readers.python.evaluation.merging import flattened, leaves
from prefixlint.readers.python.evaluation.objects import is_open

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


class Cutting(NamedTuple):
    """The way through the code on which a window is cut."""

    assumptions: tuple[Assumption, ...]
    waits_for_a_size: bool

    def goes_with(self, sending: Sequence[Assumption]) -> bool:
        """A cut that waits for a command or a failure, and not for a size, is no part of a turn."""
        taken = {test.key: holds for test, holds in sending}
        is_certain = all(test.key in taken for test, _ in self.assumptions)
        agrees = all(taken.get(test.key, holds) == holds for test, holds in self.assumptions)
        return agrees and (is_certain or self.waits_for_a_size)


class StoredWindow(NamedTuple):
    history: object
    edit: Edited
    cutting: Cutting


def cutting(m: Machine) -> Cutting:
    return Cutting(tuple(m.assumptions), bool(histories.bounds_in_force(m)))


def identity_of(history: Unknown) -> object:
    return history.traits.thread or history.key


def has_window(m: Machine, value: Value) -> bool:
    return any(map(_slides, _histories_in(m, value)))


def note_stored(m: Machine, before: Value, after: Value) -> None:
    """`after` takes the place of `before`, in an attribute or an entry."""
    held = {identity_of(each) for each in _histories_in(m, before) if not _slides(each)}
    lists = (each for each in map(m.view, leaves(after)) if isinstance(each, Items))
    has_head = any(each.items and not is_open(each.items[0]) for each in lists)
    for history in _histories_in(m, after):
        if (edit := _slides(history)) and identity_of(history) in held:
            edit = edit._replace(spares_head=edit.spares_head or has_head)
            m.recorder.stored_windows.append(StoredWindow(identity_of(history), edit, cutting(m)))


def note_cut(m: Machine, turns: Value, left: Value) -> None:
    """A list is cut in place. One that is younger than its history is only a copy of that."""
    born = m.born.get(m.identity(turns), 0)
    if all(born <= history.epoch for history in _histories_in(m, turns)):
        note_stored(m, turns, left)


def _slides(history: Unknown) -> Edited | None:
    edit = history.traits.edited
    return edit if edit and edit.kind is Edit.SLIDES else None


def _histories_in(m: Machine, value: Value) -> Iterator[Unknown]:
    for contents in map(m.view, leaves(value)):
        for each in flattened(contents.items) if isinstance(contents, Items) else [contents]:
            source = each.source if isinstance(each, Run) else each
            if isinstance(source, Unknown) and histories.is_history(source):
                yield source
