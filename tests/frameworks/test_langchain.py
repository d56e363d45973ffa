import pytest

from prefixlint.model.values import plain

IMPORTS = """
    from langchain.agents import create_agent
    from langchain.agents.middleware import dynamic_prompt, wrap_model_call
    from langchain.chat_models import init_chat_model
    from langchain_anthropic import ChatAnthropic
    from langchain_anthropic.middleware import AnthropicPromptCachingMiddleware
    from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
    from langchain_core.output_parsers import StrOutputParser
    from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder, PromptTemplate
    from langchain_core.runnables import RunnablePassthrough
    from langchain_core.tools import tool
    from langchain_openai import AzureChatOpenAI, ChatOpenAI
    from langchain_openai.middleware import OpenAIPromptCachingMiddleware
"""
BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
CONTROL = {"cache_control": {"type": "ephemeral"}}
CLAUDE = "ChatAnthropic(model='claude-sonnet-4-6')"
ON_CHAT = "ChatOpenAI(model='gpt-6.1-sol')"
ON_RESPONSES = "ChatOpenAI(model='gpt-5.6-sol')"


def invoking(model, opening="('system', 'Rules.')", options=""):
    return f"def ask(question):\n    {model}.invoke([{opening}, ('human', question)], {options})"


def running(arguments):
    return f"""
        def ask(question):
            agent = create_agent({arguments})
            agent.invoke({{"messages": [{{"role": "user", "content": question}}]}})
    """


@pytest.mark.parametrize(
    ("model", "api"),
    [
        ("ChatOpenAI(model='gpt-5.4', prompt_cache_options={'ttl': '30m'})", "chat"),
        ("ChatOpenAI(model='gpt-6.2-sol', prompt_cache_options={'ttl': '12h'})", "chat"),
        ("ChatOpenAI(model='gpt-5.4').bind_tools([fares, book])", "chat"),
        ("ChatOpenAI(model='gpt-5.6-sol', use_responses_api=False)", "chat"),
        ("ChatOpenAI(model='gpt-5.6-sol')", "responses"),
        ("ChatOpenAI(model_name='gpt-5.1-codex')", "responses"),
        ("ChatOpenAI(model='gpt-6.2-sol').bind_tools([book, fares])", "responses"),
        ("ChatOpenAI(model='gpt-6.2-sol', use_responses_api=True)", "responses"),
        ("ChatOpenAI(model='gpt-5.4', reasoning={'effort': 'low'})", "responses"),
        ("ChatOpenAI(model='gpt-5.4', output_version='responses/v1')", "responses"),
        ("ChatOpenAI(model='gpt-5.4').bind_tools([{'type': 'web_search'}])", "responses"),
        ("ChatOpenAI(model='gpt-5.4').with_structured_output(Answer)", "chat"),
        ("init_chat_model('openai:gpt-6.2-sol')", "chat"),
        ("init_chat_model('openai:gpt-5.6-sol')", "responses"),
        ("init_chat_model('o3', model_provider='openai')", "chat"),
        ("init_chat_model('claude-sonnet-4-6')", "anthropic"),
        (f"{CLAUDE}.bind_tools([book, fares])", "anthropic"),
        (f"{CLAUDE}.with_structured_output(Answer)", "anthropic"),
    ],
)
def test_the_api_that_a_model_picks(compare, model, api):
    assert compare(IMPORTS, invoking(model)).api == api


def test_azure_is_told_by_its_class(compare):
    options = "azure_endpoint='https://desk.example', api_key='test', api_version='2026-01-01'"
    seen = compare(IMPORTS, invoking(f"AzureChatOpenAI(model='gpt-5.4', {options})"))
    assert seen.layout.request.route.name == "AZURE"


def test_the_models_that_only_responses_serves():
    from langchain_openai.chat_models.base import _RESPONSES_API_ONLY_PREFIXES

    from prefixlint.readers.python.frameworks.langchain_models import RESPONSES_MODELS

    assert set(RESPONSES_MODELS) == set(_RESPONSES_API_ONLY_PREFIXES)


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("ChatOpenAI(model='gpt-5.4')", "prompt_cache_key='desk'"),
        ("ChatOpenAI(model='gpt-5.4', model_kwargs={'prompt_cache_key': 'desk'})", ""),
        ("ChatOpenAI(model='gpt-5.4', extra_body={'prompt_cache_key': 'desk'})", ""),
        ("ChatOpenAI(model='gpt-5.4').bind(prompt_cache_key='old')", "prompt_cache_key='desk'"),
    ],
)
def test_each_way_to_give_a_key(compare, model, options):
    assert compare(IMPORTS, invoking(model, options=options)).body["prompt_cache_key"] == "desk"


def block(kind="text", **more):
    return [{"type": kind, "text": "Rules.", **more}]


