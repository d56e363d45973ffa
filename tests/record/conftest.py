import json
import os
import subprocess
import sys
import textwrap

import pytest

from vendor import serving

OPENING = """\
import json, os
URL = os.environ["VENDOR"]
CHAT = URL + "/v1/chat/completions"
BODY = {"model": "gpt-5.4", "messages": [{"role": "user", "content": "Hej då"}]}
STREAMED = {**BODY, "stream": True}
"""


@pytest.fixture(scope="session")
def vendor():
    with serving() as url:
        yield url


class Recorder:
    command = (sys.executable, "-m", "prefixlint", "record", "-o", "log.jsonl", "--")

    def __init__(self, project, vendor):
        self.project = project
        self.log = project.root / "log.jsonl"
        self.environment = {**os.environ, "VENDOR": vendor, "NO_PROXY": "127.0.0.1"}
        self.environment["AWS_EC2_METADATA_DISABLED"] = "true"
        del self.environment["PYTEST_CURRENT_TEST"], self.environment["PREFIXLINT_DEBUG"]

    def write(self, code):
        self.project.write({"app.py": OPENING + textwrap.dedent(code)})

    def run(self, *words, **options):
        command = [*self.command, *words]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=120, **options
        )

    def __call__(self, code):
        """The lines that a program leaves, which must run without complaint."""
        self.write(code)
        ended = self.run(sys.executable, "app.py")
        assert (ended.returncode, ended.stderr) == (0, "")
        return self.lines()

    def lines(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    def marked(self):
        """The numbers of the program's lines that end in `# sends`."""
        lines = (self.project.root / "app.py").read_text().splitlines()
        return [number for number, line in enumerate(lines, 1) if line.endswith("# sends")]


@pytest.fixture
def recorded(project, vendor):
    return Recorder(project, vendor)
