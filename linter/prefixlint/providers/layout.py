"""Lays a request out in the order that its model renders it."""

from collections.abc import Callable
from dataclasses import replace

from prefixlint.model.layout import (
    Block,
    Holder,
    JsonPath,
    Layout,
    Marker,
    Segment,
    Tool,
    Verdict,
    Zone,
)
from prefixlint.model.profile import Profile
from prefixlint.model.request import Api, Request
from prefixlint.model.source import Place
from prefixlint.model.terms import Marking
from prefixlint.model.values import (
    Cause,
    Fields,
    Items,
    Lifetime,
    Run,
    Text,
    Unknown,
    Value,
    field,
    samples_of,
    string,
)
from prefixlint.providers.common_settings import OUTPUT_SCHEMA
from prefixlint.providers.markers import KINDS, is_lone_marker, is_refused_by_model, judge
from prefixlint.providers.parameters import STORED_CACHE
from prefixlint.providers.rendering import (
    data_segments,
    media_segment,
    stored_segment,
    text_segments,
    tool_name,
)
from prefixlint.providers.settings import chosen
from prefixlint.providers.tool_lists import is_deferred, tools_key

_MEDIA = frozenset(
    {"image", "image_url", "input_image", "file", "input_file", "input_audio", "document"}
    | {"input_video_reference", "redacted_thinking", "reasoning", "compaction", "item_reference"}
    | {"video", "audio"}
)


class Repeated(Fields):
    """A message or a tool that many logged requests share. It keeps what it was laid out as."""

    __slots__ = ("laid_out",)

    def __init__(self, entries: dict[str, Value], keys: dict[str, Place], place: Place) -> None:
        super().__init__(entries, keys, place)
        self.laid_out: dict[tuple[Api, str, int], tuple[list[Segment], list[Tool]]] = {}


def lay_out(request: Request, model: Profile | None) -> Layout:
    return _Builder(request, model).build()


def members_of(value: Value | None) -> tuple[Value, ...]:
    """The APIs take one value where they take a list of them."""
    if isinstance(value, Items):
        return value.items
    return (value,) if value else ()


def _open_segment(block: Block, run: Run) -> Segment:
    return Segment(block, "", run.place, run.as_hole())


