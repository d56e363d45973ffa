"""What a request's URL says about its cache and its model."""

from functools import lru_cache
from urllib.parse import unquote

from prefixlint.model.patterns import regex

_HOST = regex(r"://(?:[^/@]*@)?(\[[^\]/]*\]|[^/:?#]*)")
_DEFAULT_HOSTS = ("api.openai.com", "api.anthropic.com")
_AZURE_RESOURCE = regex(r"([\w-]+)\.(?:openai|cognitiveservices|services\.ai)\.azure\.\w+")
_MODEL = regex(r"/deployments/([^/?]+)")


@lru_cache(maxsize=256)
def cache_scope(url: str, region: str = "") -> str:
    """Requests share a cache only where this is equal. It is empty for a vendor's usual address."""
    found = _HOST.search(url)
    host = found[1].lower() if found else ""
    if resource := _AZURE_RESOURCE.fullmatch(host):
        return f"{resource[1]}.azure"  # One resource answers under several names.
    return region if not host or host in _DEFAULT_HOSTS else host


def model_in_url(url: str) -> str | None:
    found = _MODEL.search(url)
    return unquote(found[1]) if found else None
