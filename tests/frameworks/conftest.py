import asyncio
import inspect
import re
import runpy
import textwrap
from typing import NamedTuple

import pytest

from agreement import MARK, layouts_of, pattern, rendered
from prefixlint.model.layout import Layout
from prefixlint.model.values import plain
from prefixlint.providers.parameters import CACHE_PARAMETERS
from wire import intercepted

QUESTION = "Any cabins left?"
DEFINITIONS = '''
    from datetime import datetime
    from pydantic import BaseModel

    HANDBOOK = "@LONG@"

    class Answer(BaseModel):
        text: str

    def fares(port: str) -> str:
        """Looks up fares."""

    def book(port: str) -> str:
        """Books a seat."""
'''


class Compared(NamedTuple):
    layout: Layout
    api: str
    body: dict
    markers: int


def _tool_names(body):
    return [
        tool.get("function", tool).get("name", tool.get("type")) for tool in body.get("tools", [])
    ]


def _is_definition(layout):
    return layout.request.place.span().text.startswith("Agent(")


def _markers(data):
    """How many a sent body has, of either vendor."""
    if isinstance(data, list):
        return sum(map(_markers, data))
    if not isinstance(data, dict):
        return 0
    own = len(data.keys() & {"cache_control", "prompt_cache_breakpoint"})
    return own + _markers(list(data.values()))


@pytest.fixture
def compare(project):
    """Reads a program, runs its `ask` on the real library, and holds the two against each other.

    Only the question may be left open, and `unseen` stretches of text that the library adds.
    Markers and cache parameters must agree wherever the request is said to be wholly in sight.
    """

    def run(*code, translated=False, unseen=0, added=()):
        project.write({"app.py": "\n".join(map(textwrap.dedent, (DEFINITIONS, *code)))})
        with intercepted() as sent:
            result = runpy.run_path("app.py")["ask"](QUESTION)
            if inspect.iscoroutine(result):
                asyncio.run(result)
        # An agent that is a global is also checked where it is made.
        [layout] = [each for each in layouts_of(project.root) if not _is_definition(each)]
        api, body = sent[-1]
        assert translated or layout.request.api.name == api
        assert re.split("[:/]", layout.model.name)[-1] == body["model"]
        assert [tool.name for tool in layout.tools] == _tool_names(body)
        text = rendered(body, tools=False)
        if layout.request.whole:
            assert len(layout.markers) == _markers(body)
            for key in set(CACHE_PARAMETERS) - set(added):
                assert plain(layout.request.body.get(key)) == body.get(key), key
        else:
            text = text.replace(MARK, "")
        found = pattern(layout, tools=False).fullmatch(text)
        assert found, f"{pattern(layout, tools=False).pattern!r} does not match {text!r}"
        assert len([each for each in found.groups() if each not in ("", QUESTION)]) == unseen
        return Compared(layout, api, body, _markers(body))

    return run


@pytest.fixture
def announced(project):
    """Checks that a program has just the findings that its comments announce."""

    def run(*code):
        project.write({"app.py": "\n".join(map(textwrap.dedent, (DEFINITIONS, *code)))})
        assert project.brief() == project.expected()

    return run
