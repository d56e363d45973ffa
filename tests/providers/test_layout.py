import pytest

from agreement import layouts_of

BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
CONTROL = {"cache_control": {"type": "ephemeral"}}
GPT, CLAUDE = "gpt-5.6-sol", "claude-sonnet-4-6"
TOOL = {"type": "function", "name": "book"}
USER = {"role": "user", "content": "Hello"}


def order(layout):
    return [".".join(map(str, segment.block.path)) for segment in layout.segments]


@pytest.mark.parametrize(
    ("model", "ending"),
    [("gpt-6.1-sol", ["instructions", "input"]), ("gpt-6.2-sol", ["input", "instructions"])],
)
def test_responses_whatever_the_order_of_keys(lay_out, model, ending):
    text = {"format": {"type": "json_object"}}
    layout = lay_out(model, input="Hello", instructions="Rules.", text=text, tools=[TOOL])
    assert order(layout) == ["tools.0", "text.format", *ending]
    assert layout.segments[-1].block.cacheable is (ending[-1] == "input")


def test_chat_keeps_system_text_in_place_on_gpt_6_2(lay_out):
    turns = [{"role": "system", "content": "Rules."}, USER]
    layout = lay_out("gpt-6.2-sol", messages=turns, response_format={"type": "text"})
    assert order(layout) == ["messages.0.content", "messages.1.content"]


def test_anthropic_leaves_deferred_tools_out(lay_out):
    tools = [{"name": "a", "defer_loading": True}, {"name": "b"}]
    layout = lay_out(CLAUDE, messages=[USER], system="Rules.", tools=tools)
    assert order(layout) == ["tools.1", "system", "messages.0.content"]


def test_a_stored_conversation_lies_between_instructions_and_input(lay_out):
    layout = lay_out(GPT, input="Hello", instructions="Rules.", previous_response_id="resp_1")
    assert [s.block.zone.name for s in layout.segments] == ["INSTRUCTIONS", "HISTORY", "MESSAGE"]


@pytest.mark.parametrize(
    ("model", "key", "role", "block", "verdict"),
    [
        (GPT, "input", "developer", {"type": "input_text", **BREAKPOINT}, "ACCEPTED"),
        (GPT, "input", "user", {"type": "input_audio", **BREAKPOINT}, "ACCEPTED"),
        (GPT, "input", "developer", {"type": "input_audio", **BREAKPOINT}, "REFUSED"),
        (GPT, "input", "assistant", {"type": "input_text", **BREAKPOINT}, "REFUSED"),
        (GPT, "input", "assistant", {"type": "output_text", **BREAKPOINT}, "DISPUTED"),
        (GPT, "input", "user", {"type": "text", **BREAKPOINT}, "REFUSED"),
        (GPT, "input", "user", {"type": "input_hologram", **BREAKPOINT}, "ACCEPTED"),
        (GPT, "messages", "assistant", {"type": "text", **BREAKPOINT}, "ACCEPTED"),
        (GPT, "messages", "system", {"type": "image_url", **BREAKPOINT}, "REFUSED"),
        (GPT, "messages", "user", {"type": "text", **CONTROL}, "FOREIGN"),
        (f"openai/{GPT}", "messages", "user", {"type": "text", **CONTROL}, "ACCEPTED"),
        (CLAUDE, "messages", "user", {"type": "text", "text": "Hi", **CONTROL}, "ACCEPTED"),
        (CLAUDE, "messages", "user", {"type": "text", "text": "", **CONTROL}, "REFUSED"),
        (CLAUDE, "messages", "assistant", {"type": "thinking", **CONTROL}, "REFUSED"),
        (CLAUDE, "messages", "user", {"type": "text", **BREAKPOINT}, "FOREIGN"),
    ],
)
def test_a_marker_on_a_block(lay_out, model, key, role, block, verdict):
    layout = lay_out(model, **{key: [{"role": role, "content": [block]}]})
    assert [marker.verdict.name for marker in layout.markers] == [verdict]


def test_a_marker_inside_a_tools_result(lay_out):
    output = [{"type": "input_text", "text": "Full.", **BREAKPOINT}]
    openai = lay_out(GPT, input=[{"type": "function_call_output", "output": output}])
    result = {"type": "tool_result", "content": [{"type": "text", "text": "Full.", **CONTROL}]}
    anthropic = lay_out(CLAUDE, messages=[{"role": "user", "content": [result]}])
    verdicts = [marker.verdict.name for marker in (*openai.markers, *anthropic.markers)]
    assert verdicts == ["ACCEPTED", "DISPUTED"]


def test_a_markers_own_ttl_wins_over_the_requests_and_null_is_no_marker(lay_out):
    markers = [{"mode": "explicit", "ttl": "30m"}, {"mode": "explicit"}, None]
    blocks = [{"type": "input_text", "text": "A", "prompt_cache_breakpoint": m} for m in markers]
    turns = [{"role": "user", "content": blocks}]
    layout = lay_out(GPT, input=turns, prompt_cache_options={"ttl": "12h"})
    assert [(marker.end, marker.ttl) for marker in layout.markers] == [(1, "30m"), (2, "12h")]


def test_a_decision_is_a_request(project):
    code = """
    def ask(client, text):
        return client.decisions.create(model="gpt-6-sol", input=text, questions=QUESTIONS)
    """
    [layout] = layouts_of(project.write({"app.py": code}).root)
    assert (layout.request.api.name, layout.model.name) == ("decisions", "gpt-6-sol")
