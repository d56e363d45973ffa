"""instructor sends the response model as its mode says. Checked against 1.18."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.request import Api, Route
from prefixlint.model.values import Fields, Items, Value, field, string
from prefixlint.providers.anthropic import MESSAGES
from prefixlint.providers.openai import (
    CHAT,
    RESPONSES,
)
from prefixlint.readers.python.evaluation.objects import NONE, Call, External
from prefixlint.readers.python.frameworks import shared
from prefixlint.readers.python.library import lists, texts
from prefixlint.readers.python.sites import messages
from prefixlint.readers.python.sites.capture import Stage

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function


_PROVIDERS = ("openai/", "anthropic/")
_IN_SYSTEM_TEXT = frozenset({"JSON", "MD_JSON", "ANTHROPIC_JSON"})


def _patched(vendor: str, m: Machine, call: Call) -> Value:
    inner = call.argument(0, "client", "model")
    options = inner.options if isinstance(inner, External) else None
    settings = shared.body_from(
        options or Fields({}, {}, call.place), call.place, call.keywords.entries
    )
    if inner and vendor == "provider":
        settings.entries["model"] = shared.without_prefix(inner, *_PROVIDERS)
    named = f"{vendor}{(string(inner) or '').partition('/')[0]}{getattr(inner, 'path', '')}".lower()
    found = next((each for each in ("litellm", "anthropic", "azure") if each in named), "openai")
    return External(call.place, name="client", path=f"instructor.{found}()", options=settings)


def send(m: Machine, api: Api, client: External | None, given: Fields, route: Route | None) -> None:
    path, place = client.path if client else "", given.place
    options = (client and client.options) or Fields({}, {}, place)
    body = shared.body_from(given, place, {"model": given.get("model") or options.get("model")})
    chosen = options.get("mode")
    mode = chosen.path.rpartition(".")[2] if isinstance(chosen, External) else "TOOLS"
    if path.startswith("instructor."):
        if "anthropic" in path:
            api = MESSAGES
        elif api is MESSAGES:  # `messages.create` is instructor's own alias here.
            api = CHAT
    if mode.startswith("RESPONSES_"):
        api, body = RESPONSES, shared.renamed(body, {"messages": "input"})
    if schema := given.get("response_model"):
        _add_schema(m, body, schema, mode)
    route = Route.GATEWAY if "litellm" in path else route
    m.recorder.capture(Stage.CALL, api, body, place, route)


def _add_schema(m: Machine, body: Fields, schema: Value, mode: str) -> None:
    if mode == "JSON_SCHEMA":
        body.entries["response_format"] = schema
    elif mode not in _IN_SYSTEM_TEXT:
        body.entries["tools"] = shared.as_tools(m, Items((schema,), schema.place)) or NONE
    elif (turns := body.get("messages")) and (members := lists.members(m, turns, turns.place)):
        # The schema and a few fixed sentences follow the opening system text, or stand in for it.
        place, first = schema.place, m.view(members[0])
        opening = field(first, "content") if string(field(first, "role")) == "system" else None
        if opening and isinstance(m.view(opening), Items):
            return
        pieces = [*filter(None, [opening]), shared.library_text(place)]
        text = texts.join(m, (), pieces, place)
        rest = members[1:] if opening else members
        body.entries["messages"] = Items((messages.message("system", text, place), *rest), place)


PACKAGES = ("instructor",)
FUNCTIONS: dict[str, Function] = {
    "patch": partial(_patched, "openai"),
    **{
        f"from_{vendor}": partial(_patched, vendor)
        for vendor in ("openai", "anthropic", "litellm", "provider")
    },
}
