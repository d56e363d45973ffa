"""Every client's requests are recorded once, and the application gets its replies unchanged."""

import time

import pytest

from vendor import CHAT_USAGE, CLAUDE_USAGE, CONVERSE_USAGE, GEMINI_USAGE, OUTPUT, RESPONSES_USAGE

BODY = {"model": "gpt-5.4", "messages": [{"role": "user", "content": "Hej då"}]}


def outcomes(lines):
    return [(line["status"], line["usage"]) for line in lines]


def calling_lines(lines):
    return [line["caller"][0]["line"] for line in lines]


def test_a_line_has_the_documented_form(recorded, vendor):
    start = time.time()
    [line] = recorded("""
        import httpx
        def ask():
            httpx.post(CHAT, json=BODY)  # sends
        ask()  # sends
    """)
    inner, outer = recorded.marked()
    assert start < line.pop("timestamp") < time.time()
    assert line == {
        "prefixlint": 1,
        "url": f"{vendor}/v1/chat/completions",
        "caller": [
            {"file": "app.py", "line": inner, "function": "ask"},
            {"file": "app.py", "line": outer, "function": "<module>"},
        ],
        "status": 200,
        "usage": CHAT_USAGE,
        "response": {"id": "reply"},
        "body": BODY,
    }


@pytest.mark.parametrize("library", ["httpx", "httpx2"])
@pytest.mark.parametrize("way", ["", "/zipped", "/moved"])
def test_httpx(recorded, library, way):
    lines = recorded(f"""
        import asyncio, {library} as httpx
        CHAT = URL + "{way}/v1/chat/completions"
        client = httpx.Client(follow_redirects=True)
        assert client.post(CHAT, json=BODY).json()["id"] == "reply"  # sends
        with client.stream("POST", CHAT, json=STREAMED) as reply:  # sends
            assert "data: [DONE]" in reply.iter_lines()
        async def main():
            async with httpx.AsyncClient(follow_redirects=True) as client:
                assert (await client.post(CHAT, json=BODY)).json()["id"] == "reply"  # sends
                async with client.stream("POST", CHAT, json=STREAMED) as reply:  # sends
                    assert "data: [DONE]" in [line async for line in reply.aiter_lines()]
        asyncio.run(main())
    """)
    assert outcomes(lines) == [(200, CHAT_USAGE)] * 4
    assert calling_lines(lines) == recorded.marked()


@pytest.mark.parametrize("way", ["", "/zipped", "/moved"])
def test_requests(recorded, way):
    lines = recorded(f"""
        import pickle, requests
        CHAT = URL + "{way}/v1/chat/completions"
        assert requests.post(CHAT, data=json.dumps(BODY)).json()["id"] == "reply"  # sends
        reply = requests.post(CHAT, json=STREAMED, stream=True)  # sends
        assert b"data: [DONE]" in reply.iter_lines()
        reply = requests.post(CHAT, json=BODY, stream=True)  # sends
        assert pickle.loads(pickle.dumps(reply)).json()["id"] == "reply"
    """)
    assert outcomes(lines) == [(200, CHAT_USAGE)] * 3
    assert calling_lines(lines) == recorded.marked()


@pytest.mark.parametrize("way", ["", "/zipped", "/moved"])
def test_aiohttp(recorded, way):
    lines = recorded(f"""
        import asyncio, aiohttp
        PATH = "{way}/v1/chat/completions"
        async def main():
            async with aiohttp.ClientSession(URL) as session:
                async with session.post(PATH, json=BODY) as reply:  # sends
                    assert (await reply.json())["id"] == "reply"
                reply = await session.request("post", PATH, data=json.dumps(STREAMED))  # sends
                assert b"data: [DONE]\\n" in [line async for line in reply.content]
            async with aiohttp.request("POST", URL + PATH, json=BODY) as reply:  # sends
                await reply.read()
        asyncio.run(main())
    """)
    assert outcomes(lines) == [(200, CHAT_USAGE)] * 3
    assert calling_lines(lines) == recorded.marked()


def test_botocore(recorded, vendor):
    lines = recorded("""
        import boto3
        keys = {"aws_access_key_id": "keyid", "aws_secret_access_key": "hush"}
        client = boto3.client("bedrock-runtime", "eu-west-1", endpoint_url=URL, **keys)
        turns = {"modelId": "claude:0", "messages": [{"role": "user", "content": [{"text": "Hi"}]}]}
        native = {"modelId": "claude:0", "body": json.dumps(BODY)}
        assert client.converse(**turns)["usage"]["inputTokens"] == 26  # sends
        assert len(list(client.converse_stream(**turns)["stream"])) == 2  # sends
        assert json.load(client.invoke_model(**native)["body"])["id"] == "reply"  # sends
        assert len(list(client.invoke_model_with_response_stream(**native)["body"])) == 3  # sends
        client.invoke_model(modelId="titan-embed", body='{"inputText": "Hi"}')
    """)
    assert outcomes(lines) == [(200, CONVERSE_USAGE)] * 2 + [(200, CLAUDE_USAGE)] * 2
    assert calling_lines(lines) == recorded.marked()
    assert lines[0]["url"] == f"{vendor}/model/claude%3A0/converse"


