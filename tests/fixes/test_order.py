import json
from textwrap import dedent

import pytest

from support import LONG

CONTENT, UNSTABLE, REORDERED = "unordered-content", "tools-unstable-order", "tools-reordered"
TOPICS = """
TOPICS = {"c", "a", "b"}
def ask(q):
    %s
    client.responses.create(model="gpt-5.4", instructions=head + RULES, input=q)
"""


@pytest.mark.parametrize(
    ("written", "fixed"),
    [
        ('head = "".join(TOPICS)', 'head = "".join(sorted(TOPICS))'),
        ("head = f\"{''.join(TOPICS)}\"", "head = f\"{''.join(sorted(TOPICS))}\""),
        ('head = "".join(t for t in TOPICS)', 'head = "".join(t for t in sorted(TOPICS))'),
        ('head = "".join(list(TOPICS))', 'head = "".join(sorted(TOPICS))'),
        ('head = "".join([*TOPICS])', 'head = "".join([*sorted(TOPICS)])'),
        ('head = "".join({"b", "c", "a"})', 'head = "".join(sorted({"b", "c", "a"}))'),
        (
            'import os; head = "".join(set(os.getenv("NO_SUCH", "b,c,a").split(",")))',
            'import os; head = "".join(sorted(set(os.getenv("NO_SUCH", "b,c,a").split(","))))',
        ),
        ('head = "".join(TOPICS | {"a"})', 'head = "".join(sorted(TOPICS | {"a"}))'),
        (
            'head = ""\n    for t in TOPICS:  # Each.\n        head += t',
            'head = ""\n    for t in sorted(TOPICS):  # Each.\n        head += t',
        ),
    ],
)
def test_a_set_of_strings_is_sorted_where_it_is_iterated(fixer, written, fixed):
    fixer.write(TOPICS % written).fixes(CONTENT)
    assert fixer.text() == (TOPICS % fixed)[1:]
    assert fixer.sent()["instructions"] == f"abc{LONG}"


def test_an_imported_set_stays_a_set(fixer):
    app = TOPICS.replace('TOPICS = {"c", "a", "b"}', "from topics import ALL as TOPICS")
    fixer.write(app % 'head = "".join(TOPICS)', topics='ALL = {"a", "b"}')
    fixer.fixes(CONTENT, unsafe=True)
    assert fixer.text() == (app % 'head = "".join(sorted(TOPICS))')[1:]
    assert fixer.text("topics.py") == 'ALL = {"a", "b"}'


@pytest.mark.parametrize(
    ("rule", "tools", "names"),
    [
        (UNSTABLE, '[{"type": "function", "name": n} for n in %s]', ["a", "b"]),
        ("tool-definition-varies", '[{"name": "f", "description": "".join(%s)}]', ["f"]),
    ],
)
def test_a_set_is_sorted_in_tools(fixer, rule, tools, names):
    app = f"""\
NAMES = {{"b", "a"}}
def ask(q):
    client.responses.create(model="gpt-5.4", input=q, tools={tools})
"""
    fixer.write(app % "NAMES").fixes(rule)
    assert fixer.text() == app % "sorted(NAMES)"
    assert [tool["name"] for tool in fixer.sent()["tools"]] == names


@pytest.mark.parametrize(
    "sample",
    [
        TOPICS % 'head = "".join(str(t) for t in {"a", None, 3})',
        TOPICS % 'sorted = 1; head = "".join(TOPICS)',
        TOPICS % 'head = f"{TOPICS}"',
        TOPICS % 'import os; head = "".join(os.listdir("."))',
        TOPICS % "head = listed(TOPICS)"
        + 'def listed(items):\n    return "".join(items)\nprint(listed(["second", "first"]))',
    ],
)
def test_nothing_is_sorted_that_may_not_be_a_set_of_strings(fixer, sample):
    fixer.write(sample).declines(CONTENT)


TOOLS = """
A = {"type": "function", "name": "a"}
B = {"type": "function", "name": "b"}
C = {"type": "function", "name": "c"}
def first(q):
    client.responses.create(model="gpt-5.4", tools=[A, B, C], input=q)
def ask(q):
    tools = %s
    client.responses.create(model="gpt-5.4", tools=tools, input=q)
def third(q):
    client.responses.create(model="gpt-5.4", tools=[A, B, C], input=q)
"""


@pytest.mark.parametrize(
    ("written", "fixed"),
    [
        ("[C, A, B]", "[A, B, C]"),
        ("(B, (A), C,)", "((A), B, C,)"),
        (
            "[\n        # The rare one.\n        C,\n        A,  # Cheap.\n        B\n    ]",
            "[\n        A,  # Cheap.\n        B,\n        # The rare one.\n        C\n    ]",
        ),
    ],
)
def test_tools_take_the_usual_order_with_their_comments(fixer, written, fixed):
    fixer.write(TOOLS % written).fixes(REORDERED, unsafe=True)
    assert fixer.text() == (TOOLS % fixed)[1:]
    assert [tool["name"] for tool in fixer.sent()["tools"]] == ["a", "b", "c"]


@pytest.mark.parametrize(
    "written", ["[C, *[A], B]", "[C, A]; tools.append(B)", "[C, A, B]; print(tools[0])"]
)
def test_a_list_that_is_built_or_used_by_position_keeps_its_order(fixer, written):
    fixer.write(TOOLS % written).declines(REORDERED)


def test_a_list_that_is_right_for_another_model_keeps_its_order(fixer):
    more = """
        SHARED = [C, B, A]
        def other(q):
            client.responses.create(model="gpt-5.2", tools=SHARED, input=q)
            client.responses.create(model="gpt-5.2", tools=[C, B, A], input=q)
    """
    fixer.write(TOOLS % "SHARED" + dedent(more)).declines(REORDERED)


@pytest.mark.parametrize("indent", [None, 2])
def test_tools_are_aligned_across_fixtures(fixer, indent):
    def body(names):
        tools = [{"type": "function", "name": name} for name in names]
        return json.dumps({"model": "gpt-5.4", "tools": tools, "input": "Hi"}, indent=indent)

    fixer.project.write({"1.json": body("abc"), "2.json": body("cab"), "3.json": body("abc")})
    fixer.fixes(REORDERED, unsafe=True)
    assert [fixer.text(f"{number}.json") for number in (1, 2, 3)] == [body("abc")] * 3
