"""Turns a Jupyter notebook into one Python source."""

import json
from bisect import bisect_right
from itertools import accumulate

from prefixlint.model.patterns import regex
from prefixlint.model.source import CellLine, Source
from prefixlint.readers.syntax.cells import as_python
from prefixlint.readers.syntax.json_places import members_at
from prefixlint.readers.syntax.offsets import unreadable_at

_LINE_BREAK = regex(r"\r\n?|\n")


def notebook_source(raw: Source) -> Source:
    """The code cells, joined. Each line of a cell stays one line."""
    cells, language = _load(raw)
    if not language.lower().startswith(("python", "ipython")):
        return Source(raw.path, "")
    code: list[str] = []
    cell_lines: list[CellLine] = []
    cells_start = _members(raw, raw.text.index("{"))["cells"]
    for index, cell_start in _members(raw, cells_start).items():
        number, cell = int(index) + 1, cells[int(index)]
        if not isinstance(cell, dict):
            raise unreadable_at(raw, f"cell {number} is not an object", cell_start)
        if cell.get("cell_type") != "code" or not cell.get("source"):
            continue
        text, file_lines = _cell_text(raw, cell["source"], _members(raw, cell_start)["source"])
        code.append(as_python(text))
        cell_lines += (CellLine(number, *lines) for lines in enumerate(file_lines, 1))
    return Source(raw.path, "\n".join(code), tuple(cell_lines))


def _load(raw: Source) -> tuple[list[object], str]:
    try:
        notebook = json.loads(raw.text)
    except json.JSONDecodeError as error:
        raise unreadable_at(raw, f"invalid JSON: {error.msg}", error.pos) from error
    except RecursionError as error:
        raise unreadable_at(raw, "the JSON is nested too deeply", 0) from error
    except ValueError as error:
        raise unreadable_at(raw, "a number in the JSON is too long", 0) from error
    match notebook:
        case {"cells": list(cells), "metadata": {"kernelspec": {"language": str(language)}}}:
            return cells, language
        case {"cells": list(cells), "metadata": {"language_info": {"name": str(language)}}}:
            return cells, language
        case {"cells": list(cells)}:
            return cells, "python"
    raise unreadable_at(raw, "it has no list of cells, as a notebook in format 4 does", 0)


def _members(raw: Source, start: int) -> dict[str | int, int]:
    """Where each value starts in the valid JSON array or object at `start`."""
    return {key: value.start for key, (_, value) in members_at(raw, start).items()}


def _cell_text(raw: Source, written: object, start: int) -> tuple[str, list[int]]:
    """A cell's text, and the line of the file on which each of its lines begins."""
    if isinstance(written, str):
        pieces, starts = [written], [start]
    elif isinstance(written, list) and all(isinstance(piece, str) for piece in written):
        pieces, starts = written, list(_members(raw, start).values())
    else:
        raise unreadable_at(raw, "a cell's source is neither text nor a list of lines", start)
    text = "".join(pieces)
    piece_ends = list(accumulate(map(len, pieces[:-1])))
    line_starts = [0, *(found.end() for found in _LINE_BREAK.finditer(text))]
    file_lines = [raw.position(starts[bisect_right(piece_ends, at)]).line for at in line_starts]
    return _LINE_BREAK.sub("\n", text), file_lines
