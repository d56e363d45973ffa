"""A laid-out request, reduced to what a cache sees: digests of its prefixes, and their sizes."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from prefixlint.model.layout import Block, JsonPath, Layout, Segment, Zone
from prefixlint.model.patterns import regex
from prefixlint.model.profile import Caching, Profile, Vendor
from prefixlint.model.tokens import estimate_tokens
from prefixlint.model.values import field, string
from prefixlint.providers import boundaries, invalidation
from prefixlint.providers.invalidation import Dependency
from prefixlint.providers.parameters import KEY
from prefixlint.providers.retention import lasting_ttls, retention_of

# Cuts that depend only on the text ahead of them, so that equal prefixes are cut alike.
_CHUNK = regex(r".{1,192}[^ \n]{0,64}", re.DOTALL)
_DIGEST_BYTES = 12


class Piece(NamedTuple):
    """One block, as it is compared."""

    opener: str  # What the model sees ahead of the text: the role, if a message starts here.
    text: str
    tokens: int
    zone: Zone
    type: str
    path: JsonPath
    cacheable: bool


class Point(NamedTuple):
    """A prefix that can be stored or looked for."""

    digest: bytes
    tokens: int
    ttl: str = ""


@dataclass(slots=True, eq=False)
class Prompt:
    name: str  # Of the model or deployment, as the request has it.
    model: Profile
    key: str | None
    minimum: int
    dependencies: tuple[Dependency, ...]
    first_dependent: int
    pieces: list[Piece]
    tokens: int
    writes: list[Point]  # Shortest first, and none under the minimum. So are the lookups.
    lookups: list[Point]
    marked: int  # The size of the longest prefix that it asks to store, however short.
    prewarm: bool
    sized: bool


def prompt_of(layout: Layout, model: Profile, name: str, inherited: int) -> Prompt:
    pieces = list(_pieces(layout, model, inherited))
    dependencies = tuple(invalidation.dependencies(layout, model))
    first_dependent = invalidation.first_dependent(layout, model)
    settings = repr([dependency.value for dependency in dependencies])
    stepped = model.caching is Caching.PREFIX
    ends = _prefixes(name, pieces, settings, first_dependent, chunked=stepped)
    if stepped:
        writes = lookups = _steps(ends, model, layout.minimum, retention_of(layout, model))
        marked = ends[-1].tokens
    else:
        asked = [write for write in boundaries.writes(layout) if write.end < len(ends)]
        ttls = lasting_ttls(model, [write.ttl for write in asked])
        points = [ends[w.end]._replace(ttl=ttl) for w, ttl in zip(asked, ttls, strict=True)]
        sought = (ends[end] for end in boundaries.lookups(layout) if end < len(ends))
        writes = [point for point in points if point.tokens >= layout.minimum]
        lookups = [point for point in sought if point.tokens >= layout.minimum]
        marked = points[-1].tokens if points else 0
    body = layout.request.body
    return Prompt(
        name=name,
        model=model,
        key=string(body.get(KEY)) if model.vendor is Vendor.OPENAI else None,
        minimum=layout.minimum,
        dependencies=dependencies,
        first_dependent=first_dependent,
        pieces=pieces,
        tokens=sum(piece.tokens for piece in pieces),
        writes=writes,
        lookups=lookups,
        marked=marked,
        prewarm=layout.prewarms,
        sized=all(s.sized for s in layout.segments) and not invalidation.has_hosted_tool(layout),
    )


def _pieces(layout: Layout, model: Profile, inherited: int) -> Iterator[Piece]:
    last: Block | None = None
    for segment in layout.segments:
        block = segment.block
        opens = last is None or (last.zone, last.turn) != (block.zone, block.turn)
        yield Piece(
            f"{block.role or block.zone.value}:" if opens else "",
            segment.text,
            (segment.tokens if segment.sized else 0) + (_framing(block, model) if opens else 0),
            block.zone,
            block.type,
            _path(segment, inherited),
            block.cacheable,
        )
        last = block


def _framing(block: Block, model: Profile) -> int:
    if block.zone is Zone.TOOLS:
        return invalidation.TOOL_PREAMBLE_TOKENS[model.vendor]
    return invalidation.MESSAGE_TOKENS


def _path(segment: Segment, inherited: int) -> JsonPath:
    block = segment.block
    path = (*block.path, "text") if field(block.value, "text") else block.path
    if not inherited or block.turn < 0:
        return path
    own_turn = block.turn - inherited
    return ("input", own_turn, *path[2:]) if own_turn >= 0 else ("previous_response_id",)


def _prefixes(
    name: str, pieces: list[Piece], settings: str, first_dependent: int, chunked: bool
) -> list[Point]:
    """The empty prefix and the one after each cacheable piece; if `chunked`, finer ones too."""
    digest = hashlib.sha256(name.encode(errors="surrogatepass"))
    points, size = [Point(b"", 0)], 0
    for index, piece in enumerate(pieces):
        if not piece.cacheable:
            break
        opener = f"\0{settings if index == first_dependent else ''}\0{piece.opener}\0"
        digest.update(opener.encode(errors="surrogatepass"))
        *inner, last = (_CHUNK.findall(piece.text) if chunked else None) or [piece.text]
        reached, size = size, size + piece.tokens
        for chunk in inner:
            digest.update(chunk.encode(errors="surrogatepass"))
            reached = min(reached + estimate_tokens(chunk), size)
            points.append(Point(digest.digest()[:_DIGEST_BYTES], reached))
        digest.update(last.encode(errors="surrogatepass"))
        points.append(Point(digest.digest()[:_DIGEST_BYTES], size))
    return points


def _steps(prefixes: list[Point], model: Profile, minimum: int, ttl: str) -> list[Point]:
    """For each step, the shortest prefix that covers it."""
    steps: list[Point] = []
    reached = minimum - 1
    for digest, tokens, _ in prefixes:
        if (covered := tokens - tokens % model.step) > reached:
            steps.append(Point(digest, covered, ttl))
            reached = covered
    return steps
