"""Tables and figures, for a terminal or a page."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from click import style

from prefixlint.reports.display import printable


class Table(NamedTuple):
    """Cells are masked already. A heading that starts with `>` has a column of figures."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def table_lines(table: Table, colours: Sequence[str | None] = ()) -> Iterator[str]:
    """Aligned lines, with a colour for each row if any are given."""
    headings = [heading.removeprefix(">") for heading in table.headings]
    rows = [[printable(cell) for cell in row] for row in (headings, *table.rows)]
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]

    def aligned(row: list[str]) -> str:
        cells = []
        for heading, width, cell in zip(table.headings, widths, row, strict=True):
            padding = " " * (width - width_of(cell))
            cells.append(padding + cell if heading.startswith(">") else cell + padding)
        return "  ".join(cells).rstrip()

    yield style(aligned(rows[0]), bold=True)
    for row, colour in zip_longest(rows[1:], colours):
        yield style(aligned(row), fg=colour) if colour else aligned(row)


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(c) in "WF" else not combining(c) for c in text)


def percent(share: float) -> str:
    """Rounded, but never to none or all."""
    if 0 < share < 1:
        share = min(max(share, 0.01), 0.99)
    return f"{share:.0%}"


def money(dollars: float) -> str:
    return f"${dollars:,.2f}" if dollars >= 0.1 or not dollars else f"${dollars:.4f}"


def against(cost: float, other: float) -> str:
    if not other or abs(cost / other - 1) < 0.005:
        return "the same as" if other or not cost else "more than"
    return f"{percent(abs(cost / other - 1))} {'less' if cost < other else 'more'} than"
