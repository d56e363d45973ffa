"""Google's SDKs: google-genai 3.12, and the `GenerativeModel` of the two that it replaced."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from prefixlint.model.request import Route
from prefixlint.model.source import Place
from prefixlint.model.values import (
    Cause,
    Const,
    Fields,
    Items,
    Run,
    Unknown,
    Value,
    string,
    text_of,
)
from prefixlint.providers.gemini import GENERATE_CONTENT, INTERACTIONS, VERTEX
from prefixlint.providers.parameters import SINGLE_USE
from prefixlint.readers.python.evaluation import histories
from prefixlint.readers.python.evaluation.merging import leaves
from prefixlint.readers.python.evaluation.objects import NONE, Call, Handle, Splice, call_with
from prefixlint.readers.python.evaluation.unknowns import born, opaque, with_traits
from prefixlint.readers.python.frameworks import gemini_caches, shared
from prefixlint.readers.python.library import lists, mappings
from prefixlint.readers.python.sites.capture import Stage
from prefixlint.readers.python.sites.contents import Contents

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function

_GENERATES = tuple(f"generate_content{ending}" for ending in ("", "_stream", "_async"))
_CACHE = "cached_content"
_KEPT_IN_THE_CACHE = ("system_instruction", "tools", "tool_config")


def _turn(role: str, parts: Value, place: Place) -> Fields:
    return Fields({"role": text_of(role, place), "parts": parts}, {}, place)


def _is_turn(m: Machine, member: Value) -> bool:
    if isinstance(member, Splice):
        sides = (member.then, member.otherwise)
        return any(_is_turn(m, item) for side in sides for item in lists.contents_of(m, side))
    if histories.is_history(member):
        return True
    if isinstance(member, Run):
        return not member.items or any(_is_turn(m, sample) for sample in member.items)
    shown = (m.view(leaf) for leaf in leaves(member))
    return any(isinstance(each, Fields) and "parts" in each.entries for each in shown)


def _turns(m: Machine, contents: Value, place: Place) -> list[Value]:
    """Parts that follow one another become one turn of the user's."""
    is_list = histories.is_history(contents) or any(
        isinstance(m.view(leaf), Items) for leaf in leaves(contents)
    )
    turns: list[Value] = []
    members = lists.members(m, contents, place) if is_list else (contents,)
    for are_turns, group in groupby(members, partial(_is_turn, m)):
        run = tuple(group)
        turns += run if are_turns else [_turn("user", Items(run, place), place)]
    return turns


def _send(
    m: Machine, settings: Fields, turns: Sequence[Value], place: Place, route: Route, stage: Stage
) -> Value:
    fields = {
        "contents": Items(tuple(turns), place),
        "tools": shared.as_tools(m, settings.get("tools")),
    }
    if cache := settings.get(_CACHE):
        fields[SINGLE_USE] = gemini_caches.use(m, cache, place)
    body = shared.body_from(settings, place, fields)
    if cache and any(_may_exclude(m, cache, body.get(key)) for key in _KEPT_IN_THE_CACHE):
        body.entries[_CACHE] = NONE
    m.recorder.capture(stage, GENERATE_CONTENT, body, place, route)
    return born(m, place, Cause.REPLY)


def _may_exclude(m: Machine, cache: Value, other: Value | None) -> bool:
    """Whether a test that leaves the other field in may be one that finds no cache."""
    if isinstance(cache, Unknown):
        failed = (test.subject.key for test, holds in m.assumptions if not holds)
        if cache.key in failed:
            return True
    options = leaves(other) if other else []
    if string(cache) or len(options) < 2 or not any(isinstance(o, Const) for o in options):
        return False
    ours, theirs = ({t.key for t in Contents(each).conditions} for each in (cache, other or NONE))
    return ours != theirs


def _settings(m: Machine, call: Call) -> Fields:
    given = mappings.merged(m, [call.keywords, call.keywords.get("config") or NONE], call.place)
    given.entries.pop("config", None)
    return given


def _generate(route: Route, m: Machine, call: Call) -> Value | None:
    if call.args or not ("contents" in call.keywords.entries or call.keywords.rest):
        return None
    contents = call.keywords.get("contents")
    turns = _turns(m, contents or opaque(m, call.place), call.place)
    return _send(m, _settings(m, call), turns, call.place, route, Stage.CALL)


def _chat(m: Machine, settings: Fields, call: Call, route: Route) -> Value:
    """It keeps the history, and what it is made with lasts as long as that."""
    given = call.argument(None, "history")
    opening = _turns(m, given, call.place) if given and not isinstance(given, Const) else []
    source = with_traits(born(m, call.place, Cause.HISTORY), thread=m.thread_at(call.place))
    source.epoch = m.mark().epoch
    kept = Run(source, (_turn("model", opaque(m, call.place), call.place),), call.place)
    # A chat that is given a history is made anew for each turn of it.
    earlier = opening if any(map(histories.is_history, opening)) else [*opening, kept]

    def said(m: Machine, use: Call, stage: Stage) -> Value:
        own = use.keywords.get("config")
        model = Fields({"model": settings.get("model") or NONE}, {}, use.place)
        current = mappings.merged(m, [model, own], use.place) if own else settings
        newest = _turns(m, use.argument(0, "message", "content") or NONE, use.place)
        return _send(m, current, [*earlier, *newest], use.place, route, stage)

    def act(m: Machine, chat: Handle, name: str, use: Call) -> Value | None:
        if not name.startswith("send_message"):
            return None
        shared.note_run(m, chat)
        return said(m, use, Stage.CALL)

    def unseen_run(chat: Handle) -> None:
        said(m, call_with(call.place, opaque(m, call.place)), Stage.BODY)

    return shared.agent(m, call, {}, act, unseen_run)


