"""Turns the captures of one evaluation into requests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from prefixlint.model.layout import SYSTEM_ROLES
from prefixlint.model.request import Api, Request, Route
from prefixlint.model.source import Place, Span
from prefixlint.model.values import (
    Fields,
    Items,
    Unknown,
    Value,
    field,
    holes,
    string,
)
from prefixlint.providers.catalog import is_other_vendor, profile_of
from prefixlint.readers.python.code.definitions import Function
from prefixlint.readers.python.code.summaries import Summaries
from prefixlint.readers.python.evaluation import entries
from prefixlint.readers.python.evaluation.merging import is_notable
from prefixlint.readers.python.evaluation.objects import NONE
from prefixlint.readers.python.sites.capture import Capture, Stage
from prefixlint.readers.python.sites.contents import Contents
from prefixlint.readers.python.sites.defaults import with_default_model
from prefixlint.readers.python.sites.edits import (
    Stored,
    histories_in,
    history_edits,
    piled_marker,
    piled_system_message,
    restatement,
    turns_in,
)
from prefixlint.readers.python.sites.guards import is_guarded
from prefixlint.readers.python.sites.markers import ANY_MARKER
from prefixlint.readers.python.sites.paths import MAX_PATHS, Path, paths_of
from prefixlint.readers.python.sites.resellers import reseller_of, with_offered_model
from prefixlint.readers.python.sites.settling import Settler
from prefixlint.readers.python.sites.switches import changes_per_call, switches_in
from prefixlint.readers.shapes import api_of_body, route_of_model

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine

_PROMPT_KEYS = ("messages", "input", "system", "instructions")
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
        if not changes_per_call(condition)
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
        shape = capture.place.span(), capture.api, contents.characters, *_births(contents)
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
    capture = with_offered_model(m, with_default_model(m, capture, contents))
    by_model = list(paths_of(capture.body, capture.moment.assumptions, limit))
    if any(paths[-1].has_more for paths in by_model):
        m.cut(capture.place, "this request has too many branches, and some are not checked")
    named = [model for paths in by_model if string(model := paths[0].body.entries.get("model"))]
    names_another = bool(named) and all(_is_another_vendors(each, capture) for each in named)
    # A marker that was made and is not in the request may have got there out of sight.
    whole = (
        capture.whole
        and m.recorder.markers <= contents.markers
        and m.recorder.unfollowed.isdisjoint(capture.containers)
    )
    edits = [*history_edits(m, capture), *piled_system_message(m, capture.body)]
    marks_by_itself = capture.stage is Stage.CALL and not capture.managed
    is_unmarked = marks_by_itself and not m.world.ask(Summaries.mentions, ANY_MARKER)
    for paths in by_model:
        markers = [len(Contents(path.body).markers) if contents.markers else 0 for path in paths]
        branches = len(paths) > 1 or len(by_model) > 1
        for path, marked in zip(paths, markers, strict=True):
            settler = Settler(m, capture, path.body, stored)
            body = settler.body()
            api = capture.api or api_of_body(body)
            if _is_another_backends(capture, body, api, path):
                body.entries["model"] = Unknown(body.entries["model"].place)
            model_lost = bool(named) and string(body.get("model")) is None
            yield Request(
                api,
                body,
                capture.place,
                capture.stage.site,
                _route(m, capture, body, api, names_another),
                whole=whole and marked == max(markers),
                model_guarded=model_lost
                or is_guarded(capture, path, api, bool(m.recorder.markers)),
                grows=bool(stored.turns) or any(_threads_in(body)),
                marked_by=capture.marked_by,
                in_loop=bool(capture.moment.loops),
                fallback=capture.moment.fallback,
                sending=sending,
                sender=capture.moment.function,
                alternatives=len(paths),
                switches=switches_in(capture.body, settler) if branches else {},
                edits=(*edits, *restatement(m, path.body, stored)),
                piled_marker=piled_marker(m, path.body)
                if min(markers) or m.recorder.on_every_turn
                else None,
                unmarked=is_unmarked,
                # Without tools, whoever marks the system text has mostly weighed the turns too.
                unmarked_turns=is_unmarked or (marks_by_itself and bool(body.get("tools"))),
                default_model=path.default_model,
                replaces_default=model_lost,
                filled=capture.moment.stack,
            )


def _threads_in(body: Fields) -> Iterator[str | None]:
    return (run.source.traits.thread for run in histories_in(turns_in(body)))


def _is_another_backends(capture: Capture, body: Fields, api: Api, path: Path) -> bool:
    """A default of the whole program is not given to a client that could not take it."""
    name = string(body.get("model")) or ""
    model, route = profile_of(name), capture.route
    is_direct = route is None or route is Route.VENDOR or route.unnamed_model() is not None
    named_in = body.entries["model"].place.source.path if model else None
    is_remote = path.picked_model or capture.moment.stack or named_in != capture.place.source.path
    return bool(
        model and is_direct and is_remote and api not in model.vendor.apis and "/" not in name
    )


def _is_another_vendors(model: Value | None, capture: Capture) -> bool:
    """Named beside the call, and so meant for its client."""
    is_beside = model is not None and model.place.source.path == capture.place.source.path
    return is_beside and is_other_vendor(string(model))


def _route(m: Machine, capture: Capture, body: Fields, api: Api, names_another: bool) -> Route:
    name = string(body.get("model")) or ""
    if names_another and api.family:
        return Route.GATEWAY
    # Other hosts offer the API too, so a project that sets the address has to name the family.
    if not name and capture.api and api.family and capture.route is None:
        name = api.family * m.world.ask(Summaries.mentions, f"(?i){api.family}")
    if capture.route is None and api.lent and (reseller := reseller_of(m, name)):
        return reseller
    if capture.route is None and not profile_of(name):
        return Route.GATEWAY
    if capture.route is None or capture.route is Route.VENDOR:
        return route_of_model(body, api)
    return capture.route
