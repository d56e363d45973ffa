"""Recognises a history that is trimmed or edited in a way that voids its cache."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import (
    GENERATED,
    ONE_EXCHANGE,
    Cause,
    Choice,
    Condition,
    Const,
    Edit,
    Edited,
    Fields,
    Hole,
    Items,
    Lifetime,
    Run,
    Text,
    Unknown,
    Value,
    holes,
    samples_of,
    string,
)
from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.code.signs import CONTENT_KEYS
from prefixlint.readers.python.evaluation.budget import LARGEST_NUMBER
from prefixlint.readers.python.evaluation.merging import flattened, leaves
from prefixlint.readers.python.evaluation.objects import Call, Instance, Splice, is_open
from prefixlint.readers.python.evaluation.sizes import size_of
from prefixlint.readers.python.evaluation.unknowns import unknowns_in, with_traits
from prefixlint.readers.syntax.positions import NodePlace

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

SMALLEST_WINDOW = 4  # Fewer messages than this are the context of a one-off question.
_TRIMMING_HELPER = 4  # Lines.
_MAX_DEPTH = 8
_COMPACTIONS = ("compact", "summar", "compress")
_CUT = "<cut>"  # In a wording, an unknown text that is shortened.


def is_history(value: Value) -> bool:
    source = value.source if isinstance(value, Run) else value
    return isinstance(source, Unknown) and source.cause is Cause.HISTORY


def is_list_of_turns(value: Value) -> bool:
    """A history, and not the blocks or the tool calls of one of its turns."""
    source = value.source if isinstance(value, Run) else value
    is_inside = getattr(source, "last_name", "") in (*CONTENT_KEYS, "tool_calls")
    return is_history(source) and not is_inside


def is_message(m: Machine, value: Value) -> bool:
    for leaf in leaves(value):
        contents = m.view(leaf)
        if not isinstance(contents, Fields):
            continue
        if "role" in contents.entries or "call_id" in contents.entries or _declares_role(contents):
            return True
    return False


def _declares_role(contents: Fields) -> bool:
    if not isinstance(contents, Instance):
        return False
    cls = contents.cls
    return "role" in cls.fields or "role" in cls.attributes or cls.name.endswith("Message")


def shows_message(m: Machine, member: Value) -> bool:
    """Whether a member of a list is a message, or a run of them."""
    return any(is_message(m, sample) for sample in flattened(samples_of(member)))


def are_turns(m: Machine, items: Sequence[Value]) -> bool:
    members = list(flattened(items))
    if any(shows_message(m, member) for member in members):
        return True
    return any(unknown.cause is Cause.REPLY for unknown in unknowns_in(m, members))


def bounds_in_force(m: Machine) -> list[Value]:
    """The sizes that the history has been tested against on the way here, one for each test."""
    tests = (filterfalse(_is_trivial, _bounds_of(m, test)) for test, _ in m.assumptions)
    return list(filter(None, (next(bounds, None) for bounds in tests)))


def note_unseen_test(m: Machine, call: Call, outcome: Unknown) -> None:
    """A function out of sight that is asked about a history is taken to wait until it is long."""
    if any(each.traits.position or is_history(each) for each in unknowns_in(m, call.values)):
        m.bounds[outcome.key] = Const(LARGEST_NUMBER, call.place)


def _bounds_of(m: Machine, condition: Condition) -> list[Value]:
    return list(filter(None, (m.bounds.get(each.subject.key) for each in _parts_of(condition))))


def _parts_of(condition: Condition) -> list[Condition]:
    """With the simpler tests that it is made of."""
    parts, waiting = [condition], [condition.definition]
    for test in waiting:
        if isinstance(test, Choice):
            parts += _parts_of(test.condition)
            waiting += (test.otherwise, test.then)
    return parts


def _is_trivial(bound: Value) -> bool:
    return (
        isinstance(bound, Const) and isinstance(bound.value, int) and bound.value < SMALLEST_WINDOW
    )


def _is_far_above(m: Machine, bound: Value, kept: Value) -> bool:
    if isinstance(kept, Unknown) and kept.traits.position:
        return False
    sizes = [size_of(m, leaf) for leaf in leaves(kept)]
    return not all(any(map(size_of(m, leaf).is_near, sizes)) for leaf in leaves(bound))


def _spelling(size: Value) -> tuple[object, ...]:
    sizes = (
        leaf.key if isinstance(leaf, Unknown) else getattr(leaf, "value", None)
        for leaf in leaves(size)
    )
    return tuple(sizes)


def is_compaction(function: Function) -> bool:
    return any(word in function.name for word in _COMPACTIONS)


def _is_occasional(m: Machine) -> bool:
    """How often a compaction runs is for its callers to show."""
    entry = m.stack[0].function if m.stack else None
    return m.handling_error or (entry is not None and is_compaction(entry))


def window(m: Machine, kept: Value | None, place: Place) -> Edited | None:
    """Keeping the last `kept` turns slides, unless it waits until there are clearly more."""
    if kept is None or _is_trivial(kept) or _is_occasional(m):
        return None
    tested = (condition.subject.key for condition, _ in m.assumptions)
    if isinstance(kept, Unknown) and kept.parameters and kept.key in tested:
        return None  # An optional limit, which no caller is seen to give.
    if _is_a_compactions_tail(
        m, is_searched_for=isinstance(kept, Unknown) and kept.traits.position
    ):
        return None
    waits = any(_is_far_above(m, bound, kept) for bound in bounds_in_force(m))
    sizes = [int(each.value or 0) for each in leaves(kept) if isinstance(each, Const)]
    return None if waits else Edited(Edit.SLIDES, place, max(sizes, default=0))


def _is_a_compactions_tail(m: Machine, is_searched_for: bool = False) -> bool:
    """Its cut is searched for, or waits for something other than a size, such as its summary."""
    frames = (each.function for each in m.stack if each.function)
    compaction = next(filter(is_compaction, frames), None)
    if compaction is None:
        return False
    own = (test for test, _ in m.assumptions if compaction.holds(test.place))
    return is_searched_for or not all(_bounds_of(m, test) for test in own)


def dropping(m: Machine, count: int, place: Place) -> Edited | None:
    """Dropping the oldest few slides when it happens as soon as one bound is passed."""
    bounds = {_spelling(bound) for bound in bounds_in_force(m)}
    few = count * m.rounds <= ONE_EXCHANGE
    slides = few and len(bounds) == 1 and not _is_occasional(m) and _is_tested_here(m)
    if not slides or _ends_elsewhere(m) or _is_a_compactions_tail(m):
        return None
    return Edited(Edit.SLIDES, place)


def _ends_elsewhere(m: Machine) -> bool:
    """The drops go on to the start of an exchange, or to some other size than the limit."""
    condition, _ = m.assumptions[-1]
    parts = _parts_of(condition)
    has_an_end = any(each.subject.last_name == "role" or each.ordering for each in parts)
    return has_an_end and not _bounds_of(m, condition)


def _is_tested_here(m: Machine) -> bool:
    """Under a caller's test, a longer function is a compaction, of which a drop is one step."""
    function = m.frame.function
    if function is None or len(function.lines) <= _TRIMMING_HELPER:
        return True
    return any(
        _bounds_of(m, condition) and function.holds(condition.place)
        for condition, _ in m.assumptions
    )


