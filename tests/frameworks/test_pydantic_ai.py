import pytest

IMPORTS = """
    from pydantic_ai import Agent, CachePoint, Tool
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModelSettings
    from pydantic_ai.providers.openai import OpenAIProvider

    SHORT = {"max_tokens": 100}  # With a long answer allowed, it would stream.
"""
CLAUDE = "anthropic:claude-sonnet-4-6"
MODELS = [
    ("openai:gpt-5.4", "responses"),
    ("openai:gpt-5.6-sol", "responses"),
    ("openai-responses:gpt-6.2-sol", "responses"),
    ("openai-chat:gpt-5.4", "chat"),
    (CLAUDE, "anthropic"),
]


def running(arguments, prompt="question", settings="SHORT"):
    return f"""
        AGENT = Agent({arguments})

        async def ask(question):
            await AGENT.run({prompt}, model_settings={settings})
    """


@pytest.mark.parametrize(("model", "api"), MODELS)
def test_the_order_of_system_prompts_instructions_and_tools(compare, model, api):
    decorated = """
        @AGENT.instructions
        def later():
            return "Computed last."

        @AGENT.system_prompt
        def third():
            return "Third."

        @AGENT.tool_plain(name="sailings")
        def look_up(port: str):
            pass
    """
    agent = running(
        f"{model!r}, instructions=[lambda: 'Computed.', 'Fixed.', 'Also fixed.'], "
        "system_prompt=['First.', 'Second.'], tools=[fares, Tool(book)], output_type=Answer"
    )
    assert compare(IMPORTS, agent, decorated, unseen=int(model == CLAUDE)).api == api


@pytest.mark.parametrize(
    ("model", "markers"),
    [("openai:gpt-5.4", 0), ("openai:gpt-5.6-sol", 1), ("openai-chat:gpt-6.2-sol", 1), (CLAUDE, 1)],
)
def test_a_cache_point_marks_the_block_ahead_of_it(compare, model, markers):
    code = running(repr(model), "['A timetable.', CachePoint(ttl='1h'), question]")
    seen = compare(IMPORTS, code)
    ttl = "1h" if model == CLAUDE else "30m"
    assert [marker.ttl for marker in seen.layout.markers] == [ttl] * markers


def test_the_layers_of_settings(compare):
    model = (
        "OpenAIChatModel('gpt-5.4', provider=OpenAIProvider(), "
        "settings={'openai_prompt_cache_retention': '24h', 'openai_prompt_cache_key': 'old'})"
    )
    settings = "OpenAIResponsesModelSettings(openai_prompt_cache_key='desk')"
    body = compare(IMPORTS, running(model, settings=settings)).body
    assert (body["prompt_cache_key"], body["prompt_cache_retention"]) == ("desk", "24h")


@pytest.mark.parametrize(
    ("model", "setting", "markers"),
    [
        ("openai:gpt-6.2-sol", {"cache": True}, 1),
        ("openai:gpt-5.6-sol", {"openai_cache_instructions": True}, 1),
        (CLAUDE, {"anthropic_cache_instructions": True}, 1),
        (CLAUDE, {"cache": False}, 0),
    ],
)
def test_managed_markers_are_out_of_sight(compare, model, setting, markers):
    code = running(f"{model!r}, instructions='Rules.'", settings=f"SHORT | {setting}")
    seen = compare(IMPORTS, code, unseen=int(model == CLAUDE))
    assert (seen.markers, seen.layout.request.whole) == (markers, not markers)


def test_a_computed_clock_follows_the_fixed_text_but_one_in_an_f_string_does_not(announced):
    announced(
        IMPORTS,
        """
        def ask(question):
            instructions = [lambda: f"It is {datetime.now()}.", HANDBOOK]
            return Agent("openai:gpt-5.4", instructions=instructions).run_sync(question)

        def ask_again(question):
            clock = f"It is {datetime.now()}."  # warning[variable-before-stable]
            return Agent("openai:gpt-5.2", instructions=[clock, HANDBOOK]).run_sync(question)
        """,
    )


def test_retention_on_gpt_6_2_where_long_instructions_are_safe(project):
    code = """
        from pydantic_ai import Agent

        SETTINGS = {"openai_prompt_cache_retention": "24h"}
        AGENT = Agent("openai:gpt-6.2-sol", instructions="@LONG@", model_settings=SETTINGS)
    """
    assert project.write({"app.py": code}).brief() == ["app.py:3 warning[deprecated-retention]"]


def test_a_long_text_for_claude_needs_a_cache_setting(project):
    code = f"""
        from pydantic_ai import Agent

        def ask(question):
            Agent({CLAUDE!r}, instructions="@LONG@").run_sync(question)
    """
    assert project.write({"app.py": code}).brief() == ["app.py:4 warning[missing-breakpoint]"]
