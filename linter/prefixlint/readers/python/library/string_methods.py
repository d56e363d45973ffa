"""The methods of `str`, on text that may be only partly known."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING

from prefixlint.model.source import Place
from prefixlint.model.values import Hole, Literal, Part, Text, Value, plain, string
from prefixlint.readers.python.evaluation import conditions
from prefixlint.readers.python.evaluation.budget import MAX_CHARACTERS
from prefixlint.readers.python.evaluation.objects import Call, PathText
from prefixlint.readers.python.evaluation.unknowns import derived
from prefixlint.readers.python.library import filling, lists, paths, templates, texts
from prefixlint.readers.python.library.constants import folded

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_CASES = frozenset({"lower", "upper", "casefold"})
_STRIPS = frozenset({"strip", "lstrip", "rstrip"})
_PURE = frozenset(
    {"startswith", "endswith", "split", "rsplit", "splitlines", "partition", "rpartition", "find"}
    | {"removeprefix", "removesuffix", "title", "capitalize", "count", "index", "isdigit"}
)
_MAX_FOLDED = 20_000  # Characters.


def _dedent(text: str) -> str:
    import textwrap

    return textwrap.dedent(text)


DEDENTS: dict[str, Callable[[str], str]] = {
    "textwrap.dedent": _dedent,
    "inspect.cleandoc": inspect.cleandoc,
}


def call(m: Machine, text: Text, name: str, call: Call) -> Value | None:
    place, first = call.place, call.argument(0)
    if isinstance(text, PathText) and (found := paths.method(m, text, name, call)):
        return found
    match name:
        case "format":
            return filling.braces(m, text, call.args, call.keywords, place)
        case "format_map" if first:
            return filling.braces(m, text, (), first, place)
        case "join" if first:
            items = lists.members_here(m, first, call.first_place or place)
            return texts.join(m, text.parts, items, place)
        case "replace" if len(call.args) > 1 and (old := string(first)):
            new = string(call.args[1])
            if new is not None and len(new) > len(old) and texts.length(text) > MAX_CHARACTERS:
                return derived(m, [text], place, modelled=True)
            if new is not None and len(new) <= max(len(old), 8):
                return _respelled(m, text, lambda written: written.replace(old, new))
            return filling.replaced(m, text, old, call.args[1], place)
        case "render" | "render_async":  # A loader that we could not follow gave a template.
            return templates.render(m, text, call)
        case "encode" | "decode" | "__str__":
            return text
    if name in _CASES:
        return _respelled(m, text, getattr(str, name))
    if name in _STRIPS and (first is None or string(first) is not None):
        return _stripped(text, name, string(first))
    if not hasattr(str, name):
        return None
    return m.each(texts.spread(text), lambda each: _pure(m, each, name, call))


def _respelled(m: Machine, text: Text, change: Callable[[str], str]) -> Text:
    return texts.rewritten(m, text, lambda part: [texts.respelled(part, change(part.text))])


def _stripped(text: Text, name: str, characters: str | None) -> Text:
    flat = texts.Flat(text)
    start = len(flat.string) - len(flat.string.lstrip(characters)) if name != "rstrip" else 0
    end = len(flat.string.rstrip(characters)) if name != "lstrip" else len(flat.string)
    return Text(tuple(flat.cut(start, end)), text.place)


def _pure(m: Machine, text: Value, name: str, call: Call) -> Value:
    assert isinstance(text, Text)
    if name in _PURE and texts.length(text) <= _MAX_FOLDED:
        if known := folded(m, getattr(str, name), [text, *call.args], call.place):
            return known
        if name == "startswith" and call.args:
            opening = texts.literal(texts.Flat(text).string.partition(texts.GAP)[0], text.place)
            if plain(folded(m, str.startswith, [opening, call.args[0]], call.place)) is True:
                return conditions.verdict(True)
    if len(text.parts) == 1 and isinstance(text.parts[0], Hole):
        return m.call_method(text.parts[0].value, name, call)
    return derived(m, [text, *call.args], call.place, modelled=True)


def dedented(text: Value, change: Callable[[str], str], place: Place) -> Value:
    if not isinstance(text, Text):
        return text
    written = [part for part in text.parts if isinstance(part, Literal)]
    others = iter([part for part in text.parts if not isinstance(part, Literal)])
    flat = texts.Flat(text)
    pieces, spans = change(flat.string).split(texts.GAP), flat.string.split(texts.GAP)
    if not written or len(pieces) != len(text.parts) - len(written) + 1:
        return text
    parts: list[Part] = []
    offset = 0
    for new, old in zip(pieces, spans, strict=True):
        sources = [
            part for part in flat.cut(offset, offset + len(old)) if isinstance(part, Literal)
        ]
        if sources:
            parts.append(texts.respelled(max(sources, key=lambda part: len(part.text)), new))
        parts += filter(None, [next(others, None)])
        offset += len(old) + 1
    return Text(tuple(parts), place)
