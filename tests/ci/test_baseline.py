import json
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parent / "samples" / "baseline-version-1.txt"
RETENTION = {"model": "gpt-5.6-sol", "input": "Hello", "prompt_cache_retention": "24h"}
KEYED = {"model": "gpt-5.4", "input": "Hello", "prompt_cache_key": "maria.silva@fastmail.com"}
PROMPTS = '''
    GREETING = """Time: {now}
    @LONG@"""
'''
CALLER = """
    from datetime import datetime
    from openai import OpenAI
    from prompts import GREETING

    class Desk:
        def ask(self, question):
            return OpenAI().responses.create(
                model="gpt-5.4", instructions=GREETING.format(now=datetime.now()), input=question
            )

        def retry(self, question):
            return OpenAI().responses.create(
                model="gpt-5.6-sol", input=question, prompt_cache_retention="24h"
            )
"""


@pytest.fixture
def project(project):
    return project.write({"pyproject.toml": '[tool.prefixlint]\nbaseline = "known.json"\n'})


def update(project, *arguments):
    return project.run("check", "--update-baseline", *arguments)


def stored(project, name="known.json"):
    entries = json.loads((project.root / name).read_text())["baseline"]
    return [f"{entry['path']} {entry['rule']}" for entry in entries]


def lines(*bodies):
    return "".join(f"{json.dumps(body)}\n" for body in bodies)


def test_version_1_is_read_and_written(project):
    project.write(
        {"app.py": CALLER, "prompts.py": PROMPTS, "data/a.jsonl": lines(RETENTION, KEYED)}
    )
    project.write({"known.json": SAMPLE.read_bytes()})
    result = project.run("check")
    assert (result.exit_code, result.stderr) == (0, "The baseline hides 4 findings.\n")
    assert update(project).stderr == "known.json holds 4 findings: 0 added, 0 removed.\n"
    origin = ', "origin": "app.py: Desk.ask: datetime.now"'
    assert (project.root / "known.json").read_text() == SAMPLE.read_text().replace(
        "5591", f"5591{origin}"
    )


def test_an_accepted_personal_value_stays_masked_beside_a_new_finding(project):
    call = 'OpenAI().responses.create(prompt_cache_key="maria.silva" + "@fastmail.com", %s)'
    project.write({"a.py": "from openai import OpenAI\n" + call % 'model="gpt-5.4", input=""'})
    update(project)
    arguments = 'prompt_cache_retention="?", model="gpt-5.4", input=""'
    project.write({"a.py": "from openai import OpenAI\n" + call % arguments})
    result = project.run("check")
    assert result.stderr == "The baseline hides 1 finding.\n"
    assert '"***********" + "*************"' in result.stdout


def test_only_new_findings_fail(project):
    project.write({"a.json": RETENTION})
    result = update(project)
    assert result.exit_code == 0
    assert result.stderr == "known.json holds 1 finding: 1 added, 0 removed.\n"
    project.write({"b.json": RETENTION})
    assert project.brief() == ["b.json:4 warning[deprecated-retention]"]
    assert project.run("check").exit_code == 1
    assert len(project.brief("--no-baseline")) == 2


def test_entries_survive_moves_reformatting_and_rewording(project):
    project.write({"app.py": CALLER, "prompts.py": PROMPTS, "a.json": RETENTION})
    update(project)
    reformatted = CALLER.replace('"', "'").replace(", ", ",\n                ")
    reworded = PROMPTS.replace("Time:", "It is").replace("@LONG@", "@LONG@ @LONG@")
    project.write(
        {
            "app.py": f"\n    import os\n{reformatted}",
            "prompts.py": f"\n    NAME = 'desk'\n\n{reworded}",
            "a.json": json.dumps({"store": True, **RETENTION, "input": "Good morning"}),
        }
    )
    assert len(project.brief("--no-baseline")) == 3
    assert project.brief() == []


@pytest.mark.parametrize("position", [0, 1, 2])
def test_a_second_fault_of_the_same_kind_is_the_one_reported(project, position):
    bodies = [RETENTION, RETENTION | {"input": "Good day"}]
    project.write({"a.jsonl": lines(*bodies)})
    update(project)
    bodies.insert(position, RETENTION | {"input": "Something else"})
    project.write({"a.jsonl": lines(*bodies)})
    assert project.brief() == [f"a.jsonl:{position + 1} warning[deprecated-retention]"]


def test_a_copy_of_an_accepted_fault_fails(project):
    project.write({"a.jsonl": lines(RETENTION)})
    update(project)
    project.write({"a.jsonl": lines(RETENTION, RETENTION)})
    assert project.brief() == ["a.jsonl:2 warning[deprecated-retention]"]


