"""From the name in a request to the profile of its model."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from prefixlint.model.profile import Deployment, Profile
from prefixlint.model.request import Request, Route
from prefixlint.model.values import string
from prefixlint.providers.vendors import DEPLOYMENT_ROUTE, OTHER_MODELS, ROUTES, VENDORS


@lru_cache(maxsize=1024)
def profile_of(name: str, route: Route = Route.VENDOR) -> Profile | None:
    usual = next(filter(None, (vendor.profile(name) for vendor in VENDORS)), None)
    host = route if route in ROUTES else route_in_name(name) or route
    return host.profile(name, usual)


def route_in_name(name: str) -> Route | None:
    return next((route for route in ROUTES if route.spelled_in(name.lower())), None)


def is_other_vendor(name: str | None) -> bool:
    """Whether it is known for a model's name, and not for how that model caches."""
    return name is not None and profile_of(name) is None and bool(OTHER_MODELS.search(name))


class Catalog:
    """The known models, with a project's deployments and the model that it assumes."""

    def __init__(
        self, deployments: Mapping[str, Deployment] | None = None, assumed: str | None = None
    ) -> None:
        self._deployments = deployments or {}
        self._assumed = assumed

    def named(self, name: str, route: Route = Route.VENDOR) -> Profile | None:
        if not self._deployments:
            return profile_of(name, route)
        unprefixed = re.split("[/:]", name)[-1]
        deployment = self._deployments.get(name) or self._deployments.get(unprefixed)
        if deployment is None:
            return profile_of(name, route)
        host = route if route in ROUTES else route_in_name(deployment.model) or DEPLOYMENT_ROUTE
        profile = profile_of(deployment.model, host)
        if profile and deployment.provisioned:
            return profile.vendor.provisioned(profile)
        return profile

    def model_of(self, request: Request) -> Profile | None:
        if request.migration:
            return request.migration.new
        name = string(request.body.get("model"))
        if name and (profile := self.named(name, request.route)):
            return profile
        if not name and (local := request.route.unnamed_model()):
            return local
        if is_other_vendor(name):
            return None
        assumed = self.named(self._assumed, request.route) if self._assumed else None
        if assumed and can_serve(request, assumed):
            return replace(assumed, assumed=True)
        shows_family = not name and not request.recorded and not request.route.translates
        return profile_of(request.api.family, request.route) if shows_family else None


def can_serve(request: Request, model: Profile) -> bool:
    api = request.api
    return api in model.vendor.apis or api.serves(model) or (api.lent and request.route.translates)
