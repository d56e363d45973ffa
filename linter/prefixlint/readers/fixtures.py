"""Finds the requests in JSON: a body, an array, JSON Lines, Batch lines or a wrapped body."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from prefixlint.model.request import Request, Route
from prefixlint.model.source import Source, Span, UnreadableError
from prefixlint.model.values import Fields
from prefixlint.providers.catalog import is_other_vendor, profile_of
from prefixlint.readers.shapes import api_of_body, api_of_url, route_of_model, route_of_url
from prefixlint.readers.syntax.json_places import JsonPlace
from prefixlint.readers.syntax.json_values import LINE_SUFFIXES, documents, to_value

# In one file. Each takes a few kilobytes of memory, however short its text.
MAX_REQUESTS = 100_000
MAX_MESSAGES = 500_000
_WRAPPERS = ("body", "request", "params", "requests")
_MAX_WRAPPING = 5
_TRAFFIC_KEYS = frozenset(
    {"created", "created_at", "timestamp", "time", "start_time", "startTime", "response", "usage"}
)


class Record(NamedTuple):
    """A request, with the outermost object around it, which may hold its time and usage."""

    request: Request
    envelope: Mapping[str, object]


class _Found(NamedTuple):
    """A request that is not yet turned into values, which take many times the memory."""

    data: dict[str, object]
    place: JsonPlace
    envelope: Mapping[str, object]
    url: str


def read_fixture(source: Source) -> Iterator[Record | UnreadableError]:
    return map(_record, _search(source))


def read_within_limit(source: Source) -> Iterator[Record | UnreadableError]:
    """For a caller that keeps every request, and so cannot take any number of them."""
    found = list(islice(_search(source), MAX_REQUESTS + 1))
    contents = (_content(each.data) for each in found if isinstance(each, _Found))
    messages = sum(len(content) for content in contents if isinstance(content, list))
    if len(found) > MAX_REQUESTS or messages > MAX_MESSAGES:
        cause = f"it holds more than {MAX_REQUESTS:,} requests or {MAX_MESSAGES:,} messages"
        raise UnreadableError(cause, Span(Source(source.path, ""), 0, 0))
    return map(_record, found)


def _search(source: Source) -> Iterator[_Found | UnreadableError]:
    for document in documents(source):
        if isinstance(document, UnreadableError):
            yield document
        else:
            yield from _within(document.data, document.place, None, "", 0)


def _within(
    data: object, place: JsonPlace, envelope: Mapping[str, object] | None, url: str, depth: int
) -> Iterator[_Found]:
    if depth > _MAX_WRAPPING:
        return
    if isinstance(data, list):
        for index, item in enumerate(data):
            yield from _within(item, JsonPlace(place, index), None, url, depth + 1)
    elif isinstance(data, dict):
        url = next((data[key] for key in ("url", "uri") if isinstance(data.get(key), str)), url)
        outermost = envelope or data
        if _is_request(data, url):
            yield _Found(data, place, outermost, url)
            return
        for key in _WRAPPERS:
            if key in data:
                yield from _within(data[key], JsonPlace(place, key), outermost, url, depth + 1)


def _record(found: _Found | UnreadableError) -> Record | UnreadableError:
    if isinstance(found, UnreadableError):
        return found
    try:
        body = to_value(found.data, found.place)
    except UnreadableError as error:
        return error
    assert isinstance(body, Fields)
    api = api_of_url(found.url) or api_of_body(body)
    route = route_of_url(found.url)
    if route is Route.VENDOR:
        route = route_of_model(body, api)
    by_line = body.place.source.path.suffix.lower() in LINE_SUFFIXES
    logged = by_line or not _TRAFFIC_KEYS.isdisjoint(found.envelope)
    request = Request(api, body, body.place, route=route, recorded=True, logged=logged)
    return Record(request, found.envelope)


def _is_request(data: dict[str, object], url: str) -> bool:
    model = data.get("model")
    if "object" in data or "choices" in data or url.endswith(("/embeddings", "/moderations")):
        return False
    cached = any(key.startswith("prompt_cache_") for key in data)
    content = _content(data)
    if content is None:
        continued = any(key in data for key in ("instructions", "previous_response_id"))
        stored = isinstance(data.get("prompt"), dict) and (cached or isinstance(model, str))
        return stored or (isinstance(model, str) and (cached or continued) and _is_model(model))
    if isinstance(content, list) and any(_is_turn(item) for item in content):
        return isinstance(model, str) or cached or api_of_url(url) is not None
    if "messages" in data and content != []:
        return False
    hinted = cached or "instructions" in data or "tools" in data or api_of_url(url) is not None
    return cached or (isinstance(model, str) and (hinted or _is_model(model)))


def _content(data: dict[str, object]) -> object:
    return data.get("messages", data.get("input"))


def _is_turn(item: object) -> bool:
    return isinstance(item, dict) and ("role" in item or "call_id" in item)


def _is_model(name: str) -> bool:
    return "embed" not in name and (profile_of(name) is not None or is_other_vendor(name))
