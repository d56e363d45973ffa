"""Changes that keep a program's meaning keep its findings."""

import ast
import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from prefixlint.model.source import Source
from prefixlint.model.values import Fields, Items, plain
from prefixlint.readers.syntax.json_values import read_json
from support import LONG

# Each example overwrites all the files of the last, so one folder serves them all.
seeded = settings(
    max_examples=30,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)

MODELS = st.sampled_from(["gpt-5.4", "gpt-5.6-sol", "gpt-6.1-sol"])
VALUES = ["uuid.uuid4()", "datetime.datetime.now()", "datetime.date.today()", "question", "'fixed'"]
FILLINGS = [
    "f'Note: {value} {RULES}'",
    "'Note: ' + str(value) + RULES",
    "'Note: {} {}'.format(value, RULES)",
    "'Note: %s %s' % (value, RULES)",
    "' '.join([str(value), RULES])",
    "f'{RULES} Note: {value}'",
]
OPTIONS = ["", "prompt_cache_retention='24h'", "prompt_cache_key=str(value)"]


@st.composite
def programs(draw):
    """The constants, and the code that uses them."""
    constants = f"MODEL = {draw(MODELS)!r}\nRULES = {LONG!r}\n"
    code = f"""
import datetime, uuid

def ask(question):
    value = {draw(st.sampled_from(VALUES))}
    text = {draw(st.sampled_from(FILLINGS))}
    turns = [{{'role': 'developer', 'content': text}}, {{'role': 'user', 'content': question}}]
    return client.responses.create(model=MODEL, input=turns, {draw(st.sampled_from(OPTIONS))})
"""
    return constants, code


def verdict(project, files):
    findings = project.write(files).findings(*files)
    return sorted((f["rule"], f["severity"], f["stranded_tokens"] or 0) for f in findings)


@seeded
@given(programs(), st.sampled_from(["\t", "  "]), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_formatting(project, program, indent, line_end, exploded):
    original = "".join(program)
    lines = ast.unparse(ast.parse(original)).replace("    ", indent).split("\n")
    text = "\n\n".join(f"{line}  # é" for line in lines)
    if exploded:
        text = text.replace("create(", "create(\n").replace("}, {", "},\n{").replace("'", '"')
    changed = text.replace("\n", line_end).encode()
    assert verdict(project, {"app.py": changed}) == verdict(project, {"app.py": original})


@seeded
@given(
    programs(),
    st.sampled_from(["value", "text", "turns"]),
    st.from_regex(r"[a-zé][a-z0-9]{0,5}_", fullmatch=True),
)
def test_renaming_a_local(project, program, old, new):
    original = "".join(program)
    tree = ast.parse(original)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id == old:
            node.id = new
    assert verdict(project, {"app.py": ast.unparse(tree)}) == verdict(project, {"app.py": original})


@seeded
@given(
    programs(),
    st.sampled_from(
        [
            "from lib.texts import MODEL, RULES",
            "from lib.texts import *",
            "from lib import MODEL, RULES",
            "from lib import texts\nMODEL, RULES = texts.MODEL, texts.RULES",
            "import lib.texts as t\nMODEL = t.MODEL\nRULES = t.RULES",
        ]
    ),
)
def test_moving_constants_to_another_module(project, program, importing):
    constants, code = program
    moved = {
        "app.py": importing + code,
        "lib/__init__.py": "from .texts import MODEL, RULES",
        "lib/texts.py": constants,
    }
    assert verdict(project, moved) == verdict(project, {"app.py": constants + code})


MARKER = {"prompt_cache_breakpoint": st.sampled_from([{"mode": "explicit"}, {"mode": "on"}, True])}
TEXTS = st.sampled_from([LONG, "Be brief."])
BLOCKS = st.fixed_dictionaries(
    {"type": st.sampled_from(["input_text", "output_text"]), "text": TEXTS}, optional=MARKER
)
MESSAGES = st.fixed_dictionaries(
    {
        "role": st.sampled_from(["developer", "user", "assistant"]),
        "content": TEXTS | st.lists(BLOCKS, min_size=1, max_size=2),
    },
    optional=MARKER,
)
REQUESTS = st.fixed_dictionaries(
    {"model": MODELS, "input": st.lists(MESSAGES, min_size=1, max_size=3)},
    optional={
        "instructions": TEXTS,
        "prompt_cache_retention": st.sampled_from(["24h", "in_memory", "in-memory", None]),
        "prompt_cache_key": st.sampled_from(["desk", "wren@example.org", "k" * 65]),
        "prompt_cache_options": st.sampled_from([{"mode": "explicit"}, {"ttl": "2d"}]),
    },
)


@settings(seeded, max_examples=60)
@given(REQUESTS)
def test_a_literal_request_in_python_and_in_json(project, body):
    code = f"client.responses.create({', '.join(f'{k}={v!r}' for k, v in body.items())})"
    assert verdict(project, {"app.py": code}) == verdict(project, {"request.json": body})


DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=15,
)


@settings(seeded, max_examples=150)
@given(
    DATA,
    st.sampled_from([None, 0, "\t"]),
    st.sampled_from([(",", ":"), (" , ", " : ")]),
    st.booleans(),
)
def test_the_json_locator_agrees_with_json(tmp_path, data, indent, separators, escaped):
    def agrees(value, expected):
        assert json.loads(value.place.span().text) == plain(value) == expected
        if isinstance(value, Fields):
            assert [json.loads(key.span().text) for key in value.keys.values()] == list(expected)
            for key, entry in value.entries.items():
                agrees(entry, expected[key])
        elif isinstance(value, Items):
            for item, member in zip(value.items, expected, strict=True):
                agrees(item, member)

    text = json.dumps(data, indent=indent, separators=separators, ensure_ascii=escaped)
    agrees(read_json(Source(tmp_path / "a.json", text)), data)
