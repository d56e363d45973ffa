"""A cassette's YAML as plain data with places. No tag constructs anything."""

from contextlib import suppress
from typing import Any

import yaml
from yaml.constructor import SafeConstructor

from prefixlint.model.source import Place, Source, Span
from prefixlint.readers.logs.nodes import Node
from prefixlint.readers.syntax.data_places import DataPlace
from prefixlint.readers.syntax.yaml_values import node_place, yaml_roots

_CONSTRUCTOR = SafeConstructor()
_SCALARS: dict[str, Any] = {
    f"tag:yaml.org,2002:{name}": getattr(_CONSTRUCTOR, f"construct_yaml_{name}")
    for name in ("null", "bool", "int", "float", "binary")
} | {"!binary": _CONSTRUCTOR.construct_yaml_binary}  # As Ruby writes it.


class _YamlPlace(DataPlace):
    __slots__ = ("_key", "_node")

    def __init__(self, source: Source, node: yaml.Node, key: yaml.Node | None = None) -> None:
        self.source = source
        self._node = node
        self._key = key

    def span(self) -> Span:
        return node_place(self.source, self._node)

    def child(self, step: str | int) -> DataPlace:
        if isinstance(step, int):
            return _YamlPlace(self.source, self._node.value[step])
        key, value = next(pair for pair in reversed(self._node.value) if pair[0].value == step)
        return _YamlPlace(self.source, value, key)

    def key(self) -> Place:
        return _YamlPlace(self.source, self._key or self._node)


def yaml_documents(source: Source) -> list[Node]:
    return [Node(_data(root), _YamlPlace(source, root)) for root in yaml_roots(source)]


def _data(node: yaml.Node) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_data(member) for member in node.value]
    if isinstance(node, yaml.MappingNode):
        return {key.value: _data(value) for key, value in node.value if isinstance(key.value, str)}
    with suppress(ValueError, LookupError, OverflowError, yaml.YAMLError):
        return _SCALARS[node.tag](node)
    return node.value
