"""Hosts that take Chat bodies for other models."""

import json

import pytest

from agreement import layouts_of
from prefixlint.providers.usage import Usage, read_usage
from support import LONG
from traffic import at, replayed, traffic, words

CLOCK = "Current time: 2026-03-04 10:11:12. "
OLLAMA = "http://localhost:11434/v1/chat/completions"
OPENROUTER = "https://openrouter.ai/api/v1/chat/completions"


def chat(model, system=LONG):
    turns = [{"role": "system", "content": system}, {"role": "user", "content": "Hello"}]
    return {"model": model, "messages": turns}


@pytest.mark.parametrize(
    ("base", "name", "read_price"),
    [
        ("https://api.deepseek.com", "deepseek-v4-pro", 0.033),
        ("", "deepseek/deepseek-v4-flash", 0.02),
        ("", "deepseek-chat", 0.1),
        ("https://api.x.ai/v1", "grok-4.5", 0.15),
        ("https://api.groq.com/openai/v1", "openai/gpt-oss-120b", 0.5),
        ("https://api.mistral.ai/v1", "ministral-8b-latest", 0.1),
        ("https://openrouter.ai/api/v1", "x-ai/grok-4.7", 0.25),
        ("https://openrouter.ai/api/v1", "google/gemini-4-argon", 0.05),
        ("https://openrouter.ai/api/v1", "deepseek/deepseek-chat", None),
        ("http://gpu-box:11434/v1", "deepseek-v4:7b", 0),
        ("http://127.0.0.1:8000/v1", "Qwen/Qwen3-32B", 0),
        ("", "hosted_vllm/house-model", 0),
        ("http://localhost:8000/v1", "gpt-5.4", 0.1),
        ("https://api.together.xyz/v1", "deepseek-ai/DeepSeek-V3", None),
        ("https://notmistral.ai/v1", "house-model", None),
    ],
)
def test_a_host_is_known_by_its_address_or_the_models_name(project, base, name, read_price):
    project.write({"r.json": {"url": f"{base}/chat/completions", "body": chat(name)}})
    [layout] = layouts_of(project.root)
    assert (layout.model and layout.model.read_price) == read_price


def test_a_local_host_costs_time(project):
    project.write({"r.json": {"url": OLLAMA, "body": chat("llama3.3", CLOCK + LONG)}})
    [finding] = project.findings()
    assert finding["severity"] == "warning"
    assert finding["message"].endswith("charges nothing, so the cost is a slower first token")
    [shown] = json.loads(project.run("map", "--format", "json").stdout)["requests"]
    assert shown["dollars"] is None


def test_groq_caches_only_some_models(project):
    project.write({"r.json": chat("groq/llama-3.3-70b-versatile", CLOCK + LONG)})
    assert [finding["severity"] for finding in project.findings()] == ["note"]


def test_claude_on_openrouter_needs_its_marker(project):
    project.write({"r.json": {"url": OPENROUTER, "body": chat("anthropic/claude-sonnet-4.6")}})
    [finding] = project.findings()
    assert (finding["rule"], "`cache_control`" in finding["help"]) == ("missing-breakpoint", True)


@pytest.mark.parametrize(
    ("url", "model", "read"),
    [
        ("https://api.deepseek.com/chat/completions", "deepseek-chat", 128),
        ("http://localhost:8000/v1/chat/completions", "qwen3", 208),
        ("http://localhost:11434/api/chat", "qwen3", 209),
    ],
)
def test_replay_follows_the_hosts_steps(project, url, model, read):
    body = chat(model, words(200))
    assert traffic(replayed(project, at(0, body, url=url), at(1, body, url=url)))[1] == (read, 0)


def test_a_salt_separates_caches(project):
    bodies = [chat("hosted_vllm/qwen3") | {"cache_salt": salt} for salt in "aba"]
    assert [read > 0 for read, _ in traffic(replayed(project, *bodies))] == [False, False, True]


@pytest.mark.parametrize(
    "usage",
    [
        {"prompt_tokens": 600, "prompt_cache_hit_tokens": 512},
        {"prompt_tokens": 600, "num_cached_tokens": 512},
        {"prompt_eval_count": 600, "prompt_eval_cached_count": 512},
    ],
)
def test_usage(usage):
    assert read_usage(usage) == Usage(600, 512, None)
