import json
from importlib.metadata import version

import pytest

import prefixlint_rules
from prefixlint.cli.check_options import FORMATS

RETENTION = '{"model": "gpt-5.6-sol", "input": "😀", "prompt_cache_retention": "24h"}'
MESSAGE = (
    "`prompt_cache_retention` is deprecated on gpt-5.6-sol, and it does not extend the cache's life"
)
HELP = 'remove it; for a longer life, set `prompt_cache_options` to {"ttl": "12h"}'
EMAIL = "maria.silva@fastmail.com"


@pytest.fixture(autouse=True)
def outside_ci(monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    monkeypatch.delenv("CI_PROJECT_DIR", raising=False)


def with_tools(*names):
    tools = [{"type": "function", "name": name} for name in names]
    return json.dumps({"model": "gpt-5.4", "input": "Hello", "tools": tools})


def report(project, format_name, *arguments):
    return json.loads(project.run("check", "--format", format_name, *arguments).stdout)


def results(project, *arguments):
    return report(project, "sarif", *arguments)["runs"][0]["results"]


def place(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]


def gitlab_paths(project, *arguments):
    return [issue["location"]["path"] for issue in report(project, "gitlab", *arguments)]


@pytest.mark.parametrize("format_name", FORMATS)
def test_the_exit_code_is_the_same_in_every_format(project, format_name):
    def code(*arguments):
        return project.run("check", "--format", format_name, *arguments).exit_code

    assert code() == 0
    project.write({"a.json": RETENTION})
    assert (code(), code("--fail-on", "error"), code("--exit-zero")) == (1, 0, 0)


@pytest.mark.parametrize("format_name", FORMATS)
def test_no_format_repeats_a_personal_value(project, format_name):
    keyed = json.dumps({"model": "gpt-5.4", "input": "Hi", "prompt_cache_key": EMAIL})
    project.write({"a.jsonl": "\n".join([with_tools(EMAIL, "b"), with_tools("b", EMAIL), keyed])})
    output = project.run("check", "--format", format_name).output
    assert "*" * len(EMAIL) in output
    assert "maria" not in output


def test_sarif_result(project):
    project.write({"ré q/a#1.json": RETENTION})
    run = report(project, "sarif")["runs"][0]
    [result] = run["results"]
    assert run["columnKind"] == "unicodeCodePoints"
    assert run["tool"]["driver"]["rules"][result.pop("ruleIndex")]["id"] == "deprecated-retention"
    assert list(result.pop("partialFingerprints")) == ["primaryLocationLineHash"]
    escaped_help = HELP.replace("{", "{{").replace("}", "}}")
    artifact = {"uri": "r%C3%A9%20q/a%231.json", "uriBaseId": "%SRCROOT%"}
    region = {"startLine": 1, "endLine": 1, "startColumn": 40, "endColumn": 64}
    assert result == {
        "ruleId": "deprecated-retention",
        "level": "warning",
        "message": {"text": f"{MESSAGE}.\nHelp: {escaped_help}."},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "relatedLocations": [],
    }


def test_sarif_describes_every_rule_within_githubs_limits(project):
    log = report(project, "sarif")
    driver = log["runs"][0]["tool"]["driver"]
    assert (log["version"], log["runs"][0]["results"]) == ("2.1.0", [])
    assert (driver["name"], driver["version"]) == ("prefixlint", version("prefixlint"))
    assert [rule["id"] for rule in driver["rules"]] == list(prefixlint_rules.rule_names())
    for rule in driver["rules"]:
        assert 0 < len(rule["shortDescription"]["text"]) < len(rule["fullDescription"]["text"])
        assert len(rule["fullDescription"]["text"]) <= 1024
        assert f"{rule['help']['markdown']}\n" == project.run("rule", rule["id"]).stdout


def test_sarif_links_to_related_places_and_to_nothing_that_the_user_wrote(project):
    project.write({"a.json": with_tools("a", "[b](1)"), "b.json": with_tools("[b](1)", "a")})
    [result] = results(project)
    [related] = result["relatedLocations"]
    first, _, last = result["message"]["text"].split("\n")
    assert first.startswith("`\\[b\\](1)` comes before `a`")
    assert last == "See: [the other order](1)."
    assert (related["id"], place(related)[0]) == (1, "a.json")


def test_github_annotation_is_escaped(project):
    project.write({"a,b%.json": RETENTION})
    assert project.run("check", "--format=github", "a,b%.json").stdout.splitlines() == [
        "::warning title=prefixlint (deprecated-retention),file=a%2Cb%25.json,"
        f"line=1,endLine=1,col=40,endColumn=64::a,b%25.json:1: {MESSAGE}%0Ahelp: {HELP}",
        "1 warning. Checked 1 request in 1 file.",
    ]


def test_a_file_name_cannot_start_another_workflow_command(project):
    name = "a\r\n::error::b.json"
    output = project.run("check", "--format=github", "--stdin-filename", name, stdin=RETENTION)
    annotation, _ = output.stdout.splitlines()
    assert ",file=a%0D%0A%3A%3Aerror%3A%3Ab.json," in annotation


def test_gitlab_issue(project):
    assert report(project, "gitlab") == []
    project.write({"a.json": RETENTION})
    [issue] = report(project, "gitlab")
    assert len(issue.pop("fingerprint")) == 32
    assert issue == {
        "check_name": "deprecated-retention",
        "description": f"{MESSAGE}. Help: {HELP}.",
        "severity": "major",
        "location": {"path": "a.json", "lines": {"begin": 1, "end": 1}},
    }


def test_fingerprints_are_unique_across_projects_and_survive_reformatting(project):
    def fingerprints():
        return [issue["fingerprint"] for issue in report(project, "gitlab")]

    for folder in ("one", "two"):
        project.write(
            {f"{folder}/pyproject.toml": "", f"{folder}/a.json": f"[{RETENTION},{RETENTION}]"}
        )
    before = fingerprints()
    project.write({"one/a.json": [json.loads(RETENTION) | {"input": "Reworded"}] * 2})
    assert len(set(before)) == 4
    assert fingerprints() == before


def test_a_fingerprint_does_not_depend_on_a_personal_value(project):
    fingerprints = set()
    for email in (EMAIL, "joao@fastmail.com"):
        project.write({"a.json": {"model": "gpt-5.4", "input": "Hi", "prompt_cache_key": email}})
        fingerprints.update(finding["fingerprint"] for finding in project.findings())
    assert len(fingerprints) == 1


def test_paths_start_at_the_top_of_the_repository(project, monkeypatch):
    project.write({".git/HEAD": "", "app/pyproject.toml": "", "app/a.json": RETENTION})
    project.write({"app/module/.git": "gitdir: elsewhere", "app/module/b.json": RETENTION})
    monkeypatch.chdir("app")
    assert gitlab_paths(project) == ["app/a.json", "app/module/b.json"]


def test_without_git_paths_start_at_the_checkout_or_the_project(project, monkeypatch):
    project.write({"app/pyproject.toml": "", "app/data/a.json": RETENTION})
    monkeypatch.chdir("app/data")
    assert gitlab_paths(project) == ["data/a.json"]
    monkeypatch.setenv("CI_PROJECT_DIR", str(project.root))
    assert gitlab_paths(project) == ["app/data/a.json"]


def test_a_link_is_reported_as_its_target(project):
    project.write({"real/a.json": RETENTION})
    (project.root / "link.json").symlink_to("real/a.json")
    assert gitlab_paths(project, "link.json") == ["real/a.json"]


def test_a_notebook_finding_points_at_the_line_of_the_stored_file(project):
    code = [
        "from openai import OpenAI\n",
        'OpenAI().responses.create(model="gpt-5.6-sol", input="Hi", prompt_cache_retention="24h")',
    ]
    project.write({"a.ipynb": {"cells": [{"cell_type": "code", "source": code}]}})
    [result] = results(project)
    assert place(result["locations"][0]) == ("a.ipynb", {"startLine": 7, "endLine": 7})
    annotation = project.run("check", "--format", "github").stdout
    assert ",file=a.ipynb,line=7,endLine=7::" in annotation
