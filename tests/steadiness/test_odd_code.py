"""Valid code that once stopped the evaluator, or that it passed over."""

import pytest

from faults import RETENTION, RETENTION_CODE

CALL = RETENTION_CODE.partition("return ")[2]


@pytest.mark.parametrize(
    "statement",
    [
        "q.extend(**options)",
        "q.append(1); q.update(key=1)",
        "HISTORY.append(q); HISTORY.update(key=1)",
    ],
)
def test_a_method_with_the_wrong_arguments(project, statement):
    project.write({"app.py": f"HISTORY = []\ndef ask(q):\n    {statement}\n    return {CALL}"})
    assert project.brief() == [f"app.py:4 {RETENTION}"]


@pytest.mark.parametrize(
    "expression",
    [
        'f"{9999999:c}"',
        'f"a{q}".startswith(("b", None))',
        "round(5, -400_000_000)",
        "0x" + "f" * 5_000,
    ],
    ids=lambda expression: expression[:20],
)
def test_an_expression_that_cannot_be_worked_out(project, expression):
    code = f"def ask(q):\n    q = str({expression})\n    return {CALL}"
    assert project.write({"app.py": code}).brief() == [f"app.py:3 {RETENTION}"]


def test_every_call_of_a_long_script_is_checked(project):
    project.write({"app.py": CALL * 250})
    assert project.brief() == [f"app.py:{line} {RETENTION}" for line in range(1, 251)]
