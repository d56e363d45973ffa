"""The compatible hosts in Python."""

import pytest

from agreement import layouts_of

TURNS = '[{"role": "system", "content": HANDBOOK}, {"role": "user", "content": question}]'


@pytest.mark.parametrize(
    ("module", "send", "route"),
    [
        ("groq", 'groq.Groq().chat.completions.create(model="openai/gpt-oss-20b",', "GROQ"),
        ("ollama", 'ollama.Client().chat("qwen3", tools=[fares],', "OLLAMA"),
        (
            "os\n    from mistralai.client import Mistral",
            'Mistral("test", server_url=os.environ["OPENAI_BASE_URL"])'
            '.chat.complete(model="ministral-8b",',
            "MISTRAL",
        ),
    ],
    ids=["groq", "ollama", "mistral"],
)
def test_their_own_sdks(compare, module, send, route):
    code = f"""
    import {module}
    def ask(question):
        return {send} messages={TURNS})
    """
    assert compare(code).layout.request.route.name == route


CREATE = '.chat.completions.create(model="{}", messages=turns)'


@pytest.mark.parametrize(
    ("send", "read_price"),
    [
        ('OpenAI(base_url="https://api.deepseek.com")' + CREATE.format("deepseek-v4-pro"), 0.033),
        ('OpenAI(base_url=f"http://{host}:11434/v1")' + CREATE.format("qwen3"), 0),
        ('OpenAI(base_url=os.getenv("U", "http://localhost:8000/v1"))' + CREATE.format("qwen3"), 0),
        ('OpenAI(base_url=os.getenv("U"))' + CREATE.format("qwen3"), None),
        ('OpenAI(base_url=os.getenv("U"))' + CREATE.format("grok-4.5"), 0.15),
        ('litellm.completion("xai/grok-4.5", turns)', 0.15),
        ('litellm.completion("gemini/gemini-4-argon", turns)', 0.05),
        ('litellm.completion("openai/qwen3", turns, api_base="http://localhost:11434/v1")', 0),
        ("ChatOllama(model=host).invoke(turns)", 0),
        ('ChatGroq(model="openai/gpt-oss-20b").invoke(turns)', 0.5),
        ('init_chat_model("ollama:qwen3:8b").invoke(turns)', 0),
        ('init_chat_model("qwen3", model_provider="ollama").invoke(turns)', 0),
        ('Agent(GroqModel("openai/gpt-oss-20b")).run_sync(question)', 0.5),
        ('Agent(OpenAIChatModel("qwen3", provider=OllamaProvider())).run_sync(question)', 0),
        ('Agent("deepseek:deepseek-v4-pro").run_sync(question)', 0.033),
    ],
)
def test_a_host_by_its_address_client_or_prefix(project, send, read_price):
    code = f"""
    import os, litellm
    from langchain.chat_models import init_chat_model
    from langchain_groq import ChatGroq
    from langchain_ollama import ChatOllama
    from openai import OpenAI
    from pydantic_ai import Agent
    from pydantic_ai.models.groq import GroqModel
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.ollama import OllamaProvider
    def ask(question, host):
        turns = [{{"role": "user", "content": question}}]
        return {send}
    """
    models = [layout.model for layout in layouts_of(project.write({"app.py": code}).root)]
    assert {model and model.read_price for model in models} == {read_price}
