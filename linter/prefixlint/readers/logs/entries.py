"""What a format's reader gives."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from prefixlint.model.request import Caller
from prefixlint.model.source import Place
from prefixlint.providers.usage import Usage
from prefixlint.readers.logs.nodes import Json, Node


class Loss(Enum):
    """What a format leaves out of a request."""

    TEXT = "the text of some requests"
    MARKERS = "cache markers"
    OPTIONS = "cache keys and options"
    TOOLS = "tools"
    INSTRUCTIONS = "the difference between `instructions` and a system message"


class Reply(NamedTuple):
    """What a log keeps of the vendor's answer."""

    usage: Usage | None = None
    failed: bool = False
    time: float | None = None
    model: str = ""
    id: str = ""
    output: object = None
    unreadable: bool = False


class Envelope(NamedTuple):
    """What a log says around a request."""

    time: float | None = None
    url: str = ""
    reply: Reply = Reply()
    region: str = ""
    test: str = ""  # The test or cassette that sent it.
    callers: tuple[Caller, ...] = ()
    losses: tuple[Loss, ...] = ()
    translated: bool = False  # It is logged as a gateway got it, not as the vendor did.
    batch_id: str = ""
    is_traffic: bool = True  # False for a bare body, which may have been written by hand.

    @property
    def usage(self) -> Usage | None:
        return self.reply.usage


class Flaw(NamedTuple):
    """Why an entry, or a part of it, cannot be used."""

    cause: str
    place: Place
    broken: bool = False  # It is damaged, and not merely too poor to replay.
    is_syntax: bool = False  # So it may be in no format that is read.
    is_fatal: bool = True  # The request is lost with it.


class Entry(NamedTuple):
    """One request. `beside` has the fields that the log keeps outside of its body."""

    body: Node
    beside: Mapping[str, Node]
    envelope: Envelope
    unread: Flaw | None = None  # Names a part of it that could not be put back.

    @property
    def data(self) -> Json:
        data: Json = self.body.data
        return data | {key: node.data for key, node in self.beside.items()} if self.beside else data


class Answer(NamedTuple):
    """A line of a Batch's output, whose request is in another file."""

    batch_id: str
    reply: Reply
    place: Place


Found = Entry | Flaw | Answer
