"""OpenAI, and Azure OpenAI."""

from prefixlint.providers.openai.apis import BREAKPOINT, CHAT, COMPACT, DECISIONS, RESPONSES
from prefixlint.providers.openai.azure import AZURE
from prefixlint.providers.openai.models import OPENAI

__all__ = ["AZURE", "BREAKPOINT", "CHAT", "COMPACT", "DECISIONS", "OPENAI", "RESPONSES"]
