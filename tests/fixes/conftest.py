import json
import sys

import httpx2
import pytest

from support import LONG

_ANSWER = {"id": "1", "output": [], "choices": [], "content": []}
# Samples start with this, so that each shows only what it is about.
_PRELUDE = "from shared import client, claude, RULES\n"
_SHARED = f"""
from anthropic import Anthropic
from openai import OpenAI

client = OpenAI()
claude = Anthropic()
RULES = "{LONG}"
"""


class Fixer:
    def __init__(self, project):
        self.project = project

    def write(self, app, **modules):
        files = {f"{name}.py": text for name, text in modules.items()}
        self.project.write({"shared.py": _SHARED, "app.py": app, **files})
        self.path("app.py").write_bytes(_PRELUDE.encode() + self.path("app.py").read_bytes())
        return self

    def path(self, name):
        return self.project.root / name

    def text(self, name="app.py"):
        return self.path(name).read_text("utf-8").replace(_PRELUDE, "").replace(LONG, "@LONG@")

    def contents(self):
        return {path: path.read_bytes() for path in self.project.root.rglob("*") if path.is_file()}

    def rules(self):
        return [f["rule"] for f in self.project.findings() if f["severity"] != "note"]

    def fixes(self, rule, unsafe=False):
        """The fix removes its findings, adds none, and has nothing to do on a second run."""
        found, untouched = self.rules(), self.contents()
        notes = {finding["rule"] for finding in self.project.findings()}
        assert rule in found
        if unsafe:
            self.project.run("check", "--fix")
            assert self.contents() == untouched
        options = ["--unsafe-fixes"] if unsafe else []
        assert "prefixlint:" not in self.project.run("check", "--fix", *options).stderr
        assert self.rules() == [each for each in found if each != rule]
        assert {finding["rule"] for finding in self.project.findings()} <= notes
        fixed = self.contents()
        assert "Fixed 0 findings." in self.project.run("check", "--fix", *options).stderr
        assert self.contents() == fixed

    def declines(self, rule, *arguments):
        untouched = self.contents()
        assert rule in self.rules()
        result = self.project.run("check", "--fix", "--unsafe-fixes", *arguments)
        assert (result.stderr, self.contents()) == ("Fixed 0 findings.\n", untouched)

    def sent(self, call="ask('Why?')"):
        [body] = self.bodies(call)
        return body

    def bodies(self, call="ask('Why?')"):
        """What the real SDK sends when the sample runs."""
        import anthropic
        import openai

        bodies = []

        def answer(request):
            bodies.append(json.loads(request.content))
            return httpx2.Response(200, json=_ANSWER)

        shared = type(sys)("shared")
        with httpx2.Client(transport=httpx2.MockTransport(answer), trust_env=False) as http:
            shared.client = openai.OpenAI(api_key="test", http_client=http)
            shared.claude = anthropic.Anthropic(api_key="test", http_client=http)
            shared.RULES = LONG
            with pytest.MonkeyPatch.context() as patch:
                patch.setitem(sys.modules, "shared", shared)
                exec(self.path("app.py").read_bytes() + b"\n" + call.encode(), {})
        return bodies


@pytest.fixture
def fixer(project):
    return Fixer(project)
