import json

import pytest

CALL = 'client.responses.create(model="gpt-5.6-sol", input="Hi", prompt_cache_retention="24h")'
FOUND = "warning[deprecated-retention]"


def notebook(*cells):
    listed = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": listed, "metadata": {}, "nbformat": 4}, indent=1).encode()


@pytest.mark.parametrize("marker", ["# %%", "#%% Setup", "# In[3]:", "# COMMAND ----------"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_script_with_cells_reads_like_a_notebook(project, marker, line_end):
    lines = [marker, "%load_ext autoreload", "!pip install openai", "names = !ls", marker, CALL]
    lines += [marker, "%%bash", "echo $HOME &&", ""]
    project.write({"tour.py": line_end.join(lines).encode()})
    assert project.brief() == [f"tour.py:6 {FOUND}"]


def test_a_magic_in_a_plain_module_is_still_an_error(project):
    project.write({"app.py": f"%load_ext autoreload\n{CALL}\n"})
    assert project.brief() == ["app.py:1 error[unreadable-file]"]


def test_a_broken_cell_without_llm_code_costs_nothing(project):
    project.write({"a.ipynb": notebook("total = (1 +", CALL, "def half(:")})
    assert [(f["rule"], f["cell"]) for f in project.findings()] == [("deprecated-retention", 2)]


def test_a_broken_cell_with_llm_code_costs_that_cell_only(project):
    project.write({"a.ipynb": notebook(CALL[:-1], CALL)})
    found = [(f["rule"], f["cell"]) for f in project.findings()]
    assert found == [("unreadable-file", 1), ("deprecated-retention", 2)]


def test_a_broken_cell_of_a_script_costs_that_cell_only(project):
    project.write({"a.py": f"# %%\n{CALL[:-1]}\n# %%\n{CALL}\n"})
    assert project.brief() == ["a.py:2 error[unreadable-file]", f"a.py:4 {FOUND}"]


@pytest.mark.parametrize(
    "text",
    ['{{ now|date:"Y-m-d" }}', "{% url 'desk' 3 %}{{ a }}", "{% if a %}{{ b|add:2 }}{% endif %}"],
)
def test_a_django_template_is_unknown_text(project, text):
    code = """
    from django.template.loader import render_to_string

    def ask(question):
        system = render_to_string("desk/system.txt", {"a": 1})
        return client.responses.create(model="gpt-5.4", instructions=system, input=question)
    """
    project.write({"app.py": code, "templates/desk/system.txt": f"{text} @LONG@"})
    assert project.brief() == []
    assert project.brief("templates/desk/system.txt") == []


def test_a_broken_jinja_template_is_still_an_error(project):
    code = """
    from jinja2 import Template

    def ask(question):
        system = Template(open("system.txt").read()).render(a=1)
        return client.responses.create(model="gpt-5.4", instructions=system, input=question)
    """
    project.write({"app.py": code, "system.txt": "{{ a b }} @LONG@"})
    assert project.brief() == ["system.txt:1 error[unreadable-file]"]


@pytest.mark.parametrize(
    ("name", "found"),
    [("system.txt", []), ("system.json", ["system.json:1 error[unreadable-file]"])],
)
def test_plain_text_that_is_only_tried_as_json(project, name, found):
    code = f"""
    import json

    def ask(question):
        text = open("{name}").read()
        try:
            system = json.loads(text)["system"]
        except ValueError:
            system = text
        return client.responses.create(model="gpt-5.4", instructions=system, input=question)
    """
    project.write({"app.py": code, name: "@LONG@"})
    assert project.brief() == found


@pytest.mark.parametrize("command", ["check", "map"])
@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"src/app.ts": "", "README.md": ""}, "it holds no Python, notebook or JSON file"),
        ({"src/a.py": CALL, ".gitignore": "src/"}, "src/a.py, for one, is ignored by a .gitignore"),
        ({".work/a.py": CALL}, ".work/a.py, for one, is hidden"),
        ({"env/pyvenv.cfg": "", "env/a.py": CALL}, "env/a.py, for one, is third-party code"),
        (
            {"a.py": CALL, "pyproject.toml": '[tool.prefixlint]\nexclude = ["*.py"]'},
            "a.py, for one, is listed under `exclude`",
        ),
    ],
)
def test_a_run_that_looks_at_nothing_says_why(project, command, files, reason):
    result = project.write(files).run(command)
    assert result.exit_code == 0
    assert result.stderr.startswith("Nothing was checked in .: ")
    assert reason in result.stderr


def test_a_named_file_that_is_excluded(project):
    project.write({"a.py": CALL, "pyproject.toml": '[tool.prefixlint]\nexclude = ["a.py"]'})
    result = project.run("check", "--force-exclude", "a.py")
    assert result.stderr == "Nothing was checked: a.py is listed under `exclude`.\n"


def test_a_run_that_looks_at_something_needs_no_excuse(project):
    project.write({"a.py": "total = 1", "README.md": "Hello"})
    assert project.run("check").stderr == project.run("check", "README.md").stderr == ""
