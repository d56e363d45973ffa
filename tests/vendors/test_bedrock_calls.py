"""Bedrock in Python, held against what each library sends."""

import pytest

from agreement import layouts_of
from prefixlint.providers.bedrock import BEDROCK

BOTO = """
    import boto3
    client = boto3.client("bedrock-runtime")
    MODEL = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
    POINT = {"cachePoint": {"type": "default"}}
    def tool(name):
        return {"toolSpec": {"name": name, "inputSchema": {"json": {"type": "object"}}}}
    def said(text):
        return {"role": "user", "content": [{"text": text}]}
"""
LANGCHAIN = """
    from langchain_aws import ChatAnthropicBedrock, ChatBedrock, ChatBedrockConverse
    from langchain_core.messages import HumanMessage, SystemMessage
    MODEL = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
    TEXT = {"type": "text", "text": HANDBOOK}
    MARKED = {**TEXT, "cache_control": {"type": "ephemeral"}}
"""


def test_converse(compare):
    code = """
    def ask(question):
        request = {"modelId": MODEL, "messages": [said(question)]}
        request["system"] = [{"text": HANDBOOK}, POINT]
        request["toolConfig"] = {"tools": [tool("fares"), tool("book"), POINT]}
        return client.converse(**request)
    """
    layout, _, _ = compare(BOTO, code)
    assert (layout.request.api.name, len(layout.breakpoints)) == ("converse", 2)


@pytest.mark.parametrize("written", ["json.dumps(body)", "json.dumps(body).encode()"])
def test_invoke_model_for_claude(compare, written):
    code = f"""
    def ask(question):
        marker = {{"cache_control": {{"type": "ephemeral"}}}}
        body = {{
            "anthropic_version": "bedrock-2023-05-31",
            "system": [{{"type": "text", "text": HANDBOOK, **marker}}],
            "messages": [{{"role": "user", "content": question}}],
        }}
        return client.invoke_model(modelId=MODEL, body={written})
    """
    layout, _, _ = compare(BOTO, code)
    assert (layout.request.api.name, layout.request.route) == ("anthropic", BEDROCK)


def test_invoke_model_for_nova(compare, project):
    code = """
    def ask(question):
        body = {"system": [{"text": HANDBOOK, **POINT}], "messages": [said(question)]}
        return client.invoke_model(modelId="amazon.nova-pro-v1:0", body=json.dumps(body))
    """
    assert len(compare(BOTO, code).layout.breakpoints) == 1
    assert project.brief() == []


def test_anthropics_own_client(compare):
    code = """
    from anthropic import AnthropicBedrock
    def ask(question):
        turns = [{"role": "user", "content": question}]
        return AnthropicBedrock().messages.create(
            model="anthropic.claude-opus-4-7", max_tokens=9, system=HANDBOOK, messages=turns
        )
    """
    layout, _, _ = compare(code)
    assert (layout.minimum, layout.request.route) == (4096, BEDROCK)


def test_litellm_turns_its_marker_into_a_cache_point(compare):
    code = """
    import litellm
    def ask(question):
        block = {"type": "text", "text": HANDBOOK, "cache_control": {"type": "ephemeral"}}
        turns = [{"role": "system", "content": [block]}, {"role": "user", "content": question}]
        return litellm.completion(model="bedrock/us.anthropic.claude-opus-4-7", messages=turns)
    """
    layout, _, body = compare(code)
    assert (layout.minimum, body["system"][1]) == (4096, {"cachePoint": {"type": "default"}})


