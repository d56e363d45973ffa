"""A history with no marker is found behind adapters, resellers and markers on other parts."""

import pytest

_LOOP = """
def main(adapter):
    turns = [{"role": "user", "content": input()}]
    while True:
        reply = ask(turns)
        turns.append({"role": "assistant", "content": reply.content})
"""
_MARKED_SYSTEM = """
def ask(messages, **options):
    system = [{"type": "text", "text": RULES, "cache_control": EPHEMERAL}]
    return claude.messages.create(
        model="claude-opus-5",
        system=system,
        tools=[FARES],
        messages=messages,  # warning[missing-breakpoint]
        **options,
    )
"""


def test_a_program_that_marks_only_its_system_text(example):
    elsewhere = 'def mark(block):\n    block["cache_control"] = EPHEMERAL\n\ndef ask('
    example(
        _MARKED_SYSTEM + _LOOP.replace("ask(turns)", "ask(turns, **adapter.options)"),
        clean=[
            {"def ask(": elsewhere},
            {"system=system": "system=system, cache_control=EPHEMERAL"},
        ],
    )


def test_a_marker_on_the_request_that_only_some_calls_get(example):
    example(
        """
def ask(messages):
    extra = {"cache_control": EPHEMERAL} if settings.in_session else {}
    return claude.messages.create(model="claude-opus-5", tools=[FARES], messages=messages, **extra)
"""
        + _LOOP
    )


def test_a_converter_that_goes_by_index(example):
    example(
        """
def convert(messages):
    converted, at = [], 0
    while at < len(messages):
        converted.append({"role": messages[at]["role"], "content": messages[at]["content"]})
        at += 1
    return converted

def ask(messages):
    return claude.messages.create(
        model="claude-opus-5",
        tools=[FARES],
        messages=convert(messages),  # warning[missing-breakpoint]
    )
"""
        + _LOOP,
        clean=[{"tools=[FARES]": "tools=[FARES], cache_control=EPHEMERAL"}],
    )


def test_a_send_that_is_handed_to_a_thread(example):
    example(
        """
def stream(request):
    def produce(queue):
        queue.put(claude.messages.create(**request))

    return pump(produce)

def ask(messages):
    request = {"model": "claude-opus-5", "tools": [FARES]}
    request["messages"] = messages  # warning[missing-breakpoint]
    return stream(request)
"""
        + _LOOP,
        clean=[{'"tools"': '"cache_control": EPHEMERAL, "tools"'}],
    )


@pytest.mark.parametrize(
    ("address", "model"),
    [
        ('"https://openrouter.ai/api/v1"', 'settings["model"]'),
        ('settings["address"]', "MODELS[1]"),
    ],
)
def test_claude_through_a_reseller(example, address, model):
    example(
        f"""
SIGN_UP = "https://openrouter.ai/keys"
MODELS = ["openai/gpt-5.4", "anthropic/claude-sonnet-4.6"]

def ask(messages):
    return OpenAI(base_url={address}).chat.completions.create(
        model={model},
        tools=[FARES],
        messages=messages,  # warning[missing-breakpoint]
    )
"""
        + _LOOP,
        clean=[{"anthropic/claude-sonnet-4.6": "openai/gpt-5.2"}],
    )


def test_a_body_that_orjson_writes(example):
    example(
        """
import httpx, orjson

def ask(messages):
    body = {"model": "claude-opus-5", "tools": [FARES]}
    body["messages"] = messages  # warning[missing-breakpoint]
    return httpx.post("https://api.anthropic.com/v1/messages", content=orjson.dumps(body))
"""
        + _LOOP,
        clean=[{'"tools"': '"cache_control": EPHEMERAL, "tools"'}],
    )


def test_a_call_that_the_sdk_refuses(example):
    example(
        """
def ask(messages):
    return claude.messages.stream(
        model="claude-opus-5",
        tools=[FARES],
        messages=messages,  # warning[missing-breakpoint]
    )
"""
        + _LOOP,
        clean=[{"tools=": "stream=True, tools="}],
    )


def test_a_reseller_has_other_models_too(project):
    code = """
        from openai import OpenAI

        def ask(turns, text, tools):
            turns.append({"role": "user", "content": text})
            chat = OpenAI(base_url="https://openrouter.ai/api/v1").chat.completions
            chat.create(model="anthropic/claude-sonnet-4.6", tools=tools, messages=turns)
    """
    [finding] = project.write({"app.py": code}).findings()
    assert finding["help"].endswith("for the models that need one")
