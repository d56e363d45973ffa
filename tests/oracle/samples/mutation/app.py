import random

from examples import add_examples
from openai import OpenAI


def ask(question):
    system = {"role": "system", "content": "Classify the request."}
    turns = [{"role": "user", "content": "Dropped."}]
    alias = turns
    alias.pop()
    add_examples(alias)
    turns.insert(0, system)
    system["content"] += f" Seed {random.random()}."
    turns += [{"role": "user", "content": "Now this one: "}]
    turns[-1].update(content=turns[-1]["content"] + question)
    return OpenAI().chat.completions.create(model="gpt-5.4", messages=turns)
