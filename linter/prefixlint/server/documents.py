"""Files as the editor sees them: by its own URIs, with columns in the units that it chose."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from prefixlint.model.source import Position, Source, Span
from prefixlint.project.discovery import absolute
from prefixlint.reports.display import cell_line

_BOM = "\ufeff"


class Document(NamedTuple):
    uri: str
    version: int | None
    text: str


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return absolute(Path(path)) if path else None


class Documents(NamedTuple):
    """The open files at one moment."""

    open: Mapping[Path, Document]
    codec: PositionCodec

    def uri(self, path: Path) -> str:
        return self.open[path].uri if path in self.open else path.as_uri()

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.source.path), self.range(span))

    def range(self, span: Span) -> types.Range:
        if span.source.cell_lines:  # The editor shows the notebook's JSON.
            line = cell_line(span.source, span.first.line).file_line
            return types.Range(types.Position(line - 1, 0), types.Position(line, 0))
        return types.Range(*(self._position(span.source, end) for end in (span.first, span.last)))

    def first_line(self, span: Span) -> types.Range:
        end = span.source.text.find("\n", span.start, span.end)
        return self.range(span if end < 0 else Span(span.source, span.start, end))

    def _position(self, source: Source, at: Position) -> types.Position:
        ahead = source.line(at.line)[: at.column - 1]
        document = self.open.get(source.path)
        if at.line == 1 and document and document.text.startswith(_BOM):
            ahead = _BOM + ahead
        return types.Position(at.line - 1, self.codec.client_num_units(ahead))
