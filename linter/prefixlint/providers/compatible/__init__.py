"""Hosts that take OpenAI's Chat bodies for other models."""

import re

from prefixlint.model.patterns import regex

OTHER_MODELS = regex(
    r"llama|qwen|gemini|gemma|mi[sx]tral|deepseek|grok|kimi|glm|minimax|command-|phi-?\d|sonar"
    r"|nova-|gpt-oss|nemotron",
    re.IGNORECASE,
)
