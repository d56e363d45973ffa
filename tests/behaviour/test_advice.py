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


_AGENT = """
    import anthropic
    from datetime import datetime

    def main(tools):
        turns = []
        while True:
            turns.append({"role": "user", "content": input()})
            system = f"@LONG@ It is {datetime.now()}."
            while True:
                reply = anthropic.Anthropic().messages.create(
                    model="claude-opus-5", system=system, tools=tools, messages=turns
                )
                turns.append({"role": "assistant", "content": reply.content})
"""
_IN_EVERY_STEP = ("system=system", 'system=f"@LONG@ It is {datetime.now()}."')


@pytest.mark.parametrize(
    ("changes", "often", "marker_waits"),
    [
        ([], "on every user turn", False),
        ([_IN_EVERY_STEP], "on every call", True),
        ([_IN_EVERY_STEP, ("now()", "now():%H:%M")], "every minute", False),
    ],
)
def test_how_often_a_clock_changes(project, changes, often, marker_waits):
    code = _AGENT
    for change in changes:
        code = code.replace(*change)
    found = {each["rule"]: each for each in project.write({"app.py": code}).findings()}
    assert found.keys() == {"variable-before-stable", "missing-breakpoint"}
    assert found["variable-before-stable"]["message"].startswith(f"a timestamp changes {often},")
    assert found["missing-breakpoint"]["help"].endswith("stops changing") is marker_waits


def test_every_window_on_a_history_is_named(project):
    code = """
        import openai

        def ask(history):
            kept = history[-40:]
            return openai.responses.create(model="gpt-5.4", instructions="@LONG@", input=kept[-20:])
    """
    [finding] = project.write({"app.py": code}).findings()
    others = [each["line"] for each in finding["related"] if each["label"] == "has to change too"]
    assert (finding["line"], others) == (5, [4])
    assert finding["help"].endswith("wherever it is cut")


def test_the_marker_goes_in_the_loop_and_not_in_its_summary(project):
    code = """
        import anthropic

        class Agent:
            def __init__(self):
                self.turns, self.api = [], anthropic.Anthropic().messages

            def recap(self):
                return self.api.create(model="claude-opus-5", system="Sum up.", messages=self.turns)

            def step(self, text, tools):
                self.turns.append({"role": "user", "content": text})
                return self.api.create(model="claude-opus-5", tools=tools, messages=self.turns)
    """
    assert project.write({"app.py": code}).brief() == ["app.py:12 warning[missing-breakpoint]"]


def test_a_window_that_one_path_cuts_again(project):
    code = """
        import openai
        from store import latest

        def answer(history):
            return openai.responses.create(model="gpt-5.4", instructions="@LONG@", input=history)

        def ask(session):
            answer(latest(session.messages))

        def sort(session):
            answer(latest(session.messages)[-20:])
    """
    store = "def latest(messages):\n    return messages[-40:]\n"
    found = project.write({"app.py": code, "store.py": store}).findings()
    places = [(each["path"], each["line"]) for each in (*found, *found[0]["related"])]
    assert (len(found), places[0]) == (1, ("app.py", 11))
    assert ("store.py", 2) in places
