"""Reads YAML and TOML, where people keep prompts, into values with places."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from prefixlint.model.source import Place, Quoted, Source, Span, UnreadableError
from prefixlint.model.values import Const, Fields, Items, Text, Value, text_of

if TYPE_CHECKING:
    import yaml

MAX_DEPTH = 100
MAX_ALIASED_VALUES = 1_000_000  # Whoever walks the result meets an aliased value at each use.

_TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"


def _text(text: str, written: Place) -> Text:
    return text_of(text, Quoted(written, text))


def _unreadable(source: Source, cause: str, offset: int) -> UnreadableError:
    return UnreadableError(cause, Span(source, offset, offset))


def read_yaml(source: Source) -> Value:
    """The file's document, or a list of them if it has several."""
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        yaml.reader.Reader(source.text)  # Unlike libyaml, it places bad characters in code points.
        _check_yaml_size(source, loader)
        roots = list(yaml.compose_all(source.text, loader))
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, (error.context, error.problem)))
        offset = error.problem_mark.index if error.problem_mark else 0
        raise _unreadable(source, f"invalid YAML: {cause}", offset) from error
    except yaml.reader.ReaderError as error:
        raise _unreadable(source, f"invalid YAML: {error.reason}", error.position) from error
    values = _YamlValues(source)
    documents = tuple(map(values.of, roots))
    whole = Span(source, 0, len(source.text))
    if len(documents) > 1:
        return Items(documents, whole)
    return documents[0] if documents else Const(None, whole)


class _Extent(NamedTuple):
    values: int = 1
    depth: int = 0


def _check_yaml_size(source: Source, loader: type[yaml.SafeLoader]) -> None:
    """Measures the data with its aliases expanded, before the composer recurses on the C stack."""
    import yaml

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
                raise _unreadable(source, "an alias refers to a value that contains it", offset)
            aliased += member.values
        if aliased > MAX_ALIASED_VALUES:
            cause = f"its aliases expand to more than {MAX_ALIASED_VALUES:,} values"
            raise _unreadable(source, cause, offset)
        if len(parents) + (member.depth if member else 0) > MAX_DEPTH:
            raise _unreadable(source, _TOO_DEEP, offset)
        if member:
            current = _Extent(current.values + member.values, max(current.depth, member.depth + 1))


_YAML_TAG = "tag:yaml.org,2002:"
_ANCHOR_AND_TAG = re.compile(r"(?>(?:[&!]\S*+(?>(?:\s|#.*)*))*)")


class _YamlValues:
    def __init__(self, source: Source) -> None:
        from yaml.constructor import SafeConstructor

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
        import yaml

        place = self._place(node)
        if isinstance(node, yaml.SequenceNode):
            return Items(tuple(map(self.of, node.value)), place)
        if not isinstance(node, yaml.ScalarNode):
            return self._mapping(node, place)
        if constant := self._constants.get(node.tag):
            with suppress(ValueError, LookupError, OverflowError):  # As in `!!int many`.
                return Const(constant(node), place)
        return _text(node.value, place)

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
                fields.keys[key.value] = self._place(key)
        return fields

    def _place(self, node: yaml.Node) -> Span:
        text, start, end = self._source.text, node.start_mark.index, node.end_mark.index
        if isinstance(node.value, str) and (ahead := _ANCHOR_AND_TAG.match(text, start, end)):
            start = ahead.end()
        return Span(self._source, start, start + len(text[start:end].rstrip(" \t\n")))


_TOML_POSITION = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")


def read_toml(source: Source) -> Value:
    import tomllib

    try:
        data = tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as error:
        at = _TOML_POSITION.search(str(error))
        offset = source.offset(int(at[1]), int(at[2])) if at and at[1] else len(source.text)
        cause = _TOML_POSITION.sub("", str(error))
        raise _unreadable(source, f"invalid TOML: {cause}", offset) from error
    except RecursionError as error:
        raise _unreadable(source, _TOO_DEEP, 0) from error
    except ValueError as error:
        raise _unreadable(source, "a number in it is too long", 0) from error
    return _TomlPlaces(source).value_of(data, ())


