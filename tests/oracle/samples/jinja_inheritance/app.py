from pathlib import Path

import jinja2
from openai import OpenAI

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    trim_blocks=True,
    lstrip_blocks=True,
)


def ask(question):
    text = TEMPLATES.get_template("refund.j2").render({"question": question, "days": 14})
    return OpenAI().responses.create(model="gpt-5.4", input=text)
