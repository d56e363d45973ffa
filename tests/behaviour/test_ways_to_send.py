"""Bodies that are posted without an SDK, any-llm, and LangChain's agent executor."""

import pytest

URL = "https://api.openai.com/v1/responses"
POSTS = {
    "httpx": "httpx.post(URL, json=body)",
    "httpx with a base URL": 'httpx.Client(base_url=HOST).post("/v1/responses", json=body)',
    "httpx, streamed": 'httpx.AsyncClient().stream("POST", URL, json=body)',
    "requests": "requests.post(URL, json=body, timeout=9)",
    "a session of requests": 'requests.Session().request("POST", URL, json=body)',
    "requests, with JSON text": f"requests.post({URL!r}, data=json.dumps(body))",
    "urllib": f"urlopen(Request({URL!r}, data=json.dumps(body).encode()))",
    "aiohttp": "await aiohttp.ClientSession().post(URL, json=body)",
}


@pytest.mark.parametrize("post", POSTS.values(), ids=POSTS)
def test_a_posted_body_is_a_call(example, project, post):
    example(
        f"""
        import aiohttp, httpx, requests
        from urllib.request import Request, urlopen

        HOST = "https://api.openai.com"
        URL = HOST + "/v1/responses"

        async def ask(question):
            body = {{"model": "gpt-5.6-sol", "input": question}}
            body["prompt_cache_retention"] = "24h"  # warning[deprecated-retention]
            return {post}
        """,
        clean=[{"gpt-5.6-sol": "gpt-5.4"}],
    )
    last = (project.root / "app.py").read_text().count("\n")
    assert project.run("explain", f"app.py:{last}").stdout.startswith(f"Sent at app.py:{last} ")


def test_the_url_tells_the_api(example):
    example(
        """
        import httpx

        def ask(question):
            body = {
                "model": "claude-sonnet-4-6",
                "system": RULES,  # warning[missing-breakpoint]
                "messages": [{"role": "user", "content": question}],
            }
            return httpx.post("https://api.anthropic.com/v1/messages", json=body)
        """,
        clean=[
            {"https://api.anthropic.com/v1/messages": "https://audit.example.org/entries"},
            {"RULES,": '[{"type": "text", "text": RULES, "cache_control": EPHEMERAL}],'},
        ],
    )


def test_the_shape_tells_the_api_where_the_url_is_a_setting(example):
    example(
        """
        import requests

        def ask(question):
            text = f"Ref {uuid.uuid4()}. {RULES}"  # warning[variable-before-stable]
            body = {"model": "gpt-5.4", "instructions": text, "input": question}
            return requests.post(os.environ["ENDPOINT"], json=body)
        """,
        clean=[{"{uuid.uuid4()}": "none"}],
    )


@pytest.mark.parametrize("model", ['"openai:gpt-5.6-sol"', '"gpt-5.6-sol", provider="openai"'])
def test_any_llm(example, model):
    example(
        f"""
        from any_llm import acompletion

        async def ask(question):
            return await acompletion(
                model={model},
                messages=[{{"role": "user", "content": question}}],
                prompt_cache_retention="24h",  # warning[deprecated-retention]
            )
        """,
        clean=[{"gpt-5.6-sol": "gpt-5.4"}],
    )


def test_the_agent_executor(example):
    example(
        """
        from langchain.agents import AgentExecutor, create_tool_calling_agent
        from langchain_core.prompts import ChatPromptTemplate
        from langchain_openai import ChatOpenAI

        prompt = ChatPromptTemplate.from_messages(
            [
                ("system", "Ref {mark}. @LONG@"),  # warning[variable-before-stable]
                ("human", "{input}"),
                ("placeholder", "{agent_scratchpad}"),
            ]
        )
        agent = create_tool_calling_agent(ChatOpenAI(model="gpt-5.4"), [], prompt)
        executor = AgentExecutor(agent=agent, tools=[])

        def ask(question):
            return executor.invoke({"input": question, "mark": str(uuid.uuid4())})
        """,
        clean=[{"str(uuid.uuid4())": '"north quay"'}],
    )
