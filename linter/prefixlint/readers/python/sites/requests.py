"""Turns the captures of one evaluation into requests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.request import Api, Request, Route
from prefixlint.model.source import Place, Span
from prefixlint.model.values import (
    LATER_ROUND,
    Cause,
    Choice,
    Condition,
    Fields,
    Items,
    Lifetime,
    Run,
    Text,
    Unknown,
    Value,
    field,
    holes,
    string,
)
from prefixlint.providers.catalog import profile_of
from prefixlint.providers.markers import MARKER_KEYS
from prefixlint.providers.settings import SETTINGS
from prefixlint.providers.tool_lists import is_deferred, listed_tools, tools_key
from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.code.summaries import Summaries
from prefixlint.readers.python.evaluation import entries
from prefixlint.readers.python.evaluation.merging import MERGED, flattened, is_notable, leaves
from prefixlint.readers.python.evaluation.names import Meaning, meaning_of
from prefixlint.readers.python.evaluation.objects import NONE
from prefixlint.readers.python.sites.capture import Capture, Stage
from prefixlint.readers.python.sites.contents import Contents
from prefixlint.readers.python.sites.defaults import with_default_model
from prefixlint.readers.python.sites.edits import (
    Stored,
    history_edits,
    piled_marker,
    piled_system_message,
    restatement,
    turns_in,
)
from prefixlint.readers.python.sites.paths import MAX_PATHS, Path, paths_of
from prefixlint.readers.python.sites.settling import Settler
from prefixlint.readers.shapes import api_of_body, route_of_model

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_PROMPT_KEYS = ("messages", "input", "system", "instructions")
_ANY_MARKER = (  # As a key or a keyword. A comment may well say that none is used.
    rf"""(?:{"|".join(MARKER_KEYS)})\w*(?:["'(]| ?=)"""
    "|(?i:cachingmiddleware|cache_?point|_cache_instructions)"
)
_MAX_SENDINGS = 40  # For one entry. Past it, each site is kept once.
_SAME_SHAPE = 2
_PATHS_AN_ENTRY = 48  # Shared among its calls, of which each has two at least.
# A capture may be this much longer than another, and still only show a part of it.
_SLACK_FACTOR = 1.1
_SLACK_CHARACTERS = 40


def requests_of(m: Machine, function: Function) -> list[Request]:
    stored, entry = (
        Stored(
            m.recorder.stored_turns, [c.body for c in m.recorder.captures if c.stage is Stage.CALL]
        ),
        function.qualified_name,
    )
    found: list[Request] = []
    kept, ways = _distinct(m, m.recorder.captures), m.world.ways()
    paths = max(min(_PATHS_AN_ENTRY // max(len(kept), 1), MAX_PATHS), 2)
    for capture, contents in kept:
        is_text = capture.stage is Stage.TEMPLATE
        is_piped = is_text and any(each.place in m.recorder.piped for each in contents.literals)
        if is_piped or (is_text and not m.world.ask(Summaries.leads_to_send, function.scope)):
            continue
        twin = next(other for other, _ in kept if other is capture or _excludes(capture, other))
        has_rival = any(_excludes(capture, other) for other, _ in kept)
        for request in _requests(m, capture, contents, stored, f"{entry}{_trail(twin)}", paths):
            request.alternatives += has_rival
            request.helpers = _helpers(request, ways)
            found.append(request)
    return found


def _helpers(
    request: Request, ways: Mapping[Place, set[Function | Place]]
) -> dict[Place, tuple[Place, ...]]:
    """Only in the files that do not show anyway, as those of a value's birth and entry do."""
    found: dict[Place, tuple[Place, ...]] = {}
    for hole in holes(request.body) if ways else ():
        shown = (hole.place.source.path, (birth := hole.value.place).source.path)
        spans = {
            _heading(each) if isinstance(each, Function) else each.span()
            for each in ways.get(birth, ())
            if not isinstance(each, Function) or each.module.path not in shown
        }
        if spans:
            found[birth] = tuple(sorted(spans, key=lambda span: span.key))
    return found


def _heading(function: Function) -> Span:
    start = entries.place_of(function).span().start
    return Span(function.module.source, start, start + len("def"))


def _trail(capture: Capture) -> str:
    spans = (place.span() for place in (*capture.moment.stack, capture.place))
    return "".join(f">{span.source.path.name}:{span.start}" for span in spans)


def _excludes(one: Capture, other: Capture) -> bool:
    """Two calls in branches that no one conversation takes both of."""
    if one.stage is not Stage.CALL or other.stage is not Stage.CALL:
        return False
    taken = {
        condition.key: holds
        for condition, holds in one.moment.assumptions
        if not _changes_per_call(condition)
    }
    return any(
        taken.get(condition.key, holds) != holds for condition, holds in other.moment.assumptions
    )


def _distinct(m: Machine, captures: Sequence[Capture]) -> list[tuple[Capture, Contents]]:
    """Without the captures that only show part of another, or an earlier state of it."""
    kept: list[tuple[Capture, Contents]] = []
    covers: list[tuple[set[object], float]] = []
    places: Counter[object] = Counter()
    ranked = sorted(captures, key=lambda capture: capture.stage)
    for capture in reversed(ranked):
        contents = Contents(capture.body)
        given = filter(None, map(capture.body.get, _PROMPT_KEYS))
        prompt = Contents(Items(tuple(given), capture.place))
        offered = Contents(capture.body.get("tools") or NONE).unknowns
        keys = _signature(prompt) | {each.traits.unordered for each in offered} - {None}
        keys |= _in_system_text(capture.body) if capture.stage is not Stage.TEMPLATE else set()
        size = prompt.characters
        covered = any(keys <= other and size <= limit for other, limit in covers)
        # Many ways to one call mostly give it the same request.
        shape = capture.place.span(), contents.characters, *_births(contents)
        if (covered and capture.stage is not Stage.CALL) or places[shape] >= _SAME_SHAPE:
            continue
        if len(kept) >= _MAX_SENDINGS and places[shape[0]]:
            m.cut(capture.place, "there are too many ways to this request, and some are left out")
        else:
            places.update([shape, shape[0]])
            kept.append((capture, contents))
            covers.append((keys, _SLACK_FACTOR * size + _SLACK_CHARACTERS))
    return kept[::-1]


def _births(contents: Contents) -> list[str]:
    return sorted({each.cause.name + each.name for each in contents.unknowns if is_notable(each)})


def _in_system_text(body: Fields) -> set[object]:
    turns = (turn for turn in turns_in(body) if string(field(turn, "role")) in SYSTEM_ROLES)
    given = filter(None, (*turns, body.get("system"), body.get("instructions")))
    unknowns = Contents(Items(tuple(given), body.place)).unknowns
    return {("system", each.key) for each in unknowns if is_notable(each)}


def _signature(prompt: Contents) -> set[object]:
    edits = (each.traits.edited for each in prompt.unknowns)
    return {each.key for each in prompt.unknowns} | set(filter(None, edits))


def _requests(
    m: Machine, capture: Capture, contents: Contents, stored: Stored, sending: str, limit: int
) -> Iterator[Request]:
    capture = with_default_model(m, capture, contents)
    by_model = list(paths_of(capture.body, capture.moment.assumptions, limit))
    if any(paths[-1].has_more for paths in by_model):
        m.cut(capture.place, "this request has too many branches, and some are not checked")
    some_model_known = any(string(paths[0].body.get("model")) for paths in by_model)
    # A marker that was made and is not in the request may have got there out of sight.
    whole = (
        capture.whole
        and m.recorder.markers <= contents.markers
        and m.recorder.unfollowed.isdisjoint(capture.containers)
    )
    edits = [*history_edits(m, capture.body), *piled_system_message(m, capture.body)]
    for paths in by_model:
        markers = [len(Contents(path.body).markers) if contents.markers else 0 for path in paths]
        branches = len(paths) > 1 or len(by_model) > 1
        for path, marked in zip(paths, markers, strict=True):
            settler = Settler(m, capture, path.body, stored)
            body = settler.body()
            api = capture.api or api_of_body(body)
            if _is_another_backends(capture, body, api, path):
                body.entries["model"] = Unknown(body.entries["model"].place)
            model_lost = some_model_known and string(body.get("model")) is None
            yield Request(
                api,
                body,
                capture.place,
                capture.stage.site,
                _route(capture, body, api),
                whole=whole and marked == max(markers),
                model_guarded=model_lost
                or _is_guarded(capture, path, api, bool(m.recorder.markers)),
                fallback=capture.moment.fallback,
                sending=sending,
                sender=capture.moment.function,
                alternatives=len(paths),
                switches=_switches(capture.body, settler) if branches else {},
                edits=(*edits, *restatement(m, path.body, stored)),
                piled_marker=piled_marker(m, path.body)
                if min(markers) or m.recorder.on_every_turn
                else None,
                unmarked=capture.stage is Stage.CALL
                and not m.world.ask(Summaries.mentions, _ANY_MARKER),
                default_model=path.default_model,
                replaces_default=model_lost,
                filled=capture.moment.stack,
            )


def _is_another_backends(capture: Capture, body: Fields, api: Api, path: Path) -> bool:
    """A default of the whole program is not given to a client that could not take it."""
    name = string(body.get("model")) or ""
    model, is_direct = profile_of(name), capture.route in (None, Route.VENDOR)
    named_in = body.entries["model"].place.source.path if model else None
    is_remote = path.picked_model or capture.moment.stack or named_in != capture.place.source.path
    return bool(
        model and is_direct and is_remote and api not in model.vendor.apis and "/" not in name
    )


def _route(capture: Capture, body: Fields, api: Api) -> Route:
    name = string(body.get("model")) or (api.family if capture.api else "")
    if capture.route is None and not profile_of(name):
        return Route.GATEWAY
    if capture.route is None or capture.route is Route.VENDOR:
        return route_of_model(body, api)
    return capture.route


def _is_guarded(capture: Capture, path: Path, api: Api, has_markers: bool) -> bool:
    """Whether a test that we could not decide may tie this path's cache fields to the model."""
    model = capture.body.get("model")
    picks = {condition.subject.key for condition in Contents(model).conditions} if model else set()
    on_options = {
        part.key
        for key, value in capture.body.entries.items()
        if key.startswith("prompt_cache")
        for condition in Contents(value).conditions
        for part in _with_parts(condition)
    }
    profile = profile_of(string(path.body.get("model")) or api.family)
    vendor = repr(profile.vendor.name.lower()) if profile else ""
    # Without markers, a test that only picks among texts or tools bears on no cache field.
    taken = (each for each in path.tests if has_markers or each[0].key in on_options)
    tests = [
        condition
        for condition, holds in (*taken, *capture.moment.assumptions)
        if not _only_picks_a_backend(condition, holds, vendor)
        if condition.subject.name != MERGED or condition.key in on_options
    ]
    for condition in tests:
        subject = condition.subject
        merely_set = condition.equals is None and meaning_of(subject.last_name) is Meaning.SETTING
        if subject.traits.about_model and subject.key not in picks and not merely_set:
            return True
    is_one_of_several = len({string(leaf) for leaf in leaves(model or NONE)} - {None}) > 1
    return is_one_of_several and any(
        condition.key in on_options
        and condition.subject.lifetime < Lifetime.DAY
        and condition.subject.cause is Cause.OPAQUE
        and condition.subject.name != MERGED
        for condition in tests
    )


def _only_picks_a_backend(condition: Condition, holds: bool, vendor: str) -> bool:
    if holds:
        return (condition.equals or "?").lower() == vendor
    return condition.equals is not None and condition.subject.last_name == "provider"


def _with_parts(condition: Condition) -> Iterator[Condition]:
    yield condition
    for part in Contents(condition.definition).conditions if condition.definition else ():
        yield from _with_parts(part)


def _changes_per_call(condition: Condition) -> bool:
    subject = condition.subject
    if subject.lifetime is not Lifetime.CALL or subject.cause in (Cause.HISTORY, Cause.OPAQUE):
        return False
    # A flag or a list that comes with the call is most often the same for a whole conversation.
    named = subject.last_name
    return subject.cause is not Cause.INPUT or not named or meaning_of(named) is Meaning.QUESTION


def _switches(body: Fields, settler: Settler) -> dict[str, Condition]:
    """The fields whose value is picked anew for each call."""
    found = {}
    routing = {path for setting in SETTINGS if setting.routing for path in setting.paths}
    tools_path = (tools_key(body),)
    open_tools = (tools := listed_tools(body)) is None or bool(Contents(tools).unknowns)
    for path in (tools_path, *(path for setting in SETTINGS for path in setting.paths)):
        given = body.get(path[0])
        if path in routing and len({string(leaf) for leaf in leaves(given or body)} - {None}) < 2:
            continue  # Tidying a name or a key is no switch between two.
        conditions = _conditions_on(body, path)
        others = [each for each in conditions if each.subject.name != LATER_ROUND]
        if others and not any(map(_changes_per_call, others)):
            conditions = others  # A loop only carries over what some steady test has decided.
        for condition in conditions:
            reassigned = condition.subject.cause is Cause.SETTING
            asked = settler.follows_question(condition.subject) and not condition.subject.name
            # A model, a key or a set of tools that is reassigned mostly starts a new conversation.
            # Spelled-out lists of tools that a flag chooses between are modes of one.
            restarts = reassigned and (path in routing or (path == tools_path and open_tools))
            restarts |= condition.subject.name == LATER_ROUND and path == tools_path and open_tools
            restarts |= reassigned and path != tools_path and not _has_literal_choices(body, path)
            changes = asked or _changes_per_call(condition)
            if changes and not restarts and not settler.is_steady(condition.subject):
                found["tools" if path == tools_path else ".".join(path)] = condition
                break
    return found


def _has_literal_choices(body: Fields, path: tuple[str, ...]) -> bool:
    """Whether a field is seen to be set to one literal here and to another there."""
    values: list[Value] = [body]
    for key in path:
        values = [leaf for each in values for leaf in leaves(field(each, key) or NONE)]
    return any(map(string, values)) and len(values) > 1


def _without_deferred(value: Value) -> Value:
    """Tools with `defer_loading` may come and go, since they are no part of the prefix."""
    if not isinstance(value, Items):
        return value
    rendered = (item for item in value.items if not all(map(is_deferred, flattened([item]))))
    return Items(tuple(rendered), value.place)


def _conditions_on(value: Value, path: tuple[str, ...]) -> list[Condition]:
    if not path:
        known = any(isinstance(leaf, Text | Items | Fields | Run) for leaf in leaves(value))
        return Contents(_without_deferred(value)).conditions if known else []
    options = leaves(value)
    inner = [found for leaf in options if (found := field(leaf, path[0]))]
    own = [value.condition] if isinstance(value, Choice) and inner else []
    return [*own, *(condition for each in inner for condition in _conditions_on(each, path[1:]))]
