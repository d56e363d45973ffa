"""What an evaluation does to the history that a request sends."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.request import Piled
from prefixlint.model.values import (
    GENERATED,
    Cause,
    Choice,
    Edit,
    Edited,
    Fields,
    Items,
    Lifetime,
    Run,
    Unknown,
    Value,
    field,
    holes,
    string,
)
from prefixlint.providers.markers import KINDS, MARKER_KEYS
from prefixlint.readers.python.code.summaries import Summaries
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.merging import flattened, leaves
from prefixlint.readers.python.sites.capture import Capture
from prefixlint.readers.python.sites.contents import Contents
from prefixlint.readers.python.sites.windows import identity_of

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


_SHORT_WINDOW = 5  # So few turns may only be the context of a side question.
_MARKER = f"(?:{'|'.join(MARKER_KEYS)})"
_ALONE = f"(?:{'|'.join(key for key, kind in KINDS.items() if kind.standalone)})"
_REMOVAL = (
    rf"""(?:pop\(|del .*\[|!= |not in .*)["']{_MARKER}|{_MARKER}\W+= None"""
    rf"""|{_ALONE}["'] (?:not )?in |get\(["']{_ALONE}"""  # Such blocks are filtered out.
)


class Stored:
    """The turns that an evaluation adds to a history, which later requests repeat."""

    def __init__(self, values: Sequence[Value], requests: Sequence[Fields]) -> None:
        self.turns = [turn for value in values for turn in _after_history(value)]
        self.keys = {unknown.key for turn in self.turns for unknown in Contents(turn).unknowns}
        for turns in map(turns_in, requests):  # A request with a reply in it goes on from another.
            unknowns = [
                each for turn in turns if type(turn) is Fields for each in Contents(turn).unknowns
            ]
            answered = any(_role(turn) == "assistant" for turn in turns)
            if answered and any(each.cause is Cause.REPLY for each in unknowns):
                self.keys.update(each.key for each in unknowns if each.cause not in GENERATED)


def _after_history(value: Value) -> Iterator[Value]:
    for leaf in leaves(value):
        if isinstance(leaf, Fields):
            for entry in (*leaf.entries.values(), *(leaf.rest.items if leaf.rest else ())):
                yield from _after_history(entry)
        elif isinstance(leaf, Items):
            is_past = False
            for item in flattened(leaf.items):
                if histories.is_history(item):
                    is_past = True
                elif is_past:
                    yield item


def turns_in(body: Fields) -> list[Value]:
    """The messages of a request, on any path."""
    given = body.get("input") or body.get("messages")
    turns: list[Value] = []
    for leaf in leaves(given) if given else ():
        turns += flattened(leaf.items) if isinstance(leaf, Items) else [leaf]
    return turns


def histories_in(turns: Sequence[Value]) -> list[Run]:
    runs = (Run(turn, (), turn.place) if isinstance(turn, Unknown) else turn for turn in turns)
    return [run for run in runs if isinstance(run, Run) and histories.is_history(run)]


def history_edits(m: Machine, capture: Capture) -> list[Edited]:
    sources = [run.source for run in histories_in(turns_in(capture.body))]
    # A history that is sent as its older part and then its end is not trimmed at all.
    rejoined = any(source.traits.position for source in sources) and len(sources) > 1
    edits = [m.recorder.edits.get(source.traits.thread) for source in sources]
    edits += [source.traits.edited for source in sources if _costs_reuse(source, rejoined)]
    if not any(edit and edit.kind is Edit.SLIDES for edit in edits):
        sent = {identity_of(source) for source in sources if not source.traits.edited}
        stored = (each for each in m.recorder.stored_windows if each.history in sent)
        edits += (
            each.edit for each in stored if each.cutting.goes_with(capture.moment.assumptions)
        )
    return list({edit.place.span(): edit for edit in edits if edit}.values())


def _costs_reuse(history: Unknown, rejoined: bool) -> bool:
    traits = history.traits
    if traits.edited is None or traits.edited.kind is not Edit.SLIDES:
        return rejoined or not traits.position  # The older part alone is sent to be summarised.
    side_question = 0 < traits.edited.size <= _SHORT_WINDOW and not traits.thread
    return not rejoined and not side_question and not traits.cut


def piled_marker(m: Machine, body: Fields) -> Piled | None:
    """A marker that the newest turn takes into the history, where nothing ever removes one."""
    turns = turns_in(body)
    if m.recorder.on_every_turn and histories_in(turns):
        return m.recorder.on_every_turn[0]
    whole = [run for run in histories_in(turns) if run.source.traits.thread]
    earlier = {place.span() for run in whole for place in Contents(run).markers}
    newest = Contents(turns[-1]).markers if earlier and isinstance(turns[-1], Fields) else set()
    if not newest:
        return None
    kept = {place.span() for each in m.recorder.stored_turns for place in Contents(each).markers}
    repeated = (earlier & kept).intersection(place.span() for place in newest)
    piled = min(repeated, key=lambda span: span.start, default=None)
    return None if not piled or m.world.ask(Summaries.mentions, _REMOVAL) else Piled(piled)


def piled_system_message(m: Machine, body: Fields) -> list[Edited]:
    """One that is put ahead of a history and then stored with it, whatever that holds."""
    sent = {run.source.traits.thread for run in histories_in(turns_in(body))}
    for value in m.recorder.left_behind:
        for leaf in (leaf for leaf in leaves(value) if isinstance(leaf, Items)):
            items = list(flattened(leaf.items))
            run = next(iter(histories_in(items[1:2])), None)
            traits = run.source.traits if run else None
            if not traits or traits.partial or traits.filtered or traits.edited:
                continue
            first = [leaf.items[0].condition] if isinstance(leaf.items[0], Choice) else []
            tests = (each.subject for each in first)
            always = all(t.lifetime <= Lifetime.UNKNOWN and not t.traits.set_once for t in tests)
            is_new = (
                traits.thread in sent & m.recorder.bare_threads and _role(items[0]) in SYSTEM_ROLES
            )
            if always and is_new:
                return [Edited(Edit.PILES_UP, items[0].place)]
    return []


def restatement(m: Machine, body: Fields, stored: Stored) -> list[Edited]:
    """The newest turn, if it is stored in another form than the one that is sent."""
    turns = turns_in(body)
    past = max(
        (index for index, turn in enumerate(turns) if histories.is_history(turn)),
        default=len(turns),
    )
    newest = next((turn for turn in reversed(turns[past:]) if _role(turn) == "user"), None)
    if newest is None:
        return []
    asked = {hole.value.key for hole in holes(newest) if "self" not in hole.value.inputs}
    twins = [
        turn
        for turn in stored.turns
        if _role(turn) == "user"
        and any(unknown.key in asked for unknown in Contents(turn).unknowns)
    ]
    if not twins or any(Contents(turn).conditions for turn in twins):
        return []
    earlier = [
        sample
        for run in histories_in(turns)
        for sample in run.items
        if _role(sample) in ("user", None)
    ]
    forms = [list(histories.wording(m, turn)) for turn in (*earlier, *twins)]
    if list(histories.wording(m, newest)) in forms:
        return []
    return [Edited(Edit.RESTATED, (field(newest, "content") or newest).place)]


def _role(turn: Value) -> str | None:
    return string(field(turn, "role"))
