"""Vertex AI, which serves Gemini and Claude."""

from dataclasses import replace

from prefixlint.model.patterns import regex
from prefixlint.model.profile import Profile
from prefixlint.model.request import Route
from prefixlint.providers.gemini.models import GOOGLE

# Gemini's own API names the model in the same way.
_MODEL = regex(r"/models/([^/:?]+?)(?::|%3A)\w+(?:\?|$)")
_LOCATION = regex(r"/projects/[^/]+/locations/[^/]+")
# Implicit caching starts later on these, by Google Cloud's overview as others quote it.
_RAISED = {(3, 0): "flash", (3, 1): "pro", (3, 7): "flash", (3, 8): "flash"}
_RAISED_MINIMUM = 6144


class _Vertex(Route):
    symbol = "VERTEX"
    prefixes = ("vertex_ai", "google-vertex:", "google-cloud:", "google_vertexai:")
    clients = ("vertex",)

    def serves(self, host: str, url: str) -> bool:
        return "aiplatform." in host or "/publishers/" in url

    def profile(self, name: str, usual: Profile | None) -> Profile | None:
        if usual is None:
            return None
        line = _RAISED.get(usual.version) if usual.vendor is GOOGLE else None
        is_raised = line and line in name and "lite" not in name
        minimum = _RAISED_MINIMUM if is_raised else usual.minimum
        return replace(usual, minimum=minimum, tool_runs=False, seller="google")

    def scope(self, host: str, url: str) -> str:
        location = _LOCATION.search(url)
        return location[0] if location else host

    def model_in(self, url: str) -> str | None:
        found = _MODEL.search(url)
        return found[1] if found else None


VERTEX: Route = _Vertex()
