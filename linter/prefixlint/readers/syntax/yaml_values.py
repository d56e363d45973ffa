"""YAML as values with places."""

from contextlib import suppress
from typing import NamedTuple

import yaml
from yaml.constructor import SafeConstructor

from prefixlint.model.patterns import regex
from prefixlint.model.source import Source, Span
from prefixlint.model.values import Const, Fields, Items, Value
from prefixlint.readers.syntax.data_files import (
    MAX_ALIASED_VALUES,
    MAX_DEPTH,
    TOO_DEEP,
    quoted_text,
)
from prefixlint.readers.syntax.offsets import unreadable_at


def read_yaml(source: Source) -> Value:
    """The file's document, or a list of them if it has several."""
    documents = tuple(map(_YamlValues(source).of, yaml_roots(source)))
    whole = Span(source, 0, len(source.text))
    if len(documents) > 1:
        return Items(documents, whole)
    return documents[0] if documents else Const(None, whole)


def yaml_roots(source: Source) -> list[yaml.Node]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        yaml.reader.Reader(source.text)  # Unlike libyaml, it places bad characters in code points.
        _check_yaml_size(source, loader)
        return list(yaml.compose_all(source.text, loader))
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, (error.context, error.problem)))
        offset = error.problem_mark.index if error.problem_mark else 0
        raise unreadable_at(source, f"invalid YAML: {cause}", offset) from error
    except yaml.reader.ReaderError as error:
        raise unreadable_at(source, f"invalid YAML: {error.reason}", error.position) from error


class _Extent(NamedTuple):
    values: int = 1
    depth: int = 0


def _check_yaml_size(source: Source, loader: type[yaml.SafeLoader]) -> None:
    """Measures the data with its aliases expanded, before the composer recurses on the C stack."""
    anchored: dict[str | None, _Extent | None] = {}  # None until the anchor's value is complete.
    parents: list[tuple[str | None, _Extent]] = []
    current, aliased = _Extent(), 0
    for event in yaml.parse(source.text, loader):
        offset = event.start_mark.index if event.start_mark else 0
        member: _Extent | None = None
        if isinstance(event, yaml.CollectionStartEvent):
            parents.append((event.anchor, current))
            anchored[event.anchor], current = None, _Extent(depth=1)
        elif isinstance(event, yaml.CollectionEndEvent):
            member = current
            anchor, current = parents.pop()
            anchored[anchor] = member
        elif isinstance(event, yaml.ScalarEvent):
            member = anchored[event.anchor] = _Extent()
        elif isinstance(event, yaml.AliasEvent):
            if (member := anchored.get(event.anchor, _Extent())) is None:
                raise unreadable_at(source, "an alias refers to a value that contains it", offset)
            aliased += member.values
        if aliased > MAX_ALIASED_VALUES:
            cause = f"its aliases expand to more than {MAX_ALIASED_VALUES:,} values"
            raise unreadable_at(source, cause, offset)
        if len(parents) + (member.depth if member else 0) > MAX_DEPTH:
            raise unreadable_at(source, TOO_DEEP, offset)
        if member:
            current = _Extent(current.values + member.values, max(current.depth, member.depth + 1))


_YAML_TAG = "tag:yaml.org,2002:"
_ANCHOR_AND_TAG = regex(r"(?>(?:[&!]\S*+(?>(?:\s|#.*)*))*)")


class _YamlValues:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._shared: dict[yaml.Node, Value] = {}
        scalars = SafeConstructor()
        self._constants = {
            _YAML_TAG + "null": scalars.construct_yaml_null,
            _YAML_TAG + "bool": scalars.construct_yaml_bool,
            _YAML_TAG + "int": scalars.construct_yaml_int,
            _YAML_TAG + "float": scalars.construct_yaml_float,
        }

    def of(self, node: yaml.Node) -> Value:
        if node not in self._shared:
            self._shared[node] = self._read(node)
        return self._shared[node]

    def _read(self, node: yaml.Node) -> Value:
        place = node_place(self._source, node)
        if isinstance(node, yaml.SequenceNode):
            return Items(tuple(map(self.of, node.value)), place)
        if not isinstance(node, yaml.ScalarNode):
            return self._mapping(node, place)
        if constant := self._constants.get(node.tag):
            with suppress(ValueError, LookupError, OverflowError):  # As in `!!int many`.
                return Const(constant(node), place)
        return quoted_text(node.value, place)

    def _mapping(self, node: yaml.Node, place: Span) -> Fields:
        fields = Fields({}, {}, place)
        for key, value in node.value:
            if key.tag == _YAML_TAG + "merge":
                merged = self.of(value)
                for base in reversed(merged.items) if isinstance(merged, Items) else [merged]:
                    if isinstance(base, Fields):
                        fields.entries.update(base.entries)
                        fields.keys.update(base.keys)
        for key, value in node.value:
            if key.tag != _YAML_TAG + "merge" and isinstance(key.value, str):
                fields.entries[key.value] = self.of(value)
                fields.keys[key.value] = node_place(self._source, key)
        return fields


def node_place(source: Source, node: yaml.Node) -> Span:
    text, start, end = source.text, node.start_mark.index, node.end_mark.index
    if isinstance(node.value, str) and (ahead := _ANCHOR_AND_TAG.match(text, start, end)):
        start = ahead.end()
    return Span(source, start, start + len(text[start:end].rstrip(" \t\n")))
