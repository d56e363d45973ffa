"""Addresses each request of a vendor to one of its models."""

from collections.abc import Iterable
from dataclasses import replace

from prefixlint.model.profile import Profile
from prefixlint.model.request import Migration, Request
from prefixlint.model.values import string, text_of
from prefixlint.providers.catalog import Catalog, can_serve, is_other_vendor, route_in_name


def retargeted(requests: Iterable[Request], catalog: Catalog, target: str) -> list[Request]:
    """Copies that name the target. The requests of other vendors stay as they are."""
    return [_retargeted(request, catalog, target) for request in requests]


def _retargeted(request: Request, catalog: Catalog, target: str) -> Request:
    body, old = request.body, catalog.model_of(request)
    new = _served(request, old, catalog, target)
    if new is None:
        return request
    named = body.get("model")
    entries = {**body.entries, "model": text_of(target, named.place if named else request.place)}
    return replace(
        request, body=replace(body, entries=entries), migration=Migration(named, old, new)
    )


def _served(request: Request, old: Profile | None, catalog: Catalog, target: str) -> Profile | None:
    """The target on the host, and the kind of capacity, that the request uses today."""
    name, own = string(request.body.get("model")), catalog.named(target)
    route = (name and route_in_name(name)) or request.route
    new = catalog.named(target, route)
    if own is None or new is None or new.vendor is not own.vendor:
        return None
    if old is None:
        # A strange name is a deployment's, except at a gateway, which serves any vendor's models.
        is_foreign = name is not None and (route.translates or is_other_vendor(name))
        return new if can_serve(request, new) and not is_foreign else None
    if old.vendor is not new.vendor:
        return None
    return new.vendor.provisioned(new) if old.provisioned else new
