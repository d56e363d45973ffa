"""A framework's own way to place markers, followed to the letter, puts one in the request."""

import runpy
import textwrap

import pytest

from wire import intercepted

LANGCHAIN = """
    from langchain_anthropic import ChatAnthropic

    model = ChatAnthropic(model="claude-sonnet-5")
    turns, notes = [], []

    def ask(question):
        turns.append({"role": "user", "content": question})
        turns.append(model.invoke([{"role": "system", "content": "@LONG@"}, *turns]))

    def annotate(question):
        notes.append({"role": "user", "content": question})
        notes.append(model.invoke([{"role": "system", "content": "Annotate."}, *notes]))
"""
PYDANTIC_AI = """
    from pydantic_ai import Agent

    def fares(port: str) -> str:
        "Looks up fares."

    def ask(question):
        agent = Agent(
            "anthropic:claude-sonnet-5",
            instructions="@LONG@",
            tools=[fares],
            model_settings={"max_tokens": 500},
        )
        return agent.run_sync(question)
"""
LITELLM = """
    import litellm

    turns = [{"role": "system", "content": "@LONG@"}]

    def ask(question):
        turns.append({"role": "user", "content": question})
        return litellm.completion(model="anthropic/claude-sonnet-5", messages=turns)
"""
POINTS = 'cache_control_injection_points=[{"location": "message", "index": -1}]'
KWARGS = 'model_kwargs={"cache_control": {"type": "ephemeral"}}'


def is_marked(project):
    with intercepted() as sent:
        runpy.run_path(str(project.root / "app.py"))["ask"]("Any cabins left?")
    return "cache_control" in str(sent[-1].body)


@pytest.mark.parametrize(
    ("code", "advice", "old", "new"),
    [
        (LANGCHAIN, f"give the chat model `{KWARGS}`", '-5")', f'-5", {KWARGS})'),
        (
            PYDANTIC_AI,
            "set `cache=True` in the agent's `model_settings`",
            "500}",
            '500, "cache": True}',
        ),
        (LITELLM, f"pass `{POINTS}`", "=turns)", f"=turns, {POINTS})"),
    ],
    ids=["langchain", "pydantic-ai", "litellm"],
)
def test_one_setting_marks_every_call(project, code, advice, old, new):
    code = textwrap.dedent(code)
    [finding] = project.write({"app.py": code}).findings()
    assert (finding["rule"], finding["help"]) == ("missing-breakpoint", advice)
    assert not is_marked(project)
    assert project.write({"app.py": code.replace(old, new)}).brief() == []
    assert is_marked(project)
