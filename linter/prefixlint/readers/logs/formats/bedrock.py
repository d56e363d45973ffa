"""Amazon Bedrock's model invocation log."""

from collections.abc import Iterator

from prefixlint.providers.usage import read_usage
from prefixlint.readers.logs.bodies import is_request
from prefixlint.readers.logs.entries import Entry, Envelope, Flaw, Found
from prefixlint.readers.logs.nodes import Json, Node, mapping, text
from prefixlint.readers.logs.replies import read_reply
from prefixlint.readers.logs.times import time_in


def recognises(data: Json) -> bool:
    return data.get("schemaType") == "ModelInvocationLog"


def read(line: Node) -> Iterator[Found]:
    data: Json = line.data
    model, body = line.at("modelId"), line.at("input", "inputBodyJson").decoded()
    operation = "converse" if text(data.get("operation")).startswith("Converse") else "invoke"
    url = f"https://bedrock-runtime.{text(data.get('region'))}.amazonaws.com/model/-/{operation}"
    if elsewhere := line.at("input", "inputBodyS3Path").data and not body.data:
        yield Flaw("the body is too large for the log, and was kept in S3", body.place)
    if elsewhere or not is_request(mapping(body.data), url, model.data):
        return
    reply = read_reply(line.at("output", "outputBodyJson").data)
    reply = reply._replace(
        usage=reply.usage or read_usage(data.get("input")), failed=bool(data.get("errorCode"))
    )
    yield Entry(body, {"model": model}, Envelope(time_in([data]).time, url, reply))
