import pytest

from faults import RETENTION, RETENTION_JSON

CALL = """
def ask(q):
    {above}
    return client.responses.create(  {opening}
        model="gpt-5.6-sol", input=q,
        prompt_cache_retention="24h",  {beside}
    )
    {below}
"""
FOUND = f"app.py:5 {RETENTION}"
UNUSED = "note[unused-suppression]"


def commented(project, **comments):
    blank = dict.fromkeys(("above", "opening", "beside", "below"), "")
    return project.write({"app.py": CALL.format(**blank | comments)})


@pytest.mark.parametrize("where", ["above", "opening", "beside"])
def test_a_comment_covers_its_statement(project, where):
    assert commented(project, **{where: "# prefixlint: ignore[deprecated-retention]"}).brief() == []


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("# prefixlint: ignore", []),
        ("# prefixlint: ignore  # until the move", []),
        ("# noqa: E501  # prefixlint:ignore[deprecated-retention] until the move", []),
        ("# prefixlint: ignore[ttl-order, deprecated-retention]", [f"app.py:5 {UNUSED}"]),
        ("# prefixlint: ignore[deprecated]", [FOUND, f"app.py:5 {UNUSED}"]),
        ("# prefixlint: ignore[ttl-order", [FOUND]),
        ("# prefixlint: ignore-next-line", [FOUND]),
        ("# prefixlint: ignore ttl-order", [FOUND]),
        ('note="# prefixlint: ignore[deprecated-retention]"', [FOUND]),
    ],
)
def test_spellings(project, comment, expected):
    assert commented(project, beside=comment).brief() == expected


def test_only_ignore_file_reaches_back(project):
    commented(project, below="# prefixlint: ignore[deprecated-retention]")
    assert project.brief() == [FOUND, f"app.py:7 {UNUSED}"]
    commented(project, below="# prefixlint: ignore-file[deprecated-retention]")
    assert project.brief() == []


def test_a_finding_in_a_template_is_suppressed_where_it_is_filled(project):
    code = """
        from uuid import uuid4

        def ask(q):
            system = open("system.txt").read().format(trace=uuid4())  # comment
            return client.responses.create(model="gpt-5.4", instructions=system, input=q)
    """
    project.write({"app.py": code, "system.txt": "Trace: {trace}\n@LONG@"})
    assert project.brief() == ["system.txt:1 warning[variable-before-stable]"]
    project.write({"app.py": code.replace("comment", "prefixlint: ignore[variable-before-stable]")})
    assert project.brief() == project.brief("system.txt") == []


def test_allow_covers_its_paths_and_rules(project):
    project.write(
        {
            "fixtures/bad_one.json": RETENTION_JSON,
            "fixtures/good.json": RETENTION_JSON,
            "prefixlint.toml": """
                # Not fixtures/good.json.
                [[allow]]
                path = "fixtures/bad_*.json"
                rules = ["deprecated-retention"]
                reason = "tests the migration"

                [[allow]]
                path = "fixtures/good.json"
                rules = ["ttl-order"]
            """,
        }
    )
    assert project.brief() == [f"fixtures/good.json:1 {RETENTION}", f"prefixlint.toml:8 {UNUSED}"]


def test_unused_is_said_only_where_it_can_be_known(project):
    project.write({"app.py": "prompt = 1  # prefixlint: ignore[ttl-order]\n"})
    assert project.brief() == [f"app.py:1 {UNUSED}"]
    assert project.brief("app.py") == []
    assert project.brief("--ignore", "ttl-order") == []
