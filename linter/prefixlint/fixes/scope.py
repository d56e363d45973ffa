"""Who else depends on the text that a fix would change."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar, cast

from prefixlint.fixes.syntax.code import Code, code_of, last_name
from prefixlint.fixes.syntax.entries import Entry, PythonEntry
from prefixlint.fixes.syntax.lines import contains
from prefixlint.fixes.syntax.names import looks_up
from prefixlint.model.layout import Layout
from prefixlint.model.source import Place, Span, UnreadableError
from prefixlint.model.values import Fields, Items, Run, Value
from prefixlint.project.report import Report
from prefixlint.project.workspace import Workspace
from prefixlint.readers.files import Files
from prefixlint.readers.screening import Kind, kind_of

T = TypeVar("T")
Places = Callable[[Layout], Iterable[Place | None]]


class Scope:
    """A report may cover only some files, and the rest is read when it matters.

    A `quick` scope, as an editor needs, searches the other files but never analyses them.
    """

    def __init__(self, report: Report, workspace: Workspace, quick: bool = False) -> None:
        self.report = report
        self._workspace = workspace
        self._quick = quick
        self._mentions: dict[tuple[Path, str], list[Code | None]] = {}
        self._indexes: dict[object, object] = {}
        self._by_root: dict[Path, Sequence[Layout]] = {}

    @cached_property
    def made_by_code(self) -> list[Layout]:
        return [layout for layout in self.report.layouts if not layout.request.recorded]

    def once(self, index: Callable[[Sequence[Layout]], T]) -> T:
        """An index of the report's requests, made when the first finding needs it."""
        if index not in self._indexes:
            self._indexes[index] = index(self.report.layouts)
        return cast(T, self._indexes[index])

    def users(self, layout: Layout, span: Span, places: Places) -> list[Layout] | None:
        """The requests that have `span` among their `places`. None if they were not looked for."""
        if layout.request.recorded:
            others: Sequence[Layout] = self.made_by_code
        elif code_of(span.source) is None:
            return None
        elif not self._quick and not is_in_call(span, layout):
            others = self._of_project(span.source.path)
        elif span.source.path in self.report.checked and _is_local(span, layout):
            others = self.made_by_code
        else:
            return None
        return [layout, *(each for each in others if is_among(span, places(each)))]

    def senders(self, layout: Layout, entry: Entry, key: str) -> list[Layout] | None:
        """The requests in whose body this entry gives `key` a value, on any path."""
        return self.users(layout, entry.key, lambda each: [each.request.body.keys.get(key)])

    def files_with(self, word: str, near: Path) -> list[Code | None]:
        """The program's Python files that have the word. None is a notebook or a broken file."""
        project = self._workspace.project_of(near)
        if (project.root, word) not in self._mentions:
            program = self._workspace.program_of(project)
            found = [code for member in program for code in _search(member.files, word)]
            self._mentions[project.root, word] = found
        return self._mentions[project.root, word]

    def mentioning(self, word: str, span: Span) -> list[Code]:
        return list(filter(None, self.files_with(word, span.source.path)))

    def is_loaded(self, fixture: Span) -> bool:
        """Whether code names the file, and so may read or change the request before sending it."""
        return bool(self.files_with(fixture.source.path.name, fixture.source.path))

    def may_be_read(self, entry: Entry, key: str, layout: Layout) -> bool:
        """Whether code other than the request may look the entry up."""
        if not isinstance(entry, PythonEntry) or is_in_call(entry.key, layout):
            return False
        return any(looks_up(code, key) for code in self.mentioning(key, entry.key))

    def _of_project(self, path: Path) -> Sequence[Layout]:
        project = self._workspace.project_of(path)
        if project.root not in self._by_root:
            program, checked = self._workspace.program_of(project), set(self.report.checked)
            covered = all(checked.issuperset(member.files.listing) for member in program)
            roots = [member.root for member in program]
            report = self.report if covered else self._workspace.check(roots)
            self._by_root[project.root] = Scope(report, self._workspace).made_by_code
        return self._by_root[project.root]


def _search(files: Files, word: str) -> Iterator[Code | None]:
    whole_word = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
    for path in files.listing:
        try:
            # Most files are ruled out without being decoded.
            may_have = kind_of(path) is Kind.PYTHON and (
                not word.isascii() or word.encode() in files.data(path)
            )
            if may_have and whole_word.search(files.source(path).text):
                yield code_of(files.source(path))
        except UnreadableError:
            yield None


def is_among(span: Span, places: Iterable[Place | None]) -> bool:
    path = span.source.path
    return any(place and place.source.path == path and place.span() == span for place in places)


def key_places(value: Value, key: str) -> list[Place | None]:
    """Where the key is written, at any depth."""
    if isinstance(value, Fields):
        inner = (place for entry in value.entries.values() for place in key_places(entry, key))
        return [value.keys.get(key), *inner]
    members = value.items if isinstance(value, Items | Run) else ()
    return [place for member in members for place in key_places(member, key)]


def is_in_call(span: Span, layout: Layout) -> bool:
    """Whether it is written in the call that sends the request."""
    call = _call_at(layout.request.place)
    sends = call is not None and last_name(call) != "dict"
    return sends and contains(layout.request.place.span(), span)


def passes_on(entry: Entry, layout: Layout) -> bool:
    """False for a keyword of a class that stores it, and may need it, as a dataclass does."""
    if not isinstance(entry, PythonEntry) or not isinstance(entry.holder, ast.Call):
        return True
    request, call = layout.request, entry.code.span(entry.holder)
    is_sending = request.whole and call == request.place.span()
    makes_mapping = last_name(entry.holder) in ("dict", "update", "partial")
    return is_sending or makes_mapping or is_among(call, request.filled)


def _call_at(place: Place) -> ast.Call | None:
    code = code_of(place.source)
    node = code.expression(place.span()) if code else None
    return node if isinstance(node, ast.Call) else None


def _is_local(span: Span, layout: Layout) -> bool:
    """Whether it is in a call on the way to the request, or in the function that makes one."""
    code = code_of(span.source)
    for place in (layout.request.place, *layout.request.filled):
        call = _call_at(place) if place.source.path == span.source.path else None
        if code and call and last_name(call) != "dict":
            function = code.function_of(call)
            around = function if isinstance(function, ast.stmt | ast.expr) else call
            if contains(code.span(around), span):
                return True
    return False
