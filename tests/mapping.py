"""Small applications, for the tests of `map`."""

import json

from traffic import words

HEAD = "from uuid import uuid4\nfrom openai import OpenAI\nfrom prompts import RULES\n\n"


def app(project, *body, size=2000, arguments="question"):
    function = "".join(f"    {line}\n" for line in body)
    source = f"{HEAD}client = OpenAI()\n\ndef ask({arguments}):\n{function}"
    return project.write({"app.py": source, "prompts.py": f'RULES = "{words(size)}"'})


def send(model, instructions="RULES", rest="input=question"):
    return f'client.responses.create(model="{model}", instructions={instructions}, {rest})'


def atlas(project, *options):
    return json.loads(project.run("map", "--format", "json", *options).stdout)


def maps(project, *options):
    return atlas(project, *options)["requests"]
