"""A request as it was seen at one moment of an evaluation, with its choices still open."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum

from prefixlint.model.request import Api, Route, Site
from prefixlint.model.source import Place
from prefixlint.model.values import Fields, Value
from prefixlint.readers.python.evaluation.decisions import Assumption


class Stage(IntEnum):
    """A later one makes an earlier one of the same content redundant."""

    TEMPLATE = 0
    MESSAGES = 1
    BODY = 2  # A request-shaped dict, or an agent that is never seen to run.
    CALL = 3

    @property
    def site(self) -> Site:
        return (Site.TEMPLATE, Site.MESSAGES, Site.CALL, Site.CALL)[self]


@dataclass(slots=True, eq=False)
class Moment:
    assumptions: list[Assumption]
    stack: tuple[Place, ...]
    loops: tuple[int, ...]
    imported_until: int
    fallback: bool
    function: str


@dataclass(slots=True, eq=False)
class Capture:
    stage: Stage
    api: Api | None  # None leaves it to the shape of the body.
    body: Fields
    place: Place
    moment: Moment
    route: Route | None = Route.VENDOR  # None for a base URL that is not known.
    whole: bool = True
    containers: set[Value] = field(default_factory=set)  # The lists and dicts that it is made of.
    marked_by: str = ""  # How to have its framework place markers, if that is not done.
    managed: bool = False  # Its framework is told to place them.
