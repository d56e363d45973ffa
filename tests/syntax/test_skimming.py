"""A large project's functions are skimmed before they are parsed, and the seeds stay the same."""

from pathlib import Path

import pytest

from prefixlint.model.source import Source
from prefixlint.readers.python.code.modules import Module
from support import LONG

_SEEDS = {
    "SDK call": "return client.chat.completions.create(**options)",
    "SDK call on two lines": "return (client.responses\n        .create(**options))",
    "SDK method as a value": "return retry(client.messages.stream, options)",
    "framework call": "return litellm.acompletion (**options)",
    "agent": "return self.agent.run(question)",
    "template": "return TEMPLATES[kind].format(question=question)",
    "rendering": "return page.render(question=question)",
    "loader": "return load_prompt('desk', question=question)",
    "cache parameter": "options = dict(prompt_cache_key=user)",
    "system turn": "return [{'role': 'system', 'content': text}]",
    "system turn by an enum": "return Turn(role=Role.SYSTEM, content=text)",
    "developer turn": 'return {"role":\n        "developer", "content": text}',
    "body": "return {'model': name, 'input': question}",
    "system text and turns": "return answer(system_prompt=text, history=turns)",
    "constant": "prompt = question + HANDBOOK",
    "constant in a field": "text = f'{question} {DESK_PROMPT}'",
    "system text": "system = f'{today} is the day on which this conversation is taking place.'",
    "long text": f"prompt = '%s {LONG}' % question",
    "joined text": f"prompt = ' '.join([question, '{LONG}'])",
    "text for a model": f"return f'You are a clerk. {LONG} {{question}}'",
    "short opening": f"return f'You are a clerk. {{today}} {LONG}'",
    "short opening of a sum": f"return 'You are a clerk. ' + today + '{LONG}'",
    "turn that is sent": "turn = {'role': 'user', 'content': question}\n    return ask([turn])",
    "message that is sent": "return llm.generate([HumanMessage(question)])",
    "message for a model": "turn = Message(prompt)\n    return self.generate(turn)",
    "message in a list": "turn = Message(text)\n    return self.call([*history[-9:], turn])",
    "stored message": "turn = Message(text)\n    history.append(turn)\n    self.call(history)",
    "inner function": "def ask():\n        return self.call([Message(prompt)])\n    return ask",
    "short prompt that is sent": "prompt = f'Answer {question}'\n    return call_llm(prompt)",
    "long function": "x = 1\n    " * 90 + "return llm.chat(messages=turns)",
}
_OTHERS = {
    "comment": "# The system prompt is built elsewhere.\n    return total + LIMIT",
    "message": "raise ValueError(f'No prompt for {kind} in the system')",
    "brackets in prose": "return 'The system keeps its responses (and their format (JSON)).'",
    "similar name": "return usage.completion_tokens + len(history)",
    "limit": "prompt_size = size + MAX_TOKENS",
    "turn that is not sent": "turns.append({'role': 'user', 'content': question})",
    "long function": "x = 1\n    " * 90 + "return queue.send(messages=turns)",
}


def function_with(body, outlined):
    return Module(Source(Path("app.py"), f"def f():\n    {body}\n"), "app", outlined).functions[0]


@pytest.mark.parametrize("outlined", [False, True], ids=["parsed", "skimmed"])
@pytest.mark.parametrize("body", _SEEDS.values(), ids=_SEEDS)
def test_each_sign_makes_a_seed(body, outlined):
    assert function_with(body, outlined).looks_hot


@pytest.mark.parametrize("body", _OTHERS.values(), ids=_OTHERS)
def test_a_mere_word_gets_no_function_parsed(body):
    skimmed = function_with(body, outlined=True)
    assert not skimmed.looks_hot
    assert "parsed" not in vars(skimmed)
    assert not function_with(body, outlined=False).looks_hot


@pytest.mark.parametrize("outlined", [False, True], ids=["parsed", "skimmed"])
@pytest.mark.parametrize(
    "body",
    [
        "note = StatusMessage(prompt)\n    self.call_later(self.show, note)",
        f"def inner():\n        page = '{LONG}' + title\n        return page, show_prompt",
    ],
    ids=["one message", "unrelated statements of an inner function"],
)
def test_weak_signs_make_no_seed(body, outlined):
    assert not function_with(body, outlined).looks_hot