def test_fixing_one_fault_does_not_pay_for_another_in_the_same_file(project):
    project.write({"app.py": CALLER, "prompts.py": PROMPTS})
    update(project)
    fixed = CALLER.replace(', prompt_cache_retention="24h"', "")
    added = """
    def summarise(text):
        OpenAI().responses.create(model="gpt-5.6-sol", input=text, prompt_cache_retention="24h")
    """
    project.write({"app.py": fixed + added})
    assert project.brief() == ["app.py:17 warning[deprecated-retention]"]


def test_a_finding_that_grows_more_severe_is_new(project):
    refused = RETENTION | {"prompt_cache_retention": "in_memory"}
    project.write({"a.json": RETENTION, "b.json": refused})
    update(project)
    project.write({"a.json": refused, "b.json": RETENTION})
    assert project.brief() == ["a.json:4 error[deprecated-retention]"]


def test_naming_a_caller_agrees_with_the_whole_run(project):
    def caller(key):
        return CALLER.partition("        def retry")[0].replace("GREETING.", f'GREETING["{key}"].')

    old, new = '"old": "Time: {now} @LONG@",', '"new": "The time is: {now} Be brief. @LONG@",'
    project.write({"prompts.py": f"GREETING = {{\n{old}\n}}", "old.py": caller("old")})
    assert update(project, "old.py").exit_code == 0
    project.write({"prompts.py": f"GREETING = {{\n{new}\n{old}\n}}", "new.py": caller("new")})
    expected = ["prompts.py:2 warning[variable-before-stable]"]
    assert [project.brief(path) for path in (".", "prompts.py", "new.py")] == [expected] * 3
    assert project.brief("old.py") == []
    update(project, "new.py")
    assert stored(project) == ["prompts.py variable-before-stable"] * 2
    assert project.brief() == []


def test_an_update_drops_only_what_it_has_seen_to_be_gone(project):
    project.write(dict.fromkeys(("a/1.json", "a/2.json", "b/1.json", "b/2.json"), RETENTION))
    project.write({"key.json": KEYED})
    update(project)
    project.write(dict.fromkeys(("a/1.json", "b/1.json", "key.json"), "{}"))
    (project.root / "a/2.json").unlink()
    (project.root / "b/2.json").unlink()
    update(project, "a")
    assert stored(project) == [
        "b/1.json deprecated-retention",
        "b/2.json deprecated-retention",
        "key.json pii-in-cache-key",
    ]
    update(project, "--select", "deprecated-retention")
    assert stored(project) == ["key.json pii-in-cache-key"]
    assert update(project).stderr == "known.json holds 0 findings: 0 added, 1 removed.\n"
    assert stored(project) == []


def test_a_run_on_one_file_keeps_its_whole_project_findings(project):
    project.write({"a.py": "prompt = 1  # prefixlint: ignore[tools-vary]\n"})
    update(project)
    update(project, "a.py")
    assert stored(project) == ["a.py unused-suppression"]


def test_an_unreadable_file_is_never_accepted_and_costs_no_entries(project):
    project.write({"a.json": RETENTION})
    update(project)
    project.write({"a.json": json.dumps(RETENTION)[:-1]})
    assert update(project).exit_code == 1
    assert stored(project) == ["a.json deprecated-retention"]
    assert project.brief() == ["a.json:1 error[unreadable-file]"]


def test_each_project_has_its_own_baseline_from_any_folder(project, monkeypatch):
    project.write({"a.json": RETENTION, "app/a.json": RETENTION})
    project.write({"app/prefixlint.toml": 'baseline = "ci/known.json"'})
    update(project)
    assert stored(project) == ["a.json deprecated-retention"]
    assert stored(project, "app/ci/known.json") == ["../a.json deprecated-retention"]
    monkeypatch.chdir("app/ci")
    assert project.brief("../..") == []


def test_the_option_wins_over_the_configuration(project):
    project.write({"a.json": RETENTION})
    update(project, "--baseline", "other.json")
    assert project.brief("--baseline", "other.json") == []
    assert not (project.root / "known.json").exists()


def test_an_update_keeps_a_link_and_the_mode(project):
    project.write({"a.json": RETENTION, "kept.txt": '{"version": 1, "baseline": []}'})
    (project.root / "kept.txt").chmod(0o640)
    (project.root / "known.json").symlink_to("kept.txt")
    update(project)
    assert stored(project, "kept.txt") == ["a.json deprecated-retention"]
    assert (project.root / "kept.txt").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_saved_on_windows_is_read(project, encoding):
    project.write({"a.json": RETENTION})
    update(project)
    text = (project.root / "known.json").read_text()
    project.write({"known.json": text.replace("\n", "\r\n").encode(encoding)})
    assert project.brief() == []


