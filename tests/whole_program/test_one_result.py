"""Named files and standard input get the whole run's findings that pass through them."""

import random

import pytest

from harbour import FILES, FINDINGS, PASSING_THROUGH


@pytest.fixture
def whole(project):
    """The whole run's findings in full, by their brief form."""
    assert project.write(FILES).brief("--no-cache") == FINDINGS
    return dict(zip(FINDINGS, project.findings("--no-cache"), strict=True))


@pytest.mark.parametrize("name", PASSING_THROUGH)
def test_a_named_file(project, whole, name):
    assert project.findings(name) == [whole[each] for each in PASSING_THROUGH[name]]


@pytest.mark.parametrize("name", PASSING_THROUGH)
def test_standard_input(project, whole, name):
    text = (project.root / name).read_text()
    project.write({name: ""}).findings()  # Neither the disk nor the cache has this text.
    found = project.findings("--stdin-filename", name, "-", stdin=text)
    assert found == [whole[each] for each in PASSING_THROUGH[name]]


def test_any_files_that_are_named_together(project, whole):
    chance = random.Random(0)
    for _ in range(12):
        names = chance.sample(sorted(PASSING_THROUGH), chance.randint(2, 5))
        wanted = {each for name in names for each in PASSING_THROUGH[name]}
        assert project.findings(*names) == [whole[each] for each in whole if each in wanted], names


def test_a_named_folder(project, whole):
    assert project.findings("desk") == [whole[each] for each in PASSING_THROUGH["desk/web.py"]]


def test_a_named_helper_with_no_word_of_a_model(project):
    app = """
        import openai
        from util import tick

        def ask(words):
            openai.responses.create(model="gpt-5.4", input=words, instructions=tick() + "@LONG@")
    """
    project.write({"app.py": app, "util.py": "import time\n\ntick = lambda: time.ctime()\n"})
    assert project.brief("util.py") == ["app.py:5 warning[variable-before-stable]"]
    assert project.findings("util.py") == project.findings()
