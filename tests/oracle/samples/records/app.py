from dataclasses import replace
from datetime import date

from openai import OpenAI
from options import Model, Persona, Tone

PERSONA = replace(Persona("Purser"), tone=Tone.WARM)


def ask(question):
    system = f"{PERSONA.describe()} Today is {date.today().isoformat()}. Never be {Tone.DRY}."
    return OpenAI().responses.create(model=Model.FAST.value, instructions=system, input=question)
