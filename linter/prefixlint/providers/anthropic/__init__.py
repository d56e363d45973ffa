"""Anthropic."""

from prefixlint.providers.anthropic.apis import CACHE_CONTROL, MESSAGES
from prefixlint.providers.anthropic.models import ANTHROPIC

__all__ = ["ANTHROPIC", "CACHE_CONTROL", "MESSAGES"]
