import pytest

IMPORTS = """
    import instructor
    from anthropic import Anthropic
    from instructor import Mode
    from openai import OpenAI
"""
GPT = "model='gpt-5.4', prompt_cache_key='desk'"


def asking(method, options):
    return f"""
        def ask(question):
            turns = [{{"role": "system", "content": "Rules."}}]
            turns.append({{"role": "user", "content": question}})
            instructor.{method}(response_model=Answer, messages=turns, {options})
    """


@pytest.mark.parametrize(
    ("method", "options", "api"),
    [
        ("from_openai(OpenAI()).chat.completions.create", GPT, "chat"),
        ("from_openai(OpenAI()).create_with_completion", GPT, "chat"),
        ("from_openai(OpenAI(), mode=Mode.RESPONSES_TOOLS).create", GPT, "responses"),
        ("patch(OpenAI()).chat.completions.create", GPT, "chat"),
        ("from_provider('openai/gpt-5.4').create", "", "chat"),
        ("from_provider('anthropic/claude-sonnet-4-6').create", "", "anthropic"),
        (
            "from_anthropic(Anthropic()).messages.create",
            "model='claude-sonnet-4-6', max_tokens=100",
            "anthropic",
        ),
    ],
)
def test_the_response_model_is_the_only_tool(compare, method, options, api):
    seen = compare(IMPORTS, asking(method, options))
    assert (seen.api, [tool.name for tool in seen.layout.tools]) == (api, ["Answer"])


@pytest.mark.parametrize(("mode", "unseen"), [("JSON", 1), ("JSON_SCHEMA", 0)])
def test_other_modes_send_no_tool(compare, mode, unseen):
    code = asking(f"from_openai(OpenAI(), mode=Mode.{mode}).create", GPT)
    assert compare(IMPORTS, code, unseen=unseen).layout.tools == []


def test_a_provider_prefix_hides_no_marker_error(announced):
    announced(
        IMPORTS,
        """
        def ask(question):
            turn = {"role": "user", "content": question}
            mark = {"mode": "explicit"}
            turn["prompt_cache_breakpoint"] = mark  # error[breakpoint-unsupported-block]
            client = instructor.from_provider("openai/gpt-5.6-sol")
            client.create(response_model=Answer, messages=[turn])
        """,
    )


def test_a_clock_ahead_of_the_handbook(announced):
    announced(
        IMPORTS,
        """
        def ask(question):
            system = f"It is {datetime.now()}. {HANDBOOK}"  # warning[variable-before-stable]
            turns = [{"role": "system", "content": system}, {"role": "user", "content": question}]
            instructor.from_provider("openai/gpt-5.4").create(response_model=Answer, messages=turns)
        """,
    )
