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
    Pace,
    Part,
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
        self._is_linked = capture.stage.site is not Site.TEMPLATE  # Its roles are no guess.
        self._questions = self._parameters_asked() if self._is_linked else set()
        self._asked = self._whole_questions() if self._is_linked else set()
        self._steady_until = self._start_of_repetition()

    def _parameters_asked(self) -> set[str]:
        """The entry's parameters that fill user content as they are."""
        asked = (
            hole.value
            for turn in self._turns
            if string(field(turn, "role")) == "user" or not isinstance(turn, Fields | Run)
            for hole in holes(turn)
        )
        return {
            value.name
            for value in asked
            if value.cause is Cause.PARAMETER and value.parameters == {value.name}
        }

    def _whole_questions(self) -> set[int]:
        """The keys of what the newest turns consist of, wherever that comes from."""
        turns = self._turns
        start = next((i for i, turn in enumerate(turns) if histories.is_history(turn)), -1)
        newest = (*turns[start:], *self._stored.turns)
        said = (field(each, "content") for each in newest if string(field(each, "role")) == "user")
        return {
            each.key
            for each in said
            if isinstance(each, Unknown) and each.lifetime is Lifetime.UNKNOWN
            if each.cause in (Cause.OPAQUE, Cause.PARAMETER) and not each.traits.declared
        }

    def _start_of_repetition(self) -> int:
        """What was made before a conversation or a loop began is the same on each of its calls."""
        if self._runs:
            source = self._runs[0].source
            return source.epoch if source.traits.thread else 0
        newest = max(
            (
                hole.value.epoch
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
        if self._key == "input" and isinstance(given, Unknown) and not _is_list(given):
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
        if self._past_history and isinstance(settled, Fields) and self._is_dropped(turn):
            return _with_throwaway(settled)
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
                return Text(tuple(self._part(part, role) for part in value.parts), value.place)
            case Run():
                items = value.items
                if role or not histories.is_history(value):
                    items = tuple(self._settle(item, role) for item in items)
                source = self._unknown(value.source, value.source.name, role)
                return Run(source, items, value.place, value.exact)
            case Items():
                return Items(tuple(self._settle(item, role) for item in value.items), value.place)
            case Fields():
                role = string(value.get("role")) or role
                entries = {key: self._settle(entry, role) for key, entry in value.entries.items()}
                return replace(value, entries=entries)
        return value

    def _part(self, part: Part, role: str) -> Part:
        if not isinstance(part, Hole):
            return part
        return replace(part, value=self._unknown(part.value, part.name, role))

    def _unknown(self, value: Unknown, name: str, role: str) -> Unknown:
        if value.cause is Cause.HISTORY:
            is_lifted = value.traits.filtered or (value.traits.partial and not value.traits.thread)
            if role == "system" and is_lifted:  # Out of a list of turns, where it was system text.
                return altered(value, lifetime=Lifetime.UNKNOWN, cause=Cause.OPAQUE)
            if value.traits.partial and self._past_history:  # The newest turn, with a marker.
                return with_traits(value, kept=True)
            is_older = role == "system" and value.traits.thread and value.epoch < self._steady_until
            return altered(value, lifetime=Lifetime.SESSION) if is_older else value
        if value.traits.length and value.key in self._m.recorder.measured:
            value = with_traits(value, length=0)
        is_content = role == "user" and self._fills_user_content(value, name)
        if is_content or self.follows_question(value) or value.key in self._asked:
            value = altered(value, lifetime=Lifetime.CALL, cause=Cause.PARAMETER)
        elif role == "system" and _is_the_job(value):
            value = altered(value, lifetime=Lifetime.SESSION)
        if self._is_fixed_by_import(value):
            return altered(value, lifetime=Lifetime.PROCESS)
        if value.lifetime is Lifetime.CALL and value.epoch < self._steady_until:
            return altered(value, lifetime=Lifetime.SESSION)
        if self._outlasts_tool_loop(value):
            value = with_traits(value, pace=value.traits.pace or Pace.USER_TURN)
        return with_traits(value, kept=True) if self._is_kept(value) else value

    def _outlasts_tool_loop(self, value: Unknown) -> bool:
        loops = self._capture.moment.loops
        is_older = bool(loops) and value.lifetime is Lifetime.CALL and value.epoch < loops[-1]
        return is_older and bool(self._runs and self._body.get("tools"))

    def _is_fixed_by_import(self, value: Unknown) -> bool:
        if (
            value.lifetime < Lifetime.DAY
            or value.traits.declared
            or value.traits.settled
            or "self" in value.inputs
            or value.parameters
        ):
            return False
        return max(value.epoch, 0) < self._capture.moment.imported_until

    def _is_kept(self, value: Unknown) -> bool:
        """Whether it is seen to be stored in the history, or can be presumed to be."""
        if value.key in self._stored.keys:
            return True
        if not self._past_history:
            return False
        stores_in_sight = self._stored.turns or self._runs[0].items
        return value.cause in _FROM_THE_USER or not stores_in_sight

    def is_steady(self, value: Unknown) -> bool:
        """Whether it was settled before the conversation began."""
        return value.cause is not Cause.SETTING and value.epoch < self._steady_until

    def follows_question(self, value: Unknown) -> bool:
        """Whether it is computed from a parameter that fills user content."""
        return value.cause is Cause.PARAMETER and not self._questions.isdisjoint(value.inputs)

    def _fills_user_content(self, value: Unknown, name: str) -> bool:
        if value.traits.declared or value.traits.settled:
            return False
        if value.cause is Cause.IDENTITY:
            return value.name == "user"  # As in `ask(system, user)`.
        if value.lifetime is not Lifetime.UNKNOWN or "self" in value.inputs or not value.parameters:
            return False
        meanings = {meaning_of(name.rpartition(".")[2]), meaning_of(value.last_name)}
        if Meaning.SETTING in meanings or value.cause is Cause.SETTING:
            return False
        return Meaning.PAYLOAD in meanings or (value.cause is Cause.PARAMETER and self._is_linked)


def _is_list(value: Unknown) -> bool:
    return histories.is_history(value) or value.last_name in _LIST_NAMES


def _is_the_job(value: Unknown) -> bool:
    """An argument that holds the task or the document is new at least for each conversation."""
    undecided = value.cause is Cause.PARAMETER and value.lifetime is Lifetime.UNKNOWN
    return undecided and names_a_job(value.last_name)


def _with_throwaway(turn: Fields) -> Fields:
    """Its words are fixed, but its position moves with the history, so no request repeats it."""
    content = turn.get("content")
    if not isinstance(content, Items) or not content.items:
        return turn
    block, *others = content.items
    if not isinstance(block, Fields) or not isinstance(text := block.get("text"), Text):
        return turn
    moved = Hole(Unknown(turn.place, Lifetime.CALL, Cause.UNSTORED), turn.place)
    first = _with_entry(block, "text", Text((*text.parts, moved), text.place))
    return _with_entry(turn, "content", Items((first, *others), content.place))


def _with_entry(fields: Fields, key: str, value: Value) -> Fields:
    return replace(fields, entries={**fields.entries, key: value})
