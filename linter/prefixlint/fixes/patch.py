"""Shows a file's changes as a unified diff that is safe to print."""

import re
from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from prefixlint.fixes.splicing import exact_codec
from prefixlint.reports.display import Mask, printable, relative

# With less context, a private value near the change stays out of the patch. git needs some.
_CONTEXTS = (3, 1)
# Masking takes seconds for a megabyte, and nobody reads that much on one line.
_INLINE_FILE = r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{2000,}+"
_LONGEST_LINE = 100_000


class Patch(NamedTuple):
    text: str  # Bytes that are not UTF-8 are surrogate escapes.
    flaw: str | None  # Why it cannot be applied.


def patch_of(path: Path, old: bytes, new: bytes, mask: Mask) -> Patch:
    codec = exact_codec(path, old)
    was, now = [re.findall(r"[^\n]*\n|[^\n]+", data.decode(codec)) for data in (old, new)]
    flaw = None
    if codec.startswith(("utf-16", "utf-32")):
        codec, flaw = "utf-8", "a patch cannot hold UTF-16 or UTF-32"
    for context in _CONTEXTS:
        lines = list(unified_diff(was, now, n=context))[2:]
        exact = _text(lines, codec)
        # In an 8-bit encoding, these bytes are controls to a terminal.
        shown = re.sub("[\udc80-\udc9f]", "?", _text(list(_shown(lines, mask)), codec))
        if shown == exact:
            break
    name = relative(path)
    if shown != exact or mask(name) != name:
        flaw = "it has private values or control characters, which are masked"
    if any(_shortened(line) != line for line in lines):
        flaw = "it has an inline file or a very long line, which is left out"
    header = f"--- {_quoted('a/' + mask(name))}\n+++ {_quoted('b/' + mask(name))}\n"
    return Patch(header + shown, flaw)


def withheld(path: Path, mask: Mask) -> Patch:
    """For a log, whose text is its users'. git notes a binary file in the same way."""
    name = mask(relative(path))
    text = f"Logs {_quoted('a/' + name)} and {_quoted('b/' + name)} differ\n"
    return Patch(text, "the text of a log is shown only with --excerpts")


def _shown(lines: list[str], mask: Mask) -> Iterator[str]:
    """The text is masked without the diff's signs, which would change how it reads."""
    bodies = [line[1:].removesuffix("\n").removesuffix("\r") for line in lines]
    masked = mask("\n".join(map(_shortened, bodies))).split("\n")
    for line, body, hidden in zip(lines, bodies, masked, strict=True):
        safe = "\t".join(map(printable, hidden.split("\t")))
        yield line if line.startswith("@@") else line[0] + safe + line[1 + len(body) :]


def _shortened(line: str) -> str:
    short = re.sub(_INLINE_FILE, lambda found: _left_out(found[0]), line)
    return short if len(short) <= _LONGEST_LINE else _left_out(line)


def _left_out(text: str) -> str:
    return f"[{len(text):,} characters]"


def _text(lines: list[str], codec: str) -> str:
    ended = (
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
    return "".join(ended).encode(codec, errors="replace").decode(errors="surrogateescape")


def _quoted(name: str) -> str:
    """As git writes a name."""
    if printable(name) == name and not re.search(r'["\\]', name):
        return f"{name}\t" if " " in name else name
    data = name.encode(errors="surrogateescape")
    plain = (chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03o}" for b in data)
    return f'"{"".join(plain)}"'
