"""The requests of one file, with the place of every value."""

from collections.abc import Iterator
from itertools import islice

from prefixlint.model.request import Request
from prefixlint.model.source import Place, Source, Span, UnreadableError
from prefixlint.model.values import Fields
from prefixlint.providers.stored_caches import mark_single_use
from prefixlint.readers.logs.bodies import content_of, request_of
from prefixlint.readers.logs.entries import Entry, Envelope, Flaw, Loss
from prefixlint.readers.logs.nodes import listing
from prefixlint.readers.logs.recognition import found_in_file
from prefixlint.readers.screening import kind_of
from prefixlint.readers.syntax.json_values import holds_several, to_value

# In one file. Each takes a few kilobytes of memory, however short its text.
MAX_REQUESTS = 100_000
MAX_MESSAGES = 500_000


def read_fixture(source: Source) -> Iterator[Request | UnreadableError]:
    found = list(islice(found_in_file(source), MAX_REQUESTS + 1))
    entries = [each for each in found if isinstance(each, Entry)]
    messages = sum(len(listing(content_of(entry.data))) for entry in entries)
    if len(found) > MAX_REQUESTS or messages > MAX_MESSAGES:
        cause = f"it holds more than {MAX_REQUESTS:,} requests or {MAX_MESSAGES:,} messages"
        raise UnreadableError(cause, Span(Source(source.path, ""), 0, 0))
    for flaw in (each for each in found if isinstance(each, Flaw) and each.is_fatal):
        yield UnreadableError(flaw.cause, flaw.place.span()) if flaw.broken else _unseen(flaw.place)
    if entries and all(entry.envelope.time is not None for entry in entries):
        entries.sort(key=lambda entry: entry.envelope.time or 0)
    by_line = kind_of(source.path) is None or holds_several(source)
    requests, stored = [], {}
    for entry in entries:
        try:
            request = _request(entry, by_line)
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


def _unseen(place: Place) -> Request:
    """One whose text was not logged. It is counted, so that the run does not pass for complete."""
    return request_of(Fields({}, {}, place), Envelope(losses=(Loss.TEXT,)))


def _request(entry: Entry, by_line: bool) -> Request:
    body = to_value(*entry.body)
    assert isinstance(body, Fields)
    for key, node in entry.beside.items():
        body.entries[key], body.keys[key] = to_value(*node), node.place.key()
    envelope = entry.envelope._replace(is_traffic=by_line or entry.envelope.is_traffic)
    if entry.unread:
        envelope = envelope._replace(losses=(Loss.MARKERS, Loss.OPTIONS, Loss.TOOLS))
    return request_of(body, envelope)
