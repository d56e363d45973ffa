"""`explain` shows a value's way and where a trace stops."""

import pytest

from harbour import FILES, VERSIONS

WAY = [
    "Sent at desk/hosted.py:6 to Responses, reached from desk/web.py:5",
    "  model: gpt-5.4",
    "  system:",
    "    1 token of fixed text, from desk/opening.txt:1",
    "    `mark` changes on every call",
    "      born as a new uuid at desk/stamps.py:4, handed on at desk/texts.py:4, enters the prompt "
    "at desk/opening.txt:1",
    "    1,723 tokens of fixed text, from desk/opening.txt:1",
    "  user:",
    "    `question` changes on every call",
    "      born as input at desk/web.py:4, enters the prompt at desk/hosted.py:6",
    "",
]
NOTHING = "No request is seen to pass through this line."


def explained(project, *arguments):
    result = project.run("explain", *arguments)
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout.splitlines()


@pytest.mark.parametrize("place", ["stamps.py:4", "texts.py:5", "opening.txt:1", "web.py:5"])
def test_every_line_on_the_way_shows_all_of_it(project, place):
    *way, finding = explained(project.write(FILES), f"desk/{place}")
    assert way == WAY
    assert finding.startswith("desk/opening.txt:1: warning[variable-before-stable]: ")


def test_the_way_of_a_cache_key(project):
    assert explained(project.write(FILES), "tags.py:4")[2:5] == [
        "  cache key:",
        "    `hex` changes on every call",
        "      born as a new uuid at tags.py:4, enters the prompt at audit.py:5",
    ]


@pytest.mark.parametrize(
    ("use", "seen"),
    [
        ("openai.responses.create(model='gpt-5.4', instructions=lead(), input=words)", "Sent"),
        ("llm.generate(lead())", "Filled, and not seen to be sent,"),
    ],
)
def test_a_template_is_shown_where_it_is_sent_or_else_where_it_is_filled(project, use, seen):
    app = f"""
        import jinja2, llm, openai, time
        PAGES = jinja2.Environment(loader=jinja2.FileSystemLoader("."))
        def lead(): return PAGES.get_template("system.j2").render(now=time.time())
        def ask(words): {use}
    """
    project.write({"app.py": app, "system.j2": "You are a clerk at {{ now }}. @LONG@"})
    headings = [line for line in explained(project, "system.j2:1") if " at app.py" in line]
    assert [line.partition(" at ")[0] for line in headings if line[0] != " "] == [seen]


def test_a_line_that_no_request_passes_through(project):
    assert explained(project.write(FILES), "fares.py:2") == [NOTHING]


def test_a_file_that_could_not_be_read_says_so(project):
    nothing, why = explained(project.write({"app.py": "import openai\n\nf(:\n"}), "app.py:1")
    assert (nothing, why.split(": ")[:2]) == (NOTHING, ["app.py:3", "error[unreadable-file]"])


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("vault.fetch()", "it comes from code or data that is not in sight"),
        ("lead", "it depends on an argument, and no caller in sight tells more"),
    ],
)
def test_where_and_why_a_trace_stops(project, text, why):
    app = f"""
        import openai, vault

        def ask(lead): openai.responses.create(model="gpt-5.4", instructions={text}, input="Hi")
    """
    lines = explained(project.write({"app.py": app}), "app.py:3")
    [stop] = [line.strip() for line in lines if "stops" in line]
    assert stop.startswith(f"the trace stops at app.py:3: {why}")


def test_an_assumed_model(project):
    project.write({"nightly.py": VERSIONS["nightly.py"][0]})
    assert explained(project, "nightly.py:4")[1] == "  model: unknown"
    assert explained(project, "nightly.py:4", "--model", "gpt-5.4")[1].startswith(
        "  model: gpt-5.4"
    )


def test_no_text_of_a_prompt_or_a_key_is_shown(project):
    app = """
        import openai

        openai.responses.create(model="gpt-5.4", input="Wren", prompt_cache_key="wren@gmail.com")
    """
    shown = "\n".join(explained(project.write({"app.py": app}), "app.py:3"))
    assert "error[pii-in-cache-key]" in shown
    assert "wren" not in shown.lower()


@pytest.mark.parametrize("place", ["tags.py", "tags.py:0", "tags.py:x", "gone.py:1", "desk:1"])
def test_a_place_that_is_none(project, place, monkeypatch):
    monkeypatch.delenv("PREFIXLINT_DEBUG")
    result = project.write(FILES).run("explain", place)
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"{place}: give a file and a line in it" in result.stderr
