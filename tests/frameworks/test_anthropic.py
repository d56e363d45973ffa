import pytest

CLIENT = """
    from anthropic import Anthropic, AsyncAnthropic, omit
    MARK = {"type": "ephemeral"}
    MODEL = {"model": "claude-sonnet-4-6", "max_tokens": 100}
    TOOLS = [{"name": name, "input_schema": {"type": "object"}} for name in ("b", "a")]
"""


@pytest.mark.parametrize(
    "method",
    [
        "Anthropic().messages.create",
        "Anthropic().beta.messages.create",
        "Anthropic().messages.parse",
        "Anthropic().with_options(timeout=5).messages.with_raw_response.create",
        "AsyncAnthropic().messages.create",
    ],
)
def test_tools_system_and_turns_with_their_markers(compare, method):
    seen = compare(
        CLIENT,
        f"""
        def ask(question):
            return {method}(
                **MODEL,
                messages=[{{"role": "user", "content": question}}],
                system=[{{"type": "text", "text": "Rules.", "cache_control": MARK}}],
                tools=TOOLS,
            )
        """,
    )
    assert (seen.api, seen.markers) == ("anthropic", 1)


@pytest.mark.parametrize(
    ("option", "markers"),
    [
        ("cache_control=MARK", 1),
        ("extra_body={'cache_control': MARK}", 1),
        ("cache_control=omit", 0),
    ],
)
def test_a_marker_at_the_top_level(compare, option, markers):
    code = f"""
        def ask(question):
            turns = [{{"role": "user", "content": question}}]
            Anthropic().messages.create(**MODEL, system="Rules.", messages=turns, {option})
    """
    assert compare(CLIENT, code).markers == markers


def test_a_long_system_text_needs_a_marker(announced):
    announced(
        CLIENT,
        """
        def ask(question):
            turns = [{"role": "user", "content": question}]
            send = Anthropic().messages.create
            send(**MODEL, system=HANDBOOK, messages=turns)  # warning[missing-breakpoint]
        """,
    )


def test_a_stream_with_a_marker_on_a_message(announced):
    announced(
        CLIENT,
        """
        def ask(question):
            turn = {"role": "user", "content": question}
            turn["cache_control"] = MARK  # error[breakpoint-unsupported-block]
            with Anthropic().messages.stream(**MODEL, messages=[turn]) as stream:
                return stream.get_final_text()
        """,
    )


def test_the_tool_runner(announced):
    announced(
        CLIENT,
        """
        def ask(question):
            system = f"{datetime.now()} {HANDBOOK}"  # warning[variable-before-stable]
            blocks = [{"type": "text", "text": system, "cache_control": MARK}]
            turns = [{"role": "user", "content": question}]
            runner = Anthropic().beta.messages.tool_runner
            return runner(**MODEL, system=blocks, messages=turns, tools=[fares])
        """,
    )
