"""Wherever the host and libcst both accept a text, the trees and the positions must be equal.

Python 3.11 does not place the parts of an f-string, so three things are not compared there:

- the direct parts of an f-string or format spec, which get the position of the whole string;
- a tuple or generator without parentheses in a field, which takes in the field's braces;
- a string of several lines inside a field, and whatever it holds or opens, whose column is off.

The samples have none of the last two. `test_positions.py` covers them.
"""

import ast
import re
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import prefixlint
from prefixlint.model.source import Source, Span
from prefixlint.readers.syntax.bridge.parsing import parse_with_libcst
from prefixlint.readers.syntax.bridge.scanning import top_level_statements

pytestmark = pytest.mark.filterwarnings("ignore:.*invalid")

SAMPLES = [
    "",
    "# only a comment",
    "a = b = (c), [d, *e] = 1, 2.5, 3j, 0x_F, ..., None, True,\n",
    "a: int\nb.c: str\nd[0]: 'T' = yield\ne **= 2; f //= 3; g >>= 1; h @= i;\n",
    "del a, (b), c.d,\ndel (a, b)\ndel [a[0]]\nassert a, 'no'\nraise\nraise E from (e)\n",
    "import a . b as c, d\nfrom ... import (a as b, c,)\nfrom .a.b import *\nglobal a, b\n",
    "x = a + b * -c ** ~d - (e - f) // +g % h << i | j ^ k & l\n",
    "x = a and b and (c and d) or not e or f and g\ny = (a or b) or c\n",
    "x = a < b <= c != d is  not e not in f in g is h > i >= j == k\n",
    "x = (a if (b) else c if d else (e := 1))\ny = 1if a else 2\n",
    "f(a, *b, c=1, *d, **e,)(x for x in y)((x for x in y), 1)(((x for x in y)))\n",
    "a[1], a[1,], a[:], a[::], a[1:2:3, ::2, (b):], a[*b], a[(1, 2)], a[b := 1], (a.b).c\n",
    "x = {}, {a: 1, **b}, {a, *b}, [], (), ((1, 2)), (*a,), [(a), (*b, c)]\n",
    "x = [a for a, b in c if d if e async for f in g], {a for a in b}, {a: b for (a) in c}\n",
    "x = lambda: 0, lambda a, /, b=1, *c, d, e=2, **f: a, lambda *, a,: (yield from b)\n",
    "x = 'a' \"b\" '''c\nd''', b'a' rb'\\d', u'a' 'b', U'a', ('a'  # why\n 'b')\n",
    "x = '\\d\\N{BULLET}'",
    "x = f'a{b}c{d!r:>{e}.{f}}' 'g' f'{{h}}{i}', f'', rf'\\d{a}', f'\\N{BULLET}\\x41\\d {a}#'\n",
    "x = f'{a=}{b = !s}', f'''é\n  {a['k']} {f\"{c}\"}\\\n{d:%Y-%m}''', f'{a != b}{(c := 1)}'\n",
    "é = 'ação😀' + ﬁ.ñ(ü='é')  # é\n",
    "x = \\\n  1 + \\\n  2\n\f\ny = (  # open\n  1,\n\n  2  # close\n)",
    "if a: b; c;\nelif d:\n\te\nelse:\n\tif f: g\n\n# after\n",
    "while a:\n  break\nelse: continue\nfor a, *b in c, d: pass\nelse:\n  pass\n",
    "try: a\nexcept E : b\nexcept (F, G) as e: c\nexcept: d\nelse: e\nfinally: f\n",
    "try: a\nexcept * E as e: b\n",
    "with a as b, c as (d, e): pass\nwith (a as b, c,): pass\nwith (a): pass\nwith (a, b): pass\n"
    "with (a, b) as c: pass\nwith (a), (b): pass\nwith (yield): pass\n",
    "@a.b\n# note\n@(c)(1)\nasync def f(a: int, /, b: 'T' = 1, *c: *Ts, d, **e: str,) -> None:\n"
    "  nonlocal g\n  async with a as b:\n    async for c in await d: return c, *e\n",
    "@a\nclass A: pass\nclass B(): x = 1\nclass C(A, *b, metaclass=M, **d):\n  'doc'\n",
    "match a, b:\n  case 1 | -2 | 1+2j | 'a' 'b' | a.b | None: pass\n  case [a, *_] if a: pass\n"
    "  case (a, *b) | () | []: pass\n  case a, b,: pass\n  case {1: a, b.c: _, **d}: pass\n"
    "  case A(a, b=[c]) as d: pass\n  case ((1) | (None) | (a.b)) as c: pass\n  case (_): pass\n"
    "  case ([a]) | ((a, 1)) | ({}) | (A()): pass\n",
    "match = type = lazy = case = 1\nmatch(a)\ntype(a)\nprint(lazy)\n",
]
if sys.version_info >= (3, 13):
    SAMPLES += [
        "type A[T: int, *Ts, **P] = list[T]\ndef f[T = int, *U = *a](b): pass\nclass C[T](D): pass",
        'x = f"{a["k"]} {"\\n".join(f"{b}" for b in c)} {\n  d  # why\n} {e, f} {g = # h\n}"',
    ]


