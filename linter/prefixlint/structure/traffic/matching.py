"""Finds the prompt that a recorded request was made from, by its fixed text and its callers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from heapq import nlargest

from prefixlint.model.layout import Layout
from prefixlint.model.request import Caller, Site
from prefixlint.model.source import Place
from prefixlint.model.values import string
from prefixlint.providers.rendering import DEFINITION_ZONES
from prefixlint.structure.traffic.units import Unit, probe_of

_A_PHRASE = 16  # Characters. Less is found by chance.
_LITERALS = 12  # The longest of each request.


class Matcher:
    def __init__(self, layouts: Sequence[Layout]) -> None:
        """Of two layouts that fit equally, the earlier is chosen."""
        self._order = {layout: number for number, layout in enumerate(layouts)}
        self._literals = {layout: _literals(layout) for layout in layouts}
        self._by_literal: defaultdict[str, list[Layout]] = defaultdict(list)
        for layout, literals in self._literals.items():
            for literal in literals:
                self._by_literal[literal].append(layout)
        self._probes = {literal: probe_of(literal) for literal in self._by_literal}
        self._textless = [layout for layout in layouts if not self._literals[layout]]
        self._found_in = lru_cache(maxsize=1024)(self._search)  # Messages repeat.

    def match(self, sent: Layout, units: Sequence[Unit]) -> list[Layout]:
        """The best first. A template, a message list and a call may each show a part of it."""
        found: dict[str, bool] = {}
        for unit in units:
            for literal, is_whole in self._found_in(unit.text):
                found[literal] = is_whole or found.get(literal, False)
        lengths: Counter[Layout] = Counter()
        for literal in found:
            lengths.update(dict.fromkeys(self._by_literal[literal], len(literal)))
        callers = sent.request.callers

        def balance(layout: Layout) -> int:
            """Its text that was found, less that which was not."""
            return 2 * lengths[layout] - sum(map(len, self._literals[layout]))

        def fit(layout: Layout) -> tuple[int, ...]:
            request = layout.request
            whole = sum(len(text) for text in self._literals[layout] if found.get(text))
            return (
                balance(layout) + whole,
                sum(_ran(place, callers) for place in (request.place, *request.filled)),
                request.site is Site.CALL,
                string(request.body.get("model")) == string(sent.request.body.get("model")),
                [tool.name for tool in layout.tools] == [tool.name for tool in sent.tools],
                -self._order[layout],
            )

        candidates = [layout for layout in lengths if balance(layout) > 0]
        if callers:
            candidates += (each for each in self._textless if _ran(each.request.place, callers))
        best: dict[Site, Layout] = {}
        for layout in sorted(candidates, key=fit, reverse=True):
            best.setdefault(layout.request.site, layout)
        return list(best.values())

    def _search(self, text: str) -> list[tuple[str, bool]]:
        return [(each, each in text) for each, probe in self._probes.items() if probe in text]


def _literals(layout: Layout) -> list[str]:
    """Tools count only without other text, since libraries spell them in their own ways."""
    fixed = [s for s in layout.segments if not s.hole and len(probe_of(s.text)) >= _A_PHRASE]
    spoken = [segment for segment in fixed if segment.block.zone not in DEFINITION_ZONES]
    return nlargest(_LITERALS, dict.fromkeys(s.text.strip() for s in spoken or fixed), key=len)


def _ran(place: Place, callers: Sequence[Caller]) -> bool:
    """The recording may come from another folder or machine."""
    name = place.source.path.name
    lines = [c.line for c in callers if c.file.replace("\\", "/").rpartition("/")[2] == name]
    return any(place.span().first.line <= line <= place.span().last.line for line in lines)
