"""Builds and cuts partly known text."""

from __future__ import annotations

import ast
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING

from prefixlint.model.patterns import regex
from prefixlint.model.source import Place, Quoted
from prefixlint.model.values import (
    Choice,
    Const,
    Fields,
    Hole,
    Literal,
    Part,
    Run,
    Text,
    Unknown,
    Value,
    string,
    text_of,
)
from prefixlint.readers.python.evaluation.budget import MAX_CHARACTERS, MAX_PARTS
from prefixlint.readers.python.evaluation.merging import map_leaves
from prefixlint.readers.python.evaluation.objects import Instance, PathText, Splice, call_with
from prefixlint.readers.python.evaluation.unknowns import derived, opaque, with_traits
from prefixlint.readers.python.library import clocks, lists
from prefixlint.readers.python.library.constants import UNKNOWN, as_data
from prefixlint.readers.python.sites.contents import Contents

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

GAP = "\ufffc"  # Stands for a part that is not a literal.
_SHORT = 200  # Characters.
_SEPARATORS = 24  # Characters.
_WORD = regex(r"\w{3}")
_MAX_SPREAD = 8


class Dumped(Text):
    """A mapping written as JSON. It is a prompt only where it is seen to be sent as one."""

    __slots__ = ()


def literal(text: str, place: Place) -> Text:
    return text_of(text, Quoted(place, text))


def length(text: Text) -> int:
    return sum([len(part.text) for part in text.parts if type(part) is Literal])


def name_of(node: ast.expr) -> str:
    match node:
        case ast.Name():
            return node.id
        case ast.Attribute():
            return f"{name_of(node.value)}.{node.attr}".removeprefix("self.").removeprefix(".")
    return ""


