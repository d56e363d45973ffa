"""Tells from its raw bytes whether a file can matter, so that most are never parsed."""

import re
from enum import Enum
from pathlib import Path


class Kind(Enum):
    PYTHON = "python"
    JSON = "json"
    TEMPLATE = "template"


_TEMPLATE_SUFFIXES = ".txt .md .j2 .jinja .jinja2 .prompt .prompty .tmpl .tpl .yaml .yml .toml"
KINDS = {
    **dict.fromkeys((".py", ".pyw", ".ipynb"), Kind.PYTHON),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Kind.JSON),
    **dict.fromkeys(_TEMPLATE_SUFFIXES.split(), Kind.TEMPLATE),
}

_PYTHON_WORDS = (
    *(b"prompt", b"openai", b"anthropic", b"llm", b"langchain", b"pydantic_ai", b"gpt-", b"claude"),
    *(b"cache_control", b"completions", b"responses.", b"instructions", b"messages", b"history"),
    *(
        b'"role"',
        b"'role'",
        b"you are ",
        b"your task",
        b'"function"',
        b"'function'",
        b"input_schema",
    ),
)
_TOOL_WORD = rb"tool(?<![a-z]tool)"
_LONG_STRING = (
    rb"[=(,+n] ?\s*[rf]{0,2}(?:\"\"\"(?:[^\"]|\"(?!\"\")){400}|'''(?:[^']|'(?!'')){400})"
    rb"|\"[^\"\n]{400}|'[^'\n]{400}|(?:\n[ \t]+f?[\"'][^\n]{40,}+){6}"
)
_PLACEHOLDER = rb"\{[{%]|\{[\w.]*[}:!]|\$\{?[a-z_]|%[(s]|<<|\[\[|__[a-z]"


def kind_of(path: Path) -> Kind | None:
    return KINDS.get(path.suffix.lower())


def is_relevant(kind: Kind, data: bytes) -> bool:
    # UTF-16 spells ASCII with a NUL beside each letter.
    text = data.replace(b"\0", b"")
    if kind is Kind.JSON:
        content = b'"input"' in text or b'"messages"' in text or b'"prompt"' in text
        cached = b'"prompt_cache_' in text or b'"cache_control"' in text
        return cached or (content and b'"model"' in text)
    text = text.lower()
    if kind is Kind.TEMPLATE:
        return b"prompt_cache_" in text or re.search(_PLACEHOLDER, text) is not None
    return any(word in text for word in _PYTHON_WORDS) or any(
        re.search(pattern, text) for pattern in (_TOOL_WORD, _LONG_STRING)
    )
