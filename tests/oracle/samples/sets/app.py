from openai import OpenAI
from topics import CLOSED, TOPICS


def ask(question):
    system = f"Closed: {', '.join(sorted(CLOSED))}. Topics: {', '.join(TOPICS)}. Stay on them."
    return OpenAI().responses.create(model="gpt-5.4", instructions=system, input=question)