@pytest.mark.parametrize(
    ("model", "opening", "verdicts"),
    [
        (ON_CHAT, f"SystemMessage({block(**BREAKPOINT)})", ["ACCEPTED"]),
        (ON_CHAT, f"SystemMessage({block('input_text', **BREAKPOINT)})", ["REFUSED"]),
        (ON_CHAT, f"SystemMessage({block(**CONTROL)})", ["FOREIGN"]),
        (ON_CHAT, f"HumanMessage({block(extras=BREAKPOINT)})", ["ACCEPTED"]),
        (ON_CHAT, {"role": "system", "content": "Rules.", **BREAKPOINT}, []),
        (ON_RESPONSES, f"SystemMessage({block(**BREAKPOINT)})", ["ACCEPTED"]),
        (ON_RESPONSES, f"SystemMessage({block('input_text', **BREAKPOINT)})", ["ACCEPTED"]),
        (ON_RESPONSES, f"SystemMessage({block('input_text', **CONTROL)})", ["FOREIGN"]),
        (ON_RESPONSES, f"AIMessage({block(**BREAKPOINT)})", []),
        (CLAUDE, f"SystemMessage({block(**CONTROL)})", ["ACCEPTED"]),
        (CLAUDE, {"role": "system", "content": "Rules.", **CONTROL}, []),
    ],
)
def test_markers_are_judged_as_they_arrive(compare, model, opening, verdicts):
    layout = compare(IMPORTS, invoking(model, opening)).layout
    assert [marker.verdict.name for marker in layout.markers] == verdicts
    assert layout.request.whole


@pytest.mark.parametrize(
    "call",
    [
        "(CHAT | MODEL | StrOutputParser()).invoke({'question': question, 'earlier': EARLIER})",
        "MODEL.invoke(CHAT.format_messages(question=question, earlier=EARLIER))",
        "CHAT.pipe(MODEL).ainvoke({'question': question, 'earlier': EARLIER})",
        "(TEXT | MODEL).invoke({'question': question})",
        "({'question': RunnablePassthrough()} | TEXT | MODEL).invoke(question)",
        "MODEL.batch([TEXT.format(question=question)])",
    ],
)
def test_templates_and_chains(compare, call):
    code = f"""
        MODEL = ChatOpenAI(model="gpt-5.4")
        EARLIER = [HumanMessage("Hello"), AIMessage("Good day")]
        TEXT = PromptTemplate.from_template("Answer briefly: {{question}} Thank you.")
        CHAT = ChatPromptTemplate.from_messages(
            [("system", "Be {{tone}}."), MessagesPlaceholder("earlier"), ("user", "{{question}}")]
        ).partial(tone="brief")

        def ask(question):
            return {call}
    """
    compare(IMPORTS, code)


def test_an_agent_keeps_system_text_ahead_on_gpt_6_2(compare):
    tool = '@tool("sailings")\ndef look_up(port: str):\n    """Lists sailings."""'
    agent = running("'openai:gpt-6.2-sol', [look_up, fares], system_prompt='Rules.'")
    seen = compare(IMPORTS, tool, agent)
    assert (seen.api, "instructions" in seen.body) == ("responses", False)


def test_middleware_changes_the_request(compare):
    middleware = """
        @dynamic_prompt
        def opening(request):
            return "Other rules."

        @wrap_model_call
        def narrow(request, handler):
            settings = {"prompt_cache_key": "desk"}
            return handler(request.override(tools=request.tools[:1], model_settings=settings))
    """
    agent = running(
        "'gpt-5.4', [book, fares], system_prompt='Rules.', middleware=[opening, narrow]"
    )
    assert compare(IMPORTS, middleware, agent).layout.request.whole


def test_openais_caching_middleware_gives_the_key(compare):
    middleware = "OpenAIPromptCachingMiddleware(prompt_cache_key=lambda request: 'desk')"
    layout = compare(IMPORTS, running(f"'gpt-5.4', middleware=[{middleware}]")).layout
    assert plain(layout.request.body.get("prompt_cache_key")) == "desk"


def test_anthropics_caching_middleware_adds_markers_out_of_sight(compare, project):
    agent = f"{CLAUDE}, [fares], system_prompt=HANDBOOK"
    seen = compare(IMPORTS, running(f"{agent}, middleware=[AnthropicPromptCachingMiddleware()]"))
    assert (seen.markers, project.brief()) == (3, [])


def test_a_breakpoint_on_responses_before_gpt_5_6(announced):
    announced(
        IMPORTS,
        """
        def ask(question):
            block = {"type": "text", "text": HANDBOOK}
            mark = {"mode": "explicit"}
            block["prompt_cache_breakpoint"] = mark  # error[unsupported-cache-option]
            model = ChatOpenAI(model="gpt-5.4", use_responses_api=True)
            return model.invoke([SystemMessage([block]), HumanMessage(question)])
        """,
    )


def test_a_lifetime_that_chat_does_not_take(announced):
    announced(
        IMPORTS,
        """
        def ask(question):
            options = {"ttl": "12h"}  # error[invalid-cache-option]
            return ChatOpenAI(model="gpt-6.1-sol", prompt_cache_options=options).invoke(question)

        def ask_any(name, question):
            return ChatOpenAI(model=name, prompt_cache_options={"ttl": "12h"}).invoke(question)
        """,
    )


def test_a_clock_in_a_dynamic_prompt(announced):
    code = """
        @dynamic_prompt
        def opening(request):
            return f"It is {datetime.now()}. {HANDBOOK}"  # warning[variable-before-stable]
    """
    announced(IMPORTS, code, running("'openai:gpt-5.4', middleware=[opening]"))
