"""Finds the fixtures, cassettes and logs among a project's files."""

from collections.abc import Collection, Iterator
from pathlib import Path

from prefixlint.model.request import Request
from prefixlint.model.source import UnreadableError
from prefixlint.readers.compressed import suffix_of
from prefixlint.readers.files import Files
from prefixlint.readers.screening import (
    YAML_SUFFIXES,
    Kind,
    is_cassette,
    is_relevant,
    kind_of,
    opens_with_a_json_line,
)


def fixtures_near(files: Files, named: Collection[Path]) -> Iterator[Request | UnreadableError]:
    """JSON is compared with the other files of its folder, and a cassette only with itself."""
    folders = {path.parent for path in named if kind_of(path) is Kind.JSON}
    near = (path for path in (files.listing if folders else ()) if path.parent in folders)
    for path in sorted({*named, *(p for p in near if kind_of(p) is Kind.JSON)}, key=str):
        try:
            if _holds_requests(files, path):
                from prefixlint.readers.logs.placed import read_fixture  # Most projects have none.

                yield from read_fixture(files.source(path))
        except UnreadableError as error:
            yield error


def _holds_requests(files: Files, path: Path) -> bool:
    if (kind := kind_of(path)) is Kind.JSON:
        return is_relevant(Kind.JSON, files.data(path))
    if kind is None:  # A log may have any name.
        data = files.data(path)
        return is_cassette(data) or (opens_with_a_json_line(data) and is_relevant(Kind.JSON, data))
    return suffix_of(path) in YAML_SUFFIXES and is_cassette(files.data(path))
