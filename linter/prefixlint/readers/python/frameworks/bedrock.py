"""Bedrock's runtime client, known by its methods, whoever made it. Checked against boto3 1.45."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prefixlint.model.values import Cause, Fields, Value
from prefixlint.providers.bedrock import BEDROCK, CONVERSE, INVOKE
from prefixlint.readers.python.evaluation.objects import Call
from prefixlint.readers.python.evaluation.unknowns import born
from prefixlint.readers.python.library import mappings, serialising
from prefixlint.readers.python.sites.capture import Stage
from prefixlint.readers.python.sites.freezing import freeze

if TYPE_CHECKING:
    from prefixlint.readers.python.evaluation.machine import Machine


def _converse(m: Machine, call: Call) -> Value | None:
    given = call.keywords
    if call.args or not ("modelId" in given.entries or given.rest):
        return None
    m.recorder.capture(Stage.CALL, CONVERSE, given, call.place, BEDROCK)
    return born(m, call.place, Cause.REPLY)


def _invoke_model(m: Machine, call: Call) -> Value | None:
    """Embeddings, images and bare prompts go the same way, and are no request here."""
    given = call.keywords
    if "modelId" not in given.entries or not (written := given.get("body")):
        return None

    def send(each: Value) -> Value:
        fields = mappings.as_fields(m, serialising.source_of(m, each))
        if "messages" in fields.entries and m.frame.recording:
            model = Fields({"model": given.entries["modelId"]}, {}, call.place)
            body = mappings.merged(m, [fields, model], call.place)
            shape = freeze(m, body)
            assert isinstance(shape, Fields)
            m.recorder.capture(Stage.CALL, INVOKE.for_body(shape), body, call.place, BEDROCK)
        return each

    m.each(written, send)
    return born(m, call.place, Cause.REPLY)


PACKAGES = ()  # The rest of boto3 has nothing to do with prompts.
METHODS = {
    **dict.fromkeys(("converse", "converse_stream"), _converse),
    **dict.fromkeys(("invoke_model", "invoke_model_with_response_stream"), _invoke_model),
}
CALLS = tuple(METHODS)
