"""Every rule's file, its page, the page's examples, and the manual that is made from them."""

import re
import runpy
from pathlib import Path

import pytest

import prefixlint_rules
from prefixlint.model.finding import Severity
from prefixlint.model.rule import UNREADABLE_FILE, UNUSED_SUPPRESSION

DOCS = Path(__file__).parents[1] / "docs"
HEADINGS = ["What it finds", "Why it costs", "Bad", "Good", "Limits", "Source"]
RAISED_IN_EXAMPLE = {"explicit-without-breakpoint": "warning"}  # As its page says.
RULES = prefixlint_rules.load_rules()
each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)


def sections(rule):
    _, *pieces = re.split(r"^## (.+)\n", rule.page, flags=re.MULTILINE)
    return dict(zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True))


def example(rule, heading):
    [(language, code)] = re.findall(r"```(python|json)\n(.*?)```", sections(rule)[heading], re.S)
    return ("app.py" if language == "python" else "request.json"), code


def findings(project, rule, heading):
    name, code = example(rule, heading)
    return project.write({name: code, "prompts.py": 'HANDBOOK = "@LONG@"\n'}).findings()


def test_every_file_with_a_level_is_a_rule():
    files = Path(prefixlint_rules.__file__).parent.rglob("*.py")
    with_level = [file for file in files if re.search(r"(?m)^LEVEL\b", file.read_text("utf-8"))]
    assert sorted((file.parent.name, file.stem) for file in with_level) == sorted(
        (rule.category, rule.name.replace("-", "_")) for rule in RULES
    )


@each_rule
def test_the_file_and_its_page_have_the_common_form(rule):
    assert re.fullmatch(r"[a-z]+(-[a-z]+)+", rule.name)
    assert isinstance(rule.level, Severity)
    assert re.match(r"[A-Z`][^\n|]{10,98}\.\n\n## ", rule.page)
    assert list(sections(rule)) == HEADINGS
    assert all(sections(rule).values())
    assert [line for line in rule.page.split("\n") if len(line) > 100 and line[0] != "|"] == []
    about_the_run = rule.name in (UNREADABLE_FILE, UNUSED_SUPPRESSION)
    assert bool(rule.check or rule.check_group) is not about_the_run
    assert ("<https://" in sections(rule)["Source"]) is not about_the_run


@each_rule
def test_the_bad_example_gives_this_rule_alone(project, rule):
    found = findings(project, rule, "Bad")
    level = RAISED_IN_EXAMPLE.get(rule.name, str(rule.level))
    assert [(each["rule"], each["severity"]) for each in found] == [(rule.name, level)]


@each_rule
def test_the_good_example_passes(project, rule):
    found = findings(project, rule, "Good")
    assert [f["rule"] for f in found if f["severity"] != "note" or f["rule"] == rule.name] == []


def test_the_manual_is_current():
    pages = runpy.run_path(str(DOCS / "generate_rules.py"))["pages"]()
    files = [DOCS / "rules.md", *DOCS.glob("rules/*")]
    written = {file.relative_to(DOCS).as_posix(): file.read_text("utf-8") for file in files}
    assert written == pages, "run `python docs/generate_rules.py`"
