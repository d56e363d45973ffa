"""One request to a model, in the shape of its API, whichever reader found it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from prefixlint.model.source import Place
from prefixlint.model.values import Condition, Edited, Fields

# With either key, a request continues turns that the vendor has stored.
STORED_TURN_KEYS = ("previous_response_id", "conversation")


class Api(Enum):
    CHAT = "chat"
    RESPONSES = "responses"
    COMPACT = "compact"
    DECISIONS = "decisions"
    ANTHROPIC = "anthropic"


class Site(Enum):
    """How much of the request is in sight."""

    CALL = "call"
    MESSAGES = "messages"
    TEMPLATE = "template"


class Route(Enum):
    """Who receives the body as it is written."""

    VENDOR = "vendor"
    AZURE = "azure"
    GATEWAY = "gateway"  # LiteLLM or a custom base URL, which may translate what it gets.


class Caller(NamedTuple):
    """A line that was running when a request was recorded. The file is as that machine had it."""

    file: str
    line: int


@dataclass(slots=True, eq=False)
class Request:
    """Message and template sites have the Chat shape, and `place` is where they were last seen."""

    api: Api
    body: Fields
    place: Place
    site: Site = Site.CALL
    route: Route = Route.VENDOR
    recorded: bool = False  # Read from JSON: one sample of traffic, not the code that makes it.
    logged: bool = False  # Real traffic, whose text is private: from a log, or with a time.
    whole: bool = True  # False where a framework or unseen code may add markers or content.
    model_guarded: bool = False  # Reached through a test of the model that could not be decided.
    fallback: bool = False  # Sent only after an error.
    sending: str = ""  # Shared by the paths of one evaluation of one call.
    alternatives: int = 1  # How many paths that call has for this model.
    switches: Mapping[str, Condition] = field(default_factory=dict)  # Fields picked per call.
    edits: tuple[Edited, ...] = ()  # What is done to its history, on any path.
    piled_marker: Place | None = None  # A marker that stays on every turn of the history.
    filled: tuple[Place, ...] = ()  # The calls that lead here, outermost first.
    callers: tuple[Caller, ...] = ()  # From a recording, innermost first.
    test: str = ""  # The test or cassette that sent it. Those of different ones are not compared.
    unlogged: tuple[str, ...] = ()  # What its log's format leaves out, such as "cache markers".
