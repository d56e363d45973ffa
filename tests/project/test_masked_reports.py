import pytest

FORMATS = ["text", "concise", "json", "sarif", "github", "gitlab"]
# Split over two literals, it is only recognised once the key is evaluated.
CODE = """
def ask(q):
    return client.responses.create(
        prompt_cache_retention="24h", prompt_cache_key="wren.quill" + "@example.org",  {comment}
        model="gpt-5.6-sol", input=q,
    )
"""


@pytest.mark.parametrize("format_name", FORMATS)
def test_no_format_repeats_a_personal_value(project, format_name):
    request = {"model": "gpt-5.4", "input": "Hello", "prompt_cache_key": "wren.quill@example.org"}
    project.write({"app.py": CODE.format(comment=""), "request.json": request})
    result = project.run("check", "--verbose", "--format", format_name)
    assert result.exit_code == 1
    assert "quill" not in result.output


@pytest.mark.parametrize(
    ("comment", "arguments"),
    [
        ("# prefixlint: ignore[pii-in-cache-key]", []),
        ("", ["--ignore", "pii-in-cache-key"]),
        ("", ["--select", "deprecated-retention"]),
    ],
)
def test_a_value_stays_masked_when_its_own_finding_is_not_shown(project, comment, arguments):
    project.write({"app.py": CODE.format(comment=comment)})
    assert project.brief(*arguments) == ["app.py:3 warning[deprecated-retention]"]
    excerpt = project.run("check", *arguments).stdout.splitlines()[3]
    assert 'prompt_cache_key="**********" + "************",' in excerpt


def test_the_excerpt_of_an_unreadable_file_is_masked(project):
    project.write({"a.json": '{"model": "gpt-5.4", "prompt_cache_key": "wren@example.org" 1}'})
    assert "prompt_cache_key" not in project.run("check").stdout
    excerpt = project.run("check", "--excerpts").stdout.splitlines()[3]
    assert excerpt == '1 | {"model": "gpt-5.4", "prompt_cache_key": "****************" 1}'
