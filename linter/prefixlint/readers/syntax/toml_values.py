"""TOML as values with places."""

import re
import tomllib
from typing import TypeAlias

from prefixlint.model.patterns import regex
from prefixlint.model.source import Source, Span
from prefixlint.model.values import Const, Fields, Items, Value
from prefixlint.readers.syntax.data_files import MAX_DEPTH, TOO_DEEP, quoted_text
from prefixlint.readers.syntax.offsets import unreadable_at

_TOML_POSITION = regex(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")


def read_toml(source: Source) -> Value:
    try:
        data = tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as error:
        at = _TOML_POSITION.search(str(error))
        offset = source.offset(int(at[1]), int(at[2])) if at and at[1] else len(source.text)
        cause = _TOML_POSITION.sub("", str(error))
        raise unreadable_at(source, f"invalid TOML: {cause}", offset) from error
    except RecursionError as error:
        raise unreadable_at(source, TOO_DEEP, 0) from error
    except ValueError as error:
        raise unreadable_at(source, "a number in it is too long", 0) from error
    return _TomlPlaces(source).value_of(data, ())


_Path: TypeAlias = tuple[str | int, ...]
_ONE_LINE_STRING = r""" "(?>(?:[^"\\]|\\.)*)" | '[^']*+' """
_TOML_KEY = regex(rf"{_ONE_LINE_STRING} | [\w-]+", re.VERBOSE)
_TOML_SCALAR = regex(
    rf""" "{{3}}(?>(?:[^"\\]|\\.|"(?!""))*)"{{3,5}} | '{{3}}.*?'{{3,5}} | {_ONE_LINE_STRING}
        | [^\s,\]}}\#]+(?:[ ]\d[^\s,\]}}\#]+)?""",
    re.VERBOSE | re.DOTALL,
)
_TOML_FILLER = regex(r"(?>(?:[\s,=]|#.*)*)")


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
        return quoted_text(data if isinstance(data, str) else place.text, place)

    def _take(self, pattern: re.Pattern[str]) -> Span:
        start = self._at
        found = pattern.match(self._source.text, start)
        if found is None:
            raise unreadable_at(self._source, "this form of TOML is not supported", start)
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
            raise unreadable_at(self._source, TOO_DEEP, offset)
