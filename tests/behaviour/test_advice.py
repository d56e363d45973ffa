"""The advice fits the model and the shape of the conversation."""

import pytest

APP = """
    import time
    from openai import OpenAI

    def ask({turns}):
        opening = {{"role": "developer", "content": f"{{time.time()}} @LONG@"}}
        return OpenAI().responses.create(model="{model}", input=[opening, {rest}])
"""
QUESTION = {"turns": "question", "rest": '{"role": "user", "content": question}'}
HISTORY = {"turns": "history", "rest": "*history"}


@pytest.mark.parametrize(
    ("model", "shape", "advice"),
    [
        ("gpt-5.4", QUESTION, "move it after the stable text"),
        ("gpt-5.4", HISTORY, "move it into the newest turn, and keep it there"),
        ("gpt-5.6-sol", QUESTION, "move it to a later block and put `prompt_cache_breakpoint`"),
        ("gpt-5.6-sol", HISTORY, "move it into the newest turn, and keep it there"),
        ("gpt-6.2-sol", QUESTION, "move it into `instructions`"),
        ("gpt-7-sol", HISTORY, "move it into `instructions`"),
    ],
)
def test_where_a_changing_value_should_go(project, model, shape, advice):
    [finding] = project.write({"app.py": APP.format(model=model, **shape)}).findings()
    assert finding["help"].startswith(advice)
