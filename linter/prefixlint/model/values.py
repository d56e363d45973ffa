"""Partly known values. Readers build them and nothing changes them afterwards."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import NamedTuple, TypeAlias

from prefixlint.model.source import Place


class Lifetime(IntEnum):
    """How long a value stays the same. A value made of others takes the highest."""

    CONSTANT = 0
    PROCESS = 1
    UNKNOWN = 2  # Never evidence, of change or of size.
    DAY = 3
    SESSION = 4
    CALL = 5


class Cause(Enum):
    """Why a value is not known. The text names it in findings."""

    OPAQUE = "a value"
    SETTING = "a setting"
    CLOCK = "a timestamp"
    DATE = "a date"
    UUID = "a new uuid"
    RANDOM = "a random value"
    COUNTER = "a count"
    INPUT = "input"
    PARAMETER = "an argument"
    IDENTITY = "a per-user value"
    LOOKUP = "fetched data"
    TOOL_TEXT = "text that one of the model's tools writes"
    LOOP_ITEM = "a loop's item"
    REPLY = "a model's reply"
    HISTORY = "the history"
    UNSTORED = "a turn that is not stored"
    PLACEHOLDER = "a placeholder"
    OBSERVED = "text that differs between requests"


GENERATED = frozenset({Cause.CLOCK, Cause.UUID, Cause.RANDOM})


LATER_ROUND = "<later round>"  # Names the test of whether a loop has already run once.


class Pace(Enum):
    """How often a per-call value really changes, where several calls in a row may share it."""

    MINUTE = "every minute"
    USER_TURN = "on every user turn"  # It is made ahead of the tool loop that sends it.


class Disorder(Enum):
    SET = "a set"
    SHUFFLE = "a shuffle"
    FILE_SYSTEM = "the file system"
    COMPLETION = "completion order"
    RANKING = "a per-call ranking"


class Edit(Enum):
    SLIDES = "slides"
    REWRITTEN = "rewritten"
    RESTATED = "restated"
    PILES_UP = "piles up"


class Unordered(NamedTuple):
    kind: Disorder
    born: Place
    iterated: Place | None = None
    of_strings: bool = False  # Known to be safe to sort.


ONE_EXCHANGE = 4  # Turns, with a tool call and its result.


class Edited(NamedTuple):
    kind: Edit
    place: Place
    size: int = 0  # Of a window, in turns, where that is known.
    spares_head: bool = False  # As a conversation's window does, for its system message.
    others: tuple[Place, ...] = ()  # The further windows on the same history.


class Sensitive(NamedTuple):
    """A flow from a field whose name says that it is personal or secret."""

    kind: str
    place: Place
    text: str = ""  # The value, where the code spells it out. Reports mask it.


class Value:
    __slots__ = ()
    place: Place
    width = 1  # How many alternatives it has.


class Traits(NamedTuple):
    """The rare facts about an unknown value."""

    unordered: Unordered | None = None
    edited: Edited | None = None
    personal: Sensitive | None = None
    secret: Sensitive | None = None
    thread: str | None = None  # Names a list that outlives the call and grows.
    about_model: bool = False
    digest: bool = False
    from_file: bool = False  # Read from a file that is not in sight.
    declared: bool = False  # Its lifetime is configured.
    settled: bool = False  # Its lifetime was settled when it was stored, and no name changes it.
    position: bool = False  # An index into a history, its length, or all but its end.
    of_history: bool = False  # Worked out from a history, whatever else went into it.
    kept: bool = False  # Stored in the history, so that later requests repeat it.
    set_once: bool = False  # Tells whether state that starts out missing has been set.
    cut: bool = False  # Only the beginning of the value that it comes from.
    partial: bool = False  # Only a stretch of a history, or a piece of a turn.
    filtered: bool = False  # Only the turns of a history that pass a test.
    indirect: bool = False  # Unknown code made it, and may omit the clock or turns it was given.
    polled: bool = False  # The output of a fixed command, such as `git status`.
    pace: Pace | None = None
    length: int = 0  # In characters, where its kind fixes that, as for a digest.


NO_TRAITS = Traits()


@dataclass(slots=True, eq=False)
class Unknown(Value):
    """`place` is where the value is born, and `name` what the code last called it."""

    place: Place
    lifetime: Lifetime = Lifetime.UNKNOWN
    cause: Cause = Cause.OPAQUE
    name: str = ""
    traits: Traits = NO_TRAITS
    key: int = 0  # Equal keys mean the same value.
    epoch: int = 0  # Orders births within one evaluation.
    inputs: frozenset[str] = frozenset()  # The entry's parameters that it depends on.
    used: Place | None = None  # The expression that puts it in a list, a mapping or a call.

    @property
    def parameters(self) -> set[str]:
        """Its inputs without the receiver, and without the tags of work that is put off."""
        return {name for name in self.inputs if name != "self" and not name.startswith("@")}

    def as_hole(self) -> Hole:
        return Hole(self, self.used or self.place, self.name)

    @property
    def last_name(self) -> str:
        """Without the names of its owners: `id` for `user.id`."""
        return self.name.rpartition(".")[2]


@dataclass(slots=True, eq=False)
class Const(Value):
    value: bool | int | float | None
    place: Place


@dataclass(slots=True, eq=False)
class Literal:
    text: str
    place: Place


@dataclass(slots=True, eq=False)
class Hole:
    """An unknown value inside text. A fixture shows one `sample` of it."""

    value: Unknown
    place: Place
    name: str = ""
    filled: Place | None = None
    sample: str | None = None
    outer: Place | None = None  # The placeholder that the text around it fills in turn.
    labels: frozenset[Place] = frozenset()  # For a collection: the literals around each member.


@dataclass(slots=True, eq=False)
class Condition:
    """A test that could not be decided. `equals` is set for `subject == constant`."""

    subject: Unknown
    place: Place
    equals: str | None = None
    definition: Value | None = None  # For a compound test: true or false, by simpler conditions.
    positional: bool = False  # It tests how far a turn is from the end of a history.
    depth: int = 0  # Of definitions within definitions.
    ordering: bool = False  # It tests which of two numbers is larger.

    key: tuple[int, str | None] = (0, None)

    def __post_init__(self) -> None:
        self.key = self.subject.key, self.equals


@dataclass(slots=True, eq=False)
class Choice(Value):
    """One of two values. A request holds none: each path gives a request of its own."""

    condition: Condition
    then: Value
    otherwise: Value
    place: Place
    width: int = 0

    def __post_init__(self) -> None:
        self.width = self.then.width + self.otherwise.width


Part: TypeAlias = Literal | Hole | Choice


@dataclass(slots=True, eq=False)
class Text(Value):
    parts: tuple[Part, ...]
    place: Place


@dataclass(slots=True, eq=False)
class Run(Value):
    """Any number of members of a collection. `items` show what they look like."""

    source: Unknown
    items: tuple[Value, ...]
    place: Place
    exact: bool = False  # `items` are all the members, and only their order is open.

    def as_hole(self) -> Hole:
        return Hole(self.source, self.place, self.source.name)


@dataclass(slots=True, eq=False)
class Items(Value):
    items: tuple[Value, ...]
    place: Place


@dataclass(slots=True, eq=False)
class Fields(Value):
    """A mapping. `keys` has the place of each key, and `rest` stands for entries not seen."""

    entries: dict[str, Value]
    keys: dict[str, Place]
    place: Place
    rest: Run | None = None

    def get(self, key: str) -> Value | None:
        """The entry, where a null means absent, as it does for every vendor."""
        value = self.entries.get(key)
        return None if isinstance(value, Const) and value.value is None else value


def text_of(text: str, place: Place) -> Text:
    return Text((Literal(text, place),), place)


def string(value: Value | None) -> str | None:
    """The text, when all of it is known."""
    if not isinstance(value, Text):
        return None
    if len(value.parts) == 1 and type(only := value.parts[0]) is Literal:
        return only.text
    known = []
    for part in value.parts:
        if isinstance(part, Literal):
            known.append(part.text)
        elif isinstance(part, Hole) and part.sample is not None:
            known.append(part.sample)
        else:
            return None
    return "".join(known)


def field(value: Value | None, *path: str) -> Value | None:
    for key in path:
        value = value.get(key) if isinstance(value, Fields) else None
    return value


def samples_of(member: Value) -> tuple[Value, ...]:
    """The members that a run shows. Any other member of a list stands for itself."""
    return member.items if isinstance(member, Run) else (member,)


def holes(value: Value | None) -> Iterator[Hole]:
    """Every unknown in a value without choices, in order."""
    match value:
        case Unknown():
            yield value.as_hole()
        case Text():
            yield from (part for part in value.parts if isinstance(part, Hole))
        case Run() | Items():
            if isinstance(value, Run):
                yield value.as_hole()
            for item in value.items:
                yield from holes(item)
        case Fields():
            for entry in (*value.entries.values(), value.rest):
                yield from holes(entry)


def plain(value: Value | None) -> object:
    """The value as JSON data, with `...` for whatever is unknown."""
    match value:
        case None:
            return None
        case Const():
            return value.value
        case Text() if (known := string(value)) is not None:
            return known
        case Items():
            return [plain(item) for item in value.items]
        case Fields():
            return {key: plain(entry) for key, entry in value.entries.items()}
    return ...
