"""Call sites that the configuration names under `calls`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prefixlint.model.values import Cause, Const, Fields, Items, Lifetime, Unknown, Value
from prefixlint.providers.parameters import CACHE_PARAMETERS, KEY
from prefixlint.providers.vendors import api_named
from prefixlint.readers.hints import Wrapper
from prefixlint.readers.python.evaluation import functions
from prefixlint.readers.python.evaluation.hinting import configured
from prefixlint.readers.python.evaluation.objects import Call, Closure
from prefixlint.readers.python.evaluation.unknowns import altered, born
from prefixlint.readers.python.library import lists
from prefixlint.readers.python.sites import messages
from prefixlint.readers.python.sites.capture import Stage

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


def configured_call(
    m: Machine, qualified: str, closure: Closure | None, call: Call
) -> Value | None:
    wrapper = configured(m.world.hints.calls, qualified)
    return _send(m, wrapper, closure, call) if wrapper else None


def configured_method(m: Machine, call: Call) -> Value | None:
    """A method of an object whose class is out of sight is matched by its name and keywords."""
    for name, wrapper in m.world.hints.calls.items():
        named = any(
            isinstance(key, int) or key in call.keywords.entries
            for key in wrapper.arguments.values()
        )
        if name.rpartition(".")[2] == call.name and named:
            return _send(m, wrapper, None, call)
    return None


def _send(m: Machine, wrapper: Wrapper, closure: Closure | None, call: Call) -> Value:
    parameters = closure.parameter_names if closure else []

    def given(field: str) -> Value | None:
        key = wrapper.arguments.get(field, field if field in ("model", "tools") else "")
        if isinstance(key, int):
            return call.argument(key, *parameters[key : key + 1])
        value = call.argument(parameters.index(key) if key in parameters else None, key)
        value = value or (functions.default_of(m, closure.function, key) if closure else None)
        return None if isinstance(value, Const) else value

    api, place = api_named(wrapper.api), call.place
    system, earlier, user = given("system"), given("messages"), given("user")
    if type(earlier) is Unknown:
        earlier = altered(earlier, lifetime=Lifetime.CALL, cause=Cause.HISTORY)
    turns = [
        *([messages.message("system", system, place)] if system and not api.system_key else []),
        *(lists.members(m, earlier, place) if earlier else ()),
        *([messages.message("user", user, place)] if user else []),
    ]
    fields = {
        **{name: call.keywords.get(name) for name in CACHE_PARAMETERS},
        "model": given("model"),
        "tools": given("tools"),
        KEY: given("key") or call.keywords.get(KEY),
        api.system_key or "": system,
        api.turns_key: Items(tuple(turns), place),
    }
    entries = {key: value for key, value in fields.items() if key and value}
    body = Fields(entries, call.keywords.keys, place)
    m.recorder.capture(Stage.CALL, api, body, place, whole=False)
    return born(m, place, Cause.REPLY)
