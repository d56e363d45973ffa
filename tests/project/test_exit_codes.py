import pytest

from faults import RETENTION_JSON
from prefixlint.project.workspace import Workspace

FILES = {
    "nothing": {"a.py": "total = 1\n"},
    "note": {"a.py": "total = 1  # prefixlint: ignore[ttl-order]\n"},
    "warning": {"a.json": RETENTION_JSON},
    "error": {"a.json": RETENTION_JSON.replace("24h", "in_memory")},
}


@pytest.mark.parametrize(
    ("found", "codes"),
    [
        ("nothing", [0, 0, 0, 0, 0]),
        ("note", [0, 1, 0, 0, 0]),
        ("warning", [1, 1, 1, 0, 0]),
        ("error", [1, 1, 1, 1, 0]),
    ],
)
def test_the_failing_level(project, found, codes):
    project.write(FILES[found])
    options = [[], ["--fail-on=note"], ["--fail-on=warning"], ["--fail-on=error"], ["--exit-zero"]]
    assert [project.run("check", *given).exit_code for given in options] == codes


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check", "gone.py"], "gone.py: no such file or folder"),
        (["check", "--exit-zero", "gone.py"], "gone.py: no such file or folder"),
        (["check", "--select", "ttl-ordr"], "unknown rule `ttl-ordr`; did you mean `ttl-order`?"),
        (["check", "--ignore", "ttl_order"], "unknown rule `ttl_order`; did you mean `ttl-order`?"),
        (["rule", "tools-very"], "unknown rule `tools-very`; did you mean `tools-vary`?"),
        (
            ["check", "--model", "desk"],
            "`desk` is no model that is known here; name one like `gpt-6.1-sol`",
        ),
    ],
)
def test_bad_usage_is_one_line(project, monkeypatch, arguments, said):
    monkeypatch.delenv("PREFIXLINT_DEBUG")
    result = project.run(*arguments)
    assert (result.exit_code, result.stdout, result.stderr) == (2, "", f"prefixlint: {said}\n")


@pytest.mark.parametrize("arguments", [["chek"], ["check", "--format=xml"], ["check", "--jobs=0"]])
def test_what_click_refuses_exits_with_2_as_well(project, arguments):
    assert project.run(*arguments).exit_code == 2


def test_an_internal_error_shows_no_traceback_and_no_value(project, monkeypatch):
    def fail(*_):
        raise KeyError("a private value")

    monkeypatch.delenv("PREFIXLINT_DEBUG")
    monkeypatch.setattr(Workspace, "check", fail)
    result = project.run("check")
    said = "prefixlint: internal error (KeyError); PREFIXLINT_DEBUG=1 shows where\n"
    assert (result.exit_code, result.output) == (2, said)
