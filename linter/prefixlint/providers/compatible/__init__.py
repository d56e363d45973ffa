"""Hosts that take OpenAI's Chat bodies for other models."""

from prefixlint.providers.compatible.hosts import HOSTS
from prefixlint.providers.compatible.models import COMPATIBLE, OTHER_MODELS

__all__ = ["COMPATIBLE", "HOSTS", "OTHER_MODELS"]
