"""The requests in a project's fixtures, cassettes and logs, with the place of every value."""

from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from prefixlint.model.request import Request
from prefixlint.model.source import Source, Span, UnreadableError
from prefixlint.model.values import Fields
from prefixlint.providers.stored_caches import mark_single_use
from prefixlint.readers.compressed import is_gzipped, suffix_of
from prefixlint.readers.files import Files
from prefixlint.readers.logs.bodies import content_of, request_of
from prefixlint.readers.logs.entries import Entry, Flaw, Loss
from prefixlint.readers.logs.nodes import listing
from prefixlint.readers.logs.recognition import found_in_file
from prefixlint.readers.screening import YAML_SUFFIXES, Kind, is_cassette, is_relevant, kind_of
from prefixlint.readers.syntax.json_places import JsonPlace
from prefixlint.readers.syntax.json_values import LINE_SUFFIXES, to_value

# In one file. Each takes a few kilobytes of memory, however short its text.
MAX_REQUESTS = 100_000
MAX_MESSAGES = 500_000


def fixtures_near(files: Files, named: Collection[Path]) -> Iterator[Request | UnreadableError]:
    """JSON is compared with the other files of its folder, and a cassette only with itself."""
    folders = {path.parent for path in named if kind_of(path) is Kind.JSON}
    near = (path for path in (files.listing if folders else ()) if path.parent in folders)
    for path in sorted({*named, *(p for p in near if kind_of(p) is Kind.JSON)}, key=str):
        try:
            if _holds_requests(files, path):
                yield from read_fixture(files.source(path))
        except UnreadableError as error:
            yield error


def is_editable(request: Request) -> bool:
    """Whether a fixture's body stands in its file as plain JSON, and not in some other form."""
    return isinstance(request.place, JsonPlace) and not is_gzipped(request.place.source.path)


def _holds_requests(files: Files, path: Path) -> bool:
    if kind_of(path) is Kind.JSON:
        return is_relevant(Kind.JSON, files.data(path))
    return suffix_of(path) in YAML_SUFFIXES and is_cassette(files.data(path))


def read_fixture(source: Source) -> Iterator[Request | UnreadableError]:
    found = list(islice(found_in_file(source), MAX_REQUESTS + 1))
    entries = [each for each in found if isinstance(each, Entry)]
    messages = sum(len(listing(content_of(entry.data))) for entry in entries)
    if len(found) > MAX_REQUESTS or messages > MAX_MESSAGES:
        cause = f"it holds more than {MAX_REQUESTS:,} requests or {MAX_MESSAGES:,} messages"
        raise UnreadableError(cause, Span(Source(source.path, ""), 0, 0))
    for flaw in (each for each in found if isinstance(each, Flaw) and each.broken):
        yield UnreadableError(flaw.cause, flaw.place.span())
    if entries and all(entry.envelope.time is not None for entry in entries):
        entries.sort(key=lambda entry: entry.envelope.time or 0)
    requests, stored = [], {}
    for entry in entries:
        try:
            request = _request(entry, suffix_of(source.path) in LINE_SUFFIXES)
        except UnreadableError as error:
            yield error
            continue
        if request.api.stores_cache:  # It is read by its name, so its order does not matter.
            stored[entry.envelope.reply.id] = request
        else:
            requests.append(request)
    if stored:
        mark_single_use(stored, requests)
    yield from requests


def _request(entry: Entry, by_line: bool) -> Request:
    body = to_value(*entry.body)
    assert isinstance(body, Fields)
    for key, node in entry.beside.items():
        body.entries[key], body.keys[key] = to_value(*node), node.place.key()
    envelope = entry.envelope._replace(is_traffic=by_line or entry.envelope.is_traffic)
    if entry.unread:
        envelope = envelope._replace(losses=(Loss.MARKERS, Loss.OPTIONS, Loss.TOOLS))
    return request_of(body, envelope)
