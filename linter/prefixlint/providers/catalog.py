"""From the name in a request to the profile of its model."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from prefixlint.model.patterns import regex
from prefixlint.model.profile import Deployment, Profile, Vendor
from prefixlint.model.request import Api, Request, Route
from prefixlint.model.values import string
from prefixlint.providers.anthropic_models import anthropic_profile
from prefixlint.providers.openai_models import openai_profile, provisioned

_OTHER_VENDOR = regex(
    r"llama|qwen|gemini|gemma|mi[sx]tral|deepseek|grok|kimi|glm|minimax|command-|phi-?\d|sonar"
    r"|nova-|gpt-oss|nemotron",
    re.IGNORECASE,
)


@lru_cache(maxsize=1024)
def profile_of(name: str, azure: bool = False) -> Profile | None:
    return anthropic_profile(name) or openai_profile(name, azure or "azure" in name.lower())


def is_other_vendor(name: str | None) -> bool:
    return name is not None and profile_of(name) is None and bool(_OTHER_VENDOR.search(name))


class Catalog:
    """The known models, with a project's deployments and the model that it assumes."""

    def __init__(
        self, deployments: Mapping[str, Deployment] | None = None, assumed: str | None = None
    ) -> None:
        self._deployments = deployments or {}
        self._assumed = assumed

    def named(self, name: str, azure: bool = False) -> Profile | None:
        unprefixed = re.split("[/:]", name)[-1]
        deployment = self._deployments.get(name) or self._deployments.get(unprefixed)
        if deployment is None:
            return profile_of(name, azure)
        profile = profile_of(deployment.model, azure=True)
        return provisioned(profile) if profile and deployment.provisioned else profile

    def model_of(self, request: Request) -> Profile | None:
        name = string(request.body.get("model"))
        azure = request.route is Route.AZURE
        if name and (profile := self.named(name, azure)):
            return profile
        if not self._assumed or is_other_vendor(name):
            return None
        assumed = self.named(self._assumed, azure)
        if assumed is None or not _can_serve(request, assumed):
            return None
        return replace(assumed, assumed=True)


def _can_serve(request: Request, model: Profile) -> bool:
    if request.api is Api.ANTHROPIC:
        return model.vendor is Vendor.ANTHROPIC
    return model.vendor is Vendor.OPENAI or request.route is Route.GATEWAY
