from importlib import import_module

import pytest

from agreement import MARK, rendered
from wire import intercepted

BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
LASTING = {"prompt_cache_breakpoint": {"mode": "explicit", "ttl": "12h"}}
CONTROL = {"cache_control": {"type": "ephemeral"}}
CLAUDE = "anthropic/claude-sonnet-4-6"
SYSTEM = {"role": "system", "content": "Rules."}
TOOLS = [{"type": "function", "function": {"name": name, "parameters": {}}} for name in "ba"]


def on_block(marker):
    return {"role": "system", "content": [{"type": "text", "text": "Rules.", **marker}]}


def program(model, system=SYSTEM, function="completion", **options):
    return f"""
        import litellm

        def ask(question):
            turns = [{system}, {{"role": "user", "content": question}}]
            return litellm.{function}({model!r}, turns, **{options})
    """


@pytest.mark.parametrize("function", ["completion", "acompletion", "completion_with_retries"])
def test_cache_parameters_pass_through(compare, function):
    options = {"prompt_cache_key": "desk", "prompt_cache_retention": "24h"}
    seen = compare(program("openai/gpt-5.4", function=function, tools=TOOLS, **options))
    assert seen.body["prompt_cache_key"] == "desk"


@pytest.mark.parametrize("model", ["gpt-5.4", "gpt-5.6-sol", CLAUDE])
def test_options_reach_every_model_even_with_drop_params(compare, model):
    code = program(model, prompt_cache_options={"ttl": "30m"}, drop_params=True)
    assert compare(code, translated=model == CLAUDE).body["prompt_cache_options"] == {"ttl": "30m"}


@pytest.mark.parametrize(
    ("model", "options", "api"),
    [
        ("gpt-6.2-sol", {}, "chat"),
        ("gpt-5.6-sol", {"tools": TOOLS}, "responses"),
        ("gpt-5.6-sol", {"tools": TOOLS, "prompt_cache_options": {"ttl": "12h"}}, "responses"),
        ("gpt-5.6-sol", {"tools": TOOLS, "reasoning_effort": "none"}, "chat"),
        ("openai/responses/gpt-6.2-sol", {}, "responses"),
    ],
)
def test_the_api_that_a_completion_goes_to(compare, model, options, api):
    assert compare(program(model, **options)).api == api


@pytest.mark.parametrize(
    ("model", "system", "markers"),
    [
        ("gpt-5.4", on_block(BREAKPOINT), 1),
        ("gpt-5.4", on_block(CONTROL), 0),
        ("gpt-5.4", SYSTEM | CONTROL, 0),
        ("gpt-5.6-sol", on_block(BREAKPOINT), 1),
        ("gpt-5.6-sol", on_block(CONTROL), 1),
        ("gpt-5.6-sol", SYSTEM | CONTROL, 1),
        (CLAUDE, on_block(BREAKPOINT), 1),
        (CLAUDE, on_block(CONTROL), 1),
        (CLAUDE, SYSTEM | CONTROL, 1),
        (CLAUDE, SYSTEM | BREAKPOINT, 0),
    ],
)
def test_what_becomes_of_each_vendors_marker(compare, model, system, markers):
    seen = compare(program(model, system), translated=model == CLAUDE)
    assert (seen.markers, rendered(seen.body).count(MARK)) == (markers, markers)


def test_a_breakpoint_on_a_message_reaches_openai_as_written():
    turns = [SYSTEM | BREAKPOINT, {"role": "user", "content": "Hello"}]
    with intercepted() as sent:
        import_module("litellm").completion("gpt-5.6-sol", turns)
    assert sent[0].body["messages"] == turns


def test_a_breakpoint_on_a_message_is_lost_on_the_way_to_responses(compare):
    assert compare(program("gpt-5.6-sol", SYSTEM | BREAKPOINT, tools=TOOLS)).markers == 0


def test_a_breakpoints_ttl_raises_for_claude_unless_parameters_are_dropped(compare):
    with pytest.raises(Exception, match="has no equivalent"):
        compare(program(CLAUDE, on_block(LASTING)))
    dropping = program(CLAUDE, on_block(LASTING), drop_params=True)
    assert compare(dropping, translated=True).markers == 1


def test_injected_markers_are_out_of_sight(compare):
    points = [{"location": "message", "role": "system"}]
    seen = compare(program(CLAUDE, cache_control_injection_points=points), translated=True)
    assert (seen.markers, seen.layout.request.whole) == (1, False)


def test_responses_keeps_instructions_at_the_top_level(compare):
    code = """
        from litellm import responses

        def ask(question):
            responses(question, "gpt-6.2-sol", instructions="Rules.")
    """
    assert compare(code).body["instructions"] == "Rules."


@pytest.mark.parametrize(
    ("model", "system", "switch", "rules"),
    [
        ("openai/gpt-5.4", on_block(BREAKPOINT), "", ["unsupported-cache-option"]),
        ("gpt-5.4", on_block(BREAKPOINT), "litellm.drop_params = True", []),
        ("gpt-5.4", on_block(CONTROL), "", []),
        ("gpt-5.6-sol", SYSTEM | BREAKPOINT, "", ["breakpoint-unsupported-block"]),
        ("gpt-5.4", SYSTEM | BREAKPOINT, "", ["unsupported-cache-option"]),
        (CLAUDE, on_block(LASTING), "", ["invalid-cache-option"]),
        (CLAUDE, on_block(LASTING), "litellm.drop_params = True", []),
        ("gpt-5.6-sol", SYSTEM | CONTROL, "", []),
        ("openrouter/openai/gpt-5.4", on_block(BREAKPOINT), "", []),
    ],
)
def test_only_markers_that_are_sent_as_written_are_errors(project, model, system, switch, rules):
    project.write({"app.py": program(model, system), "setup.py": f"import litellm\n{switch}"})
    assert [each["rule"] for each in project.findings() if each["severity"] == "error"] == rules


def test_a_clock_through_a_router(announced):
    announced("""
        from litellm import Router

        router = Router(model_list=[])

        def ask(question):
            system = f"{datetime.now()} {HANDBOOK}"  # warning[variable-before-stable]
            turns = [{"role": "system", "content": system}, {"role": "user", "content": question}]
            return router.completion(model="desk", messages=turns)
    """)
