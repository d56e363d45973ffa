import pytest

_PROMPTS = """
from datetime import datetime

GREETING = "Welcome aboard."

def old_system_prompt():
    return f"It is {datetime.now()}. @LONG@"
"""
_FOUND = ["prompts.py:6 warning[variable-before-stable]"]


@pytest.mark.parametrize(
    ("app", "expected"),
    [
        ("from prompts import GREETING", []),
        ("from prompts import GREETING, old_system_prompt", _FOUND),
        ("import prompts\nbuild = getattr(prompts, input())", _FOUND),
        ("", _FOUND),
    ],
)
def test_a_template_is_skipped_only_where_the_project_has_left_it_behind(project, app, expected):
    assert project.write({"prompts.py": _PROMPTS, "app.py": app}).brief() == expected
