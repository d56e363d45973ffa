"""OpenTelemetry's spans in OTLP JSON."""

from collections.abc import Iterator

from prefixlint.readers.logs.entries import Envelope, Found, Reply
from prefixlint.readers.logs.formats import genai, openinference
from prefixlint.readers.logs.formats.attributes import Attributes
from prefixlint.readers.logs.nodes import Json, Node, text
from prefixlint.readers.logs.times import time_in

_RESOURCES = ("resourceSpans", "resource_spans", "batches")
_ERRORS = (2, "STATUS_CODE_ERROR")


def recognises(data: Json) -> bool:
    return any(isinstance(data.get(key), list) for key in _RESOURCES)


def read(export: Node) -> Iterator[Found]:
    for resource in export.first(*_RESOURCES).members():
        for scope in resource.first("scopeSpans", "scope_spans").members():
            for span in scope.at("spans").members():
                if isinstance(span.data, dict):
                    yield from _read_span(span)


def _read_span(span: Node) -> Iterator[Found]:
    attributes = Attributes(span)
    host = text(attributes.value("server.address"))
    envelope = Envelope(
        time_in([span.data]).time,
        f"https://{host}" if host else "",
        Reply(failed=span.at("status", "code").data in _ERRORS),
    )
    if openinference.recognises(attributes):
        yield from openinference.read(attributes, envelope)
    elif genai.recognises(attributes):
        yield from genai.read(attributes, envelope)
