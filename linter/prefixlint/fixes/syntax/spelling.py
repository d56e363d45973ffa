"""Writes new lists and mappings in the manner of the entry that they go into."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from prefixlint.fixes.syntax.brackets import is_compact
from prefixlint.fixes.syntax.entries import Entry, PythonEntry
from prefixlint.fixes.syntax.lines import indentation, opens_line
from prefixlint.model.source import Span

_LINE_LENGTH = 88


class Written(str):
    """The user's code, which keeps its spelling. As a key, it is a whole member: `**other`."""


# A plain `str` is one of our own words, and never the user's text.
Data: TypeAlias = str | Sequence["Data"] | Mapping[str, "Data"]


class Style(NamedTuple):
    python: bool
    quote: str
    space: str
    step: str  # One level of indentation; empty where everything stays on its line.

    def spell(self, data: Data, at: Span) -> str:
        """The text for data that starts where `at` does."""
        return self._spell(data, indentation(at), at.first.column - 1)

    def member(self, key: str, data: Data, beside: Span) -> str:
        label = f"{self._flat(key)}:{self.space}"
        indent = indentation(beside)
        return label + self._spell(data, indent, len(indent + label))

    def _spell(self, data: Data, indent: str, column: int) -> str:
        flat = self._flat(data, indent)
        fits = self.python and "\n" not in flat and column + len(flat) < _LINE_LENGTH
        if isinstance(data, str) or fits or not self.step:
            return flat
        inner = indent + self.step
        lines = ",".join(
            f"\n{inner}{label}{self._spell(value, inner, len(inner + label))}"
            for label, value in self._members(data)
        )
        return f"{flat[0]}{lines}{',' if self.python else ''}\n{indent}{flat[-1]}"

    def _flat(self, data: Data, indent: str = "") -> str:
        if isinstance(data, Written):
            return data if self.python else _reindented(data, indent)
        if isinstance(data, str):
            return json.dumps(data).replace('"', self.quote)
        members = (label + self._flat(value, indent) for label, value in self._members(data))
        inside = f",{self.space}".join(members)
        return f"{{{inside}}}" if isinstance(data, Mapping) else f"[{inside}]"

    def _members(self, data: Sequence[Data] | Mapping[str, Data]) -> list[tuple[str, Data]]:
        if not isinstance(data, Mapping):
            return [("", value) for value in data]
        return [
            ("", key) if isinstance(key, Written) else (f"{self._flat(key)}:{self.space}", value)
            for key, value in data.items()
        ]


def _reindented(written: str, indent: str) -> str:
    """JSON has no line end inside a string, and its last line is as deep as its first."""
    _, breaks, last = written.rpartition("\n")
    if not breaks:
        return written
    return written.replace("\n" + last[: len(last) - len(last.lstrip())], "\n" + indent)


def style_of(entry: Entry) -> Style:
    own, around = indentation(entry.whole), entry.brackets.span if entry.brackets else entry.whole
    step = own.removeprefix(indentation(around)) or ("\t" if "\t" in own else "    ")
    step = step if opens_line(entry.whole) else ""
    if not isinstance(entry, PythonEntry):
        return Style(False, '"', "" if is_compact(entry.whole) else " ", step)
    quote = next((mark for mark in around.text if mark in "'\""), '"')
    # Members that are aligned with their opening bracket show no step.
    return Style(True, quote, " ", step if len(step) <= 4 else "    ")
