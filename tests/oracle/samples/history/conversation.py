import uuid

from openai import OpenAI


class Conversation:
    def __init__(self):
        self.reference = uuid.uuid4()
        self.turns = []

    def reply(self, question):
        system = {"role": "system", "content": f"You handle case {self.reference}. Be brief."}
        self.turns.append({"role": "user", "content": question})
        turns = [system, *self.turns]
        answer = OpenAI().chat.completions.create(model="gpt-5.4", messages=turns)
        self.turns.append({"role": "assistant", "content": answer.choices[0].message.content})
