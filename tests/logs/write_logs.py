"""Has the real libraries log the same six requests, in the working folder.

Each API gets two, the second one streamed, whose system text differs in the time. Langfuse
wraps only OpenAI's SDK. Instrumentors patch the SDKs for good, so this has a process of its own.
"""

import json
import os
import threading
from importlib import import_module
from pathlib import Path

from mock_vendor import serving
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from support import LONG

os.environ |= {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "SPAN_ONLY",
    "OTEL_SEMCONV_STABILITY_OPT_IN": "gen_ai_latest_experimental",
}
GPT, CLAUDE = "gpt-5.6-sol", "claude-sonnet-4-6"
QUESTION = {"role": "user", "content": "When is the next boat?"}
SCHEMA = {"type": "object", "properties": {"day": {"type": "string"}}}
FUNCTION = {"name": "book", "description": "Books a seat.", "parameters": SCHEMA}
SENDS = [(f"Time: 09:14. {LONG}", False), (f"Time: 09:15. {LONG}", True)]


def chat(system, stream):
    options = {"stream": True, "stream_options": {"include_usage": True}} if stream else {}
    messages = [{"role": "system", "content": system}, QUESTION]
    tools = [{"type": "function", "function": FUNCTION}]
    return {"model": GPT, "messages": messages, "tools": tools, **options}


def responses(system, stream):
    tools = [{"type": "function", **FUNCTION}]
    asked = {"instructions": system, "input": [QUESTION], "tools": tools, "stream": stream}
    return {"model": "gpt-5.6-luna", **asked}


def marked(system):
    return [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]


def messages(system, stream):
    tools = [{"name": "book", "description": "Books a seat.", "input_schema": SCHEMA}]
    asked = {"system": marked(system), "messages": [QUESTION], "tools": tools, "stream": stream}
    return {"model": CLAUDE, "max_tokens": 9, **asked}


def send(create, body, **options):
    for system, stream in SENDS:
        reply = create(**body(system, stream), **options)
        if stream:
            list(reply)


def send_all(url, to_anthropic=True):
    import anthropic
    import openai

    client = openai.OpenAI(base_url=f"{url}/v1", api_key="test")
    send(client.chat.completions.create, chat)
    send(client.responses.create, responses)
    if to_anthropic:
        send(anthropic.Anthropic(base_url=url, api_key="test").messages.create, messages)


def cassette(url, name, serializer):
    import vcr

    with vcr.use_cassette(name, serializer=serializer, record_mode="all"):
        send_all(url)


def spans(url, name, *instrumentors):
    from google.protobuf.json_format import MessageToDict
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor

    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    for instrumentor in instrumentors:
        instrumentor.instrument(tracer_provider=provider)
    send_all(url)
    for instrumentor in instrumentors:
        instrumentor.uninstrument()
    # As the collector's file exporter does, one export a line.
    write_lines(name, [MessageToDict(encode_spans([s])) for s in exporter.get_finished_spans()])


def instrumentors(package):
    vendors = ("OpenAI", "Anthropic")
    return [getattr(import_module(f"{package}.{v.lower()}"), f"{v}Instrumentor")() for v in vendors]


def litellm_payloads(url, name):
    import litellm
    from litellm.integrations.custom_logger import CustomLogger

    payloads, logged = [], threading.Semaphore(0)

    class Logger(CustomLogger):
        def log_success_event(self, kwargs, *_, **__):
            payloads.append(kwargs["standard_logging_object"])
            logged.release()

    def to_claude(system, stream):
        return {**chat(marked(system), stream), "model": f"anthropic/{CLAUDE}"}

    def to_responses(system, stream):
        return {**responses(system, stream), "model": "openai/gpt-5.6-luna"}

    litellm.callbacks = [Logger()]
    send(litellm.completion, chat, api_base=f"{url}/v1", api_key="test")
    send(litellm.responses, to_responses, api_base=f"{url}/v1", api_key="test")
    send(litellm.completion, to_claude, api_base=url, api_key="test")
    for _ in range(6):
        logged.acquire(timeout=30)
    write_lines(name, payloads)


def langfuse_observations(url, name):
    """The server makes the export, by giving the SDK's attributes these names."""
    from langfuse import Langfuse

    exporter = InMemorySpanExporter()
    client = Langfuse(public_key="pk", secret_key="sk", base_url=url, span_exporter=exporter)
    import_module("langfuse.openai")
    send_all(url, to_anthropic=False)
    client.flush()
    names = {"model": "model.name", "modelParameters": "model.parameters", "input": "input"}
    names |= {"usageDetails": "usage_details"}
    observations = [
        {key: span.attributes[f"langfuse.observation.{name}"] for key, name in names.items()}
        | {"type": "GENERATION", "startTime": span.start_time // 10**6}
        for span in exporter.get_finished_spans()
    ]
    write_lines(name, observations)


def write_lines(name, records):
    Path(name).write_text("".join(f"{json.dumps(record, default=str)}\n" for record in records))


if __name__ == "__main__":
    with serving(compresses=False) as url:  # A JSON cassette cannot hold bytes.
        cassette(url, "cassette.json", "json")
    with serving() as url:
        cassette(url, "cassette.yaml", "yaml")
        spans(url, "openinference.jsonl", *instrumentors("openinference.instrumentation"))
        spans(url, "genai.jsonl", *instrumentors("opentelemetry.instrumentation.genai"))
        litellm_payloads(url, "litellm.jsonl")
        langfuse_observations(url, "langfuse.jsonl")
