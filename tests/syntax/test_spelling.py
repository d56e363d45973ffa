import textwrap

import pytest

from prefixlint.readers.syntax.spelling import statements_in, without_prose, without_text


@pytest.mark.parametrize(
    ("code", "statements"),
    [
        ("x = 1\n\n  # It's a note.\ny = 2", ["x = 1\n", "y = 2\n"]),
        ('"""A\ndocstring."""\nif a:\n    f({\n1: ")"})\n', ["if a:\n", 'f({\n1: ")"})\n']),
        ("x = 1 + \\\n2\ny = '''a\nb'''\n", ["x = 1 + \\\n2\n", "y = '''a\nb'''\n"]),
        ("x = 1\ny = (\nz = 3", ["x = 1\n", "y = (\nz = 3\n"]),
    ],
    ids=["comments", "blocks", "continued lines", "an open bracket"],
)
def test_statements(code, statements):
    assert statements_in(code) == statements


def test_only_the_fields_of_a_string_stay():
    assert without_text("""x = f"The {prompt} is" + 'system'  # Why.""") == "x = f{prompt +   "


def test_prose_is_left_out_but_fields_stay():
    code = """
        def f():
            "Calls g."  # And {h}.
            return f"{g()}", 'h'
    """
    assert without_prose(textwrap.dedent(code)).split() == ["def", "f():", "return", 'f"{g()}",']
