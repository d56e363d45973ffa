"""Sums up where a function's inputs stand in its requests, and uses that sum for a caller."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.request import Request, Site
from prefixlint.model.source import Place
from prefixlint.model.values import Fields, Items, Run, Text, Unknown, Value, field, string
from prefixlint.providers.parameters import KEY, OPTIONS, RETENTION
from prefixlint.providers.vendors import PLAIN_API
from prefixlint.readers.python.code.definitions import CONSTRUCTORS, MODULE_BODY, Function
from prefixlint.readers.python.code.senders import Role, Sender
from prefixlint.readers.python.evaluation import entries, histories
from prefixlint.readers.python.evaluation.budget import HEAVY_STEPS, MAX_DISTANCE
from prefixlint.readers.python.evaluation.demand import GIVEN, is_tag
from prefixlint.readers.python.evaluation.merging import leaves
from prefixlint.readers.python.evaluation.objects import NONE, Closure, SetItems
from prefixlint.readers.python.library import lists
from prefixlint.readers.python.sites import messages
from prefixlint.readers.python.sites.capture import Stage
from prefixlint.readers.python.sites.contents import Contents
from prefixlint.readers.python.sites.edits import turns_in
from prefixlint.readers.python.sites.material import carries_prompt, is_message_list

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_FIELD_ROLES = {"system": Role.SYSTEM, "instructions": Role.SYSTEM, "tools": Role.TOOLS}
_TRACED = (*_FIELD_ROLES, KEY, OPTIONS, RETENTION)
_SHORT_TURN = 800  # Characters. A value ahead of no more than this gets no finding.


def sender_of(m: Machine, function: Function, requests: Sequence[Request]) -> Sender:
    if function.name in (MODULE_BODY, *CONSTRUCTORS):  # An object's arguments are traced to it.
        return Sender()
    placed = set(m.recorder.passed_on)
    # What a user says may bear on the system text, and is still not that text.
    turns = (turn for request in requests for turn in turns_in(request.body))
    spoken = (turn for turn in turns if string(field(turn, "role")) == "user")
    said = {name for turn in spoken for each in Contents(turn).unknowns for name in each.parameters}
    for request in requests:
        found = list(_placed_in(request))
        if request.site is Site.TEMPLATE and all(role is Role.QUESTION for _, role in found):
            continue
        placed.update(
            (
                name,
                Role.OTHER if role is Role.SYSTEM and name in said and each.name != name else role,
            )
            for each, role in found
            for name in each.inputs
        )
    if placed or requests:
        placed.update((name, Role.OTHER) for name in m.recorder.state_read)
    sends = m.recorder.sends > 0 or any(request.site is Site.CALL for request in requests)
    roles = (each for each in placed if each[0] != "self" and not is_tag(each[0]))
    builds = any(function.holds(request.place) for request in requests)
    distance = 0 if builds else 1 + min(m.recorder.distances, default=0)
    near = (each for each in roles if distance < MAX_DISTANCE * (1 + (each[1] > Role.OTHER)))
    if distance >= 2 * MAX_DISTANCE and any(role > Role.OTHER for _, role in placed):
        m.cut(
            entries.place_of(function),
            f"the callers of `{function.name}` are too far from a request",
        )
    heavy = m.steps + m.wanted_steps // 2 > HEAVY_STEPS
    sender = Sender(tuple(near), sends, heavy, distance, tuple(m.wanted))
    return sender.including(sender)


def inputs_of(m: Machine) -> set[str]:
    """Those that a finding could come from. What joins a history at its end is none of them."""
    found = m.recorder.asked | {name for name, role in m.recorder.passed_on if role > Role.OTHER}
    for capture in m.recorder.captures:
        body, turns = capture.body, turns_in(capture.body)
        end = next((i for i, turn in enumerate(turns) if histories.is_history(turn)), len(turns))
        others = (value for key, value in body.entries.items() if key in _TRACED)
        later = (each.source if isinstance(each, Run) else each for each in turns[end:])
        shown = (*others, *turns[:end], *(each for each in later if isinstance(each, Unknown)))
        unknowns = Contents(Items((*shown, body.rest or NONE), body.place)).unknowns
        found.update(name for each in unknowns for name in each.inputs)
        # Finding a model takes the whole configuration. That pays where options depend on it.
        has_options = any(map(body.get, (OPTIONS, RETENTION)))
        tags = (tag for each in Contents(body.get("model") or NONE).unknowns for tag in each.inputs)
        found.update(tag for tag in tags if has_options or tag.startswith(GIVEN) or "=" in tag)
    return found


def _placed_in(request: Request) -> Iterator[tuple[Unknown, Role]]:
    body = request.body
    for key, value in body.entries.items():
        if key not in ("messages", "input"):
            role = _FIELD_ROLES.get(key, Role.OTHER)
            yield from ((unknown, role) for unknown in Contents(value).unknowns)
    yield from ((switch.subject, Role.OTHER) for switch in request.switches.values())
    if body.rest:
        yield body.rest.source, Role.OTHER
    turns = turns_in(body)
    for turn in turns:
        contents = Contents(turn)
        if isinstance(turn, Run | Unknown):
            yield contents.unknowns[0], Role.TURNS
        role = Role.SYSTEM if string(field(turn, "role")) in SYSTEM_ROLES else Role.OTHER
        if role is Role.OTHER and turn is turns[-1] and contents.characters < _SHORT_TURN:
            role = Role.OTHER if contents.markers else Role.QUESTION
        yield from ((unknown, role) for unknown in contents.unknowns)


def hand_over(
    m: Machine, sender: Sender, closure: Closure, given: Mapping[str, list[Value]], place: Place
) -> None:
    """Takes a call for the request that its summary says it makes.

    That request gives way to the one that following the call shows, unless that one shows less.
    """
    parts: dict[Role, Value] = {}
    m.recorder.distances.append(sender.distance)
    for name, role in sender.roles:
        if name.startswith("self.") and m.recorder.is_receiver(closure.receiver):
            m.recorder.passed_on.add((name, role))
        for value in given.get(name, ()):
            for leaf in map(m.view, leaves(value)):
                source = leaf.rest.source if isinstance(leaf, Fields) and leaf.rest else leaf
                if isinstance(source, Unknown):
                    m.recorder.passed_on.update(_inputs_in(source, role))
            if sender.sends and _fits(m, value, role):
                parts.setdefault(role, value)
    system, turns, tools = (parts.get(role) for role in (Role.SYSTEM, Role.TURNS, Role.TOOLS))
    listed: list[Value] = [messages.message("system", system, place)] if system else []
    listed += lists.members(m, turns, place) if turns else ()
    if listed or tools:
        body = messages.body_of(listed, place)
        body.entries.update({"tools": tools} if tools else {})
        m.recorder.capture(Stage.MESSAGES, PLAIN_API, body, place, whole=False)


def _inputs_in(given: Unknown, role: Role) -> Iterator[tuple[str, Role]]:
    """A parameter is a list of turns only if it is handed on as it is, or as a history."""
    for name in given.inputs:
        is_itself = is_tag(name) or given.name.partition(".")[0] == name
        keeps = role is not Role.TURNS or is_itself or histories.is_history(given)
        yield name, role if keeps else Role.OTHER


def _fits(m: Machine, value: Value, role: Role) -> bool:
    options = [m.view(leaf) for leaf in leaves(value)]
    if role is Role.TURNS:
        return is_message_list(m, value) or any(map(histories.is_history, options))
    if role is Role.SYSTEM:
        return any(isinstance(each, Text) for each in options) and carries_prompt(m, value)
    listed = (each for each in options if type(each) is not SetItems)  # A set only has their names.
    return any(isinstance(each, Items) and each.items for each in listed)
