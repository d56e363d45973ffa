"""Baselines store anchors, so these spellings are part of version 1 of the format."""

from pathlib import Path

import pytest

from prefixlint.model.finding import Finding, Severity
from prefixlint.model.source import Source, Span
from prefixlint.project.anchors import anchor_of


def anchor(marked, name="a.py", private=()):
    """The span is what stands between « and »."""
    source = Source(Path(name), marked.replace("«", "").replace("»", ""))
    span = Span(source, marked.index("«"), marked.index("»") - 1)
    return anchor_of(Finding(Severity.WARNING, "", span, "", private=private))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ('SYSTEM = "é «{now}» b"', "SYSTEM: now"),
        ('SYSTEM: str = """a\n«{{ user.name | upper }}»"""', "SYSTEM: user.name"),
        ('PROMPTS["maria"] += "«%(now)s»"', "PROMPTS: now"),
        ('class Desk:\n  TEXT = "«$now»"', "Desk.TEXT: now"),
        (
            'class Desk:\n  async def ask(self):\n    text = f"«{datetime.now():%H}»"',
            "Desk.ask: datetime.now",
        ),
        ('def ask():\n  if on:\n    return "a" + («clock\n  .now()»)', "ask: clock.now"),
        ('def ask():\n  send(«retention="24h"»)', "ask: retention"),
        ('def ask():\n  send(«f"Maria {x}"»)', "ask"),
        ('def ask():\n  send("Dear «Maria», hello")', "ask"),
        ('def ask():\n  send(f"Dear «Maria», {x}")', "ask"),
        ("def ask():\n  send(«52998224725»)", "ask"),
        ('def ask():\n  send(«{"maria": 1}»)', "ask"),
        ("def broken(:\n «Maria»", ""),
    ],
)
def test_python(marked, expected):
    assert anchor(marked) == expected


def test_a_template_gives_only_the_name_of_a_hole():
    assert anchor("Dear «{{ name }}»", "a.j2") == "name"
    assert anchor("Dear «Maria»", "a.j2") == ""


def test_samples_and_private_values_give_nothing():
    assert anchor('{"input": "«{Maria}»"}', "a.json") == ""
    assert anchor('KEY = "«$ecret»"', private=("$ecret",)) == "KEY"
