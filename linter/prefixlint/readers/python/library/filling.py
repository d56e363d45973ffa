"""Fills the placeholders of `format`, `%`, `string.Template` and `replace`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from prefixlint.model.patterns import regex
from prefixlint.model.source import Place
from prefixlint.model.values import Choice, Const, Fields, Hole, Literal, Part, Text, Unknown, Value
from prefixlint.readers.python.evaluation import subscripts
from prefixlint.readers.python.evaluation.merging import map_leaves
from prefixlint.readers.python.evaluation.objects import Call, TupleItems
from prefixlint.readers.python.evaluation.secrecy import concealed
from prefixlint.readers.python.evaluation.unknowns import opaque, with_name
from prefixlint.readers.python.library import mappings, texts

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

# An escaped placeholder is matched whole, so that a later stage finds it in one literal.
_BRACES = regex(r"\{\{[\w.]+\}\}|\{\{|\}\}|\{(\w*)((?:\.\w+|\[\w+\])*)(![rsa])?(?::([^{}]*))?\}")
_PERCENT = regex(r"%%(?:\(\w+\))?s?|%(?:\((\w+)\))?[-#0 +]*\d*(?:\.\d+)?([sdifr])")
_DOLLAR = regex(r"\$\$\{?\w*\}?|\$(?:(\w+)|\{(\w+)\})")
_LEAD_IN = 200  # Characters. A longer text is a section of the prompt, with holes of its own.

Filler = Callable[[re.Match[str], Place], Sequence[Part] | None]


def placed(m: Machine, value: Value, hole: Place, name: str, filled: Place) -> list[Part]:
    """A value in a template. What changes in it is reported at the template's placeholder."""
    last = name.rpartition(".")[2]
    named = map_leaves(
        concealed(m.narrow(value), last),
        lambda leaf: with_name(leaf, last, hole) if last and type(leaf) is Unknown else leaf,
    )
    return _moved(m, Text(texts.parts_of(m, named, hole, name), hole), hole, name, filled, False)


def _moved(
    m: Machine, text: Value, hole: Place, name: str, filled: Place, section: bool
) -> list[Part]:
    assert isinstance(text, Text)
    section = section or texts.length(text) >= _LEAD_IN
    moved: list[Part] = []
    for part in text.parts:
        if isinstance(part, Hole) and section:
            part = replace(part, outer=hole)
        elif isinstance(part, Hole):
            part = Hole(part.value, hole, name or part.name, filled, labels=part.labels)
        elif isinstance(part, Choice):
            m.spend()
            then, otherwise = (
                Text(tuple(_moved(m, side, hole, name, filled, section)), hole)
                for side in (part.then, part.otherwise)
            )
            part = replace(part, then=then, otherwise=otherwise)
        moved.append(part)
    return moved


def fill(m: Machine, text: Text, pattern: re.Pattern[str], filler: Filler, place: Place) -> Value:
    """A placeholder for which `filler` has nothing stays, for a later stage to fill."""

    def split(part: Literal) -> Iterator[Part]:
        done = 0
        for found in pattern.finditer(part.text):
            m.spend()
            parts = filler(found, part.place.within(*found.span()))
            if parts is not None:
                yield texts.piece(part, done, found.start())
                yield from parts
                done = found.end()
        yield texts.piece(part, done, len(part.text))

    return texts.text_from(m, texts.rewritten(m, text, split).parts, place)


def _unescaped(written: str, place: Place) -> Literal:
    return Literal(written[1:], place.within(1, len(written)))


def _by_name(m: Machine, values: Value, name: str, place: Place) -> Value | None:
    contents = m.view(values)
    if isinstance(contents, Fields) and name not in contents.entries and not contents.rest:
        return None
    return mappings.get_named(m, values, name, place)


def braces(m: Machine, text: Text, args: Sequence[Value], named: Value, place: Place) -> Value:
    automatic, positional = count(), TupleItems(tuple(args), place)

    def filler(found: re.Match[str], hole: Place) -> Sequence[Part] | None:
        name, access, conversion, spec = found.groups()
        if name is None:
            end = len(found[0]) - (len(found[0]) > 2)
            return [Literal(found[0][1:end], hole.within(1, end))]
        if name.isdigit() or not name:
            index = int(name[:9]) if name else next(automatic)
            value = subscripts.item_at(m, positional, index, hole) if args else None
            name = value.name if isinstance(value, Unknown) else ""
        else:
            value = _by_name(m, named, name, hole)
        if value is None:
            return None
        for attribute, key in re.findall(r"\.(\w+)|\[(\w+)\]", access):
            if attribute:
                value = m.attribute(value, attribute, hole)
            else:
                step = Const(int(key[:9]), hole) if key.isdigit() else texts.literal(key, hole)
                value = subscripts.entry(m, value, step, hole)
        shown = texts.formatted(m, value, spec or "", conversion in ("!r", "!a"), hole)
        return placed(m, shown, hole, name + access if "[" not in access else name, place)

    return fill(m, text, _BRACES, filler, place)


def percent(m: Machine, text: Text, values: Value, place: Place) -> Value:
    position = count()
    several = isinstance(m.view(values), TupleItems)

    def filler(found: re.Match[str], hole: Place) -> Sequence[Part] | None:
        name, conversion = found.groups()
        if conversion is None:
            return [_unescaped(found[0], hole)]
        if name:
            value = _by_name(m, values, name, hole) or opaque(m, hole)
        else:
            value = subscripts.item_at(m, values, next(position), hole) if several else values
        plain = found[0][-2:] in ("%s", ")s", "%d", ")d")
        shown = texts.formatted(m, value, "" if plain else None, False, hole)
        return placed(m, shown, hole, name or "", place)

    return fill(m, text, _PERCENT, filler, place)


def dollars(m: Machine, text: Text, call: Call) -> Value:
    values = mappings.merged(m, [*call.args[:1], call.keywords], call.place)

    def filler(found: re.Match[str], hole: Place) -> Sequence[Part] | None:
        name = found[1] or found[2]
        if not name:
            return [_unescaped(found[0], hole)]
        value = _by_name(m, values, name, hole)
        return placed(m, value, hole, name, call.place) if value else None

    return fill(m, text, _DOLLAR, filler, call.place)


def replaced(m: Machine, text: Text, old: str, new: Value, place: Place) -> Value:
    name = old.strip("{}<>[]$%_ ").lower()
    name = name if name.isidentifier() else ""
    pattern = re.compile(re.escape(old))
    return fill(m, text, pattern, lambda _, hole: placed(m, new, hole, name, place), place)
