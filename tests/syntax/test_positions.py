import ast
import pickle
from pathlib import Path

import pytest

from prefixlint.model.source import Source
from prefixlint.readers.syntax.positions import FieldPlace, NodePlace, node_span
from prefixlint.readers.syntax.python_tree import parse_python


def read(text):
    source = Source(Path("a.py"), text)
    return source, parse_python(source)


def test_columns_count_code_points():
    source, tree = read("a = 1\nb = 'é😀' + ação(\n  'ç')\n")
    span = node_span(source, tree.body[1].value.right)
    assert (span.text, span.first, span.last) == ("ação(\n  'ç')", (2, 12), (3, 7))


def test_places_can_be_pickled():
    source, tree = read("é = f'a{b}'")
    joined = tree.body[0].value
    places = pickle.loads(pickle.dumps([NodePlace(source, joined), FieldPlace(source, joined, 1)]))
    assert [place.span().text for place in places] == ["f'a{b}'", "{b}"]


@pytest.mark.parametrize("ahead", ["é = ", "lazy import a; é = "], ids=["host", "libcst"])
@pytest.mark.parametrize(
    "marked",
    [
        "f'«{a}»«{a}» and «{a}»'",
        "f'{{a}} {{«{a}»}} é😀 «{ a }»'",
        "f'«{a=}» «{b = !r:>3}» «{c!s}»«{d != e}»'",
        "f'''é\n  «{a}»\n\n«{b(\n  c)}» '' «{\na}»'''",
        "(f'«{a}»' '{a}'  # f'{a}'\n  rf'\\«{a}»' F\"«{a}»\")",
        "f'\\N{BULLET} \\'«{a}» \\\\N«{b}» # «{c}»'",
        "f'''«{a[\"}\"]}» «{ {1: 2}[1] }» «{(lambda: 1)()}» «{b[1:2]}»'''",
        "f'«{a:«{b}».«{c}»}» «{d:%H:%M}»' f'«{e:#«{b}»}»'",
        "f'''\n«{g(f\"«{a}» «{a}»\")}» «{a}»'''",
        "f'«{a, b}» «{(c for c in d)}»'",
        "f'''«{a}»\n   «{\"\"\"x\ny\"\"\" + b}» «{c,\n d}» «{a}»'''",
        'f"«{a["k"]}» «{f"«{b}»"}»"',
    ],
)
def test_fields(ahead, marked):
    """Each field stands between « and »."""
    text, opened, expected = "", [], []
    for char in ahead + marked:
        if char == "«":
            opened.append(len(text))
        elif char == "»":
            expected.append((opened.pop(), len(text)))
        else:
            text += char
    source, tree = read(text)
    spans = [
        FieldPlace(source, joined, index).span()
        for joined in ast.walk(tree)
        if isinstance(joined, ast.JoinedStr)
        for index, part in enumerate(joined.values)
        if isinstance(part, ast.FormattedValue)
    ]
    assert sorted((span.start, span.end) for span in spans) == sorted(expected)