@pytest.mark.parametrize(
    ("model", "blocks", "markers"),
    [
        ("ChatBedrockConverse(model=MODEL)", "TEXT, ChatBedrockConverse.create_cache_point()", 1),
        ("ChatBedrockConverse(model=MODEL)", 'TEXT, {"cachePoint": {"type": "default"}}', 1),
        ("ChatBedrockConverse(model=MODEL)", '{**TEXT, "cachePoint": {"type": "default"}}', 0),
        ("ChatBedrockConverse(model=MODEL)", "MARKED", 0),
        ("ChatBedrockConverse(model=MODEL).bind_tools([fares])", "TEXT", 0),
        ("ChatBedrock(model_id=MODEL)", "MARKED", 1),
        ('ChatBedrock(model_id="amazon.nova-pro-v1:0")', "TEXT", 0),
        ("ChatAnthropicBedrock(model=MODEL)", "MARKED", 1),
    ],
)
def test_langchain(compare, model, blocks, markers):
    code = f"""
    def ask(question):
        return {model}.invoke([SystemMessage([{blocks}]), HumanMessage(question)])
    """
    layout, _, _ = compare(LANGCHAIN, code)
    assert (len(layout.breakpoints), layout.request.whole) == (markers, True)


@pytest.mark.parametrize("model", ["ChatBedrockConverse", "ChatBedrock"])
def test_langchain_places_markers_when_asked(compare, project, model):
    code = f"""
    def ask(question):
        turns = [SystemMessage(HANDBOOK), HumanMessage(question)]
        return {model}(model=MODEL).invoke(turns, cache_control={{"type": "ephemeral"}})
    """
    assert "cache" in str(compare(LANGCHAIN, code).body)
    assert project.brief() == []


def test_pydantic_ai(project):
    code = """
    from pydantic_ai import Agent
    def ask(question):
        agent = Agent("bedrock:anthropic.claude-opus-4-7", instructions="Rules.")
        return agent.run_sync(question)
    """
    [layout] = layouts_of(project.write({"app.py": code}).root)
    assert layout.minimum == 4096


def test_findings(announced):
    code = """
    class Desk:
        def __init__(self, runtime):
            self.runtime, self.turns = runtime, []

        def clocked(self, question):
            text = f"{datetime.now()} {HANDBOOK}"  # warning[variable-before-stable]
            system = [{"text": text}, POINT]
            return self.runtime.converse(modelId=MODEL, system=system, messages=[said(question)])

        def sliding(self, question):
            self.turns.append(said(question))
            turns = self.turns[-20:]  # warning[history-rewritten]
            return self.runtime.converse_stream(modelId=self.model, messages=turns)

    def unordered(question):
        tools = [tool(name) for name in {"a", "b"}]  # warning[tools-unstable-order]
        config = {"tools": [*tools, POINT]}
        return client.converse(modelId=OTHER, toolConfig=config, messages=[said(question)])

    def dated(question):
        schema = {"title": f"{datetime.now()}"}  # warning[tool-definition-varies]
        spec = {"name": "c", "inputSchema": {"json": schema}}
        config = {"tools": [{"toolSpec": spec}]}
        return client.converse(modelId=OTHER, toolConfig=config, messages=[said(question)])

    def optional(question, with_tools, with_cache):
        system = [{"text": "Be brief."}] + ([POINT] if with_cache else [])
        extra = {"toolConfig": {"tools": [tool("d")]}} if with_tools else {}
        return client.converse(modelId=OTHER, system=system, messages=[said(question)], **extra)

    def embed(text):
        body = json.dumps({"inputText": text})
        return client.invoke_model(modelId="amazon.titan-embed-text-v2:0", body=body)
    """
    announced(BOTO, code)


@pytest.mark.parametrize(
    ("tidy", "expected"),
    [
        ("", ["error[too-many-breakpoints]"]),
        ('turn["content"] = [b for b in turn["content"] if "cachePoint" not in b]', []),
        ('turn["content"] = [b for b in turn["content"] if not b.get("cachePoint")]', []),
    ],
)
def test_a_cache_point_on_every_turn(project, tidy, expected):
    code = f"""
    TURNS = []
    def ask(question):
        for turn in TURNS:
            {tidy or "pass"}
        point = {{"cachePoint": {{"type": "default"}}}}
        TURNS.append({{"role": "user", "content": [{{"text": question}}, point]}})
        return client.converse(modelId=MODEL, messages=TURNS)
    """
    found = project.write({"app.py": BOTO + code}).brief()
    assert [line.partition(" ")[2] for line in found] == expected
