"""The cells of a notebook or of a `# %%` script, and IPython's commands in them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from prefixlint.model.patterns import regex
from prefixlint.model.source import Source, Span
from prefixlint.readers.syntax.bridge.scanning import line_end

# Cell magics that run their body as Python in the notebook's own namespace.
_PYTHON_CELL_MAGICS = frozenset({"capture", "debug", "prun", "time", "timeit"})
# IPython lets these be written without `%`.
_BARE_MAGICS = "cat|cd|conda|cp|env|load_ext|ls|matplotlib|mkdir|mv|pip|pwd|rm|run|uv"

_CELL_MAGIC = regex(r"(?>(?:[ \t]*+(?:#.*+)?\n)*)[ \t]*+%%(\w*)")
_ARGUMENTS = r"(?>(?:.*\\\n)*).*"
_COMMAND = regex(
    rf"""(?P<indent>[ \t]*+)(?:
        (?P<target>[\w.,()\[\]"'* \t]++=[ \t]*+)(?:!|%(?=[^\W\d])){_ARGUMENTS}
      | [%!?]{_ARGUMENTS}
      | [\w.*\[\]]++(?:\(\))?\?\??[ \t]*$
      | (?:{_BARE_MAGICS})[ \t]++(?!(?:if|in|is|or|and|not)\b)(?:[\w~$]|[-./]++[\w/]|\.\.)
        {_ARGUMENTS}
    )""",
    re.VERBOSE | re.MULTILINE,
)
_TIMED = regex(r"([ \t]*+)%time[ \t]++(?=\w)")
# As Jupytext, VS Code and Spyder, nbconvert and Databricks write it.
_CELL_MARKER = regex(r"^# ?(?:%%|In ?\[[\d ]*\]|COMMAND -{5})", re.MULTILINE)


def cells_of(source: Source) -> list[Span]:
    """None in a plain module."""
    if source.cell_lines:
        numbered = enumerate(source.cell_lines, 1)
        starts = [source.offset(number) for number, each in numbered if each.line == 1]
    else:
        starts = [marker.start() for marker in _CELL_MARKER.finditer(source.text)]
    bounds = sorted({0, *starts, len(source.text)}) if starts else []
    return [Span(source, *pair) for pair in pairwise(bounds)]


def as_python(cell: str) -> str:
    """Without IPython's commands, and over the same lines."""
    magic = _CELL_MAGIC.match(cell)
    if magic and magic[1] not in _PYTHON_CELL_MAGICS:
        return "\n" * cell.count("\n")
    return "".join(_logical_lines(cell))


def _logical_lines(cell: str) -> Iterator[str]:
    """Only a statement can be a command: a prompt's line may well end in `?` or start with `%`."""
    at = 0
    margin = None  # IPython takes the first line's indentation off a whole cell.
    while at < len(cell):
        if timed := _TIMED.match(cell, at):
            end = line_end(cell, timed.end())
            # Keeps the statement in its columns.
            line = timed[1] + "0;".ljust(len(timed[0]) - len(timed[1])) + cell[timed.end() : end]
        elif command := _COMMAND.match(cell, at):
            end = command.end() + 1
            harmless = command["target"] + "get_ipython()" if command["target"] else "pass"
            line = command["indent"] + harmless + "\n" * cell.count("\n", at, end)
        else:
            end = line_end(cell, at)
            line = cell[at:end]
        if margin is None and line.strip():
            margin = line[: len(line) - len(line.lstrip(" \t"))]
        yield line.removeprefix(margin or "")
        at = end
