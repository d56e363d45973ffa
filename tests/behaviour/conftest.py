import re
import textwrap

import pytest

OPENING = """\
import asyncio, functools, glob, hashlib, json, os, random, re, time, uuid
from dataclasses import dataclass, field
from datetime import date, datetime, timezone
from pathlib import Path

import anthropic
from openai import OpenAI

client = OpenAI()
claude = anthropic.Anthropic()
RULES = "You help ferry passengers. @LONG@"
EPHEMERAL = {"type": "ephemeral"}
EXPLICIT = {"mode": "explicit"}
SCHEMA = {"type": "object", "properties": {"id": {"type": "string"}}}
FARES = {"type": "function", "name": "fares", "description": "Fares.", "parameters": SCHEMA}
BOOK = {"type": "function", "name": "book", "description": "Book.", "parameters": SCHEMA}
REFUND = {"type": "function", "name": "refund", "description": "Refund.", "parameters": SCHEMA}
"""
_EXPECTATION = re.compile(r" *# (?:error|warning|note)\[[\w-]+\]")


@pytest.fixture
def example(project):
    """Checks that an example gives exactly the findings that are written beside its lines.

    `code` goes into app.py, below OPENING. Each of `clean` is a set of replacements that turns the
    example into a look-alike with no finding at all.
    """

    def check(code="", files=None, clean=()):
        files = {name: textwrap.dedent(text) for name, text in (files or {}).items()}
        if code:
            files["app.py"] = OPENING + textwrap.dedent(code)
        project.write(files)
        found, expected = {"as written": project.brief()}, {"as written": project.expected()}
        for replacements in clean:
            variant = {name: _EXPECTATION.sub("", text) for name, text in files.items()}
            for old, new in replacements.items():
                assert any(old in text for text in variant.values()), old
                variant = {name: text.replace(old, new) for name, text in variant.items()}
            found[str(replacements)] = project.write(variant).brief()
            expected[str(replacements)] = []
        assert found == expected

    return check
