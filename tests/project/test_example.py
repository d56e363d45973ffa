from pathlib import Path

from support import Project

EXAMPLE = Path(__file__).parents[2] / "examples" / "support_desk"


def test_the_example_shows_each_core_fault_once(monkeypatch):
    monkeypatch.chdir(EXAMPLE)
    findings = Project(EXAMPLE).findings()
    assert [f"{f['path']}:{f['line']}:{f['column']} {f['rule']}" for f in findings] == [
        "desk/app.py:21:33 pii-in-cache-key",
        "desk/app.py:29:15 tools-reordered",
        "desk/app.py:34:9 deprecated-retention",
        "desk/templates/system.j2:1:15 variable-before-stable",
        "fixtures/summary_request.json:7:7 breakpoint-unsupported-block",
        "fixtures/triage_request.json:7:7 breakpoint-on-instructions",
    ]


def test_naming_a_file_reports_its_findings_as_the_whole_run_does(monkeypatch):
    monkeypatch.chdir(EXAMPLE)
    example = Project(EXAMPLE)
    for finding in example.findings():
        assert finding in example.findings(finding["path"])


def test_a_named_template_counts_the_request_that_it_spoils(monkeypatch):
    monkeypatch.chdir(EXAMPLE)
    lines = Project(EXAMPLE).run("check", "desk/templates/system.j2").stdout.splitlines()
    assert lines[-1] == "1 warning. Checked 1 request in 1 file."
