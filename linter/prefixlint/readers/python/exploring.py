"""Picks the entries: each function that shows a request, and the callers of those that send.

Callees come first, so that a caller can use what they have been shown to do with their inputs.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from prefixlint.readers.python.code.definitions import Symbol
from prefixlint.readers.python.code.senders import GLOBAL, Role, Sender
from prefixlint.readers.python.code.summaries import Summaries
from prefixlint.readers.python.evaluation.world import World
from prefixlint.readers.python.outcomes import Outcome, outcome_of

# For each entry, its outcome on each pass that gave another. The last is the one that counts.
Outcomes = dict[Symbol, list[Outcome]]
_MAX_PASSES = 8  # A further one is only needed where functions call each other.


def explore(world: World, earlier: Mapping[Symbol, Sequence[Outcome]]) -> Outcomes:
    """`earlier` only saves time: an outcome is used again if all that it read is unchanged."""
    index, found = world.index, Outcomes()
    for name in (*world.hints.wrapper_names, *sorted(index.send_aliases)):
        for caller, call in index.sites_named(name):
            index.onward[caller].add(call[0])
    seeds = {symbol for symbol, facts in index.functions() if facts.shows_request}
    order = _callees_first(index, sorted(seeds | index.onward.keys()))
    due = {*seeds, *index.onward}
    for _ in range(_MAX_PASSES):
        for entry in filter(due.__contains__, order):
            due.remove(entry)
            if entry in found and _is_spent(world, entry, found[entry][-1]):
                continue
            known = (each for each in earlier.get(entry, ()) if each.holds_in(world))
            outcome = next(known, None) or outcome_of(world, entry)
            found.setdefault(entry, []).append(outcome)
            due.update(_learn(world, entry, outcome.sender))
    return found


def _is_spent(world: World, entry: Symbol, last: Outcome) -> bool:
    """A long function is followed again only for a sender that it has not been seen to call."""
    return last.sender.heavy and len(world.index.sending_calls(entry)) == last.onward


def _learn(world: World, entry: Symbol, sender: Sender) -> Iterator[Symbol]:
    """Yields the callers that have something new to be followed for."""
    index = world.index
    known = index.senders.get(entry)
    grown = sender.including(known or sender)
    if not sender.roles or grown == known:
        return
    index.senders[entry] = grown
    world.ask_again(Summaries.sender, entry)
    gained = set(grown.roles).difference(known.roles if known else ())
    for caller, call in index.sites_of(entry):
        names = {call[0], *(name for name, _ in grown.roles if name.startswith(GLOBAL))}
        if not names <= index.onward[caller] or any(role > Role.OTHER for _, role in gained):
            yield caller
        index.onward[caller] |= names
        world.ask_again(Summaries.sending_calls, caller)


def _callees_first(index: Summaries, seeds: list[Symbol]) -> list[Symbol]:
    """The seeds and all their callers, in reverse postorder."""
    order: list[Symbol] = []
    seen: set[Symbol] = set()
    path: list[tuple[Symbol | None, Iterator[Symbol]]] = []
    path.append((None, iter(sorted(seeds, key=lambda seed: not index.summary(seed).reply))))
    while path:
        symbol, callers = path[-1]
        if caller := next((each for each in callers if each not in seen), None):
            seen.add(caller)
            path.append((caller, (each for each, _ in index.sites_of(caller))))
        else:
            path.pop()
            order += filter(None, [symbol])
    return order[::-1]
