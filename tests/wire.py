"""Answers the vendors' APIs inside the process, and keeps what was sent."""

import json
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import NamedTuple
from unittest.mock import patch

import httpx
import httpx2

ANSWER = '{"text": "Noted."}'
ENVIRONMENT = {
    "OPENAI_API_KEY": "test",
    "OPENAI_BASE_URL": "https://api.openai.com/v1",
    "ANTHROPIC_API_KEY": "test",
    "ANTHROPIC_BASE_URL": "https://api.anthropic.com",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "DISABLE_AIOHTTP_TRANSPORT": "True",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
}
_MESSAGE = {"id": "turn", "type": "message", "role": "assistant"}
_APIS = {"completions": "chat", "responses": "responses", "messages": "anthropic"}


class Sent(NamedTuple):
    api: str
    body: dict


def _forced_tool(body):
    """Structured output comes as a call of the last tool."""
    if body.get("tool_choice", "auto") in ("auto", "none", {"type": "auto"}):
        return None
    tool = body["tools"][-1]
    return tool.get("function", tool)["name"]


def _anthropic_reply(tool):
    call = {"type": "tool_use", "id": "call", "name": tool, "input": json.loads(ANSWER)}
    return {
        **_MESSAGE,
        "content": [call if tool else {"type": "text", "text": ANSWER}],
        "stop_reason": "tool_use" if tool else "end_turn",
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }


def _chat_reply(tool):
    call = {"type": "function", "id": "call", "function": {"name": tool, "arguments": ANSWER}}
    said = {"role": "assistant", **({"tool_calls": [call]} if tool else {"content": ANSWER})}
    choices = [{"index": 0, "finish_reason": "stop", "message": said}]
    return {"object": "chat.completion", "created": 1, "choices": choices}


def _responses_reply(tool):
    call = {"type": "function_call", "call_id": "call", "name": tool, "arguments": ANSWER}
    content = [{"type": "output_text", "text": ANSWER, "annotations": []}]
    output = [call if tool else {**_MESSAGE, "status": "completed", "content": content}]
    return {"object": "response", "created_at": 1, "status": "completed", "output": output}


_REPLIES = {"anthropic": _anthropic_reply, "chat": _chat_reply, "responses": _responses_reply}


@contextmanager
def intercepted():
    """Replaces the transport of every HTTP client, whichever library makes it."""
    sent = []

    def answer(library, request):
        api, body = _APIS[request.url.path.rpartition("/")[2]], json.loads(request.read())
        sent.append(Sent(api, body))
        reply = {"id": "reply", "model": body.get("model"), **_REPLIES[api](_forced_tool(body))}
        return library.Response(200, json=reply)

    async def answer_later(library, request):
        return answer(library, request)

    with ExitStack() as stack:
        stack.enter_context(patch.dict("os.environ", ENVIRONMENT))
        for library in (httpx, httpx2):
            for transport, method, handler in (
                (library.HTTPTransport, "handle_request", answer),
                (library.AsyncHTTPTransport, "handle_async_request", answer_later),
            ):
                replacement = staticmethod(partial(handler, library))
                stack.enter_context(patch.object(transport, method, replacement))
        yield sent
