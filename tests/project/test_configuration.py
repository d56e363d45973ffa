import pytest

from faults import RETENTION, RETENTION_CODE, RETENTION_JSON

FOUND = [f"a.json:1 {RETENTION}"]
IGNORE = 'ignore = ["deprecated-retention"]'


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"pyproject.toml": f"[tool.prefixlint]\n{IGNORE}"}, []),
        ({"prefixlint.toml": IGNORE}, []),
        ({"prefixlint.toml": f"[tool.prefixlint]\n{IGNORE}"}, []),
        ({"prefixlint.toml": f"\ufeff{IGNORE}\r\n".encode()}, []),
        ({"prefixlint.toml": "", "pyproject.toml": f"[tool.prefixlint]\n{IGNORE}"}, FOUND),
        ({"pyproject.toml": f"[tool.other]\n{IGNORE}"}, FOUND),
        ({"pyproject.toml": "broken, but not ours"}, FOUND),
    ],
)
def test_where_settings_are_read(project, files, expected):
    assert project.write({"a.json": RETENTION_JSON, **files}).brief() == expected


@pytest.mark.parametrize(
    ("settings", "arguments", "expected"),
    [
        ('select = ["ttl-order"]', [], []),
        ('select = ["ttl-order"]', ["--select", "tools-vary,deprecated-retention"], FOUND),
        (IGNORE, ["--select", "deprecated-retention"], FOUND),
        (IGNORE, ["--ignore", "ttl-order"], []),
        ("", ["--ignore", "deprecated-retention", "--ignore", "ttl-order"], []),
    ],
)
def test_choice_of_rules(project, settings, arguments, expected):
    project.write({"a.json": RETENTION_JSON, "prefixlint.toml": settings})
    assert project.brief(*arguments) == expected


def test_the_command_line_wins_over_fail_on(project):
    project.write({"a.json": RETENTION_JSON, "prefixlint.toml": 'fail-on = "error"'})
    assert project.run("check").exit_code == 0
    assert project.run("check", "--fail-on", "warning").exit_code == 1


def test_the_assumed_model_stands_in_only_for_an_unknown_one(project):
    project.write(
        {
            "open.py": RETENTION_CODE.replace('"gpt-5.6-sol"', "settings.model"),
            "named.py": RETENTION_CODE.replace("gpt-5.6-sol", "gpt-5.4"),
        }
    )
    assert project.brief() == []
    project.write({"prefixlint.toml": 'model = "gpt-5.6-sol"'})
    assert project.brief() == [f"open.py:2 {RETENTION}"]
    assert project.brief("--model", "gpt-5.4") == []


@pytest.mark.parametrize("entry", ['"gpt-5.6-sol"', '{ model = "gpt-5.6-sol" }'])
def test_a_deployment_names_its_model(project, entry):
    project.write({"a.json": RETENTION_JSON.replace("gpt-5.6-sol", "desk-prod")})
    assert project.brief() == []
    project.write({"prefixlint.toml": f"deployments.desk-prod = {entry}"})
    assert project.brief() == FOUND


def test_a_provisioned_deployment_takes_no_breakpoints(project):
    text = {"type": "input_text", "text": "@LONG@", "prompt_cache_breakpoint": {"mode": "explicit"}}
    project.write({"a.json": {"model": "desk", "input": [{"role": "user", "content": [text]}]}})
    for provisioned, expected in (("false", []), ("true", ["unsupported-cache-option"])):
        entry = f'deployments.desk = {{ model = "gpt-5.6-sol", provisioned = {provisioned} }}'
        project.write({"prefixlint.toml": entry})
        assert [finding["rule"] for finding in project.findings()] == expected


def test_calls_and_lifetimes_show_what_the_code_does_not(project):
    project.write(
        {
            "app.py": """
                from gateway import flags, relay

                def answer(turns):
                    return relay(f"Flags: {flags.current()}. @LONG@", turns)
            """
        }
    )
    assert project.brief() == []
    project.write(
        {
            "prefixlint.toml": """
                calls."gateway.relay" = { api = "chat", system = 0, messages = 1 }
                lifetimes."gateway.flags.current" = "call"
            """
        }
    )
    assert project.brief() == ["app.py:4 warning[variable-before-stable]"]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("exlude = []", "unknown key `exlude`; did you mean `exclude`?"),
        ('fail_on = "note"', "unknown key `fail_on`; did you mean `fail-on`?"),
        ('fail-on = "warn"', "unknown level `warn`; did you mean `warning`?"),
        ('fail-on = "ERROR"', "unknown level `ERROR`; did you mean `error`?"),
        ('select = ["ttl-ordr"]', "unknown rule `ttl-ordr`; did you mean `ttl-order`?"),
        ("select = []", "`select` is empty, so no rule would run; remove it or name a rule"),
        ('exclude = "vendor/"', "`exclude` must be a list"),
        ("ignore = [1]", "`ignore[]` must be a string"),
        ("model = 5.6", "`model` must be a string"),
        ('model = "desk"', "`desk` is no model that is known here; name one like `gpt-6.1-sol`"),
        ("deployments = []", "`deployments` must be a table"),
        ('deployments.a = { modle = "gpt-5.4" }', "unknown key `modle`; did you mean `model`?"),
        ("deployments.a = {}", "`deployments.a.model` must be a string"),
        (
            'deployments.a = { model = "gpt-5.4", provisioned = "yes" }',
            "`deployments.a.provisioned` must be true or false",
        ),
        ('lifetimes."a.b" = "calls"', "unknown lifetime `calls`; did you mean `call`?"),
        ('calls."a.b" = { api = "response" }', "unknown api `response`; did you mean `responses`?"),
        ('calls."a.b" = { sytem = "s" }', "unknown key `sytem`; did you mean `system`?"),
        ('calls."a.b" = { user = -3 }', "`calls.a.b.user` must be a name, or a position from 0"),
        ('calls."a.b" = { user = true }', "`calls.a.b.user` must be a name, or a position from 0"),
        ('[allow]\npath = "a"', "`allow` must be a list"),
        ('[[allow]]\npath = "a"', "`allow.rules` must be a list"),
        ('[[allow]]\nrules = ["ttl-order"]', "`allow.path` must be a string"),
        ("model = ", "Invalid value (at end of document)"),
        (b"\n# caf\xe9", "byte 0xe9 is not valid utf-8 (at line 2)"),
    ],
)
def test_each_mistake_is_one_line(project, monkeypatch, settings, said):
    monkeypatch.delenv("PREFIXLINT_DEBUG")
    result = project.write({"prefixlint.toml": settings}).run("check")
    line = f"prefixlint: {project.root / 'prefixlint.toml'}: {said}\n"
    assert (result.exit_code, result.stdout, result.stderr) == (2, "", line)
