import json
import textwrap
import uuid
from string import Template

import texts
from openai import OpenAI


def ask(question):
    parts = [
        textwrap.dedent(texts.OPENING).strip(),
        texts.BRACES.format("Purser", limit=3, fare=12.5),
        texts.NAMED % {"port": "Vigo", "share": 20},
        texts.POSITIONAL % ("deck", 7),
        json.dumps({"open": True, "ports": ["Vigo", "Évora"]}),
        texts.MARKED.replace("<<trace>>", uuid.uuid4().hex).replace("<<who>>", "staff"),
        Template(texts.DOLLARS).substitute(coin="euro", question=question),
    ]
    return OpenAI().responses.create(model="gpt-5.4", input="\n".join(parts))
