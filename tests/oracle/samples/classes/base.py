from datetime import datetime

from openai import OpenAI


class Assistant:
    duty = "help"

    def __init__(self, model):
        self.client = OpenAI()
        self.model = model

    @staticmethod
    def turn(role, content):
        return {"role": role, "content": content}

    @property
    def system(self):
        return "\n\n".join(self.sections())

    def sections(self):
        return [f"You {self.duty}.", f"It is {datetime.now():%H:%M:%S}."]

    def answer(self, question):
        turns = [self.turn("system", self.system), self.turn("user", question)]
        return self.client.chat.completions.create(model=self.model, messages=turns)
