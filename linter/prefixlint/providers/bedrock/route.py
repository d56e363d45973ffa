"""How Bedrock names and serves other vendors' models."""

from dataclasses import replace

from prefixlint.model.patterns import regex
from prefixlint.model.profile import Profile
from prefixlint.model.request import Route
from prefixlint.providers.anthropic import ANTHROPIC
from prefixlint.providers.bedrock.apis import OPERATION

_MODEL_ID = regex(r"(?:^|/)(?:[a-z-]+\.)?(?:anthropic\.claude|amazon\.)")
_HIDES_MODEL = regex(r":(?:application-inference-profile|provisioned-model|[\w-]*prompt[\w-]*)/")
_REGION = regex(r"bedrock-(?:runtime|mantle)(?:-fips)?\.([a-z0-9-]+)\.")
_ANTHROPICS_OWN = "claude_platform/"
_LAST_WITHOUT_ROOT_MARKER = (4, 6)
# By line and version, where Bedrock's guide differs from Anthropic's.
MINIMUMS = {("opus", (4, 7)): 4096, ("sonnet", (3, 7)): 1024, ("sonnet", (3, 5)): 1024}


class _Bedrock(Route):
    symbol = "BEDROCK"
    prefixes = ("bedrock/", "bedrock:", "bedrock_", "arn:aws")
    clients = ("bedrock",)

    def serves(self, host: str, url: str) -> bool:
        return bool(_REGION.search(host) or OPERATION.search(url))

    def spelled_in(self, name: str) -> bool:
        return super().spelled_in(name) or bool(_MODEL_ID.search(name))

    def profile(self, name: str, usual: Profile | None) -> Profile | None:
        if usual is None or _HIDES_MODEL.search(name):
            return None
        if _ANTHROPICS_OWN in name:
            return usual
        served = _claude(usual) if usual.vendor is ANTHROPIC else usual
        return replace(served, seller="aws")

    def scope(self, host: str, url: str) -> str:
        region = _REGION.search(host)
        return region[1] if region else host

    def model_in(self, url: str) -> str | None:
        found = OPERATION.search(url)
        return found[1] if found else None


def _claude(model: Profile) -> Profile:
    minimums = (
        size
        for (line, version), size in MINIMUMS.items()
        if version == model.version and line in model.name
    )
    is_early = (3, 0) <= model.version < (4, 0)
    return replace(
        model,
        minimum=next(minimums, model.minimum),
        write_prices={"5m": model.write_price} if is_early else model.write_prices,
        tool_runs=False,
        marks_root=not (3, 0) <= model.version <= _LAST_WITHOUT_ROOT_MARKER,
        may_cache_unmarked=True,
    )


BEDROCK: Route = _Bedrock()
