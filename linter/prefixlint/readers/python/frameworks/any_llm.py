"""any-llm has a function for each API's shape, and takes any vendor's model in each."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.request import Api, Route
from prefixlint.model.values import Cause, Value, string
from prefixlint.providers.anthropic import MESSAGES
from prefixlint.providers.catalog import profile_of
from prefixlint.providers.openai import CHAT, RESPONSES
from prefixlint.readers.python.evaluation.objects import NONE, Call
from prefixlint.readers.python.evaluation.unknowns import born
from prefixlint.readers.python.frameworks import shared
from prefixlint.readers.python.sites.capture import Stage

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function

_APIS = {"completion": CHAT, "responses": RESPONSES, "messages": MESSAGES}


def _send(api: Api, m: Machine, call: Call) -> Value:
    given = call.argument(0, "model") or NONE
    name = string(given) or ""
    provider = string(call.keywords.get("provider")) or name.replace("/", ":").partition(":")[0]
    model = shared.without_prefix(given, f"{provider}:", f"{provider}/")
    profile = profile_of(string(model) or "")
    # A body reaches its own vendor as it is written, and is translated for any other.
    own = profile and profile.vendor.name.lower() == provider and api in profile.vendor.apis
    route = Route.VENDOR if own and not call.keywords.get("api_base") else Route.GATEWAY
    turns = call.argument(1, "messages", "input_data")
    body = shared.body_from(call.keywords, call.place, {"model": model, api.turns_key: turns})
    m.recorder.capture(Stage.CALL, api, body, call.place, route)
    return born(m, call.place, Cause.REPLY)


PACKAGES = ("any_llm",)
FUNCTIONS: dict[str, Function] = {
    each: partial(_send, api) for name, api in _APIS.items() for each in (name, f"a{name}")
}
CALLS = tuple(FUNCTIONS.keys() - {"messages"})
