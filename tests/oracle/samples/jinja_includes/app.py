from datetime import datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from openai import OpenAI

TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent / "templates"))
PORTS = [{"name": "Vigo", "open": True}, {"name": "Cork", "open": False}]


def ask(question):
    system = TEMPLATES.get_template("system.j2").render(ports=PORTS, now=datetime.now())
    return OpenAI().responses.create(model="gpt-5.4", instructions=system, input=question)
