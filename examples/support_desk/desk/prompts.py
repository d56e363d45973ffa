"""The desk's system prompt."""

from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

templates = Environment(loader=FileSystemLoader(Path(__file__).parent / "templates"))


def system_prompt() -> str:
    return templates.get_template("system.j2").render(now=datetime.now(UTC).isoformat())