def described(tree):
    if sys.version_info < (3, 12):
        for node in ast.walk(tree):
            parts = node.values if isinstance(node, ast.JoinedStr) else []
            for part in filter(None, [*parts, getattr(node, "format_spec", None)]):
                part.lineno = part.col_offset = part.end_lineno = part.end_col_offset = 0
    dumped = ast.dump(tree, include_attributes=True, indent=1)
    return re.sub(r"\n *is_lazy=\d,", "", dumped)  # When an import runs is nothing to the analysis.


def assert_agrees(text):
    expected = ast.parse(text)
    bridged = parse_with_libcst(Span(Source(Path("a.py"), text), 0, len(text)))
    assert described(bridged) == described(expected)
    pieces = [ast.parse(text[start:end]).body for start, end in top_level_statements(text)]
    assert [ast.dump(s) for piece in pieces for s in piece] == list(map(ast.dump, expected.body))


@pytest.mark.parametrize("text", SAMPLES)
def test_samples(text):
    assert_agrees(text)


@pytest.mark.parametrize("name", ["expressions", "scanning", "statements", "strings"])
def test_the_bridge_reads_itself(name):
    path = Path(prefixlint.__file__).parent / "readers" / "syntax" / "bridge" / f"{name}.py"
    assert_agrees(path.read_text(encoding="utf-8"))


# `$` stands for an expression, and `~` for a gap that may hold comments and line breaks.
ATOMS = ["a", "é", "1", "2.5", "None", "'ç😀'", "'''a\nb'''", "'a' 'b'", "f'é{a}{{' 'z'", "()"]
FORMS = [
    *("(~$~)", "$ + $", "$ ** $", "$ and $", "$ or $", "(not $)", "-$", "$ < $", "$ not in $"),
    *("($).b", "($)(~$~,~k~=~$~)", "a(~*$,~**$~,)", "a[~$~]", "a[~$~:~$~,~:~]", "(~$~,~$~)"),
    *("[~$~,~*($)~]", "{~$~:~$~,~**($)}", "{$~,}", "(~$ if $ else $~)", "(lambda b=$~:~$)"),
    *("[$ for b~,~c in ($) if ($)~]", "a(~$ for b in ($)~)", "(b := $)", "(await ($))"),
]
STATEMENTS = [
    *("x = $", "$", "x += $; y = $;", "x: $ = $", "return $, $", "assert $, $", "del a[$]"),
    *("if $: $\nelif $:\n  $\nelse: $", "for x in $:\n\t$", "with $ as x, $: $"),
    *("@$\ndef f(~a~:~$~=~$~) -> $:\n  $  # é", "class A(~$~): $", "try: $\nexcept $ : $"),
]
GAPS = ["", "", " ", "\n", "  # é (\n ", " \\\n"]


@st.composite
def programs(draw):
    random = draw(st.randoms(use_true_random=True))

    def filled(form, depth):
        return "".join(written(char, depth) for char in form)

    def written(char, depth):
        if char != "$":
            return random.choice(GAPS) if char == "~" else char
        return filled(random.choice(FORMS if random.random() < 0.75**depth else ATOMS), depth + 2)

    return "\n".join(filled(random.choice(STATEMENTS), 1) for _ in range(random.randint(1, 3)))


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=120,
    suppress_health_check=list(HealthCheck),
)
@given(programs())
def test_generated_programs(text):
    try:
        ast.parse(text)
    except SyntaxError:
        assume(False)
    assert_agrees(text)
