import pytest

IMPORTS = """
    from agents import Agent, ModelSettings, OpenAIChatCompletionsModel, RunConfig, Runner
    from agents import SQLiteSession, WebSearchTool, function_tool
    from openai import AsyncOpenAI
"""
KEY = ["prompt_cache_key"]  # The SDK makes one up where none is given.


def running(arguments, options="", agent="Agent"):
    return f"""
        async def ask(question):
            agent = {agent}("Desk", {arguments})
            await Runner.run(agent, question, {options})
    """


@pytest.mark.parametrize("agent", ["Agent", "Agent[dict]"])
@pytest.mark.parametrize("model", ["gpt-5.4", "gpt-6.2-sol"])
@pytest.mark.parametrize("instructions", ["'Rules.'", "lambda context, agent: 'Rules.'"])
def test_instructions_stay_at_the_top_level(compare, agent, model, instructions):
    code = running(f"model={model!r}, instructions={instructions}", agent=agent)
    assert compare(IMPORTS, code, added=KEY).body["instructions"] == "Rules."


@pytest.mark.parametrize(
    ("model", "api"),
    [
        ("OpenAIChatCompletionsModel('gpt-6.2-sol', AsyncOpenAI())", "chat"),
        ("'litellm/gpt-6.2-sol'", "chat"),
        ("'openai/gpt-6.2-sol'", "responses"),
    ],
)
def test_the_api_of_each_kind_of_model(compare, model, api):
    assert compare(IMPORTS, running(f"model={model}, instructions='Rules.'"), added=KEY).api == api


def test_tools_and_then_handoffs(compare):
    tools = """
        @function_tool(name_override="sailings")
        def look_up(port: str):
            pass

        REFUNDS = Agent(name="Refund desk")
        TOOLS = [look_up, WebSearchTool(), function_tool(book), REFUNDS.as_tool("refund", "Pays.")]
    """
    code = running("model='gpt-5.4', tools=TOOLS, handoffs=[REFUNDS], output_type=Answer")
    layout = compare(IMPORTS, tools, code, added=KEY).layout
    assert layout.tools[-1].name == "transfer_to_refund_desk"


@pytest.mark.parametrize("extra", ["extra_args", "extra_body"])
def test_the_settings_of_a_run_join_the_agents(compare, extra):
    own = f"ModelSettings(prompt_cache_retention='24h', {extra}={{'prompt_cache_key': 'desk'}})"
    settings = "ModelSettings(prompt_cache_options={'ttl': '12h'})"
    config = f"run_config=RunConfig(model='gpt-5.6-sol', model_settings={settings})"
    body = compare(IMPORTS, running(f"model='gpt-5.4', model_settings={own}", config)).body
    assert (body["model"], body["prompt_cache_key"]) == ("gpt-5.6-sol", "desk")


def test_a_session_puts_its_turns_ahead_of_the_question(compare):
    code = """
        AGENT = Agent(name="Desk", model="gpt-5.4").clone(instructions="Rules.")

        async def ask(question):
            session = SQLiteSession("one")
            await session.add_items([{"role": "user", "content": "Hello"}])
            await Runner.run(AGENT, input=question, session=session)
            session.close()
    """
    assert compare(IMPORTS, code, added=KEY, unseen=1).layout.has_history


@pytest.mark.parametrize(
    ("switch", "rules"),
    [("", ["uncached-instructions"]), ("agents.set_default_openai_api('chat_completions')", [])],
)
def test_long_instructions_on_gpt_6_2(project, switch, rules):
    project.write({"start.py": f"import agents\n{switch}"})
    code = """
        from agents import Agent, Runner

        def ask(question):
            agent = Agent("Desk", model="gpt-6.2-sol", instructions="@LONG@")
            Runner.run_sync(agent, question, run_config={"group_id": "desk"})
    """
    found = project.write({"app.py": code}).findings()
    assert [each["rule"] for each in found if each["severity"] != "note"] == rules


@pytest.mark.parametrize(
    ("arguments", "options", "per_run"),
    [
        ("model='gpt-5.4'", "", True),
        ("model='gpt-5.4', tools=[function_tool(book)]", "", True),
        ("model=OpenAIChatCompletionsModel('gpt-5.4', AsyncOpenAI())", "", True),
        ("model=OpenAIChatCompletionsModel('gpt-5.4', AsyncOpenAI(base_url=PROXY))", "", False),
        ("model='litellm/gpt-5.4'", "", False),
        ("model='gpt-5.4'", "run_config=RunConfig(group_id='desk')", False),
        ("model='gpt-5.4', model_settings=ModelSettings(extra_args=KEYED)", "", False),
        ("model='gpt-5.4', model_settings=ModelSettings(extra_body=KEYED)", "", False),
    ],
)
def test_a_new_key_for_each_run(compare, project, arguments, options, per_run):
    given = "KEYED, PROXY = {'prompt_cache_key': 'desk'}, 'https://proxy.example/v1'"
    code = running(f"instructions=HANDBOOK, {arguments}", options)
    key = compare(IMPORTS, given, code, added=KEY).body.get("prompt_cache_key", "")
    assert key.startswith("agents-sdk:run:") == per_run
    assert [each["rule"] for each in project.findings()] == ["volatile-cache-key"] * per_run


def test_a_new_key_for_each_run_costs_nothing_under_the_minimum(announced):
    announced(IMPORTS, running("model='gpt-5.4', instructions='Rules.'"))


def test_a_clock_in_an_agent_that_is_never_seen_to_run(announced):
    announced(
        IMPORTS,
        """
        def opening(context, agent):
            return f"It is {datetime.now()}. {HANDBOOK}"  # warning[variable-before-stable]

        AGENT = Agent(name="Desk", model="gpt-5.4", instructions=opening)
        """,
    )