def _create(resource: str, route: Route, m: Machine, call: Call) -> Value | None:
    if "model" not in call.keywords.entries:
        return None
    if resource == "chats":
        return _chat(m, _settings(m, call), call, route)
    if resource == "caches":
        return gemini_caches.create(m, call)
    if resource != "interactions" or "input" not in call.keywords.entries:
        return None
    m.recorder.capture(Stage.CALL, INTERACTIONS, call.keywords, call.place, route)
    return born(m, call.place, Cause.REPLY)


def _create_on_unknown(m: Machine, call: Call) -> Value | None:
    owner = call.receiver
    return _create(owner.last_name, Route.VENDOR, m, call) if isinstance(owner, Unknown) else None


def _client(m: Machine, call: Call) -> Value:
    on_vertex = call.argument(None, "vertexai", "enterprise")
    route = VERTEX if isinstance(on_vertex, Const) and on_vertex.value else Route.VENDOR

    def act(m: Machine, resource: Handle, name: str, use: Call) -> Value | None:
        if name == "create":
            return _create(resource.kind, route, m, use)
        return _generate(route, m, use) if name in _GENERATES else None

    kinds = ("models", "chats", "caches", "interactions")
    resources: dict[str, Value] = {kind: Handle(kind, {}, call.place, act) for kind in kinds}
    later = shared.inert("client", resources, call.place)
    return shared.inert("client", {**resources, "aio": later}, call.place)


def _generative_model(route: Route, m: Machine, call: Call) -> Value:
    given = {"model": call.argument(0, "model_name")}
    if call.name == "from_cached_content":
        cache = call.argument(0, _CACHE)
        given = {_CACHE: cache and m.attribute(cache, "name", call.place)}
    settings = shared.body_from(call.keywords, call.place, given)

    def act(m: Machine, model: Handle, name: str, use: Call) -> Value | None:
        if name == "start_chat":
            return _chat(m, settings, use, route)
        if name not in _GENERATES or not (contents := use.argument(0, "contents")):
            return None
        current = mappings.merged(m, [settings, use.keywords], use.place)
        return _send(m, current, _turns(m, contents, use.place), use.place, route, Stage.CALL)

    return Handle("model", {}, call.place, act)


def _content(role: str, m: Machine, call: Call) -> Value:
    turn = _turn(role, call.argument(0, "parts") or NONE, call.place)
    return mappings.merged(m, [turn, call.keywords], call.place)


def _part(kind: str, m: Machine, call: Call) -> Value:
    first = call.argument(0, "text") if kind == "text" else None
    held = first or (call.args[0] if call.args else call.keywords)
    return m.own(Fields({kind: held}, {}, call.place))


_HOLDERS = ("GenerateContentConfig", "Part", "Tool", "FunctionDeclaration", "ToolConfig", "Schema")
_TYPES: dict[str, Function] = {
    **{f"{holder}{form}": shared.keywords for holder in _HOLDERS for form in ("", "Dict")},
    **dict.fromkeys(("Content", "UserContent"), partial(_content, "user")),
    "ModelContent": partial(_content, "model"),
}
_PARTS = {
    "text": "text",
    "bytes": "inline_data",
    "uri": "file_data",
    "function_call": "function_call",
    "function_response": "function_response",
}
_OLDER_SDKS = {"generativeai": Route.VENDOR, "generative_models": VERTEX}
PACKAGES = ("google", "vertexai")
COMMON_NAMES = ("google",)
CALLS = (*_GENERATES, "GenerateContentConfig", "GenerativeModel")
SOURCES = ("caches.create", "CachedContent.create")
SENDS = ("chats.create", "interactions.create")
METHODS: dict[str, Function] = {
    **dict.fromkeys(_GENERATES, partial(_generate, Route.VENDOR)),
    "create": _create_on_unknown,
}
FUNCTIONS: dict[str, Function] = {
    "genai.Client": _client,
    **{
        f"{resource}.create": partial(_create, resource, Route.VENDOR)
        for resource in ("chats", "caches", "interactions")
    },
    "CachedContent.create": gemini_caches.create,
    **{
        f"{module}.GenerativeModel": partial(_generative_model, route)
        for module, route in _OLDER_SDKS.items()
    },
    "GenerativeModel.from_cached_content": partial(_generative_model, Route.VENDOR),
    **{f"Part.from_{name}": partial(_part, kind) for name, kind in _PARTS.items()},
    **{
        f"{module}.{name}": model
        for module in ("types", "generative_models")
        for name, model in _TYPES.items()
    },
}
