"""Files as people, Windows and editors save them."""

import json

import pytest

from faults import RETENTION, RETENTION_CODE
from support import LONG

CODE = f"# Café\n{RETENTION_CODE}"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": CODE}]}, indent=1)
TEMPLATES = {
    "system.txt": ("Café.\nTrace: {trace} @LONG@\n", "file.read()"),
    "prompts.yaml": ("# Café\nsystem: 'Trace: {trace} @LONG@'\n", "yaml.safe_load(file)['system']"),
    "prompts.toml": ("# Café\nsystem = 'Trace: {trace} @LONG@'\n", "tomllib.load(file)['system']"),
}
FORMS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "no final line end": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
}
UNICODE_FORMS = FORMS | {"UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16")}


@pytest.mark.parametrize("name", ["app.py", "APP.PY", "app.pyw"])
@pytest.mark.parametrize("form", FORMS)
def test_python(project, name, form):
    assert project.write({name: FORMS[form](CODE)}).brief() == [f"{name}:3 {RETENTION}"]


def test_python_that_declares_its_encoding(project):
    project.write({"app.py": f"# coding: cp1252\n{CODE}".encode("cp1252")})
    assert project.brief() == [f"app.py:4 {RETENTION}"]


@pytest.mark.parametrize("name", ["book.ipynb", "BOOK.IPYNB"])
@pytest.mark.parametrize("form", UNICODE_FORMS)
def test_notebooks(project, name, form):
    project.write({name: UNICODE_FORMS[form](NOTEBOOK)})
    assert project.brief() == project.brief(name) == [f"{name}:3 {RETENTION}"]


@pytest.mark.parametrize("name", TEMPLATES)
@pytest.mark.parametrize("form", UNICODE_FORMS)
def test_templates(project, name, form):
    text, loaded = TEMPLATES[name]
    code = f"""
        import tomllib, uuid, yaml

        def ask(q):
            with open("{name}") as file:
                system = {loaded}.format(trace=uuid.uuid4())
            return client.responses.create(model="gpt-5.4", instructions=system, input=q)
    """
    project.write({"app.py": code, name: UNICODE_FORMS[form](text.replace("@LONG@", LONG))})
    assert project.brief() == project.brief(name) == [f"{name}:2 warning[variable-before-stable]"]


@pytest.mark.parametrize("form", UNICODE_FORMS)
def test_configuration(project, form):
    settings = '# Café\n[tool.prefixlint]\nignore = ["deprecated-retention"]\n'
    project.write({"app.py": CODE, "pyproject.toml": UNICODE_FORMS[form](settings)})
    assert project.brief() == []
