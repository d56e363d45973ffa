"""Google's Gemini, on its own API and on Vertex AI."""

from prefixlint.providers.gemini.apis import CACHES, GENERATE_CONTENT, INTERACTIONS
from prefixlint.providers.gemini.models import GOOGLE
from prefixlint.providers.gemini.vertex import VERTEX

__all__ = ["CACHES", "GENERATE_CONTENT", "GOOGLE", "INTERACTIONS", "VERTEX"]