def changed(m: Machine, value: Value, change: Callable[[Unknown], Unknown]) -> Value:
    """A copy of a list, with the change made to each history in it."""
    contents = m.view(value)
    if isinstance(contents, Unknown):
        return change(contents) if is_history(contents) else value
    if isinstance(contents, Run):
        return replace(contents, source=change(contents.source)) if is_history(contents) else value
    if isinstance(value, Splice):
        then, otherwise = changed(m, value.then, change), changed(m, value.otherwise, change)
        return replace(value, then=then, otherwise=otherwise)
    if isinstance(contents, Items):
        items = (changed(m, item, change) if is_open(item) else item for item in contents.items)
        return m.own(type(contents)(tuple(items), contents.place))
    return value


def edited(m: Machine, value: Value, edit: Edited | None) -> Value:
    if edit is None:
        return value
    m.recorder.saw_edit(edit)
    return changed(
        m, value, lambda source: with_traits(source, edited=_decisive(source.traits.edited, edit))
    )


def _decisive(earlier: Edited | None, later: Edited) -> Edited:
    """Of two windows on one history, the narrower says what is sent. Both have to be mended."""
    if earlier is None or not earlier.kind is later.kind is Edit.SLIDES:
        return earlier or later
    is_narrower = 0 < later.size < (earlier.size or LARGEST_NUMBER)
    kept, other = (later, earlier) if is_narrower else (earlier, later)
    places = {each.span(): each for each in (*kept.others, other.place, *other.others)}
    places.pop(kept.place.span(), None)
    return kept._replace(others=tuple(places.values()))


