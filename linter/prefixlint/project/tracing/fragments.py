"""The fixed text of a file, cut at the slots where values go in.

Text is compared squeezed, without what its spelling adds or indentation changes: white space,
quotes, braces and escapes.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from prefixlint.model.patterns import regex
from prefixlint.model.source import Source, Span

_SPELLING = r"""\\+[nrt]|[\s\\"'{}]"""
_DROPPED = regex(f"(?:{_SPELLING})+")
_CHARACTER = regex(f"{_SPELLING}|(.)")
_PYTHON_STRING = regex(
    r"#.*|(\"{3}(?>(?:[^\"\\]+|\\[\s\S]|\"(?!\"\"))*)\"{3}|'{3}(?>(?:[^'\\]+|\\[\s\S]|'(?!''))*)'{3}"
    r"|\"(?>(?:[^\"\\\n]+|\\[\s\S])*)\"|'(?>(?:[^'\\\n]+|\\[\s\S])*)')"
)
_GLUE = regex(r"(?>(?:[\s\\+]|#.*)*)[rfutRFUT]{0,2}")
_ADDED_AFTER = regex(r"\s*\+\s*([^\s+][^+\n]*)")
_ADDED_BEFORE = regex(r"([^\s+=][^+=\n]*?)\s*\+\s*[rfutRFUT]{0,2}\Z")
_FOR_PEOPLE = regex(
    r"(?:\b(?:print|echo|debug|info|warn|warning|error|exception)|Error)\(\s*[rfRF]{0,2}\Z"
)
_SLOT = regex(
    r"\{\{[-\s]*[A-Za-z_(][^{}]{0,200}\}\}|\{%[^{}]{0,200}%\}|\$?\{(?:[\w(][^{}\n]{0,200}|:[^{}\n]*)?\}"
    r"|\$[A-Za-z_]\w*|%\(\w+\)[sdr]|%[sdr]\b"
)
_NEARBY = 80  # Characters of code to look at around a string.

Stretch = tuple[int, int]


class Fragment(NamedTuple):
    text: str
    source: Source
    pieces: tuple[Stretch, ...]  # Several, where literals follow one another.

    def span_at(self, start: int, end: int) -> Span:
        """Where a slice of the squeezed text is written."""
        found = (m for piece in self.pieces for m in _CHARACTER.finditer(self.source.text, *piece))
        kept = list(islice((m.start() for m in found if m[1]), start, max(end, start + 1)))
        return Span(self.source, kept[0], kept[-1] + 1)


class Slot(NamedTuple):
    """Placeholders with nothing fixed between them, and the squeezed text on either side."""

    before: str
    first: Span
    last: Span
    after: str


def squeezed(text: str) -> str:
    return _DROPPED.sub("", text)


def cut(source: Source, is_python: bool) -> Iterator[Fragment | Slot]:
    for parts in _strings(source) if is_python else [list(_parts(source, 0, len(source.text)))]:
        before, pieces = "", []
        slots: list[Span] = []
        for part in (*parts, None):
            if isinstance(part, tuple):
                pieces.append(part)
                continue
            text = "".join(squeezed(source.text[start:end]) for start, end in pieces)
            if slots and (text or (before and part is None)):
                yield Slot(before, slots[0], slots[-1], text)
            if text:
                yield Fragment(text, source, tuple(pieces))
                before, slots = text, []
            pieces = []
            slots += [part] if part else []


def _parts(source: Source, start: int, end: int) -> Iterator[Stretch | Span]:
    """Fixed stretches, and the spans of placeholders."""
    for slot in _SLOT.finditer(source.text, start, end):
        yield start, slot.start()
        yield Span(source, *slot.span())
        start = slot.end()
    yield start, end


def _strings(source: Source) -> Iterator[list[Stretch | Span]]:
    """Each run of literals. What `+` joins to either end of it is a placeholder too."""
    text = source.text
    runs: list[list[Stretch]] = []
    for found in _PYTHON_STRING.finditer(text):
        if found[1]:
            if not (runs and _GLUE.fullmatch(text, runs[-1][-1][1], found.start())):
                runs.append([])
            runs[-1].append(found.span())
    previous = 0
    for run in runs:
        start, end = run[0][0], run[-1][1]
        code, previous = max(previous, start - _NEARBY), end
        if _FOR_PEOPLE.search(text, code, start):
            continue
        ahead = _ADDED_BEFORE.search(text, code, start) if "+" in text[code:start] else None
        behind = _ADDED_AFTER.match(text, end)
        yield [
            *([Span(source, *ahead.span(1))] if ahead else []),
            *(part for literal in run for part in _parts(source, *literal)),
            *(
                [Span(source, behind.start(1), len(behind[1].rstrip()) + behind.start(1))]
                if behind
                else []
            ),
        ]
