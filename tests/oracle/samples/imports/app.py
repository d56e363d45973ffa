import desk.sending as sending
from desk import system_text as opening


def ask(question):
    return sending.send(opening("ferry"), question)
