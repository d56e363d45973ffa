"""An outline, with its functions parsed one by one, is the tree of the whole file."""

import ast
from pathlib import Path

import pytest

import prefixlint
from prefixlint.model.source import Source
from prefixlint.readers.syntax.outline import is_emptied, parse_function, parse_outline

_LAYOUTS = {
    "first line": "def f():\n    return 1\n",
    "second line": "x = 1\ndef f():\n    return 1\n",
    "method on the second line": "class A:\n    def f(self):\n        return 1\n",
    "no last line end": "def f():\n    x = 1\n    return x",
    "tabs": "class A:\n\tdef f(self):\n\t\treturn 1\n\tasync def g(self):\n\t\tawait h()\n",
    "docstring": 'def f():\n    """Text.\n\ndef g():\n    """\n    return 1\n',
    "unindented string": 'def f():\n    x = """\ndef g():\n  pass\n"""\n    return x\ny = 2\n',
    "unindented comment": "def f():\n    x = 1\n# It's here.\n    return x\n\n# Next.\ny = 2\n",
    "continued line": "def f():\n    x = 1 + \\\n2\n    return x\n",
    "long signature": "@a(\n    1)\ndef f(\n    a: B[(1, 2)] = ':',  # (\n) -> C:\n    return a\n",
    "inner function": "def f():\n    def g():\n        return 1\n    return g\n",
    "under a test": "if x:\n    def f():\n        return 1\nelse:\n    f = None\n",
    "after a one-liner": "def f(): return 1\ndef g():\n    return 2\n",
    "wide characters": "def f():\n    return 'ação🙂', 1\n",
    "bare tuple": "def f():\n    (1, 2)\n    return 3\n",
}


def reassembled(text):
    source = Source(Path("app.py"), text)
    tree = parse_outline(source)
    functions = (n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef))
    emptied = [function for function in functions if is_emptied(function.body)]
    for function in emptied:
        parsed = parse_function(source, function)
        function.args, function.returns, function.body = parsed.args, parsed.returns, parsed.body
    return tree, len(emptied)


def spelled(tree):
    """With every position, but for the last column of what ends with an emptied body."""
    for node in ast.walk(tree):
        if hasattr(node, "body") and isinstance(node, ast.stmt):
            node.end_col_offset = None
    return ast.dump(tree, include_attributes=True)


@pytest.mark.parametrize("text", _LAYOUTS.values(), ids=_LAYOUTS)
def test_each_layout(text):
    tree, emptied = reassembled(text)
    assert emptied
    assert spelled(tree) == spelled(ast.parse(text))


def test_our_own_evaluator():
    paths = sorted(Path(prefixlint.__file__).parent.glob("readers/python/evaluation/*.py"))
    assert len(paths) > 10
    for text in (path.read_text(encoding="utf-8") for path in paths):
        assert spelled(reassembled(text)[0]) == spelled(ast.parse(text))


@pytest.mark.parametrize(
    "text",
    [
        "def f():\n    return [\n1,\n]\n",
        "def f():\n    x = 1\n<<<<<<< HEAD\n    return x\n",
        'def f():\n    x = """never closed\n    return x\n',
    ],
)
def test_there_is_none_where_indentation_misleads(text):
    assert parse_outline(Source(Path("app.py"), text)) is None
