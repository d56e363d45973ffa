"""Pairs the requests that are steps of one conversation."""

from collections import defaultdict
from collections.abc import Iterator

from prefixlint.model.group import Group
from prefixlint.model.layout import Layout, Zone

_MAX_COMPARED = 32


def thread_of(layout: Layout) -> str | None:
    histories = (s.hole for s in layout.segments if s.hole and s.block.zone is Zone.HISTORY)
    return next((hole.value.traits.thread for hole in histories), None)


def steps(group: Group) -> Iterator[tuple[Layout, Layout]]:
    """Fixtures that continue one another, and calls that send one history after one opening."""
    yield from ((pair.earlier, pair.later) for pair in group.pairs if pair.continues)
    threads: defaultdict[tuple[str, str], dict[str, list[Layout]]] = defaultdict(dict)
    for layout in group.layouts:
        if (thread := thread_of(layout)) and not layout.request.fallback:
            sendings = threads[thread, _opening(layout)]
            sendings.setdefault(layout.request.sending, []).append(layout)
    for sendings in threads.values():
        # A call with several paths may take the one that agrees with its neighbour.
        plain = [paths[0] for paths in sendings.values() if len(paths) == 1][:_MAX_COMPARED]
        yield from ((plain[0], later) for later in plain[1:])


def _opening(layout: Layout) -> str:
    texts = []
    for segment in layout.segments:
        if segment.block.zone is Zone.HISTORY:
            break
        if segment.block.zone not in (Zone.TOOLS, Zone.SCHEMA):
            texts.append(segment.text)
    return "".join(texts)
