"""Paths, and the project's files that they lead to. Nothing outside the root is ever read."""

from __future__ import annotations

import fnmatch
import os
import posixpath
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from prefixlint.model.source import Place, UnreadableError, Verbatim
from prefixlint.model.values import (
    GENERATED,
    Cause,
    Disorder,
    Hole,
    Lifetime,
    Literal,
    Part,
    Text,
    Value,
    string,
    text_of,
)
from prefixlint.readers.python.evaluation.budget import MAX_CHARACTERS, MAX_SAMPLES
from prefixlint.readers.python.evaluation.objects import TRUE, Call, Handle, PathText
from prefixlint.readers.python.evaluation.unknowns import derived, unexplained, with_traits
from prefixlint.readers.python.library import ordering, texts
from prefixlint.readers.screening import kind_of

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_IN_EVERY_PROJECT = ("pyproject.toml", "README.md", "requirements.txt", "package.json")
_SAME_PATH = frozenset({"resolve", "absolute", "expanduser", "as_posix", "__fspath__"})


def joined(m: Machine, pieces: Sequence[Value], place: Place) -> PathText:
    parts: list[Part] = []
    for piece in pieces:
        if (string(m.narrow(piece)) or "").startswith("/"):
            parts.clear()
        parts += [Literal("/", place)] * bool(parts)
        parts += texts.parts_of(m, piece, place)
    return PathText(tuple(map(_in_a_path, parts)), place)


def _in_a_path(part: Part) -> Part:
    """A file that is named after the time is no clock."""
    if isinstance(part, Hole) and part.value.cause in GENERATED:
        return replace(part, value=with_traits(part.value, indirect=True))
    return part


def path_of(text: str, place: Place) -> PathText:
    return PathText((Literal(text, place),), place)


def attribute(m: Machine, path: Text, name: str, place: Place) -> Value | None:
    known = string(path)
    if name not in ("parent", "parents", "name", "stem", "suffix"):
        return None
    if known is None:
        return derived(m, [path], place, modelled=True)
    pure = Path(posixpath.normpath(known))
    if name == "parents":
        return m.new_list([path_of(folder.as_posix(), place) for folder in pure.parents], place)
    if name == "parent":
        return path_of(pure.parent.as_posix(), place)
    return text_of(getattr(pure, name), place)


def method(m: Machine, path: Text, name: str, call: Call) -> Value | None:
    place, first = call.place, call.argument(0)
    match name:
        case "read_text" | "read_bytes":
            return read(m, path, place)
        case "open":
            return opened(path, place)
        case "joinpath":
            return joined(m, [path, *call.args], place)
        case "with_name" if first:
            return joined(m, [attribute(m, path, "parent", place) or path, first], place)
        case "with_suffix" if first and (known := string(path)):
            stem = Literal(posixpath.splitext(known)[0], place)
            return PathText((stem, *texts.parts_of(m, first, place)), place)
        case "glob" | "rglob" | "iterdir":
            pattern = string(first) if name == "glob" else "*" if name == "iterdir" else None
            found = _listed(m, path, pattern, place) if pattern else ()
            return ordering.unordered_list(m, Disorder.FILE_SYSTEM, call, found)
        case "exists" | "is_file" if find(m, path):
            return TRUE
    return path if name in _SAME_PATH else None


def _listed(m: Machine, folder: Text, pattern: str, place: Place) -> tuple[Value, ...]:
    """A few of the files that a folder of the project has now."""
    known = Path(os.path.normpath(string(folder) or ""))
    if not known.is_relative_to(m.world.files.root):
        return ()
    m.world.note(known)
    names = fnmatch.filter(m.world.files.names_in(known), pattern)
    return tuple(path_of((known / name).as_posix(), place) for name in names[:MAX_SAMPLES])


def opened(path: Value, place: Place) -> Handle:
    def act(m: Machine, file: Handle, name: str, call: Call) -> Value | None:
        return read(m, path, call.place) if name == "read" else None

    return Handle("file", {"path": path}, place, act)


def read(m: Machine, path: Value, place: Place) -> Value:
    def one(each: Value) -> Value:
        if text := contents(m, find(m, each)):
            return text
        unseen = derived(m, [each], place, modelled=True)
        if unseen.cause in GENERATED:  # A folder's new name says nothing of what is in it.
            unseen = unexplained(unseen)
        if unseen.lifetime < Lifetime.PROCESS:
            unseen.lifetime, unseen.cause = Lifetime.PROCESS, Cause.SETTING
        unseen.traits, unseen.name = (
            unseen.traits._replace(personal=None, secret=None, from_file=True),
            "",
        )
        return unseen

    return m.each(path, lambda each: m.each(texts.spread(each), one))


def contents(m: Machine, file: Path | None) -> Text | None:
    if file is None:
        return None
    m.world.note(file)
    try:
        source = m.world.files.source(file)
    except UnreadableError as error:
        if kind_of(file):
            m.world.note(error)
        return None
    fits = len(source.text) <= MAX_CHARACTERS
    return text_of(source.text, Verbatim(source, 0, len(source.text))) if fits else None


def find(m: Machine, path: Value) -> Path | None:
    """The file at a known path or, where only the path's end is known, the nearest that ends so."""
    if not isinstance(path, Text):
        return None
    files, here = m.world.files, m.frame.module.path.parent
    spelled = texts.Flat(path).string.replace("\\", "/")
    if texts.GAP not in spelled:
        for base in (files.root, here):
            candidate = Path(os.path.normpath(base / spelled))
            if candidate.is_relative_to(files.root):
                m.world.note(candidate)  # If it is missing, it may yet appear.
            if files.holds(candidate):
                return candidate
        return None if spelled.startswith("/") else ending_in(m, spelled)
    found = ending_in(m, spelled.rpartition(texts.GAP)[2].partition("/")[2])
    # Code, and what every project has at its top, is as likely that of a folder that it works on.
    is_common = found and (found.suffix == ".py" or found.name in _IN_EVERY_PROJECT)
    return None if is_common else found


def ending_in(m: Machine, ending: str, suffixes: Sequence[str] = ("",)) -> Path | None:
    ending = posixpath.normpath(f"/{ending}")
    named = (
        path
        for suffix in suffixes
        for path in m.world.files.named(posixpath.basename(ending) + suffix)
        if path.as_posix().lower().endswith((ending + suffix).lower())
    )
    here = m.frame.module.path
    ranked = sorted((-len(os.path.commonpath([path, here])), path) for path in named)
    unique = len(ranked) == 1 or (len(ranked) > 1 and ranked[0][0] != ranked[1][0])
    return ranked[0][1] if unique and m.world.files.holds(ranked[0][1]) else None
