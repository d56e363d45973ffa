"""Finds the line that wrote a stretch of a request, from the text around it or from its callers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from prefixlint.model.patterns import regex
from prefixlint.model.request import Caller
from prefixlint.model.source import Span, UnreadableError
from prefixlint.project.discovery import is_test_path
from prefixlint.project.tracing.fragments import Slot, squeezed
from prefixlint.project.tracing.index import EDGE, TextIndex
from prefixlint.providers.transcript import common_length
from prefixlint.readers.files import Files
from prefixlint.readers.screening import Kind, is_relevant

WRITTEN, SENT = "written", "sent"
# All in squeezed characters.
_A_VALUE = 60  # What may be equal in two values, ahead of or behind their difference.
_REACH = 4000  # The same, where the slot's text is found on both sides.
_A_PHRASE = 12  # Fixed text that is hardly found by chance.
_A_SENTENCE = 24
_COMPARED = 400
_WORD = regex(r"\S*")


class Trace(NamedTuple):
    span: Span
    verb: str
    callers: Sequence[Span] = ()  # Of a line that only sent it, innermost first.


class _Match(NamedTuple):
    span: Span
    distance: int  # From the difference.
    agreement: int  # How much fixed text it has in common with the request.


class _Wire:
    """The squeezed surroundings of a difference."""

    def __init__(self, text: str, start: int, end: int) -> None:
        ahead = text[max(start - 2 * _REACH, 0) : start]
        inside = text[start:end][: 2 * _REACH]
        self.start = len(squeezed(ahead))
        self.end = self.start + len(squeezed(inside))
        self.text = squeezed(ahead) + squeezed(inside) + squeezed(text[end : end + 2 * _REACH])
        # A difference is given in whole words, or as a whole string, so a slot may open inside it.
        opening = inside if len(inside) == len(text) else _WORD.findall(inside)[0]
        self.last_opening = self.start + max(len(squeezed(opening)) - 1, 0)
        before_word = ahead[: len(ahead) - len(_WORD.findall(ahead[-_A_VALUE:][::-1])[0])]
        self.word_start = len(squeezed(before_word))
        self.line_start = len(squeezed(ahead[: ahead.rfind("\n") + 1]))


class Authors:
    def __init__(self, files: Files) -> None:
        self._files = files

    @cached_property
    def _index(self) -> TextIndex:
        return TextIndex(self._files)

    def locate(self, text: str, start: int, end: int, callers: Sequence[Caller]) -> Trace | None:
        """`text[start:end]` is what differs. Without a text, only the callers tell."""
        calls = [span for caller in callers if (span := self._call_at(caller))]
        if text:
            wire = _Wire(text, start, end)
            slots = list(self._slots(wire))
            near = [match for match in slots if match.distance <= _A_VALUE]
            for matches in (near, self._literals(wire), slots):
                if ranked := self._ranked(matches, calls):
                    if len(ranked) == 1:
                        return Trace(ranked[0], WRITTEN)
                    break  # Several places have this text, and nothing tells them apart.
        # An executor or a retry loop may stand between the client and the code that cares.
        sending = next((n for n, call in enumerate(calls) if self._is_about_prompts(call)), 0)
        return Trace(calls[sending], SENT, calls[sending + 1 :]) if calls else None

    def _is_about_prompts(self, call: Span) -> bool:
        path = call.source.path
        return not self._is_test(path) and is_relevant(Kind.PYTHON, self._files.data(path))

    def _is_test(self, path: Path) -> bool:
        return is_test_path(self._relative(path))

    def _slots(self, wire: _Wire) -> Iterator[_Match]:
        """The slots whose fixed text stands ahead of the difference, or else behind it."""
        text, index = wire.text, self._index
        for opens in range(wire.last_opening, max(wire.start - _REACH, EDGE - 1), -1):
            for slot in index.by_ending.get(text[opens - EDGE : opens], ()):
                if match := _opening_at(slot, opens, wire):
                    yield match
        for closes in range(wire.start + 1, wire.end + _A_VALUE):
            for slot in index.by_opening.get(text[closes : closes + EDGE], ()):
                agreement = common_length(slot.after, text[closes : closes + _COMPARED])
                is_alone = len(slot.before) < EDGE or slot.first is not slot.last
                if is_alone and agreement >= min(max(len(slot.after), _A_PHRASE), _A_SENTENCE):
                    # What leads into a value tells more than what follows it.
                    yield _Match(slot.last, _A_VALUE, agreement)

    def _literals(self, wire: _Wire) -> Iterator[_Match]:
        """The places where the differing text is itself written out, as an optional section is."""
        start, end = wire.start, min(wire.end, wire.start + _A_SENTENCE)
        margin = 0 if end - start >= _A_PHRASE else _A_PHRASE
        first = max(start - margin, 0)
        probe = wire.text[first : end + margin]
        for fragment, at in self._index.holding(probe) if len(probe) >= _A_PHRASE else ():
            agreement = common_length(fragment.text[at:], wire.text[first:])
            agreement += _common_ending(fragment.text[:at], wire.text[:first])
            offset = min(at + start - first, len(fragment.text) - 1)
            yield _Match(fragment.span_at(offset, offset + wire.end - start), 0, agreement)

    def _ranked(self, matches: Iterable[_Match], calls: Sequence[Span]) -> list[Span]:
        """The best places. A test may well hold a copy of a prompt."""
        running = {call.source.path for call in calls}
        ranks: defaultdict[tuple[int, ...], dict[object, Span]] = defaultdict(dict)
        for span, distance, agreement in matches:
            path = span.source.path
            rank = self._is_test(path), distance, -agreement, path not in running
            ranks[rank].setdefault((path, span.first.line), span)
        return list(ranks[min(ranks)].values()) if ranks else []

    def _relative(self, path: Path) -> Path:
        root = self._files.root
        return path.relative_to(root) if path.is_relative_to(root) else path

    def _call_at(self, caller: Caller) -> Span | None:
        """The recording may come from another folder or machine, or from an installed copy."""
        recorded = PurePosixPath(caller.file.replace("\\", "/"))
        by_overlap: defaultdict[tuple[int, bool], list[Path]] = defaultdict(list)
        for path in self._files.named(recorded.name):
            own = self._relative(path).parts
            pairs = zip(reversed(path.parts), reversed(recorded.parts), strict=False)
            overlap = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            # Of an installed package's path, a file's name alone is too little.
            has_own_path = overlap >= len(own) and (overlap > 1 or recorded.is_absolute())
            if has_own_path or overlap == len(recorded.parts):
                by_overlap[overlap, own == recorded.parts].append(path)
        if not by_overlap or len(paths := by_overlap[max(by_overlap)]) > 1:
            return None
        with suppress(UnreadableError):
            source = self._files.source(paths[0])
            line = source.line(caller.line) if 0 < caller.line < len(source.line_starts) else ""
            if line.strip():
                start = source.offset(caller.line)
                return Span(source, start + len(line) - len(line.lstrip()), start + len(line))
        return None


def _opening_at(slot: Slot, opens: int, wire: _Wire) -> _Match | None:
    text, distance = wire.text, abs(wire.start - opens)
    ahead = _common_ending(slot.before, text[max(opens - _COMPARED, 0) : opens])
    is_label = opens - ahead <= wire.line_start and distance <= _A_VALUE
    is_whole = ahead == len(slot.before) or ahead == opens
    if ahead < _A_SENTENCE and not is_whole and not (is_label and ahead >= _A_PHRASE):
        return None
    closing = slot.after[:_A_SENTENCE]
    closes = text.find(closing, opens) if len(closing) >= EDGE else -1
    if 0 <= closes <= wire.start - len(closing):
        return None  # Its value ended ahead of the difference.
    behind = common_length(slot.after, text[closes : closes + _COMPARED]) if closes >= 0 else 0
    if distance > _A_VALUE:
        is_sure = behind and ahead + behind >= _A_SENTENCE
    else:
        # A short label is found by chance, as the start of a word or of another sentence.
        leads_in = opens == wire.word_start or not slot.before[-1].isalnum()
        is_contradicted = len(closing) >= _A_PHRASE and not behind
        is_sure = ahead + behind >= _A_PHRASE or (is_label and leads_in and not is_contradicted)
    return _Match(slot.first, distance, ahead + behind) if is_sure else None


def _common_ending(one: str, other: str) -> int:
    return common_length(one[-_COMPARED:][::-1], other[-_COMPARED:][::-1])
