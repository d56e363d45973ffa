"""A slice of a string is found where it is written, in every format's spelling."""

import ast
import json
import tomllib
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from prefixlint.model.source import Quoted, Source, Span

DECODERS = {
    "python": lambda written: ast.literal_eval(f"({written})"),
    "json": json.loads,
    "yaml": lambda written: yaml.safe_load(f"k: {written}")["k"],
    "toml": lambda written: tomllib.loads(f"k = {written}")["k"],
}


def located(written, text, start, end):
    whole = Span(Source(Path("a"), written), 0, len(written))
    span = Quoted(whole, text).within(start, end).span()
    return f"{written[: span.start]}«{span.text}»{written[span.end :]}"


@pytest.mark.filterwarnings("ignore:.*invalid")
@pytest.mark.parametrize(
    ("language", "marked", "start", "end"),
    [
        ("python", r'"a\n«n»\tb"', 2, 3),
        ("python", r'"\\\\«\\n»n"', 2, 4),
        ("python", r'"\101\0\a\N{BULLET}\d«\x41»A"', 6, 7),
        ("python", r'r"«r»\n"', 0, 1),
        ("python", r'r"\\\n« »"', 4, 5),
        ("python", r'r"\n" "\n«\t»"', 3, 4),
        ("python", '"""«"»a" """', 0, 1),
        ("python", '"a"  # not this\n  "«not» this"', 1, 4),
        ("python", '"a «b "\n  u" c»" "d"', 2, 6),
        ("python", '"""\\\na\\\n« b»"""', 1, 3),
        ("python", '"a«aa»b"', 1, 3),
        ("python", r'"a\n«»b"', 2, 2),
        ("python", r'"a\n«»"', 2, 2),
        ("json", r'"\ud83d\ude00«\u00e9\/»u"', 1, 3),
        ("json", r'"x«\"a»"', 1, 3),
        ("yaml", "«a» b\n  a c", 0, 1),
        ("yaml", "«a b\n  a» c", 0, 5),
        ("yaml", "'it''s «''a''» \\n'", 5, 8),
        ("yaml", '"a\\e\\\n  \\ «b\n  c» d"', 3, 6),
        ("yaml", "'''a\n  «b »c'''", 3, 5),
        ("yaml", "| # a b\n  «a» b\n  c\n", 0, 1),
        ("yaml", "|2-\n  a\\n\n    «b\n  c»\n", 6, 9),
        ("yaml", ">\n  a\n  b\n\n  «c\n  d» e\n", 4, 7),
        ("toml", '"""\na \\\n   «b\\tc»"""', 2, 5),
        ("toml", "'''\n\\\\ «\\n\n»'''", 3, 6),
    ],
)
def test_slices(language, marked, start, end):
    written = marked.replace("«", "").replace("»", "")
    assert located(written, DECODERS[language](written), start, end) == marked


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(*[st.text('an"\\/\n\té😀 {', min_size=1, max_size=5)] * 3, st.booleans())
def test_any_slice_of_json(ahead, inside, behind, ascii_only):
    a, b, c = (json.dumps(t, ensure_ascii=ascii_only)[1:-1] for t in (ahead, inside, behind))
    found = located(f'"{a}{b}{c}"', ahead + inside + behind, len(ahead), len(ahead + inside))
    assert found == f'"{a}«{b}»{c}"'
