from families import options_for
from openai import OpenAI

MODEL = "gpt-6.2-sol"


def ask(question):
    role = "developer" if MODEL.startswith(("gpt-5", "gpt-6")) else "system"
    turns = [{"role": role, "content": "You sell tickets."}, {"role": "user", "content": question}]
    return OpenAI().responses.create(model=MODEL, input=turns, **options_for(MODEL))
