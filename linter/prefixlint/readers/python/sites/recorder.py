"""Collects what one evaluation shows of requests."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.request import Api, Piled, Route
from prefixlint.model.source import Place
from prefixlint.model.values import (
    GENERATED,
    Choice,
    Condition,
    Edited,
    Fields,
    Items,
    Run,
    Text,
    Value,
    field,
)
from prefixlint.providers.markers import MARKER_KEYS
from prefixlint.providers.vendors import PLAIN_API
from prefixlint.readers.python.code.likeness import Likeness
from prefixlint.readers.python.code.senders import Role
from prefixlint.readers.python.code.signs import LONG_TEXT, SOME_TEXT
from prefixlint.readers.python.evaluation import entries, following, loops
from prefixlint.readers.python.evaluation.decisions import Assumption
from prefixlint.readers.python.evaluation.merging import leaves
from prefixlint.readers.python.evaluation.objects import (
    EXIT,
    GOING,
    RESULT,
    Call,
    Closure,
    Frame,
    Instance,
)
from prefixlint.readers.python.evaluation.state import PathRaisesError
from prefixlint.readers.python.frameworks.sdks import request_fields
from prefixlint.readers.python.library.texts import Dumped
from prefixlint.readers.python.sites import messages, windows
from prefixlint.readers.python.sites.capture import Capture, Moment, Stage
from prefixlint.readers.python.sites.contents import Contents
from prefixlint.readers.python.sites.freezing import freeze
from prefixlint.readers.python.sites.material import SYSTEM_NAME, has_system_message, template_role

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

Checkpoint = tuple[int, int, int]


class MarkingLoop(NamedTuple):
    """A loop over all the turns of a history, or over all the tool calls of one."""

    assumptions: int  # How many were made ahead of it.
    place: Place
    over_calls: bool


class Recorder:
    def __init__(self, m: Machine) -> None:
        self._m = m
        self.captures: list[Capture] = []
        self.sends = 0
        self.edits: dict[str | None, Edited] = {}  # Changes in place to a history, by its thread.
        self.closing_edits: set[Place] = set()  # Made in a loop, after its round has sent.
        self.stored_windows: list[windows.StoredWindow] = []
        self.markers: set[Place] = set()
        self.unfollowed: set[Value] = set()  # Containers that may have changed out of sight.
        self.measured: set[int] = set()  # The keys of unknowns in a text whose length is tested.
        self.bare_threads: set[str | None] = set()  # Histories that begin with no system message.
        self.marking_loop: MarkingLoop | None = None
        self.on_every_turn: list[Piled] = []  # Markers that such a loop makes.
        self.left_behind: list[Value] = []  # What outlives the call, as it is at the end.
        self.marked_payload: Run | None = None  # What such a loop ran over, if a body's turns.
        self.piped: set[Place] = set()  # Literals that another program is given.
        self.stored_turns: list[Value] = []
        self.passed_on: set[tuple[str, Role]] = set()  # The entry's inputs that senders are given.
        self.state_read: set[str] = set()  # Those that are objects, or the receiver's attributes.
        self.distances: list[int] = []  # Those of the senders that it calls.
        self.asked: set[str] = set()  # The inputs of calls out of sight that seem to send.
        self._histories: list[Callable[[], Value]] = []
        self._later: list[tuple[Frame, Callable[[], object]]] = []

    @property
    def shows_a_call(self) -> bool:
        return any(capture.stage is Stage.CALL for capture in self.captures)

    def saw_edit(self, edit: Edited) -> None:
        around = set(self._m.loops)
        made = (each.moment for each in self.captures if each.stage is not Stage.TEMPLATE)
        if around and (in_loop := [each for each in made if not around.isdisjoint(each.loops)]):
            cutting = windows.cutting(self._m)
            if any(cutting.goes_with(each.assumptions) for each in in_loop):
                self.closing_edits.add(edit.place)

    def is_receiver(self, value: Value | None) -> bool:
        """Whether it is the entry's own `self`."""
        stack = self._m.stack
        return (
            isinstance(value, Instance)
            and bool(stack)
            and (stack[0].variables.get("self") is value.whole)
        )

    def saw_attribute(self, instance: Instance, name: str) -> None:
        if self.is_receiver(instance):
            self.state_read.add(f"self.{name}")
        elif instance.origin:
            self.state_read |= instance.origin.inputs

    def checkpoint(self) -> Checkpoint:
        return len(self.captures), self.sends, len(self._later)

    def rewind(self, checkpoint: Checkpoint) -> None:
        captures, self.sends, later = checkpoint
        del self.captures[captures:], self._later[later:]

    def moment(self) -> Moment:
        m = self._m
        stack = tuple(frame.called_at for frame in m.stack[1:] if frame.called_at)
        imported_until = min([m.imported_until, *m.loops[:1]])
        began = tuple(m.loops)
        return Moment(
            list(m.assumptions), stack, began, imported_until, m.handling_error, m.scope.name
        )

    def capture(
        self,
        stage: Stage,
        api: Api | None,
        body: Fields,
        place: Place,
        route: Route | None = Route.VENDOR,
        whole: bool = True,
        marked_by: str = "",
        managed: bool = False,
    ) -> None:
        if self._m.frame.recording:
            containers: set[Value] = set()
            frozen = freeze(self._m, request_fields(self._m, body, api), containers)
            assert isinstance(frozen, Fields)
            frozen = api.canonical(frozen) if api else frozen
            self.captures.append(
                Capture(
                    stage,
                    api,
                    frozen,
                    place,
                    self.moment(),
                    route,
                    whole,
                    containers,
                    marked_by,
                    managed,
                )
            )
            self.sends += stage is Stage.CALL

    def saw_text(self, value: Value, name: str) -> bool:
        """Notes a filled template, in case it is never seen to be sent."""
        if not self._m.frame.recording or not isinstance(value, (Text, Choice)):
            return False
        if isinstance(value, Text) and _is_one_piece(value):
            return False
        if isinstance(value, Dumped) or not any(isinstance(leaf, Text) for leaf in leaves(value)):
            return False
        role = template_role(contents := Contents(value), name)
        if not role and self._m.frame.is_module and SYSTEM_NAME.search(name):
            self.asked.update(tag for each in contents.unknowns for tag in each.inputs)
        if role:
            body = messages.body_of([messages.message(role, value, value.place)], value.place)
            self.capture(Stage.TEMPLATE, PLAIN_API, body, value.place, whole=False)
            if self._m.frame.is_module and not self._m.iterating:
                self.captures[-1].moment.imported_until = self._m.mark().epoch
        return role is not None

    def saw_turns(self, turns: Value, listed: bool = True) -> None:
        """Text that is given a system role counts as sent. A short notice may go anywhere."""
        m = self._m
        if m.frame.recording and has_system_message(m, turns):
            contents = Contents(freeze(m, turns))
            unordered = any(each.traits.unordered for each in contents.unknowns)
            timed = listed and any(each.cause in GENERATED for each in contents.unknowns)
            if unordered or timed or (contents.unknowns and contents.characters >= LONG_TEXT):
                body = messages.body_with(turns)
                self.capture(Stage.MESSAGES, PLAIN_API, body, turns.place, whole=False)

    def saw_mapping(self, made: Fields) -> Fields:
        keys = made.keys
        loop = self.marking_loop
        for key in filter(keys.__contains__, MARKER_KEYS):
            if loop and (marker := made.get(key)) and self._marks_all(loop, marker, keys[key]):
                self.on_every_turn.append(Piled(keys[key], *loop[1:]))
        self.markers.update(keys[key] for key in MARKER_KEYS if key in keys)
        shaped = "model" in keys and ("messages" in keys or "input" in keys)
        if shaped and self._m.frame.recording and made in self._m.born:
            moment = self.moment()
            self.on_leaving(lambda: self._capture_body(made, moment))
        return made

    def _marks_all(self, loop: MarkingLoop, marker: Value, key: Place) -> bool:
        tests = self._m.assumptions[loop.assumptions :]
        if loop.over_calls:  # A flag of the turn holds for each of its calls.
            return not tests and all(map(_is_a_flag, Contents(marker).conditions))
        # One that is copied from the turn is only on those that had it.
        is_certain = all(field(self._m.view(leaf), "type") for leaf in leaves(marker))
        return is_certain and key not in self.markers and all(map(_holds_for_many_turns, tests))

    def _capture_body(self, body: Fields, moment: Moment) -> None:
        contents = self._m.view(body)
        assert isinstance(contents, Fields)
        if messages.is_request_body(self._m, contents):
            self.capture(Stage.BODY, None, contents, body.place, route=None, whole=False)
            self.captures[-1].moment = moment

    def handed(self, call: Call, foreign: bool) -> bool:
        """Looks at what is given to a call that is not seen to send it. Says if it may send it."""
        if not self._m.frame.recording:
            return False
        sends = messages.capture_arguments(self._m, call, foreign)
        named = [*((call.name, arg) for arg in call.args), *call.keywords.entries.items()]
        sends = any([sends, *(self.saw_text(value, name) for name, value in named)])
        self.sends += sends and foreign
        return sends

    def given_to_program(self, call: Call) -> None:
        """Text for a command is no request. An agent that is run so lays out its own."""
        given = Contents(freeze(self._m, Items(tuple(call.values), call.place)))
        self.piped.update(each.place for each in given.literals if len(each.text) >= SOME_TEXT)

    def escaped(self, call: Call) -> None:
        if not call.wants_result:
            self.unfollowed.update(
                self._m.identity(value)
                for value in call.values
                if isinstance(value, Items | Fields)
            )

    def lose(self, container: Value) -> None:
        self.unfollowed.add(self._m.identity(container))

    def watch(self, history: Callable[[], Value]) -> None:
        """Something that outlives the call. What it holds at the end, later requests repeat."""
        self._histories.append(history)

    def stored(self, value: Value) -> None:
        self.stored_turns.append(freeze(self._m, value))

    def finish(self) -> None:
        self.left_behind = [freeze(self._m, history()) for history in list(self._histories)]
        self.stored_turns += self.left_behind

    def on_leaving(self, action: Callable[[], object]) -> None:
        frame = next((each for each in reversed(self._m.stack) if each.called_at), None)
        if frame and frame.recording:
            self._later.append((frame, action))

    def defined(self, closure: Closure) -> None:
        if self._m.frame.recording and following.may_send(self._m, closure):
            self.on_leaving(lambda: self._call_repeatedly(closure))

    def _call_repeatedly(self, closure: Closure) -> None:
        """An inner function that is handed out is called any number of times, from out of sight."""
        m = self._m
        if closure.function in m.entered:
            return
        goal = following.goal_of_entry(m, closure.function)
        if len(m.stack) > 1:  # A caller sees only the send that it makes itself, and only once.
            m.summarised.add(closure.function)
            if any(step.likeness is Likeness.SEND for step in closure.function.steps):
                m.write(m.frame.variables, EXIT, GOING)
                entries.enter(m, closure.function, goal, outer=closure.outer)
            return
        m.write(m.frame.variables, EXIT, GOING)
        loops.keep_repeating(
            m, closure.place, lambda: entries.enter(m, closure.function, goal, outer=closure.outer)
        )

    def leaving(self, frame: Frame) -> None:
        m = self._m
        result = frame.variables.get(RESULT)
        if result and has_system_message(m, result):
            body = messages.body_with(result)
            self.capture(Stage.MESSAGES, PLAIN_API, body, result.place, whole=False)
        if self.on_every_turn and self.marked_payload and not self.captures:  # A library's hook.
            turns = Items((self.marked_payload,), self.marked_payload.place)
            self.capture(Stage.BODY, PLAIN_API, messages.body_with(turns), turns.place, None, False)
        due = [action for owner, action in self._later if owner is frame]
        self._later = [later for later in self._later if later[0] is not frame]
        for action in due:
            with suppress(PathRaisesError):
                action()


def _is_a_flag(condition: Condition) -> bool:
    """Read off the turn, with no test of an index in it."""
    if condition.definition:
        return all(map(_is_a_flag, Contents(condition.definition).conditions))
    return bool(condition.subject.last_name)


def _is_one_piece(text: Text) -> bool:
    return len(text.parts) < 2 and Choice not in map(type, text.parts)


def _holds_for_many_turns(assumption: Assumption) -> bool:
    """A test of a turn's role or type, unless it picks the system message."""
    condition, holds = assumption
    if condition.equals is None:
        return condition.subject.name == "isinstance"
    is_system = condition.equals.strip("'") in SYSTEM_ROLES
    return condition.subject.last_name in ("role", "type") and not (holds and is_system)
