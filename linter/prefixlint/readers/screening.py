"""Tells from its raw bytes whether a file can matter, so that most are never parsed."""

import json
import re
from enum import Enum
from pathlib import Path

from prefixlint.model.source import Span
from prefixlint.readers.compressed import is_gzipped, suffix_of


class Kind(Enum):
    PYTHON = "python"
    JSON = "json"
    TEMPLATE = "template"


_TEMPLATE_SUFFIXES = ".txt .md .j2 .jinja .jinja2 .prompt .prompty .tmpl .tpl .yaml .yml .toml"
_PYTHON_SUFFIXES = (".py", ".pyw")
YAML_SUFFIXES = (".yaml", ".yml")
KINDS = {
    **dict.fromkeys((*_PYTHON_SUFFIXES, ".ipynb"), Kind.PYTHON),
    **dict.fromkeys((".json", ".jsonl", ".ndjson", ".har"), Kind.JSON),
    **dict.fromkeys(_TEMPLATE_SUFFIXES.split(), Kind.TEMPLATE),
}

_PROMPT_WORDS = (
    rb"(?i)prompt|llm|gpt-|claude|cache_control|instructions|messages|you are |your task"
    rb"|[\"'](?:role|function|input_schema)[\"']"
)
_SHEBANG = rb"(?:\xef\xbb\xbf)?#!.*\b(?:python|pypy|uv run|pipx run)"
_SDK_USE = (
    rb"(?i)openai|anthropic|litellm|langchain|bedrock-runtime|google.genai|prompt_cache_"
    rb"|\brole\W{1,8}(?:system|user)"
)
_BODY_IN_A_STRING = rb'\\"(?:messages|input|contents)\\"'
_BODY_SIGNS = (
    *(("messages", sign) for sign in ("modelId", "anthropic_version", "inferenceConfig")),
    *(("messages", "cachePoint"), ("messages", "schemaVersion"), ("contents", "parts")),
    ("contents", "model"),
)
_LOG_SIGNS = (
    b'"gen_ai.input.messages"',
    b'"llm.input_messages.',
    b'"GENERATION"',
    b"ModelInvocationLog",
)
_MODEL_SIGNS = (b'\\"model\\"', b"/deployments/", b"/model/", b"/models/")
_CASSETTE = rb"(?m)^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:http_)?interactions:"
_PLACEHOLDER = rb"\{[{%]|\{[\w.]*[}:!]|\$\{?[a-z_]|%[(s]|<<|\[\[|__[a-z]"
_JINJA_TAG = r"""[^"'#]*(?:\{%.*%\}|\{\{ *[A-Za-z_][^{}:]*\}\})"""  # Ahead of any string.
_PLACEHOLDER_IN_JSON = rb"\{[{%] ?[A-Za-z_]|[{$][A-Za-z_][\w.]*+[}:!\s\\]|%\(\w+\)s"


def kind_of(path: Path) -> Kind | None:
    if is_gzipped(path):  # Only logs and cassettes are read so.
        kind = KINDS.get(suffix := suffix_of(path))
        return kind if kind is Kind.JSON or suffix in YAML_SUFFIXES else None
    return KINDS.get(path.suffix.lower()) or (Kind.PYTHON if is_python(path) else None)


def is_python(path: Path) -> bool:
    """Whether it is plain Python: by its suffix or, without one, by its shebang."""
    if path.suffix:
        return path.suffix.lower() in _PYTHON_SUFFIXES
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return re.match(_SHEBANG, file.readline(200)) is not None
    except OSError:
        return False


def holds_templates(data: bytes) -> bool:
    """For JSON: whether a string in it has a placeholder, which code may fill."""
    return re.search(_PLACEHOLDER_IN_JSON, data.replace(b"\0", b"")) is not None


def may_send_requests(data: bytes) -> bool:
    """For a file of unknown kind: whether calling it clean would mislead."""
    return is_relevant(Kind.JSON, data) or re.search(_SDK_USE, data) is not None


def is_cassette(data: bytes) -> bool:
    """For YAML: whether it is a cassette that may hold a request to a model."""
    text = data.replace(b"\0", b"")
    return re.search(_CASSETTE, text[:1000]) is not None and b"model" in text


def opens_with_a_json_line(data: bytes) -> bool:
    """Neither a template nor a pretty-printed file does."""
    try:
        return isinstance(json.loads(data.lstrip().partition(b"\n")[0]), dict)
    except (ValueError, RecursionError):
        return False


def is_relevant(kind: Kind, data: bytes) -> bool:
    # UTF-16 spells ASCII with a NUL beside each letter.
    text = data.replace(b"\0", b"")
    if kind is Kind.JSON:
        content = b'"input"' in text or b'"messages"' in text or b'"prompt"' in text
        cached = b'"prompt_cache_' in text or b'"cache_control"' in text
        if any(all(f'"{word}'.encode() in text for word in words) for words in _BODY_SIGNS):
            return True
        if cached or (content and b'"model"' in text) or any(sign in text for sign in _LOG_SIGNS):
            return True
        has_turns = b'"role"' in text or re.search(_BODY_IN_A_STRING, text) is not None
        return has_turns and any(sign in text for sign in _MODEL_SIGNS)
    if kind is Kind.TEMPLATE and is_cassette(data):
        return True
    if kind is Kind.TEMPLATE:
        return b"prompt_cache_" in text or re.search(_PLACEHOLDER, text.lower()) is not None
    return speaks_of_prompts(text)


def speaks_of_prompts(code: bytes) -> bool:
    return re.search(_PROMPT_WORDS, code) is not None


def is_scaffold(fault: Span) -> bool:
    """Whether a syntax error in Python is at a Jinja tag, as in what a project generator fills."""
    source = fault.source
    if not source.text or source.path.suffix.lower() not in _PYTHON_SUFFIXES:
        return False
    return re.match(_JINJA_TAG, source.line(fault.first.line)) is not None
