"""How much of each request is reusable, as a lens, a hover and the page of `prefixlint map`."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from prefixlint.model.source import Span
from prefixlint.project.report import Report
from prefixlint.providers.pricing import Prices
from prefixlint.reports.display import printable
from prefixlint.server.documents import Documents
from prefixlint.structure import wording
from prefixlint.structure.atlas import Atlas, atlas_of
from prefixlint.structure.maps import RequestMap, Terms
from prefixlint.structure.page import map_page

_MOST_IN_HOVER = 3


class Share(NamedTuple):
    range: types.Range
    title: str
    details: str


def page_of(report: Report) -> str:
    return map_page(atlas_of(report, Terms(Prices())))


def shares_of(path: Path, report: Report, documents: Documents) -> list[Share]:
    """One for each place in the file that sends a prompt, or calls the code that does."""
    atlas = atlas_of(report, Terms(Prices(default=0)))  # The price list is slow to load.
    by_place: defaultdict[Span, list[RequestMap]] = defaultdict(list)
    for shown in atlas.maps:
        request = shown.layout.request
        spans = [place.span() for place in (request.place, *request.filled[:1])]
        for span in {span for span in spans if span.source.path == path}:
            by_place[span].append(shown)
    return [
        Share(documents.first_line(span), _title(by_place[span]), _details(by_place[span], atlas))
        for span in sorted(by_place, key=lambda span: span.key)
    ]


def _title(maps: list[RequestMap]) -> str:
    """Maps come with the largest loss first."""
    reuse = maps[0].reuse
    today, fixed = wording.share(reuse, reuse.today), wording.share(reuse, reuse.fixed)
    title = f"Reusable: {today}" if fixed == today else f"Reusable: {today}, {fixed} once fixed"
    return f"{title} (1 of {len(maps):,} prompts)" if maps[1:] else title


def _details(maps: list[RequestMap], atlas: Atlas) -> str:
    paragraphs = [
        [
            wording.subtitle(shown, atlas.mask),
            wording.shares(shown),
            *wording.remarks(shown),
        ]
        for shown in maps[:_MOST_IN_HOVER]
    ]
    if more := maps[_MOST_IN_HOVER:]:
        paragraphs.append([f"The map has {len(more):,} more."])
    return "\n\n".join("\n".join(map(printable, lines)) for lines in paragraphs)
