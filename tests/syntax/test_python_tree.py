import ast
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

from prefixlint.model.source import Source, UnreadableError
from prefixlint.readers.syntax.bridge.limits import MAX_CHAIN, MAX_STATEMENT_LENGTH
from prefixlint.readers.syntax.positions import node_span
from prefixlint.readers.syntax.python_tree import parse_python

before_3_15 = pytest.mark.skipif(sys.version_info >= (3, 15), reason="the host reads lazy imports")
before_3_14 = pytest.mark.skipif(sys.version_info >= (3, 14), reason="the host reads this itself")


def parse(text):
    return parse_python(Source(Path("a.py"), text))


def refusal(text):
    with pytest.raises(UnreadableError) as caught:
        parse(text)
    return caught.value.cause, *caught.value.span.first


def needing_libcst(expression):
    return f"def f():\n    lazy import a\n    return {expression}\n"


@before_3_14
@pytest.mark.parametrize(
    ("newer", "older"),
    [
        ('f"{a["k"]}{"\\n".join(b)}"', "f'{a[\"k\"]}{NEWLINE.join(b)}'"),
        ('t"a{b!r}" T"c{d:>{e}}" rt"\\d"', r'f"a{b!r}c{d:>{e}}\\d"'),
        ("not'a'", "not 'a'"),
        ("try: a\nexcept A, B: b", "try: a\nexcept (A, B): b"),
        ("lazy import a.b\nlazy from .c import d as e", "import a.b\nfrom .c import d as e"),
    ],
)
def test_newer_syntax_reads_as_its_older_spelling(newer, older):
    expected = ast.dump(ast.parse(older)).replace(
        "Name(id='NEWLINE', ctx=Load())", "Constant(value='\\n')"
    )
    assert ast.dump(parse(newer)) == expected


def test_type_syntax_is_kept_where_the_host_has_nodes_for_it():
    text = "type A[T = int] = list[T]\ndef f[T, *U](a: T): pass\nclass C[**P](D): pass"
    older = "A = list[T]\ndef f(a: T): pass\nclass C(D): pass"
    assert ast.dump(parse(text)) == ast.dump(
        ast.parse(older if sys.version_info < (3, 12) else text)
    )


@before_3_14
def test_unpacking_in_comprehensions():
    assert ast.unparse(parse("[*a for a in b]")) == "[*a for a in b]"
    assert ast.unparse(parse("{**a for a in b}")) == "{*...: *a for a in b}"


def test_statements_of_both_parsers_are_placed_in_the_file():
    text = 'a = 1\n\n@b\n# c\ndef é():\n    lazy import d; e("ç")\nif f: g\nelse: h\n'
    source = Source(Path("a.py"), text)
    assert [node_span(source, node).text for node in parse_python(source).body] == [
        "a = 1",
        'def é():\n    lazy import d; e("ç")',
        "if f: g\nelse: h",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = 1\nb = (1,\nc = 2\n", ("'(' was never closed", 2, 5)),
        ("a = 1\né = 'x\n", ("unterminated string literal (detected at line 2)", 2, 5)),
        ("a = 1\nif a\n    b\n", ("expected ':'", 2, 5)),
        ("a = 1\n  b = 2\n", ("unexpected indent", 2, 2)),
        ("a = 1\nb = \nc = 2", ("invalid syntax", 2, 5)),
        ("a = 1\nb = 2)\n", ("unmatched ')'", 2, 6)),
        ("a\nif b:\nc\n", ("expected an indented block after 'if' statement on line 2", 2, 6)),
        ("a = 1\nb\0 = 2", ("it contains a NUL byte", 2, 2)),
        ("a = '\ud800'", ("it contains half of a surrogate pair", 1, 6)),
    ],
)
def test_syntax_errors(text, expected):
    assert refusal(text) == expected


@before_3_14
def test_an_error_is_not_blamed_on_newer_syntax_ahead_of_it():
    assert refusal("lazy import a\nb = (1,\n") == ("'(' was never closed", 2, 5)
    assert refusal(needing_libcst("g(1,")) == ("'(' was never closed", 3, 13)
    assert refusal(needing_libcst("'é' +")) == ("expected an expression", 3, 17)


def test_the_users_warnings_are_not_ours():
    with warnings.catch_warnings(record=True, action="always") as caught:
        parse("a = '\\d'; 1if a else 2")
        parse(needing_libcst("'\\d', f'\\d{a}\\777'"))
    assert caught == []


@pytest.mark.parametrize("text", ["a = 1", "a = f(1,\nb = 2\n"])
def test_ordinary_code_and_an_open_bracket_do_not_import_libcst(text):
    program = (
        "import contextlib, pathlib, sys\n"
        "from prefixlint.model.source import Source, UnreadableError\n"
        "from prefixlint.readers.syntax.python_tree import parse_python\n"
        "with contextlib.suppress(UnreadableError):\n"
        "    parse_python(Source(pathlib.Path('a.py'), sys.argv[1]))\n"
        "print('libcst' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, text], text=True) == "False\n"


def test_deep_brackets_are_refused():
    cause = "brackets are nested more than 200 deep"
    assert refusal("a = " + "[" * 5000 + "]" * 5000) == (cause, 1, 205)


@before_3_15
@pytest.mark.parametrize(
    "expression",
    [
        " + ".join("a" * 20_000),
        "a" + ".b()" * 20_000,
        "-" * 20_000 + "a",
        "lambda a, b: " * 5_000 + "a",
        "[a " + "for a, b in c " * 5_000 + "]",
        "(" * 100 + "a" + (" + a" * 100 + ")") * 100,
        "'a' " * 5_000,
    ],
    ids=["sum", "calls", "signs", "lambdas", "clauses", "sums in sums", "strings"],
)
def test_long_chains_are_kept_from_libcst(expression):
    cause = "this statement chains more than 3,000 operations"
    assert refusal(needing_libcst(expression)) == (cause, 3, 1)


def test_a_long_sum_is_read_or_refused_as_the_hosts_stack_allows():
    try:
        outcome = type(parse("a = 1\nb = " + "+".join("a" * 20_000)).body[1].value)
    except UnreadableError as error:
        outcome = error.cause, error.span.first.line
    assert outcome in (ast.BinOp, ("this statement chains more than 3,000 operations", 2))


@before_3_15
def test_running_out_of_recursion_is_an_answer():
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(1000)
    try:
        answer = refusal(needing_libcst("-" * 2_900 + "a"))
    finally:
        sys.setrecursionlimit(usual)
    assert answer == ("this statement is nested too deeply", 1, 1)


@before_3_15
def test_a_huge_statement_is_kept_from_libcst():
    cause, *position = refusal(needing_libcst(repr("a" * MAX_STATEMENT_LENGTH)))
    assert cause.endswith("is over 2,000,000 characters long")
    assert position == [1, 1]


@pytest.mark.parametrize(
    ("expression", "nodes"),
    [
        ("+".join("a" * MAX_CHAIN), MAX_CHAIN * 2 - 1),
        ("'a' " * 2_000, 1),
        ("[" + "a.b, " * 5_000 + "]", 10_001),
        ("[" * 199 + "]" * 199, 199),
    ],
    ids=["sum", "strings", "wide list", "brackets"],
)
def test_large_expressions_within_the_limits_are_read(expression, nodes):
    tree = parse(needing_libcst(expression))
    assert sum(isinstance(node, ast.expr) for node in ast.walk(tree)) == nodes
