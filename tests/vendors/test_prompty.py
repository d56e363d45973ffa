"""Prompty files, held against what the library sends."""

import pytest

from agreement import layouts_of
from support import LONG

FRONT = """---
name: desk
model:
  id: gpt-5.4
  provider: openai
  connection: {kind: key, apiKey: test, endpoint: "http://127.0.0.1:9"}
inputs:
  - {name: question, kind: string}
  - {name: earlier, kind: thread}
---
"""
OLDER_FRONT = """---
model:
  api: chat
  configuration: {type: azure_openai, azure_deployment: "${env:DEPLOYMENT:gpt-5.4}"}
---
"""
HISTORY = "{% for turn in history %}\n{{ turn.role }}:\n{{ turn.content }}\n{% endfor %}\n"


@pytest.mark.parametrize(
    "body",
    [
        f"system:\n{LONG}\n\nuser:\n{{{{ question }}}}\n",
        f'{LONG}\n# User :\nHi\n\nassistant[name="a"]:\nYes?\nuser:\n{{{{question}}}}',
        f"system:\n{LONG}\nThe user: asks.\n{{{{ earlier }}}}\nuser:\n{{{{ question }}}}",
        "system:\nRules.\n{% for one in examples %}\nuser:\n{{ one }}\nassistant:\nYes.\n"
        "{% endfor %}\nuser:\n{{ question }}",
    ],
    ids=["plain", "role lines", "thread", "loop"],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_messages(compare, project, body, newline):
    project.write({"desk.prompty": (FRONT + body).replace("\n", newline).encode()})
    code = """
    import prompty
    def ask(question):
        earlier = [{"role": "user", "content": "Hi"}] if "thread" in HANDBOOK else []
        given = {"question": question, "earlier": earlier, "examples": ["a", "b"]}
        return prompty.invoke("desk.prompty", given)
    """
    assert compare(code).layout.model.name == "gpt-5.4"


@pytest.mark.parametrize(
    "send",
    [
        'prompty.execute("desk.prompty", inputs=given)',
        "prompty.run(DESK, prompty.prepare(DESK, given))",
        'client.chat.completions.create(model="gpt-5.4", messages=prompty.prepare(DESK, given))',
        'Prompty.load(source="desk.prompty")(**given)',
        'client.complete(messages=PromptTemplate.from_prompty("desk.prompty").create_messages(given))',
    ],
)
@pytest.mark.parametrize("clock_first", [True, False])
def test_a_clock_ahead_of_a_history(project, send, clock_first):
    first, last = ("{{ now }}", "") if clock_first else ("", "{{ now }}")
    template = f"{OLDER_FRONT}system:\n{first}\n{LONG}\n{HISTORY}user:\n{{{{ question }}}} {last}"
    code = f"""
    from datetime import datetime
    import prompty
    from azure.ai.inference.prompts import PromptTemplate
    from promptflow.core import Prompty
    DESK = prompty.load("desk.prompty")
    def ask(client, question, history):
        given = {{"question": question, "history": history, "now": datetime.now()}}
        return {send}
    """
    project.write({"desk.prompty": template, "app.py": code})
    if clock_first:
        assert project.brief() == ["desk.prompty:7 warning[variable-before-stable]"]
    else:  # Only the library sends to the Azure deployment that the file names.
        is_azure = not send.startswith("client.")
        assert project.brief() == ["app.py:8 note[missing-cache-key]"] * is_azure


def test_a_branch_with_a_role_line(project):
    body = "system:\nRules.\n{% if history %}\n" + HISTORY + "{% endif %}\nuser:\n{{ question }}"
    code = """
    import prompty
    def ask(question, history):
        return prompty.execute("desk.prompty", inputs={"question": question, "history": history})
    """
    layouts = layouts_of(project.write({"desk.prompty": OLDER_FRONT + body, "app.py": code}).root)
    assert {tuple(s.block.role for s in layout.segments) for layout in layouts} == {
        ("system", "", "user"),
        ("system", "user"),
    }
    assert {layout.model.name for layout in layouts} == {"gpt-5.4"}
