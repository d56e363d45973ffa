"""Sorts a report's requests into prompts, each of which gets one map."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from prefixlint.model.finding import Finding
from prefixlint.model.layout import Layout, Segment
from prefixlint.model.patterns import regex
from prefixlint.model.request import Site
from prefixlint.model.source import Span
from prefixlint.model.values import holes, string
from prefixlint.project.discovery import is_test_code
from prefixlint.project.report import Report
from prefixlint.providers.parameters import KEY
from prefixlint.providers.reuse import WORTH_REPORTING
from prefixlint.structure.plans import BETWEEN_REQUESTS
from prefixlint.structure.reuse import reuse_of

_SENTENCE = regex(r"(?<=[.!?。\n])[^.!?。\n]+(?=[.!?。\n])")


class Prompt(NamedTuple):
    layouts: list[Layout]  # Its paths through the code, or its fixtures. The worst comes first.
    findings: list[Finding]
    in_tests: bool

    @property
    def rules(self) -> frozenset[str]:
        """A difference between two prompts is paid for once, by the one that is blamed."""
        return frozenset(
            finding.rule
            for finding in self.findings
            if finding.rule not in BETWEEN_REQUESTS or finding.layout in self.layouts
        )


def prompts_of(report: Report, without: Collection[Path] = ()) -> list[Prompt]:
    """`without` names logs that are traffic, and so no prompts of their own."""
    alike: defaultdict[Hashable, list[Layout]] = defaultdict(list)
    for layout in report.layouts:
        if layout.request.place.source.path not in without:
            alike[_identity(layout)].append(layout)
    index, in_tests = _Findings(report.findings), cache(is_test_code)
    prompts = []
    for layouts in alike.values():
        live = [each for each in layouts if not _is_sent_by_a_test(each, in_tests)]
        prompt = Prompt(live or layouts, index.about(live or layouts), in_tests=not live)
        rules = prompt.rules
        prompt.layouts.sort(key=lambda layout: reuse_of(layout, rules).loss, reverse=True)
        prompts.append(prompt)
    return prompts


def _is_sent_by_a_test(layout: Layout, in_tests: Callable[[Path], bool]) -> bool:
    request = layout.request
    places = (request.place, *request.filled)
    return bool(request.test) or any(in_tests(place.source.path) for place in places)


def model_as_written(layout: Layout) -> str | None:
    migration = layout.request.migration
    return string(migration.named if migration else layout.request.body.get("model"))


def main_segment(layout: Layout) -> Segment | None:
    fixed = [segment for segment in layout.segments if segment.hole is None]
    return max(fixed, key=lambda segment: len(segment.text), default=None)


def second_sightings(layouts: Sequence[Layout]) -> set[Layout]:
    """A template, a message list or a sample of a prompt that another request shows better."""
    seen: set[str] = set()
    repeated = set()
    for _, equals in groupby(sorted(layouts, key=_sight), _sight):
        group = list(equals)
        mains = ((layout, main_segment(layout)) for layout in group)
        repeated |= {layout for layout, main in mains if main and _gist(main.text) in seen}
        texts = (s.text for layout in group for s in layout.segments if s.hole is None)
        seen.update(part for text in texts for part in (text, *_SENTENCE.findall(text)))
    return repeated


def _sight(layout: Layout) -> tuple[int, bool]:
    return list(Site).index(layout.request.site), layout.request.recorded


def _gist(text: str) -> str:
    """Requests cut a shared text at slightly different places, but not its inner sentences."""
    return max(_SENTENCE.findall(text), key=len, default=text)


def _identity(layout: Layout) -> Hashable:
    """Equal for the paths of one call, or a folder's fixtures, that send one main text alike."""
    request, main = layout.request, main_segment(layout)
    model = model_as_written(layout)
    if not request.recorded:
        return request.place.span(), model, main and main.text
    reuse = reuse_of(layout, frozenset())
    outcome = reuse.today is not None and reuse.today // WORTH_REPORTING, reuse.history_reused
    shape = request.api, len(layout.tools), bool(layout.markers), layout.explicit, layout.prewarms
    text = main and (_gist(main.text), main.block.role)
    return request.place.source.path.parent, model, text, shape, outcome


class _Findings:
    """A cause is reported once, with one of its requests. The others hold its place too."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._order = {finding: number for number, finding in enumerate(findings)}
        self._by_subject: defaultdict[Layout | Span, list[Finding]] = defaultdict(list)
        for finding in findings:
            self._by_subject[finding.span].append(finding)
            for layout in filter(None, (finding.layout, finding.peer)):
                self._by_subject[layout].append(finding)

    def about(self, layouts: Sequence[Layout]) -> list[Finding]:
        subjects = {subject for layout in layouts for subject in _subjects(layout)}
        found = {finding for subject in subjects for finding in self._by_subject.get(subject, ())}
        return sorted(found, key=self._order.__getitem__)


def _subjects(layout: Layout) -> Iterator[Layout | Span]:
    yield layout
    if layout.request.recorded:
        return
    body = layout.request.body
    yield from (place.span() for place in body.keys.values())
    yield from (marker.place.span() for marker in layout.markers)
    in_text = (segment.hole for segment in layout.segments if segment.hole)
    for hole in (*in_text, *holes(body.get(KEY))):
        traits = hole.value.traits
        unordered = traits.unordered and (traits.unordered.iterated or traits.unordered.born)
        places = (hole.place, unordered, traits.edited and traits.edited.place)
        yield from (place.span() for place in places if place)
