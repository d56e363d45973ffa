"""The places that say which model a request goes to."""

import re
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from prefixlint.model.layout import Layout
from prefixlint.model.request import Migration, Request, Site
from prefixlint.model.source import Span
from prefixlint.model.values import Literal, Text, Value, holes, string
from prefixlint.project.config import Config
from prefixlint.project.workspace import Workspace


class Naming(NamedTuple):
    span: Span
    name: str | None  # None where it is only known at run time.
    variable: str = ""  # What the code calls a name that is not known.


def namings(layouts: Iterable[Layout], workspace: Workspace) -> list[Naming]:
    """Those that do not give the new model yet. A data file is listed once for each name."""
    found: dict[Hashable, Naming] = {}
    for request in (layout.request for layout in layouts):
        if request.migration is None:
            continue
        config = workspace.project_of(request.place.source.path).config
        for naming in _of_request(request, request.migration, config):
            span = naming.span
            place = span.source.path if request.recorded else span.key
            found.setdefault((place, naming.name), naming)
    return sorted(found.values(), key=lambda naming: naming.span.key)


def _of_request(request: Request, migration: Migration, config: Config) -> Iterator[Naming]:
    named, old = migration.named, migration.old
    if old and old.name == migration.new.name and not old.assumed:
        return
    name = string(named)
    if named and name is not None:
        yield Naming(written_at(named), name)
    elif hole := next(holes(named), None):
        yield Naming(hole.value.place.span(), None, hole.name)
    elif request.site is Site.CALL:
        yield Naming(request.place.span(), None)
    if old and old.name not in (name, migration.new.name) and config.source:
        # It comes from `model` or `deployments`.
        for quoted in re.finditer(rf"""(["']){re.escape(old.name)}\1""", config.source.text):
            yield Naming(Span(config.source, *quoted.span()), old.name)


def written_at(named: Value) -> Span:
    """Of a name in pieces, the last one, since a host's prefix comes first."""
    last = named.parts[-1] if isinstance(named, Text) and named.parts else None
    return (last if isinstance(last, Literal) else named).place.span()
