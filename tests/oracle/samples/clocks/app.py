from datetime import UTC, datetime

from openai import OpenAI
from stamps import STARTED, stamp


def ask(question):
    day = datetime.now(UTC).strftime("%Y-%m-%d")
    system = f"Up since {STARTED}; the day is {day}; the time is {stamp()}; be punctual."
    return OpenAI().responses.create(model="gpt-5.4", instructions=system, input=question)
