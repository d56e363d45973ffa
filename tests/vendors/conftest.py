"""Runs a program on the real library with its transport replaced, and reads it as well."""

import io
import json
import runpy
import textwrap
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import NamedTuple
from unittest.mock import patch
from urllib.parse import unquote

import httpx
import httpx2
import pytest
from botocore.awsrequest import AWSResponse
from botocore.httpsession import URLLib3Session
from urllib3 import HTTPResponse

from agreement import MARK, layouts_of, pattern, rendered
from prefixlint.model.layout import Layout
from wire import ENVIRONMENT

QUESTION = "Any cabins left?"
MOCK = "http://127.0.0.1:9"
# Every client has a dummy key and an address on this machine, so none looks for either.
_ENVIRONMENT = ENVIRONMENT | {
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "NO_GCE_CHECK": "true",
    "GOOGLE_API_KEY": "test",
    "GROQ_API_KEY": "test",
    **dict.fromkeys(("AWS_ENDPOINT_URL", "AWS_BEDROCK_RUNTIME_ENDPOINT"), MOCK),
    **dict.fromkeys(("ANTHROPIC_BEDROCK_BASE_URL", "OPENAI_BASE_URL", "GROQ_BASE_URL"), MOCK),
    **dict.fromkeys(("GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL", "OLLAMA_HOST"), MOCK),
}
OPENING = '''
    import json
    from datetime import datetime

    HANDBOOK = "@LONG@" * 5

    def fares(port: str) -> str:
        """Looks up fares."""
'''
_SAID = {"role": "assistant", "content": "Noted."}
_COUNTS = {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2}
# By a part of the path.
_REPLIES = {
    "/converse": {
        "output": {"message": {"role": "assistant", "content": [{"text": "Noted."}]}},
        "stopReason": "end_turn",
        "usage": _COUNTS,
        "metrics": {"latencyMs": 1},
    },
    "/invoke": {
        **_SAID,
        "type": "message",
        "content": [{"type": "text", "text": "Noted."}],
        "usage": {"input_tokens": 1, "output_tokens": 1},
    },
    ":generateContent": {
        "candidates": [
            {"content": {"role": "model", "parts": [{"text": "Noted."}]}, "finishReason": "STOP"}
        ]
    },
    "/cachedContents": {"name": "cachedContents/a"},
    "/interactions": {"id": "one", "status": "completed"},
    "/api/chat": {"message": _SAID},
    "/chat/completions": {
        "id": "one",
        "object": "chat.completion",
        "model": "any",
        "created": 1,
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        "choices": [{"index": 0, "finish_reason": "stop", "message": _SAID}],
    },
}


@contextmanager
def _intercepted():
    sent = []

    def reply(url, content):
        assert url.startswith(MOCK)
        sent.append((unquote(url), json.loads(content)))
        return next(reply for part, reply in _REPLIES.items() if part in unquote(url))

    def answer(library, request):
        return library.Response(200, json=reply(str(request.url), request.read()))

    def answer_botocore(request):
        content = json.dumps(reply(request.url, request.body)).encode()
        raw = HTTPResponse(io.BytesIO(content), preload_content=False)
        return AWSResponse(request.url, 200, {"content-length": str(len(content))}, raw)

    with ExitStack() as stack:
        stack.enter_context(patch.dict("os.environ", _ENVIRONMENT))
        stack.enter_context(patch.object(URLLib3Session, "send", staticmethod(answer_botocore)))
        for library in (httpx, httpx2):
            handler = staticmethod(partial(answer, library))
            stack.enter_context(patch.object(library.HTTPTransport, "handle_request", handler))
        yield sent


def _blocks(content):
    """With each cache point as a marker on the block ahead of it."""
    blocks = []
    for block in [{"text": content}] if isinstance(content, str) else content or []:
        if "text" in block:
            blocks.append(dict(block))
        if "cachePoint" in block:
            blocks[-1]["cache_control"] = block["cachePoint"]
    return blocks


def _as_chat(body):
    system = body.get("systemInstruction", {}).get("parts") or body.get("system")
    turns = body.get("messages") or body.get("contents") or body["input"]
    return {
        "system": _blocks(system or body.get("system_instruction")),
        "messages": [
            {
                "role": turn["role"].replace("model", "assistant"),
                "content": _blocks(turn.get("content") or turn["parts"]),
            }
            for turn in ([{"role": "user", "content": turns}] if isinstance(turns, str) else turns)
        ],
    }


def _tool_names(body):
    listed = body.get("tools") or body.get("toolConfig", {}).get("tools", [])
    return [
        each["name"]
        for tool in listed
        if "cachePoint" not in tool
        for each in tool.get("functionDeclarations")
        or [tool.get("toolSpec") or tool.get("function") or tool]
    ]


def _program(project, code):
    return project.write({"app.py": "\n".join(map(textwrap.dedent, (OPENING, *code)))})


class Compared(NamedTuple):
    layout: Layout
    url: str
    body: dict


@pytest.fixture
def compare(project):
    """Holds the layout of a program's last request against what its `ask` really sends."""

    def run(*code, unseen=0):
        _program(project, code)
        with _intercepted() as sent:
            runpy.run_path(str(project.root / "app.py"))["ask"](QUESTION)
        layout, (url, body) = layouts_of(project.root)[-1], sent[-1]
        name = layout.model.name.removeprefix("bedrock:").rpartition("/")[2]
        assert name in f"{url} {body.get('model')}"
        assert [tool.name for tool in layout.tools] == _tool_names(body)
        text = rendered(_as_chat(body), tools=False)
        text = text if layout.request.whole else text.replace(MARK, "")
        found = pattern(layout, tools=False).fullmatch(text)
        assert found, (
            [(s.block.role, s.text[:30]) for s in layout.segments],
            [block[:30] + block[30:][-1:] for block in text.split("\x1e")],
        )
        assert len([each for each in found.groups() if each not in ("", QUESTION)]) == unseen
        return Compared(layout, url, body)

    return run


@pytest.fixture
def announced(project):
    """Checks that a program has just the findings that its comments announce."""

    def run(*code):
        assert _program(project, code).brief() == project.expected()

    return run
