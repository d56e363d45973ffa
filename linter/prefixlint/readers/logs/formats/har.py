"""HTTP archives, from a browser, a proxy or Polly.JS."""

import base64
from collections.abc import Iterator

from prefixlint.readers.logs.entries import Envelope, Found, Reply
from prefixlint.readers.logs.formats.exchanges import exchange, header, is_sent_to_a_model
from prefixlint.readers.logs.nodes import Json, Node, decoded, listing, mapping, text
from prefixlint.readers.logs.replies import is_failure, read_reply
from prefixlint.readers.logs.times import seconds_of


def recognises(data: Json) -> bool:
    return isinstance(mapping(data.get("log")).get("entries"), list)


def read(archive: Node) -> Iterator[Found]:
    is_a_test = "_recordingName" in archive.data["log"]
    test = archive.place.source.path.as_posix() if is_a_test else ""
    for entry in archive.at("log", "entries").members():
        request = entry.at("request")
        url = text(request.at("url").data)
        body = request.at("postData", "text")
        if is_sent_to_a_model(request, url, body):
            time = seconds_of(entry.at("startedDateTime").data)
            envelope = Envelope(time, url, _reply(entry.at("response")), test=test)
            yield from exchange(body, envelope)


def _reply(response: Node) -> Reply:
    status, content = response.at("status").data, response.at("content", "text").data
    if status == 0:  # No answer came.
        return Reply(failed=True)
    if response.at("content", "encoding").data == "base64":
        chunks = listing(decoded(content)) or [content]  # Polly.JS keeps them apart.
        try:
            content = b"".join(base64.b64decode(text(chunk)) for chunk in chunks)
        except ValueError:
            return Reply(failed=is_failure(status), unreadable=True)
    return read_reply(content, status, header(response.at("headers").data, "content-encoding"))
