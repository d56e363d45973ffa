"""Maps for the terminal. Each state has a glyph of its own, so colour only adds to them."""

from collections.abc import Iterator

from click import style

from prefixlint.reports.display import printable
from prefixlint.reports.tables import Table, table_lines
from prefixlint.structure import summary, wording
from prefixlint.structure.atlas import Atlas
from prefixlint.structure.bar import Bar
from prefixlint.structure.maps import RequestMap
from prefixlint.structure.parts import State
from prefixlint.structure.reuse import least_cached

_CELLS = 72
_LOOKS = {
    State.REUSED: ("█", "green"),
    State.STRANDED: ("░", "yellow"),
    State.CHANGES: ("!", "red"),
    State.HISTORY: ("▓", "blue"),
    State.UNKNOWN: ("?", None),
}


def map_text(atlas: Atlas) -> Iterator[str]:
    yield from _opening(atlas)
    for shown in atlas.maps:
        subtitle = printable(wording.subtitle(shown, atlas.mask))
        yield f"{style(wording.title(shown), bold=True)}  {subtitle}"
        yield from (f"  {line}".rstrip() for line in _body(shown, atlas))
        yield ""
    if atlas.maps:
        keys = (f"{_cells(state, 1)} {label}" for state, label in wording.LEGEND.items())
        yield "  ".join((*keys, "▼ breakpoint"))
    yield " ".join(filter(None, (wording.overview(atlas), summary.verdict(atlas))))


def _opening(atlas: Atlas) -> Iterator[str]:
    if atlas.moves:
        yield from table_lines(summary.migration(atlas))
        yield from ("", printable(summary.migration_verdict(atlas)), "")
    if atlas.ranking:
        yield from table_lines(summary.ranking(atlas))
        yield ""
    if atlas.maps or atlas.survey:
        yield from filter(None, [summary.verdict(atlas)])
        yield from (*summary.basis(atlas), "")


def _body(shown: RequestMap, atlas: Atlas) -> Iterator[str]:
    if not shown.parts:
        yield "Nothing of the prompt is in sight."
        return
    yield from _bar(shown)
    yield ""
    yield from _table(shown)
    yield ""
    yield wording.shares(shown)
    yield from filter(None, [wording.costs(shown)])
    yield from wording.remarks(shown)
    for finding in shown.findings:
        label = style(f"{finding.severity}[{finding.rule}]", bold=True)
        yield f"{label} {printable(wording.finding_line(finding, atlas.mask))}"


def _bar(shown: RequestMap) -> Iterator[str]:
    bar = Bar(shown, _CELLS)
    if marked := {max(bar.edges[point.after] - 1, 0) for point in shown.breakpoints}:
        yield "".join("▼" if cell in marked else " " for cell in range(bar.width))
    filled = (_cells(p.state, width) for p, width in zip(shown.parts, bar.widths, strict=True))
    yield "".join(filled) + "·" * (bar.width - bar.edges[-1])
    if shown.reuse.today is not None or bar.reuse_end:
        yield _pointer(bar.reuse_end, wording.reuse_label(shown))
    if bar.minimum is not None:
        yield _pointer(bar.minimum, f"minimum {least_cached(shown.layout):,}")


def _pointer(edge: int, label: str) -> str:
    """Under the last cell ahead of the edge, with its label on the side that has room."""
    cell = max(edge - 1, 0)
    return f"{label} ^".rjust(cell + 1) if cell > _CELLS // 2 else f"{' ' * cell}^ {label}"


def _cells(state: State, count: int) -> str:
    glyph, colour = _LOOKS[state]
    return style(glyph * count, fg=colour)


def _table(shown: RequestMap) -> Iterator[str]:
    table = Table(wording.HEADINGS, [wording.row(part) for part in shown.parts])
    marks = wording.landmarks(shown)
    colours = [_LOOKS[part.state][1] for part in shown.parts]
    for ahead, line in enumerate(table_lines(table, colours)):
        yield line
        if ahead in marks:
            yield f"------  {marks[ahead]}"
