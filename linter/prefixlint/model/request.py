"""One request to a model, in the shape of its API, whichever reader found it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from prefixlint.model.source import Place
from prefixlint.model.terms import Declared, KeyPath, Marking, Refusal, Schema, Setting
from prefixlint.model.values import Condition, Edited, Fields, Value

if TYPE_CHECKING:
    from prefixlint.model.layout import Holder, JsonPath, Layout, Marker, Verdict
    from prefixlint.model.profile import Profile

# With either key, a request continues turns that the vendor has stored.
STORED_TURN_KEYS = ("previous_response_id", "conversation")


class Api(Declared):
    """The shape of a body, and what its vendor takes in it. A vendor's folder declares each one."""

    name: str  # In the configuration and in reports.
    title: str
    endpoints: tuple[str, ...]  # How the path of its URL ends.
    turns_key = "messages"
    system_key: str | None = None  # None where system text is only a turn.
    content_key = "content"
    has_items = False  # Its turns hold more than messages, and may continue stored ones.
    answers = True  # False where it compacts or classifies its prompt.
    stores_prompts = False
    stores_cache = False  # It makes a cache that later requests name.
    # The type of a text block, and the roles in which one takes a marker. Without a type, a block's
    # one key names its kind, which `block_kinds` translates.
    text_type = ""
    marked_roles: tuple[str, ...] = ()
    marked_types: frozenset[str] = frozenset()  # Where only some types of block take one.
    block_kinds: Mapping[str, str] = {}
    roles: Mapping[str, str] = {}  # Those that it spells in its own way.
    paths: Mapping[str, tuple[KeyPath, ...]] = {}  # Where it has the fields that `canonical` moves.
    marking: Marking | None = None
    proxied = False  # Gateways offer it, under names of their own for the models.
    family = ""  # The name of the models that it is for, where they all cache alike.
    lent = False  # Gateways take it for any vendor's model, and translate its markers.
    parameters: Mapping[str, Schema] = {}  # The cache parameters at its top level.
    settings: tuple[Setting, ...] = ()
    restricting_tools = "say in the newest turn which ones apply"
    metadata_key: str | None = "metadata"  # For what the model should not see.
    signs: tuple[str, ...] = ()  # Keys of which any shows a body to be its, without a model.

    @property
    def has_instructions(self) -> bool:
        """Whether its system field is no turn: a model may render it last, and never cache it."""
        return self.has_items and self.answers

    @property
    def moved_keys(self) -> set[str]:
        return {path[0] for paths in self.paths.values() for path in paths}

    def answers_at(self, url: str) -> bool:
        return url.partition("?")[0].rstrip("/").endswith(self.endpoints)

    def serves(self, model: Profile) -> bool:
        """Whether it takes this model of another vendor as it is, without a gateway."""
        return False

    def recognises(self, body: Fields) -> bool:
        """Whether a body that comes without a URL is meant for it."""
        return False

    def for_body(self, body: Fields) -> Api:
        """Where one endpoint takes several shapes."""
        return self

    def canonical(self, body: Fields) -> Fields:
        """With its model, tools, system text and turns at the top level, under the usual keys."""
        return body

    def written_path(self, path: JsonPath) -> JsonPath:
        """A path in the canonical body, as it is on the wire."""
        moved = self.paths.get(str(path[0])) if path else None
        return (*moved[0], *path[1:]) if moved else path

    def definitions(self, tool: Value) -> tuple[Value, ...]:
        """The tools in one member of its list, each with `name`, `description` and `parameters`."""
        return (tool,)

    def judge(self, kind: Marking, holder: Holder, on: Fields, role: str) -> Verdict | None:
        """None for another vendor's marker. One that stands alone is `on` the block ahead of it."""
        return None

    def holder_name(self, marker: Marker) -> str | None:
        """What a refused marker is on, where a block's `type` does not say it."""
        return None

    def marker_advice(self, marker: Marker) -> str:
        """Where to move a marker that it does not take."""
        return "remove it"

    def refusals(self, layout: Layout) -> Iterable[Refusal]:
        return ()


class Site(Enum):
    """How much of the request is in sight."""

    CALL = "call"
    MESSAGES = "messages"
    TEMPLATE = "template"


