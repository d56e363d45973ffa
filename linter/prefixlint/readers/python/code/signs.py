"""The signs in code that a prompt is built or sent there."""

import re

from prefixlint.model.patterns import regex
from prefixlint.providers.parameters import CACHE_PARAMETERS

# A function is looked at only if its text has one of these, in any letter case.
WORDS = (
    *("prompt", '"role"', "'role'", "role=", "messages=", '"messages"', "'messages'", "system"),
    *("completion", "responses", "response.create", "messages.", "instructions", "cache_control"),
    *("template", ".format(", ".render", "substitute(", "invoke(", "stream(", "history"),
    *("agent(", "agent.run", "agent.iter", "runner.run"),
    *("run_sync", "humanmessage", "response_model", "decisions.create"),
    *('f"""', "f'''", "you are", "your task", '"input"', "'input'"),
)
SDK_RESOURCES = frozenset(
    {"responses", "completions", "messages", "batches", "response", "decisions"}
    | {"with_raw_response", "with_streaming_response"}
)
SDK_METHODS = frozenset(
    {"create", "parse", "stream", "compact", "create_with_completion", "tool_runner"}
)
FRAMEWORK_CALLS = frozenset(
    {"completion", "acompletion", "responses", "aresponses", "invoke", "ainvoke", "astream"}
    | {"Agent", "create_agent", "create_react_agent", "run_sync", "run_stream", "run_streamed"}
    | {"from_messages", "SystemMessage"}
)
AGENT_METHODS = ("run", "stream", "iter")
CACHE_KEYS = frozenset(CACHE_PARAMETERS)
REQUEST_KEYWORDS = frozenset(
    {"messages", "system_prompt", "system", "system_message", "instructions", "response_model"}
)
CONTENT_KEYS = ("content", "text", "output")  # Where a turn holds what it says.
FILLING_METHODS = frozenset({"format", "format_map", "render", "substitute", "safe_substitute"})
LONG_TEXT = 300  # Characters.
SOME_TEXT = 40

PROMPT_NAME = regex(r"prompt|instruction|system(?:_?(?:message|msg|text|content))?\b", re.I)
LOADER_NAME = regex(r"^_*(?:load|render|get|read|fill|format)\w*(?:prompt|template)|^render$")
AGENT_NAME = regex(r"agent|runner|chain|llm", re.IGNORECASE)
SENDING_NAME = regex(
    r"invoke|completion|complete$|generate|stream$|^_?a?stream|predict|llm|_model$|infer"
    r"|(?:^|_)a?(?:chat|ask|send|create|run|call)(?:_|$)",
    re.IGNORECASE,
)
# Those of them that seldom mean anything else.
MODEL_CALL_NAME = regex(
    r"invoke|completion|(?:^|_)a?(?:complete|generate|predict|chat|ask)(?:_?(?:text|response|async))?$"
    r"|llm|(?:call|use|query|to)_model",
    re.IGNORECASE,
)
BUILDING_NAME = regex(r"prompt|messages|payload|request|kwargs|params|body|template|agent|^[A-Z]")
BOOKKEEPING_NAME = regex(
    r"(?:^|_)(?:tokens?|count|estimate|save|log|dump|validate|print|display|emit|cost|trace)(?:_|$)"
    r"|^_*(?:is|has|should)_|Event$"
)
CHANGING_NAME = regex(
    r"add|append|inject|insert|apply|update|mark|trim|prune|truncat|compact|regist|remember|push"
    r"|extend|attach|prepend|populate|shuffle|cache|init|reset|refresh|prompt|system|tool"
)
SPEAKS_TO_A_MODEL = regex(
    r"(?:^|[.\n#>] *)(?:you are (?:an?|the) |voc[eê] [eé] uma? )|your (?:task|job|role|goal) is"
    r"|as an ai|sua tarefa|think step by step"
    r"|(?:respond|reply|answer|return|output) (?:only|with (?:a |valid )?json|in json)"
)
# A function with one of these in its text may build part of a request, however long it is.
REQUEST_WORDS = (
    *("prompt", '"role"', "'role'", "role=", "messages"),
    *("cache_control", "instructions", "tools"),
)

MUTATORS = frozenset(
    {"append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse", "update"}
    | {"setdefault", "add", "discard", "popleft", "appendleft", "write"}
)
# Calls that neither change their arguments nor send them to a model.
OBSERVERS = frozenset(
    {"print", "pprint", "debug", "info", "warning", "warn", "error", "exception", "critical"}
    | {"log", "trace", "echo", "set_attribute", "sleep", "isinstance", "len", "dump", "success"}
)
# Keywords whose value never reaches the prompt or its cache.
IDLE_KEYWORDS = frozenset(
    {"timeout", "headers", "extra_headers", "metadata", "api_key", "temperature", "top_p", "stream"}
    | {"callbacks", "callback", "logger", "tracer", "http_client", "max_retries", "stream_options"}
)
