"""Pairs the requests that are steps of one conversation."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from prefixlint.model.group import Group
from prefixlint.model.layout import Layout, Zone, stable_tokens
from prefixlint.model.values import Unknown, plain
from prefixlint.providers.rendering import DEFINITION_ZONES
from prefixlint.providers.reuse import ahead_of_history

_MAX_COMPARED = 32


def thread_of(layout: Layout) -> str | None:
    histories = (s.hole for s in layout.segments if s.hole and s.block.zone is Zone.HISTORY)
    return next(filter(None, (hole.value.traits.thread for hole in histories)), None)


def steps(group: Group) -> Iterator[tuple[Layout, Layout]]:
    """Fixtures that continue one another, and calls that send one history after one opening."""
    yield from ((pair.earlier, pair.later) for pair in group.pairs if pair.continues)
    yield from _follow_ups(group.layouts)
    threads: defaultdict[tuple[str, str], dict[str, list[Layout]]] = defaultdict(dict)
    for layout in group.layouts:
        if (thread := thread_of(layout)) and not layout.request.fallback:
            # Backends in other files may be given one history, but not in one conversation.
            sendings = threads[thread, f"{layout.request.place.source.path}{_opening(layout)}"]
            sendings.setdefault(layout.request.sending, []).append(layout)
    for sendings in threads.values():
        # A call with several paths may take the one that agrees with its neighbour.
        alike = [paths[0] for paths in sendings.values() if len(set(map(_setup, paths))) == 1]
        yield from ((alike[0], later) for later in alike[1:_MAX_COMPARED])


def _setup(layout: Layout) -> str:
    """All that a request has besides its prompt."""
    request = layout.request
    prompt = (request.api.turns_key, request.api.system_key)
    return repr({k: plain(v) for k, v in request.body.entries.items() if k not in prompt})


def _follow_ups(layouts: Sequence[Layout]) -> Iterator[tuple[Layout, Layout]]:
    """Calls that send an earlier call's prompt again, with its reply.

    Such a conversation may end after two steps, so its size has to be in sight.
    """
    calls = {
        layout.request.place: layout
        for layout in layouts
        if layout.request.alternatives == 1 and not layout.request.recorded
    }
    for later in layouts:
        request = later.request
        if request.recorded or request.fallback or stable_tokens(later.segments) < later.minimum:
            continue
        stored = request.body.get("previous_response_id")
        if isinstance(stored, Unknown) and (earlier := calls.get(stored.place)):
            if _instructions(earlier) == _instructions(later):
                yield earlier, later
        elif request.alternatives == 1:
            replies = (s.hole.value.place for s in later.segments if s.hole)
            answered = [calls[place] for place in replies if place in calls]
            if answered and _extends(later, answered[-1]):
                yield answered[-1], later


def _instructions(layout: Layout) -> str:
    return "".join(s.text for s in layout.segments if s.block.zone is Zone.INSTRUCTIONS)


def _extends(later: Layout, earlier: Layout) -> bool:
    before, after = (
        [
            (segment.text, segment.hole and segment.hole.value.key)
            for segment in layout.segments
            if segment.block.zone not in DEFINITION_ZONES and segment.block.cacheable
        ]
        for layout in (earlier, later)
    )
    return len(after) > len(before) and after[: len(before)] == before


def _opening(layout: Layout) -> str:
    return "".join(s.text for s in ahead_of_history(layout) if s.block.zone not in DEFINITION_ZONES)
