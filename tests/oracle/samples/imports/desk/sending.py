from openai import OpenAI

client = OpenAI()


def send(system, text):
    return client.responses.create(input=text, instructions=system, model="gpt-5.4")