class Route(Declared):
    """Who receives the body as it is written. Vendors' folders declare the hosts with a name."""

    VENDOR: ClassVar[Route]  # The one whose API it is.
    GATEWAY: ClassVar[Route]  # A library or a host of which nothing is known.

    translates = False  # It may change what it gets, so markers are not judged.
    advises_key = False
    passes_markers = False  # From another API's body, to the vendor whose they are.
    marked_models = ""  # How its names begin for the models that cache only at a marker.
    domains: tuple[str, ...] = ()
    caches_all = True  # Of the models that it serves.
    prefixes: tuple[str, ...] = ()  # Ahead of a model's name, these send it here.
    clients: tuple[str, ...] = ()  # In lower case, parts of the names of its clients' classes.

    @property
    def name(self) -> str:
        return self.symbol.removeprefix("Route.")

    def serves(self, host: str, url: str) -> bool:
        return False

    def spelled_in(self, name: str) -> bool:
        """Whether a model's name, in lower case, shows that it is served here."""
        return name.startswith(self.prefixes)

    def profile(self, name: str, usual: Profile | None) -> Profile | None:
        """The model as it is served here. `usual` is how its own vendor does."""
        return usual

    def unnamed_model(self) -> Profile | None:
        """What holds for every model here."""
        return None

    def scope(self, host: str, url: str) -> str:
        """Names the cache behind an address."""
        return host

    def model_in(self, url: str) -> str | None:
        return None

    def refusals(self, layout: Layout) -> Iterable[Refusal]:
        return ()


Route.VENDOR, Route.GATEWAY = Route(), Route()
Route.VENDOR.symbol, Route.GATEWAY.symbol = "Route.VENDOR", "Route.GATEWAY"
Route.GATEWAY.translates = True


class Caller(NamedTuple):
    """A line that was running when a request was recorded. The file is as that machine had it."""

    file: str
    line: int


class Migration(NamedTuple):
    """Of a request that is judged as if it went to another model."""

    named: Value | None  # What its body gives as the model today.
    old: Profile | None
    new: Profile
    renamed: bool = False  # Read from a copy of the code that has the new name in it.


class Piled(NamedTuple):
    """A marker that a request has any number of."""

    key: Place
    loop: Place | None = None  # The one that puts it on every turn.
    on_calls: bool = False  # It goes on every tool call of one turn instead.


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
    outline_of: str = ""  # Its function, if a caller of that shows the same request in more detail.
    superseded: bool = False  # All the callers do.
    default_model: bool = False  # A setting may name another.
    replaces_default: bool = False  # On this path one does, and the model is unknown.
    unmarked: bool = False  # Its program has no marker anywhere, so none can be out of sight.
    unmarked_turns: bool = False  # Any that it has are in this request, or on tools or system text.
    grows: bool = False  # The code that leads to it is seen to add turns to a history.
    converses: bool = False  # Some code in its program is.
    marked_by: str = ""  # How its framework is told to place markers.
    in_loop: bool = False  # A loop is seen to send it again and again.
    fallback: bool = False  # Sent only after an error.
    sending: str = ""  # Shared by the paths of one evaluation of one call.
    sender: str = ""  # The function that it is made in.
    alternatives: int = 1  # How many paths that call has for this model.
    switches: Mapping[str, Condition] = field(default_factory=dict)  # Fields picked per call.
    edits: tuple[Edited, ...] = ()  # What is done to its history, on any path.
    piled_marker: Piled | None = None
    filled: tuple[Place, ...] = ()  # The calls that lead here, outermost first.
    # By a changing value's birth, the functions that handed it on.
    helpers: Mapping[Place, tuple[Place, ...]] = field(default_factory=dict)
    callers: tuple[Caller, ...] = ()  # From a recording, innermost first.
    test: str = ""  # The test or cassette that sent it. Those of different ones are not compared.
    unlogged: tuple[str, ...] = ()  # What its log's format leaves out, such as "cache markers".
    migration: Migration | None = None

    @property
    def delivers_markers(self) -> bool:
        """Whether a marker in its body is known to reach the model's vendor."""
        return not self.api.lent or self.route.passes_markers
