import ast
import json
from pathlib import Path

import pytest

from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.syntax.notebook import notebook_source


def read(text):
    return notebook_source(Source(Path("a.ipynb"), text))


def code(source):
    return {"cell_type": "code", "metadata": {"source": "]"}, "source": source}


def notebook(*cells, indent=1, **metadata):
    return read(json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, indent=indent))


def test_each_line_knows_its_cell_and_its_line_in_the_file():
    source = read(
        '{"cells": [\n'
        '{"cell_type": "markdown", "source": ["# Title"]},\n'
        '{"cell_type": "code", "outputs": [{"source": ["no"]}], "source": [\n'
        '"a = 1\\r\\n",\n'
        '"b = ",\n'
        '"2\\n",\n'
        '"c = \\"é\\""]},\n'
        '{"cell_type": "code", "source": []},\n'
        '{"source": "d\\r\\ne\\n", "cell_type": "code"}\n'
        "]}"
    )
    assert source.text == 'a = 1\nb = 2\nc = "é"\nd\ne\n'
    assert source.cell_lines == ((2, 1, 4), (2, 2, 5), (2, 3, 7), (4, 1, 9), (4, 2, 9), (4, 3, 9))


def test_a_notebook_on_one_line():
    assert notebook(code(["a\n", "b"]), indent=None).cell_lines == ((1, 1, 1), (1, 2, 1))


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%pip install a\n!echo it's (\nb = 1", "pass\npass\nb = 1"),
        ("if a:\n    !ls \\\n  -l\nb", "if a:\n    pass\n\nb"),
        ("a = !ls\nb, c = %env X", "a = get_ipython()\nb, c = get_ipython()"),
        ("a.b?\n??c\nd??\ne  # why?", "pass\npass\npass\ne  # why?"),
        ("pip install -q a\ncd ..\nls = 1\nrun (a)", "pass\npass\nls = 1\nrun (a)"),
        ("%%time\na = 1", "pass\na = 1"),
        ("%time a = f(\n  1)", "0;    a = f(\n  1)"),
        ("\n%%bash\necho 'a\nb", "\n\n\n"),
        ("  a = 1\n  if a:\n    b", "a = 1\nif a:\n  b"),
        ('a = """\nWhy?\n%s\n!b\n"""', None),
        ('a = f"""{b}\n%s\n"""', None),
        ("a = ('%s'\n  % b\n  != c)\nd = e \\\n  % f", None),
        ("await a(b)", None),
    ],
)
def test_commands_become_python_and_no_line_moves(cell, python):
    source = notebook(code(cell.splitlines(keepends=True)), code("z"))
    assert source.text == (python or cell) + "\nz"
    assert len(source.cell_lines) == source.text.count("\n") + 1
    ast.parse(source.text)


@pytest.mark.parametrize(
    ("metadata", "text"),
    [
        ({"kernelspec": {"language": "R"}}, ""),
        ({"language_info": {"name": "julia"}}, ""),
        ({"kernelspec": {"language": "Python"}}, "a"),
        ({"kernelspec": {"name": "python3"}}, "a"),
    ],
)
def test_only_python_kernels_are_read(metadata, text):
    assert notebook(code("a"), **metadata).text == text


@pytest.mark.parametrize(
    ("text", "cause", "position"),
    [
        ('{"cells": [\n<<<<<<< HEAD', "invalid JSON: Expecting value", (2, 1)),
        ('{"worksheets": []}', "it has no list of cells, as a notebook in format 4 does", (1, 1)),
        ('{"cells": [1]}', "cell 1 is not an object", (1, 12)),
        (
            '{"cells": [{"cell_type": "code",\n"source": [1]}]}',
            "a cell's source is neither text nor a list of lines",
            (2, 11),
        ),
        ("[" * 100_000, "the JSON is nested too deeply", (1, 1)),
    ],
    ids=["conflict", "format 3", "cell", "source", "nesting"],
)
def test_broken_notebooks(text, cause, position):
    with pytest.raises(UnreadableError) as caught:
        read(text)
    assert (caught.value.cause, caught.value.span.first) == (cause, position)
