"""OpenAI and Anthropic on loopback. Each reply says that 1,500 of 2,000 tokens were read."""

import gzip
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_DETAILS = {"cached_tokens": 1500, "cache_write_tokens": 400}
_SAID = {"role": "assistant", "content": "Noted."}


def _chat(head):
    usage = {"prompt_tokens": 2000, "completion_tokens": 2, "total_tokens": 2002}
    usage["prompt_tokens_details"] = _DETAILS
    head = {**head, "created": int(time.time())}
    choice = {"index": 0, "finish_reason": "stop"}
    whole = {**head, "object": "chat.completion", "choices": [{**choice, "message": _SAID}]}
    chunk = {**head, "object": "chat.completion.chunk"}
    events = [{**chunk, "choices": [{**choice, "delta": _SAID}]}]
    return {**whole, "usage": usage}, [*events, {**chunk, "choices": [], "usage": usage}]


def _responses(head):
    usage = {"input_tokens": 2000, "output_tokens": 2, "total_tokens": 2002}
    usage |= {"input_tokens_details": _DETAILS, "output_tokens_details": {"reasoning_tokens": 0}}
    content = [{"type": "output_text", "text": "Noted.", "annotations": []}]
    said = {"id": "m", "type": "message", "role": "assistant", "content": content}
    head = {**head, "object": "response", "created_at": int(time.time()), "output": []}
    whole = {**head, "status": "completed", "output": [said], "usage": usage}
    return whole, [
        {"type": "response.created", "response": {**head, "status": "in_progress"}},
        {"type": "response.completed", "response": whole},
    ]


def _messages(head):
    usage = {"input_tokens": 100, "output_tokens": 2}
    usage |= {"cache_read_input_tokens": 1500, "cache_creation_input_tokens": 400}
    head = {**head, "type": "message", "role": "assistant", "content": [], "usage": usage}
    said, end = {"type": "text", "text": "Noted."}, {"stop_reason": "end_turn"}
    return {**head, **end, "content": [said]}, [
        {"type": "message_start", "message": head},
        {"type": "content_block_start", "index": 0, "content_block": said},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": end, "usage": {"output_tokens": 2}},
        {"type": "message_stop"},
    ]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        apis = {"completions": _chat, "responses": _responses, "messages": _messages}
        head = {"id": f"reply_{time.monotonic_ns()}", "model": body["model"]}
        whole, events = apis[self.path.partition("?")[0].rpartition("/")[2]](head)
        self.send_response(200)
        if body.get("stream"):
            names = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
            pairs = zip(names, map(json.dumps, events), strict=True)
            data = "".join(f"{name}data: {event}\n\n" for name, event in pairs).encode()
            self.send_header("content-type", "text/event-stream")
        else:
            data = json.dumps(whole).encode()
            self.send_header("content-type", "application/json")
            if self.server.compresses:
                data = gzip.compress(data)
                self.send_header("content-encoding", "gzip")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def serving(compresses=True):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.compresses = compresses
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