class _Builder:
    def __init__(self, request: Request, model: Profile | None) -> None:
        self.request = request
        self.api = request.api
        self.layout = Layout(request, model, [], [], [])
        self.segments = self.layout.segments

    def build(self) -> Layout:
        body, model = self.request.body, self.layout.model
        api = self.api
        instructions_last = api.has_items and model is not None and model.instructions_last
        if cache := body.get(STORED_CACHE):
            self.segments.append(stored_segment(cache))
        self._tools(tools_key(body))
        schema = chosen(body, OUTPUT_SCHEMA)
        if schema and string(field(schema.value, "type")) != "text":
            block = Block(Zone.SCHEMA, schema.value, schema.path)
            self.segments += data_segments(block, schema.value)
        if not instructions_last:
            self._instructions(api.system_key or "system", cacheable=True)
        if earlier := body.get("previous_response_id") or body.get("conversation"):
            stored = Unknown(earlier.place, Lifetime.SESSION, Cause.HISTORY)
            self._unseen(Run(stored, (), earlier.place), ("input",), -1)
        self._messages(api.turns_key)
        if instructions_last:
            self._instructions("instructions", cacheable=False)
        self._mark(body, Holder.ROOT)
        return self.layout

    def _tools(self, key: str) -> None:
        for index, member in enumerate(members_of(self.request.body.get(key))):
            if type(member) is not Repeated:
                self._tool(member, (key, index), index)
            elif known := member.laid_out.get((self.api, key, index)):
                self.segments += known[0]
                self.layout.tools += known[1]
            else:
                self._remember(self._tool, member, key, index)

    def _tool(self, member: Value, path: JsonPath, _: int) -> None:
        for tool in self._definitions(member):
            self.layout.tools.append(Tool(tool_name(tool), tool))
            if not is_deferred(tool):
                self.segments += data_segments(Block(Zone.TOOLS, tool, path), tool)
        for shown in samples_of(member):
            self._mark(shown, Holder.TOOL)
            self._mark(field(shown, "function"), Holder.TOOL)

    def _remember(
        self, add: Callable[[Fields, JsonPath, int], None], member: Repeated, key: str, index: int
    ) -> None:
        """A marker is judged by its request, so a member that has one is laid out each time."""
        layout = self.layout
        segments, tools, markers = len(layout.segments), len(layout.tools), len(layout.markers)
        add(Fields(member.entries, member.keys, member.place), (key, index), index)  # No cycle.
        if len(layout.markers) == markers:
            member.laid_out[self.api, key, index] = layout.segments[segments:], layout.tools[tools:]

    def _definitions(self, member: Value) -> tuple[Value, ...]:
        if not isinstance(member, Run):
            return () if is_lone_marker(member) else self.api.definitions(member)
        shown = tuple(tool for sample in member.items for tool in self._definitions(sample))
        return (member if shown == member.items else replace(member, items=shown),)

    def _instructions(self, key: str, cacheable: bool) -> None:
        if value := self.request.body.get(key):
            holder = Holder.INSTRUCTIONS if key == "instructions" else Holder.BLOCK
            head = Block(Zone.INSTRUCTIONS, value, (key,), "system", cacheable=cacheable)
            self._content(head, value, holder)

    def _messages(self, key: str) -> None:
        value = self.request.body.get(key)
        for turn, message in enumerate(members_of(value)):
            if type(message) is Repeated:
                if known := message.laid_out.get((self.api, key, turn)):
                    self.segments += known[0]
                else:
                    self._remember(self._message, message, key, turn)
                continue
            path: JsonPath = (key, turn) if isinstance(value, Items) else (key,)
            if isinstance(message, Unknown):
                self._unseen(Run(message, (), message.used or message.place), path, turn)
            elif isinstance(message, Run):
                self._unseen(message, path, turn)
            elif isinstance(message, Fields):
                self._message(message, path, turn)
            else:
                block = Block(Zone.MESSAGE, message, path, "user", turn=turn)
                self._content(block, message, Holder.BLOCK)

    def _unseen(self, run: Run, path: JsonPath, turn: int) -> None:
        zone = Zone.HISTORY if run.source.cause is Cause.HISTORY else Zone.UNSEEN
        self.segments.append(_open_segment(Block(zone, run, path, turn=turn), run))
        # The sample turns may be sent any number of times, so only their markers count.
        end, marked = len(self.segments), len(self.layout.markers)
        for sample in run.items:
            if isinstance(sample, Fields):
                self._message(sample, path, turn)
        del self.segments[end:]
        for marker in self.layout.markers[marked:]:
            marker.end = end

    def _message(self, message: Fields, path: JsonPath, turn: int) -> None:
        kind = string(message.get("type")) or ""
        api, key = self.api, self.api.content_key
        only_messages = not api.has_items and message.rest is not None
        has_role = "role" in message.entries
        is_message = (has_role or only_messages) and kind in ("", "message")
        if is_message or (kind in api.roles and key in message.entries):
            role = string(message.get("role")) if has_role else kind.removeprefix("message")
            role = "" if role is None else api.roles.get(role, role)
            if content := message.get(key):
                head = Block(Zone.MESSAGE, content, (*path, key), role, turn=turn)
                self._content(head, content, Holder.BLOCK)
            if calls := message.get("tool_calls"):
                block = Block(Zone.MESSAGE, calls, (*path, "tool_calls"), role, turn=turn)
                self.segments += data_segments(block, calls)
            self._mark(message, Holder.MESSAGE, role)
        elif kind in api.roles:  # A part in the place of a turn.
            head = Block(Zone.MESSAGE, message, path, api.roles[kind], turn=turn)
            self._content(head, message, Holder.BLOCK)
        elif kind.endswith("_output") and (output := message.get("output")):
            head = Block(Zone.MESSAGE, output, (*path, "output"), "tool", kind, turn)
            self._content(head, output, Holder.NESTED)
            self._mark(message, Holder.ITEM, "tool")
        else:
            block = Block(Zone.MESSAGE, message, path, "assistant", kind, turn)
            self._block(block, Holder.ITEM)
            for inner in (*members_of(message.get("summary")), *members_of(message.get("content"))):
                self._mark(inner, Holder.ITEM, "assistant")
            for tool in members_of(message.get("tools")):
                self._mark(tool, Holder.TOOL)

    def _content(self, head: Block, content: Value, holder: Holder) -> None:
        if isinstance(content, Text) and not head.type:
            self.segments += text_segments(head, content)
            return
        ahead = None
        for index, value in enumerate(members_of(content)):
            path = (*head.path, index) if isinstance(content, Items) else head.path
            if isinstance(value, Run):
                block = Block(head.zone, value, path, head.role, "", head.turn, head.cacheable)
                self.segments.append(_open_segment(block, value))
            for member in samples_of(value):
                if is_lone_marker(member):
                    self._mark(member, holder, head.role, ahead)
                    continue
                kind, ahead = self._kind(member)[0], member
                role = "tool" if kind == "tool_result" else head.role
                block = Block(head.zone, member, path, role, kind, head.turn, head.cacheable)
                self._block(block, holder)

    def _kind(self, block: Value) -> tuple[str, tuple[str, ...]]:
        """With the key under which a block without a `type` has its fields."""
        kinds = self.api.block_kinds
        if kinds and isinstance(block, Fields):
            for key in block.entries:
                if key in kinds and block.get(key):
                    return kinds[key], (key,)
        return string(field(block, "type")) or "", ()

    def _block(self, block: Block, holder: Holder) -> None:
        value = block.value
        within = self._kind(value)[1] if self.api.block_kinds else ()
        text = field(value, "text")
        if string(field(value, "source", "type")) == "text":
            text = field(value, "source", "data")
        inner = field(value, *within, "content")
        if text or not isinstance(value, Fields):
            self.segments += text_segments(block, text or value)
        elif block.type in _MEDIA:
            self.segments.append(media_segment(block, value))
        elif inner and (block.type == "tool_result" or holder is Holder.INSTRUCTIONS):
            path = (*block.path, *within, "content")
            head = Block(block.zone, inner, path, block.role, "", block.turn, block.cacheable)
            self._content(head, inner, Holder.NESTED if block.type == "tool_result" else holder)
        else:
            self.segments += data_segments(block, field(value, *within) or value)
        self._mark(value, holder, block.role)

    def _mark(
        self, on: Value | None, holder: Holder, role: str = "", ahead: Value | None = None
    ) -> None:
        """`ahead` is the block that a marker follows, if it stands alone."""
        if not isinstance(on, Fields) or KINDS.keys().isdisjoint(on.entries):
            return
        for key, kind in KINDS.items():
            if key in on.entries and (value := on.get(key)):
                marked = ahead if isinstance(ahead, Fields) and key not in ahead.entries else on
                verdict = judge(self.request, key, holder, marked, role)
                if verdict is Verdict.ACCEPTED and is_refused_by_model(self.layout, holder):
                    verdict = Verdict.REFUSED
                place, end = on.keys.get(key, value.place), len(self.segments)
                ttl = self._ttl(kind, value)
                self.layout.markers.append(
                    Marker(kind, value, place, holder, marked, role, end, verdict, ttl)
                )

    def _ttl(self, kind: Marking, marker: Value) -> str | None:
        if not isinstance(marker, Fields) or marker.rest:
            return None
        ttl = marker.get("ttl")
        return string(ttl) if ttl else kind.default_ttl(self.request.body)
