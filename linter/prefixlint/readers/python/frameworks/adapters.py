"""Finds the adapter for a framework's function or class."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prefixlint.readers.python.library.builtins import Function

# An adapter has `FUNCTIONS`, by the last one or two parts of a name, since libraries re-export.
_ADAPTERS = {
    "litellm": "litellm",
    "instructor": "instructor",
    "agents": "openai_agents",
    "pydantic_ai": "pydantic_ai",
    "langchain": "langchain",
    "langgraph": "langchain",
}


def for_path(path: str) -> Function | None:
    package, *names = path.split(".")
    adapter = "langchain" if package.startswith("langchain_") else _ADAPTERS.get(package)
    if adapter is None or not names:
        return None
    functions: dict[str, Function] = import_module(f"{__package__}.{adapter}").FUNCTIONS
    return functions.get(".".join(names[-2:])) or functions.get(names[-1])
