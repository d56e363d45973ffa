"""Bedrock's bodies, in fixtures and logs."""

import botocore.session
import pytest
from botocore.validate import ParamValidator

from prefixlint.providers.bedrock import CACHE_POINT, CONVERSE, INVOKE
from prefixlint.providers.catalog import profile_of
from support import LONG
from traffic import at, lines, reasons, replayed, traffic, words

SERVICE = botocore.session.get_session().get_service_model("bedrock-runtime")
CLAUDE, NOVA = "us.anthropic.claude-sonnet-4-5-20250929-v1:0", "amazon.nova-pro-v1:0"
POINT = {"cachePoint": {"type": "default"}}
HOUR = {"cachePoint": {"type": "default", "ttl": "1h"}}
RULES, ASKED = {"text": LONG}, {"text": "Any cabins left?"}
TOOL = {"toolSpec": {"name": "fares", "inputSchema": {"json": {"type": "object"}}}}
UNSUPPORTED = "error[breakpoint-unsupported-block]"


def converse(*content, model=CLAUDE, system=(RULES, POINT), tools=(), **fields):
    body = {"modelId": model, "system": list(system), **fields}
    body["messages"] = [{"role": "user", "content": list(content or [ASKED])}]
    return body | ({"toolConfig": {"tools": list(tools)}} if tools else {})


def document(kind):
    return {"document": {"format": kind, "name": "a", "source": {"bytes": "YQ=="}}}


def url(model, operation="converse", region="us-east-1"):
    return f"https://bedrock-runtime.{region}.amazonaws.com/model/{model}/{operation}"


def found(project, body):
    return [line.partition(" ")[2] for line in project.write({"r.json": body}).brief()]


def test_the_shapes_are_those_of_the_service_model():
    block = SERVICE.shape_for("CachePointBlock")
    assert CACHE_POINT.schema["required"] == block.required_members
    assert CACHE_POINT.schema["properties"] == {
        name: {"enum": shape.enum} for name, shape in block.members.items()
    }
    takers = {name for name in SERVICE.shape_names if takes_point(SERVICE.shape_for(name))}
    assert takers == {"ContentBlock", "SystemContentBlock", "Tool"}
    assert CONVERSE.block_kinds.keys() <= SERVICE.shape_for("ContentBlock").members.keys()
    for name, api in (("Converse", CONVERSE), ("InvokeModel", INVOKE)):
        for operation in SERVICE.operation_names:
            uri = SERVICE.operation_model(operation).http["requestUri"]
            same = operation in (name, f"{name}Stream", f"{name}WithResponseStream")
            assert api.answers_at(uri) is same, operation


def takes_point(shape):
    return "cachePoint" in getattr(shape, "members", ())


@pytest.mark.parametrize(
    "body",
    [
        converse(),
        converse(ASKED, POINT, tools=[TOOL, POINT]),
        converse(system=[RULES | POINT]),
        converse(system=[RULES | {"cache_control": {"type": "ephemeral"}}]),
        converse(tools=[TOOL | POINT]),
        converse({"toolResult": {"toolUseId": "a", "content": [ASKED, POINT]}}),
        converse() | {"messages": [{"role": "user", "content": [ASKED], **POINT}]},
        converse(**POINT),
    ],
)
def test_a_misplaced_marker_is_an_error_just_where_boto3_refuses_it(project, body):
    refused = ParamValidator().validate(body, SERVICE.shape_for("ConverseRequest")).has_errors()
    assert found(project, body) == [UNSUPPORTED] * refused


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (converse(*[ASKED, POINT] * 3), []),
        (converse(*[ASKED, POINT] * 4), ["error[too-many-breakpoints]"]),
        (converse(ASKED, HOUR), ["error[ttl-order]"]),
        (converse(ASKED, POINT, system=[RULES, HOUR]), []),
        (
            converse(system=[RULES, {"cachePoint": {"type": "ephemeral"}}]),
            ["error[invalid-cache-option]"],
        ),
        (converse(document("docx"), POINT), [UNSUPPORTED]),
        (converse(document("pdf"), POINT), []),
        (converse(document("docx"), ASKED, POINT), []),
        (converse(tools=[TOOL, POINT], model=NOVA), [UNSUPPORTED]),
        (converse(system=[RULES, HOUR], model=NOVA), ["warning[unsupported-cache-option]"]),
        (converse(model="anthropic.claude-opus-4-7"), ["warning[prefix-below-minimum]"]),
        (converse(system=[RULES]), ["note[missing-breakpoint]"]),
        (converse(system=[RULES], model="openai.gpt-5.6-sol"), []),
        (converse(system=[RULES], model="meta.llama3-70b-instruct-v1:0"), []),
        (
            converse(system=[{"text": f"Current time: 2026-03-04 10:11:12. {LONG}"}, POINT]),
            ["warning[variable-before-stable]"],
        ),
    ],
)
def test_converse(project, body, expected):
    assert found(project, body) == expected


