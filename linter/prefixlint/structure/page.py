"""The maps of a project as one HTML page."""

from prefixlint.reports.page import render_page
from prefixlint.structure import wording
from prefixlint.structure.bar import Bar
from prefixlint.structure.maps import Atlas
from prefixlint.structure.reuse import least_cached

_CELLS = 200


def map_page(atlas: Atlas) -> str:
    return render_page(
        "prefixlint.structure",
        "map.html",
        atlas=atlas,
        bars=[Bar(shown, _CELLS) for shown in atlas.maps],
        wording=wording,
        least_cached=least_cached,
    )