_Path: TypeAlias = tuple[str | int, ...]
_ONE_LINE_STRING = r""" "(?>(?:[^"\\]|\\.)*)" | '[^']*+' """
_TOML_KEY = re.compile(rf"{_ONE_LINE_STRING} | [\w-]+", re.VERBOSE)
_TOML_SCALAR = re.compile(
    rf""" "{{3}}(?>(?:[^"\\]|\\.|"(?!""))*)"{{3,5}} | '{{3}}.*?'{{3,5}} | {_ONE_LINE_STRING}
        | [^\s,\]}}\#]+(?:[ ]\d[^\s,\]}}\#]+)?""",
    re.VERBOSE | re.DOTALL,
)
_TOML_FILLER = re.compile(r"(?>(?:[\s,=]|#.*)*)")


class _TomlPlaces:
    """tomllib keeps no positions. This finds them in a text that it has accepted."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._at = 0
        self._keys: dict[_Path, Span] = {}
        self._values: dict[_Path, Span] = {(): Span(source, 0, len(source.text))}
        self._array_lengths: dict[_Path, int] = {}
        table: _Path = ()
        while self._skip() < len(source.text):
            if source.text[self._at] == "[":
                table = self._header()
            else:
                self._value(self._key(table))

    def value_of(self, data: object, path: _Path) -> Value:
        place = self._values.get(path) or self._keys[path]
        match data:
            case dict():
                entries = {key: self.value_of(entry, (*path, key)) for key, entry in data.items()}
                return Fields(entries, {key: self._keys[*path, key] for key in data}, place)
            case list():
                items = (self.value_of(item, (*path, index)) for index, item in enumerate(data))
                return Items(tuple(items), place)
            case int() | float():
                return Const(data, place)
        return _text(data if isinstance(data, str) else place.text, place)

    def _take(self, pattern: re.Pattern[str]) -> Span:
        start = self._at
        found = pattern.match(self._source.text, start)
        if found is None:
            raise _unreadable(self._source, "this form of TOML is not supported", start)
        self._at = found.end()
        return Span(self._source, start, self._at)

    def _skip(self) -> int:
        return self._take(_TOML_FILLER).end

    def _accept(self, mark: str) -> bool:
        found = self._source.text.startswith(mark, self._skip())
        self._at += len(mark) if found else 0
        return found

    def _header(self) -> _Path:
        start = self._at
        is_array = self._accept("[[") or not self._accept("[")
        path = self._key(())
        self._accept("]]" if is_array else "]")
        if is_array:
            index = self._array_lengths.get(path, 0)
            self._array_lengths[path] = index + 1
            path = (*path, index)
        self._values[path] = Span(self._source, start, self._at)
        return path

    def _key(self, path: _Path) -> _Path:
        import tomllib

        self._skip()
        key = self._take(_TOML_KEY)
        path = (*path, tomllib.loads(f"k={key.text}")["k"] if key.text[0] in "\"'" else key.text)
        self._check_depth(path, key.start)
        self._keys.setdefault(path, key)
        if not self._accept("."):
            return path
        # A name that passes through an array of tables means its latest table.
        length = self._array_lengths.get(path)
        return self._key((*path, length - 1) if length else path)

    def _value(self, path: _Path) -> None:
        start = self._skip()
        self._check_depth(path, start)
        if self._accept("["):
            index = 0
            while not self._accept("]"):
                self._value((*path, index))
                index += 1
        elif self._accept("{"):
            while not self._accept("}"):
                self._value(self._key(path))
        else:
            self._take(_TOML_SCALAR)
        self._values[path] = Span(self._source, start, self._at)

    def _check_depth(self, path: _Path, offset: int) -> None:
        if len(path) > MAX_DEPTH:
            raise _unreadable(self._source, _TOO_DEEP, offset)
