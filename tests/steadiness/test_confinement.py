"""Whatever the checked code names, nothing outside the project's root is read."""

import pytest

from faults import RETENTION_CODE, RETENTION_JSON

TEMPLATE = "Trace: {trace} {{ trace }}\n@LONG@"
LOADERS = {
    "open": "open('PATH').read().format(trace=uuid4())",
    "pathlib": "(Path(__file__).parent / 'PATH').read_text().format(trace=uuid4())",
    "jinja": "Environment(loader=FileSystemLoader('.')).get_template('PATH').render(trace=uuid4())",
    "include": "Environment(loader=FileSystemLoader('.'))"
    ".from_string('{% include \"PATH\" %}').render(trace=uuid4())",
}
CODE = """
from pathlib import Path
from uuid import uuid4
from jinja2 import Environment, FileSystemLoader

def ask(q):
    return client.responses.create(model="gpt-5.4", instructions=LOADED, input=q)
"""


@pytest.fixture
def inner(project, monkeypatch):
    """The project is `app`, and `outside` lies beside it."""
    project.write({"app/pyproject.toml": "", "app/own.txt": TEMPLATE, "outside/far.txt": TEMPLATE})
    (project.root / "app/link.txt").symlink_to("../outside/far.txt")
    (project.root / "app/folder").symlink_to("../outside")
    monkeypatch.chdir("app")
    return project


@pytest.mark.parametrize("loader", LOADERS)
def test_templates(inner, loader):
    def reported(path):
        code = CODE.replace("LOADED", LOADERS[loader]).replace("PATH", path)
        return [finding["path"] for finding in inner.write({"app/main.py": code}).findings()]

    assert reported("own.txt") == ["own.txt"]
    absolute = str(inner.root / "outside/far.txt")
    for path in ("../outside/far.txt", absolute, "link.txt", "folder/far.txt"):
        assert reported(path) == []


def test_linked_code_and_fixtures_count_only_inside_the_root_or_when_named(inner):
    inner.write({"outside/a.py": RETENTION_CODE, "outside/a.json": RETENTION_JSON})
    inner.write({"app/.store/b.json": RETENTION_JSON})
    for name in ("../outside/a.py", "../outside/a.json", ".store/b.json"):
        (inner.root / "app" / name.rpartition("/")[2]).symlink_to(name)
    assert [finding["path"] for finding in inner.findings()] == ["b.json"]
    assert [finding["path"] for finding in inner.findings("a.py")] == ["a.py"]


def test_a_relative_import_stops_at_the_root(inner):
    code = "from ..outside.models import MODEL\n" + RETENTION_CODE.replace('"gpt-5.6-sol"', "MODEL")
    inner.write({"outside/models.py": "MODEL = 'gpt-5.6-sol'", "app/main.py": code})
    assert inner.brief() == []
