"""Azure OpenAI, where `model` names a deployment."""

from prefixlint.model.patterns import regex
from prefixlint.model.profile import Profile
from prefixlint.model.request import Route
from prefixlint.providers.openai.models import OPENAI, openai_profile

_RESOURCE = regex(r"([\w-]+)\.(?:openai|cognitiveservices|services\.ai)\.azure\.\w+")
_DEPLOYMENT = regex(r"/deployments/([^/?]+)")


class _Azure(Route):
    symbol = "AZURE"
    advises_key = True
    clients = ("azure",)

    def serves(self, host: str, url: str) -> bool:
        return ".azure." in host or "/openai/deployments/" in url

    def spelled_in(self, name: str) -> bool:
        return "azure" in name

    def profile(self, name: str, usual: Profile | None) -> Profile | None:
        if usual is None or usual.vendor is not OPENAI:
            return usual
        return openai_profile(name, azure=True)

    def scope(self, host: str, url: str) -> str:
        """One resource answers under several names."""
        resource = _RESOURCE.fullmatch(host)
        return f"{resource[1]}.azure" if resource else host

    def model_in(self, url: str) -> str | None:
        found = _DEPLOYMENT.search(url)
        return found[1] if found else None


AZURE: Route = _Azure()
