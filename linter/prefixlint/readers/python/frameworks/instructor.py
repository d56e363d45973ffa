"""instructor patches a client, and sends the response model as the only tool."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.request import Api, Route
from prefixlint.model.values import Fields, Items, Value, string
from prefixlint.readers.python.evaluation.objects import Call, External
from prefixlint.readers.python.frameworks import shared
from prefixlint.readers.python.sites.capture import Sighting

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function


def _patched(vendor: str, m: Machine, call: Call) -> Value:
    inner = call.argument(0, "client", "model")
    options = inner.options if isinstance(inner, External) else None
    settings = shared.body_from(
        options or Fields({}, {}, call.place), call.place, call.keywords.entries
    )
    if inner and vendor == "provider":
        settings.entries["model"] = inner
    named = f"{vendor}{string(inner) or ''}{getattr(inner, 'path', '')}".lower()
    found = next((each for each in ("anthropic", "litellm", "azure") if each in named), "openai")
    return External(call.place, name="client", path=f"instructor.{found}()", options=settings)


def send(m: Machine, api: Api, client: External | None, given: Fields, route: Route | None) -> None:
    path, options = (client.path, client.options) if client else ("", None)
    schema = given.get("response_model")
    tools = shared.as_tools(m, Items((schema,), schema.place)) if schema else None
    body = shared.body_from(
        given,
        given.place,
        {"model": given.get("model") or (options and options.get("model")), "tools": tools},
    )
    if path.startswith("instructor."):
        api = Api.ANTHROPIC if "anthropic" in path else Api.CHAT if api is Api.ANTHROPIC else api
    translated = "litellm" in path
    m.recorder.capture(
        Sighting.CALL, api, body, given.place, Route.GATEWAY if translated else route
    )


FUNCTIONS: dict[str, Function] = {
    "patch": partial(_patched, "openai"),
    **{
        f"from_{vendor}": partial(_patched, vendor)
        for vendor in ("openai", "anthropic", "litellm", "provider")
    },
}
