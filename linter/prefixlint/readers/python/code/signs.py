"""The signs in code that a prompt is built or sent there."""

import re

# A function is looked at only if its text has one of these, in any letter case.
WORDS = (
    *("prompt", "role", "message", "completion", "responses", "instructions", "agent", "system"),
    *("cache_control", "template", ".format", ".render", "invoke", 'f"""', "f'''", "you are"),
    *("your task", "substitute", "langchain", '"model"', "'model'", ".run"),
)
SDK_RESOURCES = frozenset(
    {"responses", "completions", "messages", "batches", "response"}
    | {"with_raw_response", "with_streaming_response"}
)
SDK_METHODS = frozenset({"create", "parse", "stream", "compact", "create_with_completion"})
SENDING_CALLS = frozenset(
    {"completion", "acompletion", "responses", "aresponses", "invoke", "ainvoke", "astream"}
    | {"Agent", "create_agent", "create_react_agent", "run_sync", "run_stream", "run_streamed"}
    | {"from_messages", "SystemMessage", "HumanMessage", "override"}
)
REQUEST_KEYWORDS = frozenset(
    {"messages", "system_prompt", "system", "system_message", "instructions", "role"}
    | {"prompt_cache_key", "prompt_cache_options", "prompt_cache_retention", "response_model"}
)
REQUEST_KEYS = frozenset(
    {"role", "messages", "prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"}
)
FILLING_METHODS = frozenset({"format", "format_map", "render", "substitute", "safe_substitute"})
PROMPT_NAME = re.compile(r"prompt|instruction|template|system_?(?:message|msg|text|content)", re.I)
AGENT_NAME = re.compile(r"agent|runner|chain|llm", re.I)
LONG_TEXT = 300  # Characters.

MUTATORS = frozenset(
    {"append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse", "update"}
    | {"setdefault", "add", "discard", "popleft", "appendleft", "write"}
)
# Calls that neither change their arguments nor send them to a model.
OBSERVERS = frozenset(
    {"print", "pprint", "debug", "info", "warning", "warn", "error", "exception", "critical"}
    | {"log", "trace", "echo", "set_attribute", "sleep", "isinstance", "len", "dump", "success"}
)


SENDING_NAME = re.compile(
    r"invoke|complet|generate|stream|predict|llm|model|infer"
    r"|(?:^|_)a?(?:chat|ask|send|create|run|call)(?:_|$)",
    re.IGNORECASE,
)
BUILDING_NAME = re.compile(
    r"prompt|messages|payload|request|kwargs|params|body|template|agent|^[A-Z]"
)
# Keywords whose value never reaches the prompt or its cache.
IDLE_KEYWORDS = frozenset(
    {"timeout", "headers", "extra_headers", "metadata", "api_key", "temperature", "top_p", "stream"}
    | {"callbacks", "callback", "logger", "tracer", "http_client", "max_retries", "stream_options"}
)
# A function with one of these in its text may build part of a request, however long it is.
REQUEST_WORDS = re.compile(
    r"""prompt|["']role["']|role=|messages|cache_control|instructions|tools"""
)


BOOKKEEPING_NAME = re.compile(
    r"(?:^|_)(?:tokens?|count|estimate|save|log|dump|validate|print|display|emit|cost|trace|record)(?:_|$)"
    r"|^_*(?:is|has|should)_|Event$"
)
