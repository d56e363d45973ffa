"""Settles each value's lifetime, now that its place in the request and the whole run are known."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from prefixlint.model.request import Site
from prefixlint.model.values import (
    Cause,
    Fields,
    Hole,
    Items,
    Lifetime,
    Literal,
    Run,
    Text,
    Unknown,
    Value,
    field,
    holes,
    string,
)
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.names import Meaning, meaning_of, names_a_job
from prefixlint.readers.python.evaluation.unknowns import altered, with_traits
from prefixlint.readers.python.sites.capture import Capture
from prefixlint.readers.python.sites.edits import Stored, histories_in, turns_in

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_FROM_THE_USER = (Cause.INPUT, Cause.PARAMETER, Cause.LOOP_ITEM)
_LIST_NAMES = ("items", "inputs", "input_items", "input_list")


class Settler:
    def __init__(self, m: Machine, capture: Capture, body: Fields, stored: Stored) -> None:
        self._m = m
        self._capture = capture
        self._body = body
        self._stored = stored
        self._key = "input" if "input" in body.entries else "messages"
        self._turns = turns_in(body)
        self._runs = histories_in(self._turns)
        self._past_history = False
        asked = (
            hole.value
            for turn in self._turns
            if string(field(turn, "role")) == "user" or not isinstance(turn, Fields | Run)
            for hole in holes(turn)
        )
        bare = (
            value
            for value in asked
            if value.cause is Cause.PARAMETER and value.inputs == {value.name}
        )
        self.questions = frozenset(
            value.name for value in bare if capture.sighting.site is not Site.TEMPLATE
        )
        self._steady_until = self._start_of_repetition()

    def _start_of_repetition(self) -> int:
        """What was made before a conversation or a loop began is the same on each of its calls."""
        if self._runs:
            source = self._runs[0].source
            return source.tick if source.traits.thread else 0
        newest = max(
            (
                hole.value.tick
                for hole in holes(self._body)
                if hole.value.lifetime is Lifetime.CALL and hole.value.cause is not Cause.COUNTER
            ),
            default=0,
        )
        return max((began for began in self._capture.moment.loops if began <= newest), default=0)

    def body(self) -> Fields:
        entries = {
            key: self._settle(entry, "system" if key in ("system", "instructions") else "")
            for key, entry in self._body.entries.items()
            if key != self._key
        }
        if isinstance(instructions := entries.get("instructions"), Unknown):
            entries["instructions"] = Text((instructions.as_hole(),), instructions.place)
        if given := self._body.get(self._key):
            entries[self._key] = self._messages(given)
        return replace(self._body, entries=entries)

    def _messages(self, given: Value) -> Value:
        if (
            isinstance(given, Unknown)
            and self._key == "input"
            and not histories.is_history(given)
            and given.name.rpartition(".")[2] not in _LIST_NAMES
        ):
            given = Text((given.as_hole(),), given.used or given.place)
        if not isinstance(given, Items):
            return self._settle(given, "user")
        settled = []
        for turn in given.items:
            settled.append(self._turn(turn))
            self._past_history |= histories.is_history(turn)
        return Items(tuple(settled), given.place)

    def _turn(self, turn: Value) -> Value:
        settled = self._settle(turn, "")
        content = field(settled, "content")
        if (
            self._past_history
            and self._is_dropped(turn)
            and isinstance(settled, Fields)
            and content
        ):
            return _with_throwaway(settled, content)
        return settled

    def _is_dropped(self, turn: Value) -> bool:
        """A fixed turn after a history whose stores are all in sight, and which is not one."""
        samples = [sample for run in self._runs for sample in run.items]
        if not samples or next(holes(turn), None) or string(field(turn, "role")) != "user":
            return False
        spelled = list(histories.wording(self._m, turn))
        return all(
            list(histories.wording(self._m, other)) != spelled
            for other in (*samples, *self._stored.turns)
        )

    def _settle(self, value: Value, role: str) -> Value:
        match value:
            case Unknown():
                return self._unknown(value, value.name, role)
            case Text() if not all(isinstance(part, Literal) for part in value.parts):
                parts = (
                    replace(part, value=self._unknown(part.value, part.name, role))
                    if isinstance(part, Hole)
                    else part
                    for part in value.parts
                )
                return Text(tuple(parts), value.place)
            case Run():
                items = (
                    value.items
                    if histories.is_history(value) and not role
                    else tuple(self._settle(item, role) for item in value.items)
                )
                return Run(
                    self._unknown(value.source, value.source.name, role),
                    items,
                    value.place,
                    value.exact,
                )
            case Items():
                return Items(tuple(self._settle(item, role) for item in value.items), value.place)
            case Fields():
                role = string(value.get("role")) or role
                return replace(
                    value,
                    entries={
                        key: self._settle(entry, role) for key, entry in value.entries.items()
                    },
                )
        return value

    def _unknown(self, value: Unknown, name: str, role: str) -> Unknown:
        if value.cause is Cause.HISTORY:
            return value
        if value.traits.length and value.key in self._m.recorder.measured:
            value = with_traits(value, length=0)
        if self.follows_question(value) or (
            role == "user" and not value.traits.declared and self._fills_user_content(value, name)
        ):
            value = altered(value, lifetime=Lifetime.CALL, cause=Cause.PARAMETER)
        elif role == "system" and _is_the_job(value):
            value = altered(value, lifetime=Lifetime.SESSION)
        if (
            value.lifetime >= Lifetime.DAY
            and max(value.tick, 0) < self._capture.moment.imported_until
            and not value.traits.declared
            and not value.inputs
        ):
            return altered(value, lifetime=Lifetime.PROCESS)
        if value.lifetime is Lifetime.CALL and value.tick < self._steady_until:
            return altered(value, lifetime=Lifetime.SESSION)
        presumed = self._past_history and (
            value.cause in _FROM_THE_USER or not (self._stored.turns or self._runs[0].items)
        )
        return (
            with_traits(value, kept=True) if presumed or value.key in self._stored.keys else value
        )

    def is_steady(self, value: Unknown) -> bool:
        """Whether it was settled before the conversation began."""
        return value.cause is not Cause.SETTING and value.tick < self._steady_until

    def follows_question(self, value: Unknown) -> bool:
        """Whether it is computed from a parameter that fills user content."""
        return value.cause is Cause.PARAMETER and not self.questions.isdisjoint(value.inputs)

    def _fills_user_content(self, value: Unknown, name: str) -> bool:
        meanings = {meaning_of(each.rpartition(".")[2]) for each in (name, value.name) if each}
        if value.cause is Cause.IDENTITY:
            return value.name == "user"  # As in `ask(system, user)`.
        if (
            value.lifetime is not Lifetime.UNKNOWN
            or Meaning.SETTING in meanings
            or "self" in value.inputs
        ):
            return False
        is_linked = self._capture.sighting.site is not Site.TEMPLATE
        return (Meaning.PAYLOAD in meanings and value.cause is not Cause.SETTING) or (
            value.cause is Cause.PARAMETER and is_linked
        )


def _is_the_job(value: Unknown) -> bool:
    """An argument that holds the task or the document is new at least for each conversation."""
    undecided = value.cause is Cause.PARAMETER and value.lifetime is Lifetime.UNKNOWN
    return undecided and names_a_job(value.name.rpartition(".")[2])


def _with_throwaway(turn: Fields, content: Value) -> Fields:
    """Its words are fixed, but its position moves with the history, so no request repeats it."""
    moved = Hole(Unknown(turn.place, Lifetime.CALL, Cause.UNSTORED), turn.place)
    block = content.items[0] if isinstance(content, Items) and content.items else None
    if (
        isinstance(content, Items)
        and isinstance(block, Fields)
        and isinstance(text := block.get("text"), Text)
    ):
        first = replace(
            block, entries={**block.entries, "text": Text((*text.parts, moved), text.place)}
        )
        return replace(
            turn,
            entries={**turn.entries, "content": Items((first, *content.items[1:]), content.place)},
        )
    return turn
