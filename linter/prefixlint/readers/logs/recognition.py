"""Hands each value of a file to the reader of its format."""

from collections.abc import Iterator
from pathlib import Path

from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.compressed import suffix_of
from prefixlint.readers.logs.entries import Flaw, Found
from prefixlint.readers.logs.formats import batch, bedrock, har, langfuse, litellm, otlp, plain, vcr
from prefixlint.readers.logs.nodes import Node
from prefixlint.readers.screening import YAML_SUFFIXES
from prefixlint.readers.syntax.json_values import documents

_YAML_OPENINGS = ("interactions:", "http_interactions:", "---")
_READERS = (
    (vcr.recognises, vcr.read),
    (har.recognises, har.read),
    (otlp.recognises, otlp.read),
    (langfuse.recognises, langfuse.read),
    (litellm.recognises, litellm.read),
    (bedrock.recognises, bedrock.read),
    (batch.recognises, batch.read),
)
_LISTS = ("observations", "data")  # A page of an API's answer, or a trace.
_MAX_NESTING = 5


def is_yaml(path: Path, opening: str) -> bool:
    return suffix_of(path) in YAML_SUFFIXES or opening.lstrip().startswith(_YAML_OPENINGS)


def found_in_file(source: Source) -> Iterator[Found]:
    if is_yaml(source.path, source.text[:1000]):
        from prefixlint.readers.logs.yaml_nodes import yaml_documents

        try:
            for root in yaml_documents(source):
                yield from found_in(root)
        except UnreadableError as error:
            yield Flaw(error.cause, error.span, broken=True, is_syntax=True)
        return
    for document in documents(source):
        if isinstance(document, UnreadableError):
            yield Flaw(document.cause, document.span, broken=True, is_syntax=True)
        else:
            yield from found_in(Node(*document))


def found_in(node: Node, depth: int = _MAX_NESTING) -> Iterator[Found]:
    data = node.data
    if not isinstance(data, dict):
        for member in node.members() if depth else ():
            yield from found_in(member, depth - 1)
        return
    if (entry := plain.bare(node)) is not None:
        yield entry
        return
    for recognises, read in _READERS:
        if recognises(data):
            yield from read(node)
            return
    anything = False
    for found in plain.read(node):
        anything = True
        yield found
    for key in () if anything or not depth else _LISTS:
        if isinstance(data.get(key), list):
            yield from found_in(node.at(key), depth - 1)
