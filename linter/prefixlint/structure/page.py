"""The maps of a project as one HTML page."""

from prefixlint.reports.page import render_page
from prefixlint.structure import summary, wording
from prefixlint.structure.atlas import Atlas
from prefixlint.structure.bar import Bar
from prefixlint.structure.reuse import least_cached

_CELLS = 200


def map_page(atlas: Atlas) -> str:
    numbers = {id(shown): number for number, shown in enumerate(atlas.maps, 1)}
    return render_page(
        "prefixlint.structure",
        "map.html",
        atlas=atlas,
        bars=[Bar(shown, _CELLS) for shown in atlas.maps],
        ranked_maps=[numbers[id(row.maps[0])] for row in atlas.ranking],
        summary=summary,
        wording=wording,
        least_cached=least_cached,
    )
