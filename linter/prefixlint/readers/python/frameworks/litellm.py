"""LiteLLM takes OpenAI's shapes for every vendor, and translates markers."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from prefixlint.model.request import Api, Route
from prefixlint.model.values import Cause, Value
from prefixlint.readers.python.evaluation.objects import Call, External
from prefixlint.readers.python.evaluation.unknowns import born
from prefixlint.readers.python.frameworks.shared import body_from
from prefixlint.readers.python.sites.capture import Sighting

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine
    from prefixlint.readers.python.library.builtins import Function


def _send(api: Api, positional: tuple[str, ...], m: Machine, call: Call) -> Value:
    body = body_from(call.keywords, call.place, dict(zip(positional, call.args, strict=False)))
    injects = body.get("cache_control_injection_points") is not None
    m.recorder.capture(Sighting.CALL, api, body, call.place, Route.GATEWAY, whole=not injects)
    return born(m, call.place, Cause.REPLY)


FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(("completion", "acompletion"), partial(_send, Api.CHAT, ("model", "messages"))),
    **dict.fromkeys(("responses", "aresponses"), partial(_send, Api.RESPONSES, ("input", "model"))),
    "Router": lambda m, call: External(call.place, path="litellm.Router()", options=call.keywords),
}
