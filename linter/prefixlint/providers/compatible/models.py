"""What the models of these hosts have in common: they cache by prefix, and writes are free."""

import re

from prefixlint.model.patterns import regex
from prefixlint.model.profile import Caching, Profile, Vendor
from prefixlint.model.request import Api
from prefixlint.model.terms import Setting, UsageFields
from prefixlint.model.values import Fields
from prefixlint.providers.common_settings import MODEL
from prefixlint.providers.openai import CHAT

OTHER_MODELS = regex(
    r"llama|qwen|gemini|gemma|mi[sx]tral|deepseek|grok|kimi|glm|minimax|command-|phi-?\d|sonar"
    r"|nova-|gpt-oss|nemotron|titan-|jamba",
    re.IGNORECASE,
)
OLLAMA_PORT = 11434


class _OllamaChat(Api):
    """Ollama's own endpoint takes a body in Chat's shape."""

    symbol, name, title = "OLLAMA_CHAT", "ollama", "Chat"
    endpoints = (f":{OLLAMA_PORT}/api/chat",)

    def for_body(self, body: Fields) -> Api:
        return CHAT


OLLAMA_CHAT: Api = _OllamaChat()


class _Compatible(Vendor):
    symbol, name = "COMPATIBLE", "a compatible host"
    apis = (OLLAMA_CHAT,)
    settings = (
        MODEL,
        Setting("`cache_salt`", "prompt_cache_key_changed", (("cache_salt",),), True),
    )
    usage = (
        UsageFields("prompt_tokens", (("prompt_cache_hit_tokens",), ("num_cached_tokens",))),
        UsageFields("prompt_eval_count", (("prompt_eval_cached_count",),)),
    )


COMPATIBLE: Vendor = _Compatible()
BY_PREFIX = Profile(
    name="",
    vendor=COMPATIBLE,
    version=(0, 0),
    caching=Caching.PREFIX,
    minimum=None,
    read_price=0.1,
    write_prices={"implicit": 1.0},
)
