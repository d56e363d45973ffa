"""Looks up a project's fixed text by the characters next to a slot, or by any part of it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from prefixlint.model.source import Source, UnreadableError
from prefixlint.project.tracing.fragments import Fragment, Slot, cut
from prefixlint.readers.files import Files
from prefixlint.readers.screening import Kind, holds_templates, is_relevant, kind_of
from prefixlint.readers.syntax.notebook import notebook_source

EDGE = 4  # Characters. Less fixed text than this says nothing.
_LARGEST = 2**21  # Bytes. Beyond it, a file is data.
_MOST_COPIES = 20


class TextIndex:
    def __init__(self, files: Files) -> None:
        self.by_ending: defaultdict[str, list[Slot]] = defaultdict(list)
        self.by_opening: defaultdict[str, list[Slot]] = defaultdict(list)
        self._fragments: list[Fragment] = []
        for source, is_python in _sources(files):
            for part in cut(source, is_python):
                if isinstance(part, Slot):
                    self.by_ending[part.before[-EDGE:]].append(part)
                    self.by_opening[part.after[:EDGE]].append(part)
                elif len(part.text) > EDGE:
                    self._fragments.append(part)
        self._joined = "\n".join(fragment.text for fragment in self._fragments)
        self._starts = list(accumulate((len(f.text) + 1 for f in self._fragments), initial=0))

    def holding(self, text: str) -> Iterator[tuple[Fragment, int]]:
        """The fragments that have this squeezed text, with its offset in each."""
        at = -1
        for _ in range(_MOST_COPIES):
            if (at := self._joined.find(text, at + 1)) < 0:
                return
            number = bisect_right(self._starts, at) - 1
            yield self._fragments[number], at - self._starts[number]


def _sources(files: Files) -> Iterator[tuple[Source, bool]]:
    for path in files.listing:
        # A file that cannot be read is reported where it is checked.
        with suppress(UnreadableError, OSError):
            kind = kind_of(path)
            if kind is Kind.PYTHON:
                source = files.source(path)
                yield notebook_source(source) if path.suffix.lower() == ".ipynb" else source, True
            elif path.stat().st_size <= _LARGEST and _may_be_prompt(kind, files.data(path)):
                yield files.source(path), False


def _may_be_prompt(kind: Kind | None, data: bytes) -> bool:
    """Logs and cassettes hold the same text, and did not write it."""
    if kind is Kind.JSON:
        return holds_templates(data) and not is_relevant(kind, data.replace(b"\\", b""))
    return not (b"interactions:" in data and b"uri:" in data)
