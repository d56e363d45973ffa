import pytest

from faults import RETENTION, RETENTION_CODE, RETENTION_JSON


def faulty(project, *names):
    return project.write(dict.fromkeys(names, RETENTION_JSON))


def reported(project, *arguments):
    return [finding["path"] for finding in project.findings(*arguments)]


@pytest.mark.parametrize("in_repository", [True, False])
def test_ignore_files(project, in_repository):
    if in_repository:
        (project.root / ".git").mkdir()
    faulty(project, "build/a.json", "src/kept.json", "src/made.json", "src/local.json")
    project.write({".gitignore": "build/", "src/.gitignore": "made.*", ".ignore": "local.json"})
    assert reported(project) == reported(project, "src") == ["src/kept.json"]
    assert reported(project, "build/a.json") == ["build/a.json"]


def test_hidden_and_third_party_folders_are_left_out(project):
    faulty(project, ".tox/a.json", "node_modules/a.json", "lib/site-packages/a.json", "env/a.json")
    assert reported(project.write({"env/pyvenv.cfg": ""})) == []


def test_exclude_holds_for_a_named_file_only_when_forced(project):
    faulty(project, "vendor/a.json", "src/a.json", "src/old_a.json")
    project.write({"prefixlint.toml": 'exclude = ["vendor/", "old_*"]'})
    assert reported(project) == ["src/a.json"]
    assert reported(project, "vendor/a.json") == ["vendor/a.json"]
    assert reported(project, "--force-exclude", "vendor/a.json", "src/a.json") == ["src/a.json"]


def test_a_path_given_twice_is_reported_once(project):
    faulty(project, "src/a.json")
    assert reported(project, ".", "src", "src/a.json", "src/../src/a.json") == ["src/a.json"]


def test_a_nested_project_has_its_own_settings_or_those_above(project):
    faulty(project, "a.json", "own/a.json", "plain/a.json", "vendor/lib/a.json")
    project.write(
        {
            "prefixlint.toml": 'ignore = ["deprecated-retention"]\nexclude = ["vendor/"]',
            "own/prefixlint.toml": "",
            "plain/pyproject.toml": "",
            "vendor/lib/prefixlint.toml": "",
        }
    )
    assert reported(project) == reported(project, "own/a.json", "plain/a.json") == ["own/a.json"]


def test_nested_projects_resolve_imports_apart(project):
    for name, model in (("new", "gpt-5.6-sol"), ("old", "gpt-5.4")):
        code = "from models import MODEL\n" + RETENTION_CODE.replace('"gpt-5.6-sol"', "MODEL")
        files = {"pyproject.toml": "", "models.py": f"MODEL = {model!r}", "app.py": code}
        project.write({f"{name}/{file}": text for file, text in files.items()})
    assert reported(project) == ["new/app.py"]


@pytest.mark.parametrize("shebang", ["/usr/bin/env python3", "/usr/bin/env -S uv run --script"])
def test_a_script_is_known_by_its_shebang(project, shebang):
    project.write({"bin/ask": f"#!{shebang}\n{RETENTION_CODE}"})
    assert project.brief() == project.brief("bin/ask") == [f"bin/ask:3 {RETENTION}"]


def test_a_script_is_fixed_as_python(project):
    project.write({"ask": f"#!/usr/bin/python\n{RETENTION_CODE}"}).run("check", "--fix", "ask")
    fixed = RETENTION_CODE.replace(', prompt_cache_retention="24h"', "")
    assert (project.root / "ask").read_text() == f"#!/usr/bin/python\n{fixed}"


def test_a_named_file_of_another_kind_is_not_called_clean(project):
    project.write({"ask.cgi": RETENTION_CODE, "body": RETENTION_JSON, "Makefile": "all: ${name}"})
    assert project.brief() == []
    assert project.brief("ask.cgi", "body", "Makefile") == [
        "ask.cgi:1 error[unreadable-file]",
        "body:1 warning[deprecated-retention]",
    ]


@pytest.mark.parametrize(
    ("name", "text", "loaded"),
    [
        ("system.hbs", "Trace: {trace} for OpenAI. @LONG@", "file.read()"),
        ("prompts.json", '{"desk": "Trace: {trace}. @LONG@"}', "json.load(file)['desk']"),
    ],
)
def test_naming_a_template_reports_its_finding(project, name, text, loaded):
    code = f"""
        import json, uuid

        def ask(q):
            with open("{name}") as file:
                system = {loaded}.format(trace=uuid.uuid4())
            return client.responses.create(model="gpt-5.4", instructions=system, input=q)
    """
    project.write({name: text, "app.py": code})
    assert project.brief() == project.brief(name) == [f"{name}:1 warning[variable-before-stable]"]
