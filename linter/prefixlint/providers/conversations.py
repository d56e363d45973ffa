"""Tells the conversations of a log apart. Many of them open alike, or say "yes" at some point."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import accumulate

from prefixlint.model.group import model_name
from prefixlint.model.layout import Layout
from prefixlint.providers.comparison import turns_of
from prefixlint.providers.rendering import canonical
from prefixlint.providers.settings import chosen, settings_of

_RIVALS = 8


def previous_steps(layouts: Sequence[Layout]) -> dict[Layout, Layout]:
    """For a request that is an earlier one with its answer and more, that earlier one."""
    previous = {}
    by_turns: defaultdict[int, list[Layout]] = defaultdict(list)
    by_setup: dict[tuple[int, Hashable], Layout] = {}
    for layout in layouts:
        turns, setup = turns_of(layout), _setup(layout)
        digests = list(accumulate(turns, _chained, initial=hash(model_name(layout))))
        asked = digests[last_answer([role for role, _ in turns])]
        if rivals := by_turns.get(asked):
            previous[layout] = by_setup.get((asked, setup)) or max(
                reversed(rivals[-_RIVALS:]), key=lambda rival: _likeness(rival, layout)
            )
        if turns:
            by_turns[digests[-1]].append(layout)
            by_setup[digests[-1], setup] = layout
    return previous


def _chained(digest: int, turn: tuple[str, str]) -> int:
    return hash((digest, turn))


def last_answer(roles: Sequence[str]) -> int:
    """Where the model's latest turns begin; 0 if it has had none."""
    starts = (n for n in range(len(roles) - 1, 0, -1) if roles[n] == "assistant" != roles[n - 1])
    return next(starts, 0)


def _setup(layout: Layout) -> Hashable:
    """All that a conversation should keep from step to step."""
    settings = (chosen(layout.request.body, each) for each in settings_of(layout))
    return hash((*_system_texts(layout), *(canonical(s.value if s else None) for s in settings)))


def _system_texts(layout: Layout) -> list[str]:
    return [s.text for s in layout.segments if s.block.is_system or s.block.turn < 0]


def _likeness(earlier: Layout, later: Layout) -> int:
    lines = {line for text in _system_texts(earlier) for line in text.splitlines()}
    return sum(len(line) for t in _system_texts(later) for line in t.splitlines() if line in lines)
