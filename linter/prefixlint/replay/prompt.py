"""A laid-out request, reduced to what a cache sees: digests of its prefixes, and their sizes."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from prefixlint.model.layout import Block, JsonPath, Layout, Zone
from prefixlint.model.patterns import regex
from prefixlint.model.profile import Caching, Profile
from prefixlint.model.request import Api
from prefixlint.model.text_cache import TextCache
from prefixlint.model.tokens import estimate_each, estimate_tokens
from prefixlint.model.values import field, string
from prefixlint.providers import boundaries, invalidation
from prefixlint.providers.invalidation import MESSAGE_TOKENS, Dependency
from prefixlint.providers.parameters import KEY
from prefixlint.providers.retention import lasting_ttls, retention_of

# Cuts that depend only on the text ahead of them, so that equal prefixes are cut alike.
_CHUNK = regex(r".{1,192}[^ \n]{0,64}", re.DOTALL)


@dataclass(slots=True, eq=False)
class Piece:
    """One block, as it is compared."""

    opener: str  # What the model sees ahead of the text: the role, if a message starts here.
    text: str
    tokens: int
    block: Block


@dataclass(slots=True, eq=False)
class Point:
    """A prefix that can be stored or looked for."""

    digest: int
    tokens: int
    ttl: str = ""


class Destination(NamedTuple):
    """Only requests with the same one share a cache."""

    name: str  # Of the model or deployment, as the request has it.
    region: str = ""
    test: str = ""


@dataclass(slots=True, eq=False)
class Prompt:
    destination: Destination
    model: Profile
    key: str | None
    minimum: int
    dependencies: tuple[Dependency, ...]
    pieces: list[Piece]
    tokens: int
    writes: list[Point]  # Shortest first, and none under the minimum. So are the lookups.
    lookups: list[Point]
    marked: int  # The size of the longest prefix that it asks to store, however short.
    prewarm: bool
    sized: bool
    inherited: int  # How many of its input items the vendor had stored.
    stored: int  # The tokens of the stored cache that it names, which are always read.
    api: Api

    @property
    def name(self) -> str:
        return self.destination.name

    def path_of(self, piece: Piece) -> JsonPath:
        block = piece.block
        path = (*block.path, "text") if field(block.value, "text") else block.path
        if not self.inherited or block.turn < 0:
            return self.api.written_path(path)
        own_turn = block.turn - self.inherited
        return ("input", own_turn, *path[2:]) if own_turn >= 0 else ("previous_response_id",)


def prompt_of(
    layout: Layout, model: Profile, destination: Destination, inherited: int, stored: int = 0
) -> Prompt:
    pieces, sized = _pieces(layout, model, stored)
    api = layout.request.api
    dependencies = tuple(invalidation.dependencies(layout, model))
    stepped, minimum = model.caching is Caching.PREFIX, layout.model_minimum
    ends = _prefixes(destination, pieces, dependencies, chunked=stepped)
    if stepped:
        ttl = retention_of(layout, model)
        writes = lookups = (
            _steps(ends, model, minimum, ttl) if model.caches and not api.stores_cache else []
        )
        marked = ends[-1][1]
    else:
        asked = [write for write in boundaries.writes(layout) if write.end < len(ends)]
        ttls = lasting_ttls(model, [write.ttl for write in asked])
        points = [Point(*ends[write.end], ttl) for write, ttl in zip(asked, ttls, strict=True)]
        sought = [ends[end] for end in boundaries.lookups(layout) if end < len(ends)]
        writes = [point for point in points if point.tokens >= minimum]
        lookups = [Point(digest, tokens) for digest, tokens in sought if tokens >= minimum]
        marked = points[-1].tokens if points else 0
    return Prompt(
        destination=destination,
        model=model,
        key=string(layout.request.body.get(KEY)) if model.takes_key else None,
        minimum=minimum,
        dependencies=dependencies,
        pieces=pieces,
        tokens=sum([piece.tokens for piece in pieces]),
        writes=writes,
        lookups=lookups,
        marked=marked,
        prewarm=layout.prewarms,
        sized=sized and not (layout.tools and invalidation.has_hosted_tool(layout)),
        inherited=inherited,
        stored=stored,
        api=api,
    )


def _pieces(layout: Layout, model: Profile, stored: int) -> tuple[list[Piece], bool]:
    """With whether the size of each is known."""
    pieces: list[Piece] = []
    sized, zone, turn, of_tools = True, None, None, Zone.TOOLS
    for segment in layout.segments:
        block, opener, tokens = segment.block, "", 0
        if segment.hole is None or segment.sized:
            tokens = estimate_tokens(segment.text)
        elif stored and not pieces:
            tokens = stored
        else:
            sized = False
        if block.turn != turn or block.zone is not zone:
            zone, turn = block.zone, block.turn
            opener = block.role or zone.value
            tokens += model.tool_preamble if zone is of_tools else MESSAGE_TOKENS
        pieces.append(Piece(opener, segment.text, tokens, block))
    return pieces, sized


def _prefixes(
    destination: Destination,
    pieces: list[Piece],
    dependencies: tuple[Dependency, ...],
    chunked: bool,
) -> list[tuple[int, int]]:
    """The empty prefix and the one after each cacheable piece; if `chunked`, finer ones too.

    Python's own hash will do for a digest: it has 64 bits, and none outlives the run.
    """
    settings: dict[int, str] = {}
    for number, dependency in enumerate(dependencies):
        if dependency.value:
            setting = f"\0{number}\0{dependency.value}"
            settings[dependency.first] = settings.get(dependency.first, "") + setting
    digest, size = hash(destination), 0
    prefixes = [(digest, size)]
    for index, piece in enumerate(pieces):
        if not piece.block.cacheable:
            break
        if index in settings:
            digest = hash((digest, settings[index]))
        reached, size = size, size + piece.tokens
        if chunked:
            digest = hash((digest, piece.opener))
            inner, last = _chunks[piece.text]
            for chunk, chunk_tokens in inner:
                digest, reached = hash((digest, chunk)), reached + chunk_tokens
                prefixes.append((digest, reached if reached < size else size))
            digest = hash((digest, last))
        else:
            digest = hash((digest, piece.opener, piece.text))
        prefixes.append((digest, size))
    return prefixes


def _cut(text: str) -> tuple[tuple[tuple[int, int], ...], int]:
    """The hash and size of each chunk but the last, and the hash of that."""
    *inner, last = _CHUNK.findall(text) or [text]
    return tuple(zip(map(hash, inner), estimate_each(inner), strict=True)), hash(last)


_chunks = TextCache(_cut)


def _steps(prefixes: list[tuple[int, int]], model: Profile, minimum: int, ttl: str) -> list[Point]:
    """For each step, the shortest prefix that covers it."""
    steps: list[Point] = []
    reached = minimum - 1
    for digest, tokens in prefixes:
        if (covered := tokens - tokens % model.step) > reached:
            steps.append(Point(digest, covered, ttl))
            reached = covered
    return steps
