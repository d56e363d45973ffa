"""Finds the requests in logs, cassettes, traces and fixtures."""

FORMATS = (
    "request bodies in JSON or JSON Lines, Batch input with its output, VCR cassettes, HAR, "
    "OTLP JSON with GenAI or OpenInference attributes, Langfuse exports, LiteLLM's logging "
    "payload and Bedrock's invocation log, each gzipped or not"
)
NO_REQUEST = f"it holds no request to a chat model. These formats are read: {FORMATS}"
