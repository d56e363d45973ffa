"""Values that exist only while code is followed. None of them reaches a request."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from prefixlint.model.source import Place, Source, Span
from prefixlint.model.values import (
    Choice,
    Condition,
    Const,
    Fields,
    Items,
    Run,
    Text,
    Unknown,
    Value,
)
from prefixlint.readers.python.code.definitions import MODULE_BODY

if TYPE_CHECKING:
    from prefixlint.readers.python.code.definitions import Class, Function
    from prefixlint.readers.python.code.modules import Module
    from prefixlint.readers.python.code.slicing import Slice

next_key = count(1).__next__

NOWHERE = Span(Source(Path(), ""), 0, 0)
NONE, TRUE, FALSE = (Const(value, NOWHERE) for value in (None, True, False))
UNSET = Const(None, NOWHERE)  # A variable that this path does not bind.
ABSENT = Const(None, NOWHERE)  # A key that this path does not set.

# How a body was left is state like any other, so that branches merge it like any other.
EXIT, RESULT = "<exit>", "<result>"
GOING, RETURNED, BROKE, CONTINUED = (Const(number, NOWHERE) for number in range(4))


class Phase(Enum):
    """When code is evaluated, which decides how long the values that it makes live."""

    IMPORT = "import"
    CONSTRUCTION = "construction"
    CALL = "call"


class Splice(Choice):
    """Inside a list: one of two stretches of it, each of them `Items`."""

    __slots__ = ()


def is_open(item: Value) -> bool:
    """Whether it stands for a number of members that is not known."""
    return isinstance(item, (Run, Splice))


class EitherPlace(Place):
    """A key that two branches each write."""

    __slots__ = ("condition", "otherwise", "then")

    def __init__(self, condition: Condition, then: Place, otherwise: Place) -> None:
        self.source = then.source
        self.condition = condition
        self.then = then
        self.otherwise = otherwise

    def span(self) -> Span:
        return self.then.span()


class KeywordPlace(Place):
    """The name of a keyword argument."""

    __slots__ = ("_keyword", "_name")

    def __init__(self, keyword: Place, name: str) -> None:
        self.source = keyword.source
        self._keyword = keyword
        self._name = name

    def span(self) -> Span:
        whole = self._keyword.span()
        return Span(self.source, whole.start, min(whole.start + len(self._name), whole.end))


class SetItems(Items):
    __slots__ = ()


class TupleItems(Items):
    __slots__ = ()


class Numbers(Items):
    """A short `range`. A loop over one that sends is a loop of attempts or steps."""

    __slots__ = ()


class Window(Items):
    """A deque with a `maxlen`."""

    __slots__ = ()


class PathText(Text):
    __slots__ = ()


@dataclass(slots=True, eq=False)
class External(Unknown):
    """Something from outside the project. `options` are the keywords of its client."""

    path: str = ""
    options: Fields | None = None


@dataclass(slots=True, eq=False)
class Instance(Fields):
    """An object of one of the project's classes. Attributes are worked out when first read."""

    cls: Class = None  # type: ignore[assignment]
    arguments: Call | None = None  # None where its construction is out of sight.
    origin: Unknown | None = None  # The unknown value that is annotated with this class.
    phase: Phase = Phase.CONSTRUCTION
    epoch: int = 0
    wanted: frozenset[str] | None = None  # While `__init__` is followed: the attributes sought.
    general: Instance | None = None  # For an object that is taken to be of one of its subclasses.

    @property
    def whole(self) -> Instance:
        """The object that holds what is assigned."""
        return self.general.whole if self.general else self


@dataclass(slots=True, eq=False)
class Closure(Value):
    function: Function
    place: Place
    outer: Frame | None = None
    receiver: Value | None = None

    @property
    def parameter_names(self) -> list[str]:
        """Those that a call gives, so not that of the receiver."""
        return self.function.parameter_names[self.receiver is not None :]


@dataclass(slots=True, eq=False)
class Definition(Value):
    """A class or, with `after`, the `super()` of an instance."""

    cls: Class
    place: Place
    after: Value | None = None


@dataclass(slots=True, eq=False)
class Imported(Value):
    """A module of the project or, with `name`, one of its globals that is not looked up yet."""

    path: Path
    place: Place
    name: str = ""


@dataclass(slots=True, eq=False)
class Handle(Value):
    """An object of a library that we have a model of. `act` answers calls of its methods."""

    kind: str
    data: dict[str, Value]
    place: Place
    act: Callable[[Any, Handle, str, Call], Value | None]


@dataclass(slots=True, eq=False)
class Method(Value):
    receiver: Value
    name: str
    place: Place


class Call(NamedTuple):
    args: tuple[Value, ...]
    keywords: Fields
    place: Place
    name: str = ""
    wants_result: bool = True
    receiver: Value | None = None
    first_place: Place | None = None  # Where the first argument is written.

    def of(self, name: str, receiver: Value | None = None) -> Call:
        """The same arguments, given to another function or method."""
        args, keywords, place, named, wants_result, given_to, first_place = self
        if name == named and receiver is given_to:
            return self
        return Call(args, keywords, place, name, wants_result, receiver, first_place)

    def argument(self, position: int | None, *names: str) -> Value | None:
        if position is not None and position < len(self.args):
            return self.args[position]
        for name in names:
            if name in self.keywords.entries:
                return self.keywords.entries[name]
        return None

    @property
    def values(self) -> list[Value]:
        keywords = self.keywords
        values = [*self.args, *keywords.entries.values()]
        return [*values, keywords.rest.source] if keywords.rest else values


def call_with(place: Place, *args: Value, **keywords: Value) -> Call:
    return Call(args, Fields(keywords, {}, place), place)


class Scope(dict[Any, Value]):
    __slots__ = ("epoch",)
    epoch: int


@dataclass(slots=True, eq=False)
class Frame:
    module: Module
    variables: Scope
    function: Function | None = None
    outer: Frame | None = None
    slice: Slice | None = None  # None keeps every statement.
    recording: bool = False  # Requests that are made here are reported.
    owner: Class | None = None  # In a class body.
    called_at: Place | None = None
    first_assumption: int = 0

    @property
    def is_module(self) -> bool:
        """Whether this follows a module's own statements as a script."""
        return self.function is not None and self.function.name == MODULE_BODY