def text_from(m: Machine, parts: Iterable[Part], place: Place) -> Value:
    text = Text(tuple(parts), place)
    m.spend(len(text.parts) // 50)
    fits = len(text.parts) <= MAX_PARTS and length(text) <= MAX_CHARACTERS
    return text if fits else opaque(m, place)


def parts_of(m: Machine, value: Value, place: Place, name: str = "") -> tuple[Part, ...]:
    """What `str()` makes of a value, when it is put into text at `place`."""
    value = m.narrow(value)
    if isinstance(value, Text):
        return _as_one_value(value, place, name) if name else value.parts
    if isinstance(value, Unknown):
        return (Hole(value, place, name or value.name),)
    if isinstance(value, Choice):
        then, otherwise = (
            Text(parts_of(m, side, place, name), place) for side in (value.then, value.otherwise)
        )
        return (Choice(value.condition, then, otherwise, place),)
    if isinstance(value, Instance) and "__str__" in value.cls.methods:
        shown = m.call_method(value, "__str__", call_with(place))
        return parts_of(m, shown, place, name) if not isinstance(shown, Instance) else ()
    data = as_data(m, value)
    if data is not UNKNOWN:
        written = str(data)
        return (Literal(written, Quoted(place, written) if isinstance(value, Const) else place),)
    return (Hole(summary_of(m, value, place), place, name),)


def _as_one_value(text: Text, place: Place, name: str) -> tuple[Part, ...]:
    """Unknowns with only separators between them enter the prompt where the whole is put."""
    has_words = (isinstance(part, Literal) and _WORD.search(part.text) for part in text.parts)
    if len(text.parts) > _MAX_SPREAD or length(text) > _SEPARATORS or any(has_words):
        return text.parts
    return tuple(
        Hole(part.value, place, name) if isinstance(part, Hole) else part for part in text.parts
    )


def summary_of(m: Machine, value: Value, place: Place) -> Unknown:
    """One unknown for a whole structure that is written out as text."""
    whole = derived(m, [value], place, modelled=True)
    if (unordered := whole.traits.unordered) and unordered.iterated is None:
        whole.traits = whole.traits._replace(unordered=unordered._replace(iterated=place))
    if isinstance(contents := m.view(value), Fields):
        # A field's privacy is not that of the whole, but a dict that is written out shows it all.
        secret = whole.traits.secret if type(contents) is Fields else None
        whole.traits = whole.traits._replace(personal=None, secret=secret)
    return whole


def formatted(m: Machine, value: Value, spec: str | None, converted: bool, place: Place) -> Value:
    """A value under a format specification or a conversion such as `!r`."""
    if spec == "" and not converted:
        return value

    def apply(each: Value) -> Value:
        if isinstance(each, Unknown):
            return with_traits(clocks.formatted(each, spec), length=0) if spec != "" else each
        data = as_data(m, each)
        if data is not UNKNOWN and spec is not None and len(spec) < 6:
            with suppress(ValueError, TypeError, OverflowError):
                return literal(format(repr(data) if converted else data, spec), place)
        return summary_of(m, each, place)

    return map_leaves(m.narrow(value), apply)


def join(m: Machine, separator: Sequence[Part], items: Sequence[Value], place: Place) -> Value:
    return text_from(m, _joined(m, separator, items, place), place)


def _joined(
    m: Machine, separator: Sequence[Part], items: Sequence[Value], place: Place, first: bool = True
) -> list[Part]:
    parts: list[Part] = []
    for index, item in enumerate(items):
        opening = first and index == 0
        if isinstance(item, Splice):
            # What follows starts with a separator on either path; at worst that is one too many.
            sides = (lists.members(m, side, place) for side in (item.then, item.otherwise))
            then, otherwise = (
                Text(tuple(_joined(m, separator, side, place, opening)), place) for side in sides
            )
            parts.append(Choice(item.condition, then, otherwise, place))
            continue
        parts += () if opening else separator
        if isinstance(item, Run):
            source = item.source
            whole = Hole(source, place if source.traits.thread else item.place, source.name)
            parts += listing(whole, tuple(_joined(m, separator, item.items, place)))
        else:
            parts += parts_of(m, item, (item.used if isinstance(item, Unknown) else None) or place)
    return parts


def listing(collection: Hole, member: tuple[Part, ...]) -> tuple[Part, ...]:
    """A collection that is written out, with the text of one member standing for them all."""
    literals = Contents(Text(member, collection.place)).literals
    return replace(collection, labels=frozenset(each.place for each in literals)), *member


def repeated(m: Machine, text: Text, count: int, place: Place) -> Value:
    known = string(text)
    if known is not None:
        return text_of(known * count, Quoted(text.place, known * count))
    return text_from(m, text.parts * min(count, MAX_PARTS + 1), place)


def spread(value: Value) -> Value:
    """A short text with choices inside, as a choice of whole texts, such as a test needs."""
    if not isinstance(value, Text) or len(value.parts) > _MAX_SPREAD or string(value):
        return value
    choices = [i for i, part in enumerate(value.parts) if isinstance(part, Choice)]
    if not 0 < len(choices) <= 2 or length(value) > _SHORT:
        return value
    at = choices[0]
    before, choice, after = value.parts[:at], value.parts[at], value.parts[at + 1 :]
    assert isinstance(choice, Choice)
    if choice.width > _MAX_SPREAD:
        return value

    def whole(side: Value) -> Value:
        if isinstance(side, Choice):
            return Choice(side.condition, whole(side.then), whole(side.otherwise), value.place)
        assert isinstance(side, Text)
        kind = PathText if isinstance(value, PathText) else Text
        return spread(kind((*before, *side.parts, *after), value.place))

    return whole(choice)


def rewritten(m: Machine, text: Text, change: Callable[[Literal], Iterable[Part]]) -> Text:
    """The text with each literal changed, those inside its choices included."""
    parts: list[Part] = []
    for part in text.parts:
        m.spend()
        if isinstance(part, Literal):
            parts += change(part)
        elif isinstance(part, Choice):
            assert isinstance(part.then, Text) and isinstance(part.otherwise, Text)
            then, otherwise = rewritten(m, part.then, change), rewritten(m, part.otherwise, change)
            parts.append(Choice(part.condition, then, otherwise, part.place))
        else:
            parts.append(part)
    return Text(tuple(parts), text.place)


def piece(part: Literal, start: int, end: int) -> Literal:
    whole = (start, end) == (0, len(part.text))
    return part if whole else Literal(part.text[start:end], part.place.within(start, end))


def respelled(part: Literal, text: str) -> Literal:
    return part if text == part.text else Literal(text, Quoted(part.place, text))


class Flat:
    """A text as one string, with a GAP for each part that is not a literal."""

    def __init__(self, text: Text) -> None:
        self.parts = text.parts
        self.whole = text.place
        pieces = [part.text if isinstance(part, Literal) else GAP for part in text.parts]
        self.string = "".join(pieces)
        self._starts = [0, *accumulate(map(len, pieces))]

    def cut(self, start: int, end: int) -> list[Part]:
        found: list[Part] = []
        for index in range(max(bisect_right(self._starts, start) - 1, 0), len(self.parts)):
            part, offset = self.parts[index], self._starts[index]
            if offset >= end:
                break
            if isinstance(part, Literal):
                part = piece(part, max(start - offset, 0), min(end - offset, len(part.text)))
            found.append(part)
        return found

    def place(self, start: int, end: int) -> Place:
        return next((part.place for part in self.cut(start, end)), self.whole)


def sliced(m: Machine, text: Text, start: int | None, stop: int | None, place: Place) -> Value:
    flat = Flat(text)
    if GAP not in flat.string:
        first, last, _ = slice(start, stop).indices(len(flat.string))
        return Text(tuple(flat.cut(first, last)), place)
    if len(text.parts) == 1 and isinstance(hole := text.parts[0], Hole):
        return Text((Hole(clocks.cut(hole.value, start, stop), hole.place, hole.name),), place)
    if not start and stop and stop >= len(flat.string):
        # A cap on length, which the part in sight does not reach.
        return Text(tuple(map(_of_open_length, text.parts)), text.place)
    return with_traits(derived(m, [text], place, modelled=True), cut=True)


def _of_open_length(part: Part) -> Part:
    if isinstance(part, Hole) and part.value.traits.length:
        return Hole(with_traits(part.value, length=0), part.place, part.name, part.filled)
    return part
