"""What tests share: long sample text, and a project to run the command in."""

import json
import re
import textwrap

from click.testing import CliRunner

from prefixlint.cli.main import cli

_SUBJECTS = ["ticket", "timetable", "cabin", "refund", "harbour", "bicycle", "season pass"]
_DUTIES = [
    "check the booking before you answer",
    "quote the fare that applies on the day",
    "say which office can help in person",
    "give the shortest route first",
    "ask for the date of travel if it is missing",
]


def prose(sentences=80, topic="question"):
    """One line of text that is safe inside any quotes, at about 19 tokens a sentence."""
    return " ".join(
        f"Rule {n} is that for a {topic} about a {_SUBJECTS[n % 7]} you {_DUTIES[n % 5]}."
        for n in range(sentences)
    )


LONG = prose()


class Project:
    def __init__(self, root):
        self.root = root

    def write(self, files):
        """Text is dedented and has `@LONG@` filled in; lists and dicts are written as JSON."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, list | dict):
                content = json.dumps(content, indent=2)
            if isinstance(content, str):
                content = (
                    textwrap.dedent(content).removeprefix("\n").replace("@LONG@", LONG).encode()
                )
            path.write_bytes(content)
        return self

    def run(self, *arguments, stdin=None):
        return CliRunner().invoke(cli, arguments, input=stdin, catch_exceptions=False)

    def findings(self, *arguments, stdin=None):
        result = self.run("check", "--format", "json", *arguments, stdin=stdin)
        return json.loads(result.stdout)["findings"]

    def brief(self, *arguments):
        return [
            f"{f['path']}:{f['line']} {f['severity']}[{f['rule']}]"
            for f in self.findings(*arguments)
        ]

    def expected(self):
        """The findings that comments such as `# warning[rule-name]` announce for their line."""
        return [
            f"{path.relative_to(self.root).as_posix()}:{number} {found}"
            for path in sorted(self.root.rglob("*"), key=str)
            if path.is_file()
            for number, line in enumerate(path.read_text().split("\n"), 1)
            for found in re.findall(r"# ((?:error|warning|note)\[[\w-]+\])", line)
        ]
