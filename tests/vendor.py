"""A server on loopback that answers as the vendors do, whole or streamed."""

import base64
import gzip
import json
import struct
import threading
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CHAT_USAGE = {"prompt_tokens": 90, "prompt_tokens_details": {"cached_tokens": 64}}
RESPONSES_USAGE = {"input_tokens": 90, "input_tokens_details": {"cached_tokens": 64}}
CLAUDE_USAGE = {"input_tokens": 26, "cache_read_input_tokens": 64, "output_tokens": 2}
CONVERSE_USAGE = {"inputTokens": 26, "cacheReadInputTokens": 64}
GEMINI_USAGE = {"promptTokenCount": 90, "cachedContentTokenCount": 64}
OUTPUT = [{"type": "message", "role": "assistant", "content": "Noted."}]


def _chat():
    said = {"role": "assistant", "content": "Noted."}
    whole = {"id": "reply", "choices": [{"index": 0, "message": said}], "usage": CHAT_USAGE}
    word = {"id": "reply", "choices": [{"index": 0, "delta": said}], "usage": None}
    last = {**word, "choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}
    return whole, [word, last, {"id": "reply", "choices": [], "usage": CHAT_USAGE}, "[DONE]"]


def _responses():
    whole = {"id": "reply", "output": OUTPUT, "usage": RESPONSES_USAGE}
    opening = {"type": "response.created", "response": {"id": "reply", "output": [], "usage": None}}
    return whole, [opening, {"type": "response.completed", "response": whole}]


def _claude():
    whole = {"id": "reply", "type": "message", "content": [], "usage": CLAUDE_USAGE}
    opening = {**whole, "usage": {**CLAUDE_USAGE, "output_tokens": 1}}
    update = {"output_tokens": 2, "cache_read_input_tokens": None}
    return whole, [
        {"type": "message_start", "message": opening},
        {"type": "message_delta", "delta": {}, "usage": update},
        {"type": "message_stop"},
    ]


def _gemini():
    whole = {"candidates": [], "usageMetadata": GEMINI_USAGE}
    return whole, [{"candidates": []}, whole]


def _server_sent(event):
    if isinstance(event, str):
        return f"data: {event}\n\n".encode()
    name = f"event: {event['type']}\r\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\r\n\r\n".encode()


def _amazon_event(name, payload):
    headers = b"".join(
        bytes([len(key)]) + key + b"\7" + struct.pack(">H", len(value)) + value
        for key, value in ((b":event-type", name.encode()), (b":message-type", b"event"))
    )
    data = json.dumps(payload).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(data), len(headers))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + data
    return message + struct.pack(">I", zlib.crc32(message))


def _reply(path, body):
    """A whole reply, or the chunks of a stream."""
    if path.endswith("/converse"):
        return {"usage": CONVERSE_USAGE}
    if path.endswith("/converse-stream"):
        events = {"messageStart": {"role": "assistant"}, "metadata": {"usage": CONVERSE_USAGE}}
        return [_amazon_event(*event) for event in events.items()]
    if path.endswith("-response-stream"):
        wrapped = (base64.b64encode(json.dumps(event).encode()).decode() for event in _claude()[1])
        return [_amazon_event("chunk", {"bytes": text}) for text in wrapped]
    kinds = {"completions": _chat, "responses": _responses, "Content": _gemini}
    whole, events = next((kinds[end] for end in kinds if path.endswith(end)), _claude)()
    return list(map(_server_sent, events)) if body.get("stream") or ":stream" in path else whole


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        path = self.path.partition("?")[0]
        if path.startswith("/moved"):
            return self._send(307, [], location=path.removeprefix("/moved"))
        if path.startswith("/busy"):
            return self._send(429, [b"<html>Slow down</html>"])
        reply = _reply(path, body)
        is_stream = isinstance(reply, list)
        chunks = reply if is_stream else [json.dumps(reply).encode()]
        headers = {"content-type": "text/event-stream" if is_stream else "application/json"}
        if path.startswith("/zipped"):
            chunks, headers["content-encoding"] = [gzip.compress(b"".join(chunks))], "gzip"
        return self._send(200, chunks, **headers)

    def _send(self, status, chunks, **headers):
        self.send_response(status)
        for header in {**headers, "transfer-encoding": "chunked"}.items():
            self.send_header(*header)
        self.end_headers()
        for chunk in (*chunks, b""):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    """Gives its URL. Under /moved it redirects, under /busy it refuses, under /zipped it gzips."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.handle_error = lambda *_: None  # Some clients hang up on purpose.
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
