"""A request in the order that the model renders it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypeAlias

from prefixlint.model.profile import DEFAULT_MINIMUM, Caching, Profile
from prefixlint.model.request import Request
from prefixlint.model.source import Place
from prefixlint.model.terms import Marking
from prefixlint.model.terms import Zone as Zone
from prefixlint.model.tokens import estimate_tokens
from prefixlint.model.values import Hole, Lifetime, Value, field, plain, string

JsonPath: TypeAlias = tuple[str | int, ...]
SYSTEM_ROLES = frozenset({"system", "developer"})
TEMPLATE_FILES = (".j2", ".jinja", ".jinja2", ".md", ".txt", ".prompt")  # Each holds one prompt.
WORTH_REPORTING = 256  # Tokens.


@dataclass(slots=True, eq=False)
class Block:
    """One tool, content block or item: the unit that a breakpoint can end."""

    zone: Zone
    value: Value
    path: JsonPath
    role: str = ""  # Tool results have the role "tool".
    type: str = ""
    turn: int = -1  # The index of its message.
    cacheable: bool = True

    @property
    def is_system(self) -> bool:
        return self.role in SYSTEM_ROLES


@dataclass(slots=True, eq=False)
class Segment:
    """A stretch of a block with one lifetime. For a hole, `text` is its sample or empty."""

    block: Block
    text: str
    place: Place
    hole: Hole | None = None

    @property
    def lifetime(self) -> Lifetime:
        return self.hole.value.lifetime if self.hole else Lifetime.CONSTANT

    @property
    def tokens(self) -> int:
        """The size in sight. It is 0 for a hole without a sample."""
        return estimate_tokens(self.text)

    @property
    def sized(self) -> bool:
        return self.hole is None or self.hole.sample is not None


class Holder(Enum):
    """What a marker is written on."""

    ROOT = "the request itself"
    TOOL = "a tool"
    INSTRUCTIONS = "`instructions`"
    MESSAGE = "a message"
    ITEM = "an item"
    BLOCK = "a block"
    NESTED = "a block inside a tool result"


class Verdict(Enum):
    ACCEPTED = "accepted"
    REFUSED = "refused"
    DISPUTED = "disputed"
    FOREIGN = "another vendor's marker"


@dataclass(slots=True, eq=False)
class Marker:
    """`place` is its key."""

    kind: Marking
    value: Value
    place: Place
    holder: Holder
    on: Value
    role: str
    end: int  # How many segments lie ahead of it.
    verdict: Verdict = Verdict.ACCEPTED
    ttl: str | None = None  # The one in effect, where it is known.

    @property
    def key(self) -> str:
        return self.kind.key


class Tool(NamedTuple):
    name: str | None
    value: Value


@dataclass(slots=True, eq=False)
class Layout:
    request: Request
    model: Profile | None
    segments: list[Segment]
    markers: list[Marker]
    tools: list[Tool]

    @property
    def model_minimum(self) -> int:
        return (self.model and self.model.minimum) or DEFAULT_MINIMUM

    @property
    def minimum(self) -> int:
        """The least that is cached and worth a finding. A few hundred tokens cost no time."""
        is_free = self.model is not None and self.model.free
        return max(self.model_minimum, DEFAULT_MINIMUM if is_free else WORTH_REPORTING)

    @property
    def caching(self) -> Caching | None:
        return self.model.caching if self.model else None

    @property
    def certain_model(self) -> Profile | None:
        """The model, unless an undecided test may keep this request's options away from it."""
        return None if self.request.model_guarded else self.model

    @property
    def breakpoints(self) -> list[Marker]:
        """The markers that take effect, in rendered order."""
        return [marker for marker in self.markers if marker.verdict is Verdict.ACCEPTED]

    @property
    def explicit(self) -> bool:
        return string(field(self.request.body, "prompt_cache_options", "mode")) == "explicit"

    @property
    def prewarms(self) -> bool:
        body = self.request.body
        asked = plain(field(body, "prompt_cache_options", "prewarm")) is True
        return asked or plain(body.get("max_tokens")) == 0

    @property
    def has_history(self) -> bool:
        return any(segment.block.zone is Zone.HISTORY for segment in self.segments)


def stable_tokens(segments: Iterable[Segment]) -> int:
    """The size of the text that is known, fixed, and placed where the model can cache it."""
    return sum(s.tokens for s in segments if s.hole is None and s.block.cacheable)
