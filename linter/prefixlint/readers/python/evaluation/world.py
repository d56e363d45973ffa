"""What all evaluations of a program share, and what each of them has read."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeAlias, TypeVar

from prefixlint.model.cut import Cut
from prefixlint.model.source import Place, UnreadableError
from prefixlint.readers.hints import Hints
from prefixlint.readers.python.code.definitions import Class, Function, Symbol
from prefixlint.readers.python.code.modules import Module
from prefixlint.readers.python.code.program import Program, digest_of
from prefixlint.readers.python.code.slicing import Body
from prefixlint.readers.python.code.summaries import Summaries

T = TypeVar("T")
P = ParamSpec("P")
_MAX_NESTING = 100


class Question(NamedTuple):
    """One that the index was asked. An outcome holds as long as the answers stay the same."""

    query: Callable[..., object]
    arguments: tuple[object, ...]


class Way(NamedTuple):
    """A function, or a call that is summarised, has returned the value born at a place."""

    birth: Place
    helper: Function | Place


Dependency: TypeAlias = Path | Question
Remark: TypeAlias = Cut | UnreadableError
Note: TypeAlias = Dependency | Remark | Way


class World:
    def __init__(self, program: Program, hints: Hints, jobs: int) -> None:
        self.program = program
        self.files = program.files
        self.imports = program.imports
        self.hints = hints
        self.index = Summaries(program.imports, program.facts(jobs))
        self._answers: dict[Question, Any] = {}
        self._digests: dict[Question, bytes] = {}
        self._known: dict[Hashable, tuple[Any, set[Note]]] = {}
        self._working: dict[Hashable, None] = {}
        self._noted: set[Note] = set()  # By what is being worked out.
        self._circular: set[Hashable] = set()

    def ask(self, query: Callable[Concatenate[Summaries, P], T], *args: P.args, **_: P.kwargs) -> T:
        question = Question(query, args)
        self._noted.add(question)
        answer: T = self._answer(question)
        return answer

    def _answer(self, question: Question) -> Any:
        if question not in self._answers:
            self._answers[question] = question.query(self.index, *question.arguments)
        return self._answers[question]

    def ask_again(self, query: Callable[..., object], symbol: Symbol) -> None:
        """For an answer that grows as more functions are found to send."""
        for known in (self._answers, self._digests):
            known.pop(Question(query, (symbol,)), None)

    def digest(self, dependency: Dependency) -> bytes:
        if isinstance(dependency, Path):
            return self.program.digest(dependency)
        if dependency not in self._digests:
            self._digests[dependency] = digest_of(ascii(self._answer(dependency)).encode())
        return self._digests[dependency]

    def note(self, read: Path | Remark | Way) -> None:
        self._noted.add(read)

    def ways(self) -> dict[Place, set[Function | Place]]:
        found: dict[Place, set[Function | Place]] = {}
        for way in (each for each in self._noted if isinstance(each, Way)):
            found.setdefault(way.birth, set()).add(way.helper)
        return found

    def watching(self, compute: Callable[[], T]) -> tuple[T, set[Note]]:
        outer, self._noted = self._noted, set()
        try:
            return compute(), self._noted
        finally:
            self._noted = outer

    def remember(self, key: Hashable, compute: Callable[[], T], circular: T) -> T:
        """Everything on a cycle gets `circular`, so that no result depends on who asked first."""
        if key not in self._known:
            if key in self._working or len(self._working) > _MAX_NESTING:
                keys = list(self._working)
                self._circular.update(keys[keys.index(key) :] if key in self._working else ())
                return circular
            self._working[key] = None
            try:
                result, noted = self.watching(compute)
            finally:
                del self._working[key]
            self._known[key] = (circular if key in self._circular else result), noted
            self._circular.discard(key)
        known: T
        known, noted = self._known[key]
        self._noted |= noted
        return known

    def module(self, path: Path) -> Module | None:
        self.note(path)
        module = self.program.module(path)
        if isinstance(module, UnreadableError):
            self.note(module)
            return None
        return module

    def function(self, symbol: Symbol) -> Function | None:
        module = self.module(Path(symbol.file))
        return module.functions.get(symbol.name) if module else None

    def cls(self, symbol: Symbol) -> Class | None:
        module = self.module(Path(symbol.file))
        return module.classes.get(symbol.name) if module else None

    def body(self, function: Function) -> Body:
        return function.body(self.ask(Summaries.effects, function.scope))