def wording(m: Machine, value: Value, depth: int = 0) -> Iterator[str | None]:
    """The literals of a turn, with None for each unknown. Markers and block shapes do not count."""
    contents = m.view(value)
    if depth > _MAX_DEPTH:
        return
    if isinstance(contents, Text):
        for part in contents.parts:
            if isinstance(part, Choice):
                yield from wording(m, part, depth + 1)
            elif isinstance(part, Hole):
                yield _CUT if part.value.traits.cut else None
            elif part.text:
                yield part.text
    elif isinstance(contents, Choice):
        yield from wording(m, contents.then, depth + 1)
    elif isinstance(contents, Items):
        for item in contents.items:
            yield from wording(m, item, depth + 1)
    elif isinstance(contents, Fields):
        held = _contents_of(contents)
        yield from wording(m, held[0], depth + 1) if held else [None]
    elif isinstance(contents, Unknown | Run):
        yield _CUT if isinstance(contents, Unknown) and contents.traits.cut else None


def _contents_of(turn: Fields) -> list[Value]:
    return [turn.entries[key] for key in CONTENT_KEYS if key in turn.entries]


def content_of(turn: Fields) -> Value:
    return next(iter(_contents_of(turn)), turn)


def positional_edit(m: Machine, value: Value, depth: int = 0) -> Edited | None:
    """Whether a turn's text depends on how far it is from the end of the history."""
    contents = m.identity(value)
    contents = m.heap.get(contents, contents)
    inner: Iterable[Value] = ()
    if isinstance(contents, Choice):
        condition, sides = contents.condition, (contents.then, contents.otherwise)
        one, other = (list(wording(m, side)) for side in sides)
        # Fixed padding between turns, which a look ahead calls for, leaves the turns as they are.
        pads = isinstance(contents, Splice) and not (one and other) and None not in one + other
        if condition.positional and one != other and not pads:
            return Edited(Edit.REWRITTEN, condition.place)
        inner = sides
    elif isinstance(contents, Items):
        inner = contents.items
    elif isinstance(contents, Fields):
        inner = _contents_of(contents)
    elif isinstance(contents, Text):
        inner = [part for part in contents.parts if isinstance(part, Choice)]
    found = (positional_edit(m, each, depth + 1) for each in inner if depth < _MAX_DEPTH)
    return next(filter(None, found), None)


def edit_in_copy(m: Machine, history: Run, made: Items) -> Edited | None:
    """What a loop that copies a history does to its turns, and will do otherwise on the next."""
    if edit := positional_edit(m, made):
        return edit
    turns = [turn for item in flattened(made.items) for turn in map(m.view, leaves(item))]
    contents = [
        m.view(turn.entries["content"])
        for turn in turns
        if isinstance(turn, Fields) and "content" in turn.entries
    ]
    was_cut = any(_CUT in wording(m, turn) for turn in history.items)
    if history.source.traits.position and not is_rare(m) and not was_cut:
        for content in contents:
            if _CUT in wording(m, content) or string(content):
                return Edited(Edit.REWRITTEN, getattr(content, "used", None) or content.place)
    stored = {unknown.place for unknown in unknowns_in(m, history.items)}
    for hole in (hole for text in contents if isinstance(text, Text) for hole in holes(text)):
        fresh = hole.value.cause in GENERATED and hole.value.lifetime is Lifetime.CALL
        if fresh and hole.value.place not in stored:
            return Edited(Edit.REWRITTEN, hole.place)
    return None


def is_rare(m: Machine) -> bool:
    """Whether this only happens after an error, or once a history has passed some size."""
    return _is_occasional(m) or bool(bounds_in_force(m))


def is_edited(value: Value) -> bool:
    return isinstance(value, Unknown) and is_history(value) and value.traits.edited is not None


def note_pruning(m: Machine, function: Function, given: Iterable[Value]) -> None:
    """Notes the edit, if a function that keeps only the latest few is given a history."""
    if not function.pruning_test or is_rare(m):
        return
    for unknown in filter(is_history, unknowns_in(m, given)):
        if test := function.pruning_test:
            edit = Edited(Edit.REWRITTEN, NodePlace(function.module.source, test))
            m.recorder.edits.setdefault(unknown.traits.thread, edit)
