"""The signs of a prompt, and of a send by code that is out of sight. No library is named here."""

import re
from functools import lru_cache

from prefixlint.model.patterns import regex
from prefixlint.providers.parameters import CACHE_PARAMETERS
from prefixlint.readers.python.frameworks import adapters

AGENT_METHODS = ("run", "stream", "iter")
CACHE_KEYS = frozenset(CACHE_PARAMETERS)
REQUEST_KEYWORDS = frozenset(
    {"messages", "system_prompt", "system", "system_message", "instructions", "response_model"}
)
# A mapping with one of these may be a turn, a tool or a part of a body.
REQUEST_KEYS = CACHE_KEYS | {
    "role",
    "function",
    "input_schema",
    "cache_control",
    "messages",
    "tools",
}
CONTENT_KEYS = ("content", "text", "output", "parts")  # Where a turn holds what it says.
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
SPEAKS_TO_A_MODEL = regex(
    r"(?:^|[.\n#>] *)(?:you are (?:an?|the) |voc[eê] [eé] uma? )|your (?:task|job|role|goal) is"
    r"|as an ai|sua tarefa|think step by step"
    r"|(?:respond|reply|answer|return|output) (?:only|with (?:a |valid )?json|in json)"
)
MUTATORS = frozenset(
    {"append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse", "update"}
    | {"setdefault", "add", "discard", "popleft", "appendleft", "write", "write_text"}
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


@lru_cache(maxsize=16384)
def is_sending(name: str) -> bool:
    by_name = bool(SENDING_NAME.search(name)) and not BUILDING_NAME.search(name)
    return by_name or name in adapters.declared().methods


def is_notable(text: str) -> bool:
    """Whether a literal may be part of a prompt, a path, or a model's name."""
    return len(text) >= SOME_TEXT or "/" in text or "-" in text