@pytest.mark.parametrize("arguments", [(), ("--update-baseline",), ("--exit-zero",)])
@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b'{"version": 2, "entries": {}}', "the baseline has version 2; upgrade prefixlint"),
        (b"", "not a baseline: invalid JSON at line 1"),
        (b'{\n<<<<<<< HEAD\n"version": 1', "not a baseline: invalid JSON at line 2"),
        (b'{"version": 1, "baseline": ["\xe9"]}', "not a baseline: it is not JSON text"),
        (b'{"version": 1, "findings": []}', "not a baseline: it needs `version` and a list"),
        (b'{"version": 1, "baseline": [{"path": 1}]}', "not a baseline: entry 1 needs a valid"),
    ],
)
def test_a_corrupt_or_newer_baseline_exits_2_untouched(
    project, monkeypatch, arguments, content, said
):
    monkeypatch.delenv("PREFIXLINT_DEBUG")
    project.write({"known.json": content})
    result = project.run("check", *arguments)
    [line] = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    assert line.startswith(f"prefixlint: {project.root / 'known.json'}: {said}")
    assert (project.root / "known.json").read_bytes() == content


def test_a_missing_baseline_exits_2(project, monkeypatch):
    monkeypatch.delenv("PREFIXLINT_DEBUG")
    result = project.run("check")
    assert result.exit_code == 2
    assert result.stderr.endswith("known.json: no such baseline; --update-baseline writes it\n")


SENDER = """
    def send(question, key):
        return client.responses.create(model="gpt-5.4", input=question, prompt_cache_key=key)
"""


def caller(value):
    return f"from llm import send\n\ndef ask(c, q):\n    return send(q, {value})\n"


def origins(project, *arguments):
    return [finding["related"][0]["path"] for finding in project.findings(*arguments)]


@pytest.mark.parametrize("name", ["a.py", "z.py"])
@pytest.mark.parametrize("value", ["c.card_number", "c.email"])
def test_a_new_caller_s_value_is_a_new_finding(project, name, value):
    project.write({"llm.py": SENDER, "m.py": caller("c.email")})
    update(project)
    project.write({name: caller(value)})
    assert origins(project) == origins(project, name) == [name]
    assert origins(project, "m.py") == []
    assert origins(project, "--no-baseline") == sorted([name, "m.py"])
    assert update(project).stderr == "known.json holds 2 findings: 1 added, 0 removed.\n"
    assert project.brief() == []


def test_another_value_from_the_same_place_is_a_new_finding(project):
    project.write({"llm.py": SENDER, "m.py": caller('c["email"]')})
    update(project)
    project.write({"m.py": caller('c["card_number"]')})
    assert project.brief() == ["llm.py:2 error[pii-in-cache-key]"]


def test_a_second_value_in_an_accepted_placeholder_is_a_new_finding(project):
    project.write({"app.py": CALLER, "prompts.py": PROMPTS})
    update(project)
    other = CALLER.partition("        def retry")[0].replace("datetime.now()", "datetime.utcnow()")
    project.write({"batch.py": other})
    assert origins(project) == ["batch.py"]


def test_an_entry_without_an_origin_accepts_one_value_only(project):
    entry = {"path": "llm.py", "rule": "pii-in-cache-key", "anchor": "send: key"}
    accepted = {"version": 1, "baseline": [entry | {"level": "error", "size": 70}]}
    project.write({"llm.py": SENDER, "a.py": caller("c.email"), "known.json": accepted})
    assert project.brief() == []
    project.write({"b.py": caller("c.card_number")})
    assert origins(project) == ["b.py"]


def test_a_value_that_a_framework_supplies_to_two_calls_needs_one_entry(project):
    code = """
    from langchain.agents import create_agent
    from langchain.agents.middleware import wrap_model_call
    from kit import TOOLS

    @wrap_model_call
    def narrow(request, handler):
        asked = request.messages[-1].text
        best = sorted(request.tools, key=lambda tool: tool.name in asked)
        return handler(request.override(tools=best))

    agent = create_agent("openai:gpt-5.4", tools=TOOLS, system_prompt="@LONG@", middleware=[narrow])

    def ask(text):
        return agent.invoke({"messages": [{"role": "user", "content": text}]})
    """
    update(project.write({"app.py": code}))
    assert project.brief("--no-baseline") == ["app.py:8 warning[tools-unstable-order]"]