def test_the_vendors_sdks(recorded):
    lines = recorded("""
        import anthropic, openai
        gpt = openai.OpenAI(base_url=URL + "/v1", api_key="k")
        list(gpt.chat.completions.create(**STREAMED))  # sends
        gpt.responses.create(model="gpt-5.4", input="Hi")  # sends
        list(gpt.responses.create(model="gpt-5.4", input="Hi", stream=True))  # sends
        gpt.responses.create(model="gpt-5.4", input="Hi", store=False)  # sends
        claude = anthropic.Anthropic(base_url=URL, api_key="k")
        with claude.messages.stream(**BODY, max_tokens=9) as stream:  # sends
            stream.until_done()
    """)
    usages = [CHAT_USAGE, *[RESPONSES_USAGE] * 3, CLAUDE_USAGE]
    assert outcomes(lines) == [(200, usage) for usage in usages]
    assert [line["response"].get("output") for line in lines] == [None, OUTPUT, OUTPUT, None, None]
    assert calling_lines(lines) == recorded.marked()


def test_litellm(recorded):
    for table in ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS"):  # Or it would download them.
        recorded.environment[f"LITELLM_LOCAL_{table}"] = "True"
    lines = recorded("""
        import asyncio, litellm
        litellm.telemetry = False
        call = {**BODY, "api_base": URL + "/v1", "api_key": "k"}
        litellm.completion(**call)  # sends
        list(litellm.completion(**call, stream=True))  # sends
        async def main():
            await litellm.acompletion(**call)  # sends
            [word async for word in await litellm.acompletion(**call, stream=True)]  # sends
        asyncio.run(main())
    """)
    assert outcomes(lines) == [(200, CHAT_USAGE)] * 4
    assert calling_lines(lines) == recorded.marked()


def test_httpx_running_on_aiohttp_is_recorded_once(recorded):
    lines = recorded("""
        import asyncio, aiohttp, httpx
        class Bridge(httpx.AsyncBaseTransport):
            async def handle_async_request(self, request):
                async with aiohttp.request("POST", str(request.url), data=request.content) as reply:
                    return httpx.Response(reply.status, content=await reply.read())
        async def main():
            client = httpx.AsyncClient(transport=Bridge())
            await asyncio.gather(client.post(CHAT, json=BODY), client.post(CHAT, json=BODY))
        asyncio.run(main())
    """)
    assert outcomes(lines) == [(200, CHAT_USAGE)] * 2


def test_the_line_that_awaits_a_task_or_a_thread_is_its_caller(recorded):
    lines = recorded("""
        import asyncio, httpx
        async def main():
            client = httpx.AsyncClient()
            await asyncio.gather(client.post(CHAT, json=BODY))  # sends
            await asyncio.create_task(client.post(CHAT, json=BODY))  # sends
            await asyncio.wait_for(client.post(CHAT, json=BODY), 60)  # sends
            await asyncio.to_thread(httpx.post, CHAT, json=BODY)  # sends
            async with asyncio.TaskGroup() as group:  # sends
                group.create_task(client.post(CHAT, json=BODY))
        asyncio.run(main())
    """)
    assert [[c["line"] for c in line["caller"]] for line in lines] == [
        [number] for number in recorded.marked()
    ]


def test_gemini_and_compatible_hosts(recorded, vendor):
    lines = recorded("""
        import httpx
        turns = {"contents": [{"role": "user", "parts": [{"text": "Hi"}]}]}
        httpx.post(URL + "/v1beta/models/gemini-2.5-pro:generateContent?key=hush", json=turns)
        vertex = "/v1/projects/p/locations/l/publishers/google/models/gemini-2.5-pro"
        httpx.post(URL + vertex + ":streamGenerateContent?alt=sse", json=turns)
        httpx.post(URL + "/chat/completions", json=BODY)
        httpx.post(URL + "/openai/deployments/desk/chat/completions?api-version=1", json=BODY)
    """)
    assert [(line["url"].removeprefix(vendor), line["usage"]) for line in lines] == [
        ("/v1beta/models/gemini-2.5-pro:generateContent", GEMINI_USAGE),
        ("/publishers/google/models/gemini-2.5-pro:streamGenerateContent", GEMINI_USAGE),
        ("/chat/completions", CHAT_USAGE),
        ("/openai/deployments/desk/chat/completions", CHAT_USAGE),
    ]


def test_refusals_and_errors_are_recorded_and_reach_the_application(recorded):
    lines = recorded("""
        import httpx
        assert httpx.post(URL + "/busy/v1/chat/completions", json=BODY).status_code == 429
        def refuse(request):
            raise httpx.ConnectError("no route")
        try:
            httpx.Client(transport=httpx.MockTransport(refuse)).post(CHAT, json=BODY)
        except httpx.ConnectError:
            pass
        else:
            raise SystemExit("the error was lost")
    """)
    assert [(line["status"], line["response"]) for line in lines] == [
        (429, {}),
        (None, {"error": "ConnectError"}),
    ]


def test_a_reply_that_is_never_read_is_recorded_once_despite_a_fork(recorded):
    lines = recorded("""
        import httpx, sys
        client = httpx.Client()
        reply = client.send(client.build_request("POST", CHAT, json=STREAMED), stream=True)
        if os.fork() == 0:
            sys.exit()
        os.wait()
    """)
    assert outcomes(lines) == [(200, None)]