def test_advice_is_in_its_own_terms(project):
    [missing] = project.write({"r.json": converse(system=[RULES])}).findings()
    assert missing["help"].endswith("put a `cachePoint` block after it")


def test_invoke_model_takes_each_models_own_body(project):
    nova = {"system": [RULES | POINT], "messages": [{"role": "user", "content": [ASKED]}]}
    assert found(project, {"url": url(NOVA, "invoke"), "body": nova}) == []
    claude = {
        "anthropic_version": "bedrock-2023-05-31",
        "cache_control": {"type": "ephemeral"},
        "system": LONG,
        "messages": [{"role": "user", "content": "Hello"}],
    }
    assert found(project, {"url": url(CLAUDE, "invoke"), "body": claude}) == [UNSUPPORTED]
    assert found(project, {"modelId": "anthropic.claude-opus-5", "body": claude}) == []


ARN = "arn:aws:bedrock:eu-west-1:123456789012:"


@pytest.mark.parametrize(
    ("name", "minimum"),
    [
        ("claude-opus-4-7", 2048),
        ("global.anthropic.claude-opus-4-7", 4096),
        ("us-gov.anthropic.claude-3-7-sonnet-20250219-v1:0", 1024),
        ("bedrock/converse/anthropic.claude-opus-4-7", 4096),
        ("bedrock/claude_platform/claude-opus-4-7", 2048),
        (f"{ARN}inference-profile/eu.anthropic.claude-opus-4-6-v1", 4096),
        (f"{ARN}foundation-model/amazon.nova-2-lite-v1:0", 1000),
        (f"{ARN}application-inference-profile/a1b2c3", None),
        (f"{ARN}default-prompt-router/anthropic.claude:1", None),
    ],
)
def test_model_ids(name, minimum):
    model = profile_of(name)
    assert (model and model.minimum) == minimum


def test_an_arn_that_hides_its_model_is_a_deployment(project):
    config = '[tool.prefixlint.deployments]\na1b2c3 = "anthropic.claude-opus-4-7"\n'
    body = converse(model=f"{ARN}application-inference-profile/a1b2c3")
    assert found(project, body) == []
    assert found(project.write({"pyproject.toml": config}), body) == [
        "warning[prefix-below-minimum]"
    ]


def sent(seconds, opening="", region="us-east-1", **fields):
    body = converse(system=[{"text": opening + words(1996)}, POINT])
    model = body.pop("modelId").replace(":", "%3A")
    return at(seconds, body, url=url(model, region=region), **fields)


def test_replay(project):
    usage = {"inputTokens": 9, "cacheReadInputTokens": 2000, "cacheWriteInputTokens": 0}
    requests = sent(0), sent(10, usage=usage), sent(20, region="eu-west-1"), sent(400)
    report = replayed(project, *requests)
    assert traffic(report) == [(0, 2000), (2000, 0), (0, 2000), (0, 2000)]
    assert reasons(report) == [None, None, "region_changed", "expired"]
    assert report["requests"][1]["recorded"]["input_tokens"] == 2009


def test_the_invocation_log(project):
    def line(second, **given):
        return {
            "schemaType": "ModelInvocationLog",
            "timestamp": f"2026-03-04T10:11:{second}Z",
            "region": "us-east-1",
            "operation": "ConverseStream",
            "modelId": f"{ARN}inference-profile/{CLAUDE}",
            "input": {"inputTokenCount": 9, "cacheReadInputTokenCount": 2000, **given},
        }

    log = [line(second, inputBodyJson=sent(0)["body"]) for second in (10, 20)]
    report = replayed(project, *log)
    assert traffic(report) == [(0, 2000), (2000, 0)]
    assert report["requests"][1]["recorded"]["cached_tokens"] == 2000
    project.write({"log.jsonl": lines(*log, line(30, inputBodyS3Path="s3://logs/1.json.gz"))})
    assert "was kept in S3" in project.run("replay", "log.jsonl").output
