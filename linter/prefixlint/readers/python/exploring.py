"""Decides which entries to follow: each hot function, and the callers that can tell more."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path

from prefixlint.model.request import Request, Site
from prefixlint.model.source import UnreadableError
from prefixlint.readers.python.callers import is_left_over, users_of
from prefixlint.readers.python.code.definitions import MODULE_BODY, Function
from prefixlint.readers.python.evaluation.world import World
from prefixlint.readers.python.outcomes import Entry, called_as, files_read, key_of, outcome_of
from prefixlint.readers.python.seeds import seeds_in
from prefixlint.readers.python.sites.contents import Contents
from prefixlint.readers.python.sites.requests import Sending

# For each step up from a site: how many callers are tried, and how many lines one may have.
# A caller with a prompt of its own is hot, and finds the site from above whatever its length.
_REACH = ((10, 200), (5, 60), (3, 40), (2, 25))
_NEVER_CALLED = (MODULE_BODY, "_")  # The second is how registered handlers are left unnamed.
_MAX_MAKERS = 4
_LONG_TEMPLATE = 1_000  # Characters.
_MAX_REPEATED_STEPS = 1_200  # An entry that took more is not followed again from its callers.
Rank = tuple[object, ...]


class Explored:
    def __init__(self) -> None:
        self._sendings: dict[str, tuple[Rank, Sequence[Sending]]] = {}
        self.errors: dict[object, UnreadableError] = {}

    def add(self, name: str, rank: Rank, sendings: Sequence[Sending]) -> None:
        """Several entries may reach a site in the same way. The plainest of them is kept."""
        if name not in self._sendings or rank < self._sendings[name][0]:
            self._sendings[name] = rank, sendings

    def add_errors(self, errors: Iterable[UnreadableError | None]) -> None:
        self.errors.update({error.span.key: error for error in errors if error})

    def absorb(self, other: Explored) -> None:
        for name, (rank, sendings) in other._sendings.items():
            self.add(name, rank, sendings)
        self.errors.update(other.errors)

    @property
    def requests(self) -> list[Request]:
        in_order = (self._sendings[name][1] for name in sorted(self._sendings))
        return [request for sendings in in_order for each in sendings for request in each.requests]


def explore(world: World, paths: Iterable[Path], other_seeds: Iterable[Function] = ()) -> Explored:
    """The result does not depend on the order of the files."""
    found, seen = Explored(), set[Hashable]()
    for seeds in itertools.chain((seeds_in(world, path) for path in paths), [other_seeds]):
        if isinstance(seeds, UnreadableError):
            found.add_errors([seeds])
            continue
        waiting = [Entry(function) for function in seeds]
        for entry in waiting:
            if entry.key not in seen:
                seen.add(entry.key)
                waiting += _follow(world, entry, found)
    found.add_errors(world.index.late_errors)
    return found


def _follow(world: World, entry: Entry, found: Explored) -> list[Entry]:
    """Returns the callers that can tell more."""
    outcome = outcome_of(world, entry)
    found.add_errors([outcome.error, *map(world.errors.get, files_read(world, entry))])
    sendings = outcome.sendings
    if _only_fills_text(sendings) and is_left_over(world.index, entry.function):
        return []
    if entry.chain and entry.function.looks_hot:
        own = {sending.name for sending in outcome_of(world, Entry(entry.function)).sendings}
        sendings = [sending for sending in sendings if sending.name not in own]
    inputs = frozenset().union(*(sending.inputs for sending in sendings))
    is_quick = outcome.steps <= _MAX_REPEATED_STEPS
    repeatable = inputs and is_quick and any(map(_may_lose_much, sendings))
    callers = list(_callers(world, entry, inputs)) if repeatable else []
    final = [sending for sending in sendings if not (callers and sending.inputs)]
    for name in {sending.name for sending in final}:
        same = [sending for sending in final if sending.name == name]
        found.add(name, (len(entry.chain), entry.key), same)
    return callers


def _only_fills_text(sendings: Sequence[Sending]) -> bool:
    return {request.site for each in sendings for request in each.requests} == {Site.TEMPLATE}


def _may_lose_much(sending: Sending) -> bool:
    """A short template for a user turn gets no finding, whatever its callers fill it with."""
    request = sending.requests[0] if sending.requests else None
    if request is None or request.site is not Site.TEMPLATE:
        return request is not None
    texts = [literal.text for literal in Contents(request.body).literals]
    return "system" in texts or sum(map(len, texts)) >= _LONG_TEMPLATE


def _callers(world: World, entry: Entry, inputs: frozenset[str]) -> Iterator[Entry]:
    """The entries that reach the same site, and so know what this one's arguments are."""
    function = entry.function
    if function.name in _NEVER_CALLED or entry.then or len(entry.chain) >= len(_REACH):
        return
    chain = (*entry.chain, function)
    owner = function.owner.name if function.owner else ""
    name = called_as(function)
    reached = False
    candidates = users_of(world.index, name, function.module.path, "" if name == owner else owner)
    open_system = not entry.chain and any("system" in each for each in inputs)
    most, longest = _REACH[len(entry.chain)]
    for candidate in itertools.islice((each for each in candidates if each not in chain), most):
        options = [Entry(candidate)] if candidate.looks_hot else []
        if candidate.line_count <= longest or (open_system and candidate.owner is function.owner):
            options.append(Entry(candidate, chain))
        if caller := _reaching(world, entry, options):
            reached = True
            yield caller
    if owner and "self" in inputs and not reached and name != owner:
        users = users_of(world.index, owner, function.module.path)
        makers = (each for each in users if f"{owner}(" in each.text and each.line_count <= longest)
        for maker in itertools.islice(makers, _MAX_MAKERS):
            if caller := _reaching(world, entry, [Entry(maker, chain, then=True)]):
                yield caller


def _reaching(world: World, entry: Entry, options: list[Entry]) -> Entry | None:
    wanted = {key_of(each) for each in (*entry.chain, entry.function)}
    for option in options:
        outcome = outcome_of(world, option)
        # Two functions that call each other must not each give way to the other.
        mutual = key_of(option.function) in outcome_of(world, entry).entered
        if wanted <= outcome.entered and outcome.sendings and not mutual:
            return option
    return None
